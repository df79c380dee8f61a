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
        lane for lane, chain in enumerate(chains) if lane not in body.data_lanes and chain and chain[-1].lane == lane
    ]
    if not loose:
        return chains
    chains = copied(chains)
    leaves = {lane: chain[-1] for lane, chain in enumerate(chains) if chain}
    full_line = max(MIN_FULL_LINE, FULL_LINE_SHARE * max(len(label.text) for label in leaves.values()))

    def neighbour(own: Label, step: int) -> Label | None:
        """The label in the adjacent row, if no line parts the two."""
        other = leaves.get(own.lane + step)
        is_parted = (max(own.lane, own.lane + step), own.depth) in ruled_above
        return other if other and other.place == (own.place[0] + step, own.place[1]) and not is_parted else None

    for lane in loose:
        own = leaves[lane]
        before, after = neighbour(own, -1), neighbour(own, 1)
        if before and lane - 1 in body.data_lanes and _translates(own, before):
            pass
        elif after and lane + 1 in body.data_lanes and _translates(after, own):
            after.text, after.indent = own.text, own.indent
        elif after and _is_first_line(own, after, leaves.get(lane + 2), body, full_line):
            after.text, after.indent = f"{own.text} {after.text}", own.indent
        elif before and lane - 1 in body.data_lanes and _is_last_line(before, own, leaves.get(lane + 1), body):
            before.text = f"{before.text} {own.text}"
        else:
            continue
        chains[lane] = []
    return chains


def _translates(label: Label, original: Label) -> bool:
    return has_japanese(original.text) and labels.is_english(label.text)


def _is_first_line(own: Label, after: Label, second: Label | None, body: Body, full_line: float) -> bool:
    if after.lane not in body.data_lanes:  # a heading of two lines
        is_subheading = after.text.endswith(":") or labels.is_of_which(after.text)
        return own.text[0].isupper() and after.text[0].islower() and not is_subheading
    if own.text in ERAS or own.bold > after.bold or labels.numbering(after.text) or after.text[0] in BRACKETS:
        return False
    if second and second.text[:1].islower():  # Several rows in lower case are a list under a heading.
        return False
    if runs_on(own.text, after.text):
        return True
    # Japanese is broken wherever the column ends. A heading would have several rows set in under it.
    is_full = has_japanese(own.text) and len(own.text) >= full_line and " " not in own.text
    is_complete = own.text[-1] in ")）】〕＞" or labels.is_total(after.text) or body.is_sparse
    has_items = second and (second.indent > own.indent or labels.is_bulleted(second.text))
    is_heading = own.lane - 1 not in body.data_lanes or body.follows_blank(own.lane) or has_items
    return is_full and not (is_complete or is_heading)


def _is_last_line(before: Label, own: Label, after: Label | None, body: Body) -> bool:
    if labels.is_of_which(own.text) or labels.numbering(own.text):
        return False
    if own.text[0] in "(（" and own.place[0] + 1 not in body.table.sheet.values:
        return True
    return own.indent > before.indent and (not after or after.indent < own.indent)
