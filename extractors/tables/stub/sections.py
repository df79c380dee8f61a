"""Finds the rows without data that head those below them, even though these are not indented."""

from collections import Counter
from itertools import takewhile

from saguru.extractors.tables import labels
from saguru.extractors.tables.stub.body import BRACKETS, Body
from saguru.extractors.tables.stub.outline import OutlineItem
from saguru.extractors.tables.zone import Chain, Label
from saguru.extractors.text import has_japanese

MAX_ACRONYM = 4
SECTION, BANNER = 1, 3  # ranks; a heading right above another has one more


def find_sections(chains: list[Chain], body: Body) -> dict[int, OutlineItem]:
    """By lane."""
    sections = _banners(chains, body)
    counts = Counter(chains[lane][-1].text for lane in body.data_lanes if chains[lane])
    opened = False  # A table that begins with such a heading has more of them.
    for lane, chain in enumerate(chains[:-1]):
        if lane in body.data_lanes or lane in sections or not chain or chain[-1].lane != lane:
            continue
        own, below = chain[-1], next((found for found in chains[lane + 1 : lane + 3] if found), None)
        if opened and own.bold and _style_of(own) == _style_of(chains[0][-1]):
            sections[lane] = OutlineItem(own, True, sections[0].section)
            continue
        if not below or own in below or len(below) < len(chain):
            continue
        first = _outermost_part(below[len(chain) - 1], chains, body, lane)
        if (first.depth, first.indent) > (own.depth, own.indent) or labels.is_bulleted(first.text):
            continue  # The outline will see it.
        opens_table = lane == 0 and not body.is_sparse
        if opened or opens_table or counts[below[-1].text] > 1 or _looks_like_heading(own, first, body):
            sections[lane] = OutlineItem(own, True, SECTION + (lane + 1 not in body.data_lanes))
            opened = opened or lane == 0
        elif body.follows_blank(lane) and not (body.follows_blank(lane + 1) or body.is_sparse):
            sections[lane] = OutlineItem(own, True, SECTION, ends_at_blank=True)
    return sections


def _style_of(label: Label) -> tuple[int, int, int, bool]:
    return label.depth, label.last_depth, label.indent, label.bold


def _outermost_part(first: Label, chains: list[Chain], body: Body, lane: int) -> Label:
    """The first label under a heading, or its parts if it is a total, since that may be set in from them."""
    if not labels.is_total(first.text):
        return first
    parts = takewhile(body.data_lanes.__contains__, range(lane + 2, lane + 4))
    leaves = [first, *(label for part in parts for label in chains[part][-1:] if not labels.is_total(label.text))]
    return min(leaves, key=lambda label: (label.depth, label.indent))


def _looks_like_heading(own: Label, below: Label, body: Body) -> bool:
    is_word = len(own.text) > MAX_ACRONYM or body.follows_blank(own.lane)
    in_capitals = is_word and own.text.isupper() > below.text.isupper()
    is_marked = own.text[0] in BRACKETS + "■●◆○◎" or own.text.endswith((":", "：")) or labels.is_of_which(own.text)
    spans_data = body.table.sheet.box(*own.place).right >= body.table.first_data_column
    return is_marked or own.bold > below.bold or in_capitals or spans_data


def _banners(chains: list[Chain], body: Body) -> dict[int, OutlineItem]:
    """Headings that stand over the data."""
    banners: dict[int, OutlineItem] = {}
    for lane in reversed(range(len(chains))):
        has_label = chains[lane] and chains[lane][-1].lane == lane
        if lane not in body.data_lanes and not has_label and (banner := _banner(lane, body)):
            banners[lane] = OutlineItem(banner, True, BANNER + (lane + 1 in banners))
    return banners


def _banner(lane: int, body: Body) -> Label | None:
    row, panel = body.rows[lane], body.table.panel
    over_data = range(body.label_columns.stop, panel.data[-1].number + 1)
    texts = {" ".join(text.split()): c for c, text in row.texts.items() if c in over_data and c not in panel.repeats}
    words = [text for text in texts if text and not labels.bare_unit(text)]
    words = [text for text in words if has_japanese(text)] or words
    return Label(" ".join(words), (row.number, texts[words[0]]), lane, 0, lane, 0) if words else None
