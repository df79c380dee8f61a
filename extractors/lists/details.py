"""Entries' own pages. Comparing those of one list shows what is boilerplate, and where each field lies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from saguru.extractors import attributes
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.lists.findings import DetailPage, Field, field_of
from saguru.extractors.page.model import PageModel

MAX_LINES = 300
MAX_LINE = 200
MAX_BLOCK = 1000  # characters that are compared
PAIR = 2  # lines of a label with its value


def relevant(document: Document, subject: Subject) -> bool:
    return False


def extract(document: Document, subject: Subject) -> list[DetailPage]:
    try:
        found = attributes.extract(document, replace(subject, options={"unlabelled": "yes"}))
    except Rejected:
        if not attributes.relevant(document, subject):
            raise
        found = []
    facts = (field_of(one.attribute, one.value, one.labelled) for one in found)
    blocks = (_block(document, one.xpath) for one in found)
    return [DetailPage(page=document.url, facts=tuple(facts), blocks=tuple(blocks), lines=_lines(document.page))]


def _block(document: Document, xpath: str) -> str:
    """The table or box around a fact, short of the one that holds the page's heading."""
    page, heading = document.page, document.page.about.heading
    box = next((page.box_of.get(element) for element in document.tree.xpath(xpath)), None)
    while box and len(box) <= PAIR and (up := box.parent) and up.parent:
        if (heading and up.start <= heading.start < up.stop and page.regions[box.start] != "main") or up.tag == "body":
            break
        box = up
    return "\n".join([line.text for line in page.lines[box.start : box.stop]])[:MAX_BLOCK] if box else ""


def _lines(page: PageModel) -> dict[str, str]:
    """The main text's short lines that are alone at their place in the markup."""
    places = defaultdict(list)
    for line, region, style in zip(page.lines, page.regions, page.styles, strict=True):
        if region == "main":
            place = f"{(line.box.parent or line.box).signature} {style} {line.number - line.box.start}"
            places[place].append(line.text)
    alone = [(place, text) for place, (text, *more) in places.items() if not more and len(text) <= MAX_LINE]
    return dict(alone[:MAX_LINES])


def own_facts(pages: Sequence[DetailPage]) -> list[list[Field]]:
    """Each page's facts, less those in a block that another repeats, and with those that only their place shows."""
    blocks = Counter(block for page in pages for block in set(page.blocks) if block)
    texts = Counter(line for page in pages for line in page.lines.items())
    kept = [[fact for fact, block in zip(page.facts, page.blocks, strict=True) if blocks[block] < 2] for page in pages]
    seen_at = Counter(
        (place, fact.attribute)
        for page, facts in zip(pages, kept, strict=True)
        for fact in facts
        for place, text in page.lines.items()
        if text == fact.value
    )
    for page, facts in zip(pages, kept, strict=True):
        for (place, label), count in seen_at.most_common():
            text = page.lines.get(place)
            is_new = all(label != fact.attribute and text != fact.value for fact in facts)
            if text and is_new and count >= max(2, len(pages) / 2) and texts[place, text] < len(pages):
                facts.append(field_of(label, text, False))
    return kept
