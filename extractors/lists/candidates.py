"""Every set of lines that one place of a template may have written. Recall is all that counts here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from saguru.extractors.attributes.labels import LIKELY, familiarity
from saguru.extractors.attributes.texts import ADDRESS, forms_of
from saguru.extractors.page.lines import HEADING_RANKS, Box, Line
from saguru.extractors.page.model import PageModel

MAX_NAME = 200  # characters in a line that holds a name
MAX_LABEL = 12
MAX_CLIMB = 16  # boxes between a name and its card
MAX_LEAD = 4  # lines above a name that no wrapper ties to it
FEW_LINES = 8  # in a box whose lines have a place each
_DAY = re.compile(
    r"(?:\d{1,4}[年月/. -]{1,2}){0,2}\d\d?日?\W{0,2}(?:[月火水木金土日]|mon|tue|wed|thu|fri|sat|sun)\W{0,2}"
)
_TITLES = ("title", "タイトル", "公演名", "イベント名")
_OPENING = re.compile(r"〒|【.{1,6}】|住所|所在地|tel|電話|address")


@dataclass(eq=False)
class Slot:
    """Lines that are written alike. If they are names, each has an entry around it."""

    page: PageModel
    lines: tuple[int, ...]
    key: str  # what they share; the same on another page of the template
    height: int = MAX_CLIMB  # of its cards, at most
    margin: float = 0.0  # the log-odds that they are the names of the main list

    @cached_property
    def cards(self) -> list[Box]:
        return cards_of(self.page, self.lines, self.height)

    @cached_property
    def entries(self) -> list[range]:
        return entries_of(self.page, self.lines, self.cards)


def read_slots(page: PageModel) -> list[Slot]:
    """The lines that share a key, over the whole page and in each container."""
    by_key = defaultdict(list)
    for number, keys in enumerate(read_keys(page)):
        for key in keys:
            by_key[key].append(number)
    slots: dict[tuple[int, ...], Slot] = {}
    for key, numbers in by_key.items():
        if (lines := tuple(numbers)) not in slots and len({page.lines[number].text for number in lines}) > 1:
            slots[lines] = slot = Slot(page, lines, key)
            runs = groupby(zip(lines, slot.cards, strict=True), lambda pair: pair[1].parent) if key[0] == "=" else ()
            for part in (tuple(number for number, _ in run) for _, run in runs):
                if len(part) > 1 and part not in slots:
                    slots[part] = Slot(page, part, key)
    return list(slots.values())


def read_keys(page: PageModel) -> Iterator[list[str]]:
    """For each line: its exact place in the markup, looser forms of that, and the words around it."""
    places = _places(page)
    counts = Counter(page.folded)
    for line, region, style in zip(page.lines, page.regions, page.styles, strict=True):
        number, box = line.number, line.box
        if region == "unseen" or len(line.text) > MAX_NAME or not any(map(str.isalpha, line.text)):
            yield []
            continue
        parent = box.parent or box
        outer = parent.parent or parent
        row = number - box.start
        position = f"{row}" if row < 2 or len(box) <= FEW_LINES else ""
        cell = next((places[one] for one in (box, parent) if one.tag in ("td", "th")), "")
        path = f"{outer.signature} {parent.signature} {style} {cell}"
        keys = [f"={path} {position}", f"~{outer.tag} {parent.tag} {box.tag} {cell} {position}"]
        if not row:
            keys += [
                f"={path} #{places[box]}" * (box.tag != "li"),
                f"~{box.signature if '.' in box.signature else box.tag} {cell}",
            ]
        if len(box) > 2:
            keys += [f"={path} gap"] * (not row or line.gap > 0) + [f"~{style}"] * (" " in style)
        if not line.text[0].isalnum():
            keys.append(f"~{box.tag} {line.text[0]}")
        before, after = page.folded[number - 1], "".join(page.folded[number + 1 : number + 2])
        if box.tag not in HEADING_RANKS:  # Plain lines are told apart by a label or date above, or an address below.
            if len(before) <= MAX_LABEL and counts[before] > 1 and (familiarity(before) > LIKELY or before in _TITLES):
                keys.append(f"~{box.tag} after {before}")
            if opening := _OPENING.match(after):
                keys.append(f"~{box.tag} before {opening[0]}")
            if _DAY.fullmatch(before):
                keys.append("~after a date")
            if forms_of(after) & ADDRESS and not forms_of(line.text) & ADDRESS:
                keys.append(f"~{box.tag} before an address")
        if 1 < len(box) <= FEW_LINES and not box.children:
            keys.append(f"~{box.tag} from line {box.start}")
        yield list(filter(None, keys))


def _places(page: PageModel) -> dict[Box, str]:
    """A cell's column, and another box's place among the siblings that are like it, if it is an early one."""
    places = dict.fromkeys(page.boxes, "")
    for box in page.boxes:
        seen: Counter[str] = Counter()
        for child in box.children:
            seen[child.signature] += 1
            places[child] = str(min(seen[child.signature], 4))
    for table in (box for box in page.boxes if box.tag == "table"):
        places |= {cell.box: f"column {cell.column}" for row in page.grid(table) for cell in row}
    return places


def cards_of(page: PageModel, names: tuple[int, ...], most: int) -> list[Box]:
    """The largest box around each name that holds no other, but no larger than most names' is."""
    ladders = []
    for before, number, after in zip((-1, *names), names, (*names[1:], len(page.lines)), strict=False):
        ladder = [page.lines[number].box]
        while (up := ladder[-1].parent) and before < up.start and up.stop <= after and len(ladder) < most:
            ladder.append(up)
        ladders.append(ladder)
    usual = Counter(ladder[-1].signature for ladder in ladders).most_common(1)[0][0]
    height = sorted(len(ladder) for ladder in ladders)[(len(ladders) - 1) // 2]
    return [
        ladder[height - 1] if len(ladder) > height and ladder[height - 1].signature == usual else ladder[-1]
        for ladder in ladders
    ]


def entries_of(page: PageModel, names: tuple[int, ...], cards: list[Box]) -> list[range]:
    """Each name's lines: its card, and what follows that up to the next name or a heading of something else."""
    limits = (*names[1:], len(page.lines))
    starts = [
        card.start if before < card.start and card.stop <= after else number
        for card, before, number, after in zip(cards, (-1, *names), names, limits, strict=False)
    ]
    stops = [
        _stop(page, page.lines[number], card, limit)
        for card, number, limit in zip(cards, names, (*starts[1:], len(page.lines)), strict=True)
    ]
    ends = [min(card.stop, limit) for card, limit in zip(cards, limits, strict=True)]
    if len(names) > 1 and stops[:-1] == ends[:-1]:  # What follows the last card is no part of it.
        stops[-1] = ends[-1]
    for _ in range(MAX_LEAD):
        if not _leads_in(page, names, cards, starts, stops):
            break
        starts = [start - 1 for start in starts]
        stops = [*map(min, stops, starts[1:]), stops[-1]]
    return list(map(range, starts, stops))


def _stop(page: PageModel, name: Line, card: Box, limit: int) -> int:
    if card.stop > limit or not card.parent:
        return min(limit, card.stop)
    rank = HEADING_RANKS.get(name.box.tag, 7)
    end = card.stop if card is name.box and card.start < name.number else min(limit, card.parent.stop)
    is_whole = len(card) > len(name.box)
    for line in page.lines[card.stop : end]:
        sibling = line.box.around(line.number - 1, line.number + 1) is card.parent
        if HEADING_RANKS.get(line.box.tag, 8) <= rank or (is_whole and sibling and _is_like(line, card)):
            return line.number
    return end


def _is_like(line: Line, card: Box) -> bool:
    """Whether a line opens another card, which lacks a name of this style. A record may fill several rows, though."""
    box = line.box
    while box.parent and box.parent is not card.parent:
        box = box.parent
    return box.signature == card.signature and box.tag != "tr"


def _leads_in(page: PageModel, names: tuple[int, ...], cards: list[Box], starts: list[int], stops: list[int]) -> bool:
    """Whether the line above each entry is its own, as a date over a heading is. Then the last has none below it."""
    styles = {page.styles[start - 1] for start in starts}
    if len(styles) > 1 or len(names) < 2 or page.styles[stops[-1] - 1] in styles:
        return False
    floors = [(card.parent or card).start for card in cards]
    is_free = all(
        start > max(floor, name + 1) for start, floor, name in zip(starts, floors, (-1, *names), strict=False)
    )
    return is_free and all(stop == start for stop, start in zip(stops, starts[1:], strict=False))
