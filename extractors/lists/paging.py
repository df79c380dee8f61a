"""Where a list goes on, and how one page's template finds the entries of the next."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import urldefrag

from saguru.extractors.document import Document
from saguru.extractors.links import Link, next_pages
from saguru.extractors.lists.candidates import Slot, read_keys
from saguru.extractors.lists.choose import NameLine
from saguru.extractors.page.model import PageModel
from saguru.extractors.text import fold

MAX_LINKS = 30
MIN_PURITY = 0.6  # of the lines at a place of the template, the share that must be names for it to be a name's place
TEMPLATE_SCORE = 0.9
_ARROWS = frozenset({">", "›", "→", "▶", "►", "〉", "»", "≫", ">>"})
_NUMBER = re.compile(r"\W{0,2}(?:page )?([0-9]{1,5})(?:ページ目?)?\W{0,2}")
_NAMED_NEXT = re.compile(r"(?:^|[\s_-])next(?:$|[\s_-]|page)", re.IGNORECASE)


def next_links(document: Document, names: Sequence[NameLine]) -> tuple[tuple[str, int], ...]:
    """Those that say "next", then the numbered ones, then arrows, of which a double one may mean the last page."""
    page = document.page
    inside = {owner for name in names for line in page.lines[name.line : name.line + 1] for _, owner in line.runs}
    ranked = []
    for anchor in document.tree.iter("a", "link"):
        target = anchor.get("href", "").strip()
        url = target and not target.startswith("#") and document.absolute(target)
        if not url or not url.startswith(("http:", "https:", "file:")) or anchor in inside:
            continue
        text = fold(" ".join(" ".join(anchor.xpath(".//text() | .//@alt")).split()))
        labels = (text, anchor.get("aria-label", ""), anchor.get("title", ""))
        url = urldefrag(url).url
        if "next" in anchor.get("rel", "").lower().split():
            ranked.append((0, 0, url))
        elif anchor.tag == "link":
            continue
        elif next_pages(Link(url, label) for label in labels):
            ranked.append((1, 0, url))
        elif (number := _NUMBER.fullmatch(text)) and _may_number_a_page(int(number[1]), url):
            ranked.append((2, int(number[1]), url))
        elif text in _ARROWS or (len(text) < 3 and _NAMED_NEXT.search(anchor.get("class", ""))):
            ranked.append((3 + (text in ("»", "≫", ">>")), 0, url))
    return tuple(dict.fromkeys((url, number) for _, number, url in sorted(ranked)))[:MAX_LINKS]


def _may_number_a_page(number: int, url: str) -> bool:
    """Not a year, nor a calendar's day."""
    return number > 1 and not re.search(r"20\d\d[-/]?[01]\d|[?&]da(?:y|te)=", url) and not 1900 < number < 2100


def template_of(page: PageModel, names: Sequence[NameLine]) -> str:
    """The places in the markup that hold these names, how tall their cards are, and the other texts there."""
    lines = {name.line for name in names}
    at_place = _lines_by_place(page)
    places = [key for key, numbers in at_place.items() if len(lines.intersection(numbers)) >= MIN_PURITY * len(numbers)]
    places = [key for key in places if " =" in key] or places  # The exact ones, if any will do.
    others = {page.lines[number].text for key in places for number in at_place[key] if number not in lines}
    height = Counter(map(_height, names)).most_common(1)[0][0]
    return json.dumps({"places": places, "height": height, "others": sorted(others)}, ensure_ascii=False)


def _height(name: NameLine) -> int:
    box, height = name.slot.page.lines[name.line].box, 1
    while box is not name.card and box.parent:
        box, height = box.parent, height + 1
    return height


def _lines_by_place(page: PageModel) -> dict[str, list[int]]:
    numbers = defaultdict(list)
    for number, keys in enumerate(read_keys(page)):
        for key in keys:
            numbers[f"{page.regions[number]} {key}"].append(number)
    return numbers


def by_template(page: PageModel, template: str, scored: list[NameLine]) -> list[NameLine]:
    """The names at the template's places, with their slots' others. A last page may have one, which no slot finds."""
    known, at_place = json.loads(template), _lines_by_place(page)
    lines = {number for key in known["places"] for number in at_place.get(key, ())}
    lines = {number for number in lines if page.lines[number].text not in known["others"]}
    slots = {name.slot for name in scored if name.line in lines}
    scores = {name.line: name.score for name in scored if name.slot in slots}
    if not lines or lines <= scores.keys():
        return [name for name in scored if name.slot in slots] or scored
    slot = Slot(page, tuple(sorted(lines | scores.keys())), "", height=known["height"])
    return [NameLine(slot, place, {}, scores.get(line, TEMPLATE_SCORE)) for place, line in enumerate(slot.lines)]
