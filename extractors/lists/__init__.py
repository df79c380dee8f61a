"""The entries of a page's main list: generous candidates, named features, a learned scorer and a simple decoder.

- ``candidates`` finds slots, the lines that one place of a template wrote, and the entry around each such line.
- ``kinds``, ``wording``, ``listing`` and ``features`` describe them. ``scorer`` holds the weights, and ``choose``
  applies them: to the slots, then to the lines of the best slots, and last to the parts that may be each name.
- ``fields`` reads the rest of an entry, with the candidates and models of the attributes extractor.
- ``paging`` and ``details`` serve a crawl that reads on, and ``merging`` makes one entity of several entries.

The cost is linear in the size of the page.

>>> rows = "<tr><td>松風館<td>0388-00-0100<tr><td>青葉荘<td>0388-00-0200<tr><td>民宿かわせみ<td>0388-00-0300"
>>> page = Document(f"<h1>お宿一覧</h1><table>{rows}</table>")
>>> [(one.name, one.attributes[0].attribute) for one in extract(page, Subject(hypernym="旅館"))]
[('松風館', '電話'), ('青葉荘', '電話'), ('民宿かわせみ', '電話')]
"""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from itertools import compress
from typing import Any

from saguru.extractors.attributes.explanation import grounds as grounds_of
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.texts import ADDRESS, PHONE, PRICE, forms_of, value_text
from saguru.extractors.base import Filtered, Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.lists import choose, paging, scorer
from saguru.extractors.lists.choose import NameLine
from saguru.extractors.lists.features import slot_features
from saguru.extractors.lists.fields import read_fields, read_links
from saguru.extractors.lists.findings import Entity, Pager
from saguru.extractors.lists.listing import Listing
from saguru.extractors.lists.merging import is_elsewhere, lined_up, value_of
from saguru.extractors.names import Name
from saguru.extractors.page.lines import Line
from saguru.extractors.page.markup import things, types_of
from saguru.extractors.page.model import PageModel
from saguru.extractors.text import fold
from saguru.extractors.values.addresses import address_parts
from saguru.models.linear import probability
from saguru.models.wordlists import cues

__all__ = ["Entity", "explain", "extract", "grounds", "is_listing", "relevant"]

SURE_SCORE = 0.65
MIN_SHARE = 0.35  # of a page's main text, for the list to be what the page is about
MIN_SPAN = 0.2  # of its lines, from the first address or price to the last
MAX_LOSERS = 100
SHOWN_NAMES = 4
NO_LIST = "no list of the kind asked for"
OF_ANOTHER_TOPIC = "not of the keyword's place or topic"


def relevant(document: Document, subject: Subject) -> bool:
    """A keyword more often names one thing than a list's topic."""
    title = fold("".join(document.page.about.title[:1]))
    return not subject.keyword and bool(subject.hypernym or cues("lists/listing").search(title))


def extract(document: Document, subject: Subject) -> list[Any]:
    """With the option ``template``, which is empty for a list's first page, a ``Pager`` comes after the entities."""
    listing, names = _read(document, subject)
    if not names:
        raise Rejected(NO_LIST)
    entities = _entities(listing, subject, names)
    kept: list[Any] = list(compress(entities, _belonging(listing, subject, names, entities)))
    if "template" in subject.options:
        fingerprint = sha256(repr([(one.name, one.content(), one.text) for one in entities]).encode()).hexdigest()
        template = paging.template_of(document.page, names)
        kept.append(Pager(links=paging.next_links(document, names), template=template, fingerprint=fingerprint))
    if not kept:
        raise Filtered(OF_ANOTHER_TOPIC)
    return kept


def is_listing(document: Document) -> bool:
    """Whether a page is surely about the entries of a list, and not about one thing."""
    page = document.page
    products = sum("Product" in types_of(thing.properties) for thing in things(document))
    main = [line for line, region in zip(page.lines, page.regions, strict=True) if region == "main"]
    if products == 1 or page.meta.get("og:type") in ("product", "og:product") or not _repeats_values(page, main):
        return False
    names = [name for name in _read(document, Subject())[1] if name.score >= SURE_SCORE]
    listed = sum(len(page.lines[line].text) for name in names for line in name.entry)
    return len(names) > 1 and listed > MIN_SHARE * sum(len(line.text) for line in main)


def _repeats_values(page: PageModel, main: list[Line]) -> bool:
    """Only a page that repeats an address, a phone number or a price in one style is worth the model's time."""
    repeats: dict[tuple[str, bool], dict[str, int]] = defaultdict(dict)
    for place, line in enumerate(main):
        if forms := forms_of(text := value_text(line)) & (ADDRESS | PHONE | PRICE):
            repeats[page.styles[line.number], bool(forms & ADDRESS)].setdefault(text, place)
    many = (found.values() for (_, is_address), found in repeats.items() if len(found) > (1 if is_address else 3))
    return any(max(places) - min(places) >= MIN_SPAN * len(main) for places in many)


def explain(document: Document, subject: Subject) -> Iterator[Loser]:
    listing, taken = _read(document, subject)
    model, lines = scorer.shipped(), document.lines
    entities = _entities(listing, subject, taken)
    for entity, belongs in zip(entities, _belonging(listing, subject, taken, entities), strict=True):
        if not belongs:
            yield Loser(entity.name, OF_ANOTHER_TOPIC, entity.xpath)
    slots, names = choose.score(listing, model)
    chosen, used = {name.line for name in taken}, {name.slot.lines for name in taken}
    for name in [name for name in names if name.slot.lines in used and name.line not in chosen][:MAX_LOSERS]:
        reason = f"written like the names, but not likely to be one (score {name.score:.2f})"
        line = lines[name.line]
        yield Loser(line.text, reason, document.xpath(line.block), grounds_of(model.lines, name.features))
    rivals = sorted((slot for slot in slots if chosen.isdisjoint(slot.lines)), key=lambda slot: -slot.margin)
    for slot in rivals[: choose.RIVALS]:
        text = " / ".join(lines[line].text for line in slot.lines[:SHOWN_NAMES])
        place = document.xpath(document.page.holder(slot.lines[0], slot.lines[:SHOWN_NAMES][-1] + 1).element)
        reason = f"not likely to be the names of the main list (score {probability(slot.margin):.2f})"
        yield Loser(text, reason, place, grounds_of(model.slots, slots[slot]))


def grounds(document: Document, subject: Subject) -> dict[str, str]:
    """What spoke for and against the list, by the first name of each slot."""
    listing, names = _read(document, subject)
    firsts = {name.slot: name.text for name in reversed(names)}
    return {text: grounds_of(scorer.shipped().slots, slot_features(listing, slot)) for slot, text in firsts.items()}


def _read(document: Document, subject: Subject) -> tuple[Listing, list[NameLine]]:
    model = scorer.shipped()
    listing = Listing(document, subject.hypernym, model.wording, model.settings)
    names = choose.decode(listing, choose.score(listing, model)[1])
    if template := subject.options.get("template"):
        names = paging.by_template(document.page, template, names)
    choose.cut_names(listing, names, model.cuts)
    return listing, names


def _entities(listing: Listing, subject: Subject, names: list[NameLine]) -> list[Entity]:
    document = listing.document
    fields = read_fields(listing, Question(document, subject), names)
    return [
        Entity(
            name=name.text,
            link=link,
            attributes=lined_up(name.text, subject.attributes, own),
            text=text or None,
            score=round(name.score, 2),
            xpath=document.xpath(document.page.holder(name.entry.start, name.entry.stop).element),
        )
        for name, link, (own, text) in zip(names, read_links(listing, names), fields, strict=True)
    ]


def _belonging(listing: Listing, subject: Subject, names: list[NameLine], entities: list[Entity]) -> list[bool]:
    """An entry belongs if each word of the keyword is in it or over it, unless its address is elsewhere."""
    page, belongs = listing.page, [not is_elsewhere(subject.keyword, one.attributes) for one in entities]
    addresses = [value_of(one.attributes, "address") for one in entities] if subject.keyword else []
    for word in map(Name, subject.keyword.split()):
        is_titled = word.found_in(f"{listing.document.title}\n{page.about.subject}")
        places = [" ".join(filter(None, (*address_parts(one)[1:], one))) if one else "" for one in addresses]
        is_in_addresses = 2 * sum(map(word.found_in, places)) > sum(map(bool, places))
        for number, (name, place) in enumerate(zip(names, places, strict=True)):
            text = "\n".join(
                [place, *listing.headings_over(name.entry, name.line), *page.folded[name.entry.start : name.entry.stop]]
            )
            belongs[number] &= word.found_in(text) or (is_titled and not (place and is_in_addresses))
    return belongs
