"""Joins a label that runs over two rows, of which at most one has figures."""

from collections.abc import Container

from saguru.extractors.tables import labels
from saguru.extractors.tables.joining import runs_on
from saguru.extractors.tables.stub.body import BRACKETS, Body
from saguru.extractors.tables.zone import Chain, Label, Spot, copied
from saguru.extractors.text import has_japanese
from saguru.extractors.values import ERAS

MIN_FULL_LINE = 8  # characters
FULL_LINE_SHARE = 0.75  # of the longest label


def join_wrapped(chains: list[Chain], body: Body, ruled_above: Container[Spot]) -> list[Chain]:
    """A row whose text went to its neighbour is left with no labels."""
    loose = [
        lane
        for lane, chain in enumerate(chains)
        if lane not in body.data_lanes and chain and chain[-1].lane == lane and not chain[-1].is_wide
    ]
    if not loose:
        return chains
    chains = copied(chains)
    longest = max(len(chain[-1].text) for chain in chains if chain)
    for lane in loose:
        own = chains[lane][-1]
        before, after = (_neighbour(chains, body, ruled_above, lane, step) for step in (-1, 1))
        if rest := _rest_of_heading(chains, body, ruled_above, lane):
            rest.text, rest.indent = f"{own.text} {rest.text}", own.indent
        elif before and has_japanese(before.text) and labels.is_english(own.text):
            pass  # a translation
        elif after and has_japanese(own.text) and labels.is_english(after.text):
            after.text, after.indent = own.text, own.indent
        elif after and _is_first_line(chains, body, lane, longest):
            after.text, after.indent = f"{own.text} {after.text}", own.indent
        elif before and _is_last_line(chains, body, lane):
            before.text = f"{before.text} {own.text}"
        else:
            continue
        chains[lane] = []
    return chains


def _leaf(chains: list[Chain], lane: int) -> Label | None:
    return chains[lane][-1] if lane < len(chains) and chains[lane] else None


def _neighbour(chains: list[Chain], body: Body, ruled_above: Container[Spot], lane: int, step: int) -> Label | None:
    """The label of the adjacent row of data, if no line parts the two."""
    other, own = lane + step, chains[lane][-1]
    if other not in body.data_lanes or not chains[other] or body.rows[other].number != own.place[0] + step:
        return None
    label = chains[other][-1]
    is_parted = (max(lane, other), own.depth) in ruled_above
    return label if label is not own and label.depth == own.depth and not is_parted else None


def _rest_of_heading(chains: list[Chain], body: Body, ruled_above: Container[Spot], lane: int) -> Label | None:
    """A second row without figures that goes on in lower case."""
    own, rest = chains[lane][-1], _leaf(chains, lane + 1)
    if not rest or lane + 1 in body.data_lanes:
        return None
    is_next = rest.place == (own.place[0] + 1, own.place[1]) and (lane + 1, own.depth) not in ruled_above
    goes_on = own.text[0].isupper() and rest.text[0].islower() and not rest.text.endswith(":")
    return rest if is_next and goes_on and not labels.is_of_which(rest.text) else None


def _is_first_line(chains: list[Chain], body: Body, lane: int, longest: int) -> bool:
    own, after, second = chains[lane][-1], chains[lane + 1][-1], _leaf(chains, lane + 2)
    if own.text in ERAS or own.bold > after.bold or labels.numbering(after.text) or after.text[0] in BRACKETS:
        return False
    if second and second.text[:1].islower():  # Several rows in lower case are a list under a heading.
        return False
    return runs_on(own.text, after.text) or _is_full_line(chains, body, lane, longest)


def _is_full_line(chains: list[Chain], body: Body, lane: int, longest: int) -> bool:
    """Japanese is broken wherever the column ends. A heading would have several rows set in under it."""
    own, after, second = chains[lane][-1], chains[lane + 1][-1], _leaf(chains, lane + 2)
    if not has_japanese(own.text) or len(own.text) < max(MIN_FULL_LINE, FULL_LINE_SHARE * longest):
        return False
    if " " in own.text or own.text[-1] in ")）】〕＞" or labels.is_total(after.text):
        return False
    if second and (second.indent > own.indent or labels.is_bulleted(second.text)):
        return False
    return lane - 1 in body.data_lanes and not body.follows_blank(lane) and not body.is_sparse


def _is_last_line(chains: list[Chain], body: Body, lane: int) -> bool:
    before, own, after = chains[lane - 1][-1], chains[lane][-1], _leaf(chains, lane + 1)
    if labels.is_of_which(own.text) or labels.numbering(own.text):
        return False
    if own.text[0] in "(（" and own.place[0] + 1 not in body.table.sheet.values:
        return True
    return own.indent > before.indent and (not after or after.indent < own.indent)
