"""Accounts indent a total under its last part, which does not make it that part's child."""

from saguru.extractors.tables import labels
from saguru.extractors.tables.stub.body import Body
from saguru.extractors.tables.zone import Chain, copied


def outdent_closing_totals(chains: list[Chain], body: Body) -> list[Chain]:
    chains = copied(chains)
    leaves = [chain[-1] if chain else None for chain in chains]
    for lane, (before, own, after) in enumerate(zip(leaves, leaves[1:], [*leaves[2:], None], strict=False)):
        if before and own and own.indent > before.indent and own.depth == before.depth and lane in body.data_lanes:
            has_siblings = after and (after.depth, after.indent) >= (own.depth, own.indent)
            if not has_siblings and labels.is_total(own.text):
                own.indent = before.indent
    return chains
