"""Each entry's fields and link. What the entries have in common tells labels from values, and lines them up."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from urllib.parse import urldefrag

from saguru.extractors.attributes import choose, scorer
from saguru.extractors.attributes.candidates import COLUMN, FORM, Candidate, read_candidates
from saguru.extractors.attributes.extents import Extents
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.forms import read_forms
from saguru.extractors.attributes.labels import AMBIGUOUS, meaning, undecorated
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.texts import DIGIT, SENTENCE, forms_of
from saguru.extractors.lists.candidates import MAX_LABEL, MAX_NAME
from saguru.extractors.lists.choose import NameLine
from saguru.extractors.lists.findings import Field, field_of
from saguru.extractors.lists.listing import HEADER, Listing
from saguru.extractors.page.lines import Line
from saguru.extractors.page.model import PageModel
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import fold, squash
from saguru.extractors.values import find_dates
from saguru.extractors.values.datelines import looks_dated
from saguru.extractors.values.money import has_amount
from saguru.extractors.values.price_tags import find_price_tags
from saguru.extractors.values.ratings import rating_in_text, rating_of
from saguru.extractors.values.shop_words import cue, is_struck, roles
from saguru.models.linear import probability

# In log-odds: a label that most entries have is likelier than its wording says, and one that only one has is less so.
SHARED_LABEL, LONE_LABEL = 3.0, -1.5
MAX_SHORT = 60  # characters of a price, a date or a rating with no label
MAX_TEXT = 500
_FORMS = ("address", "phone", "hours", "closed")
_FAX = re.compile(r"fax\W*$")
_DAY = re.compile(r"[01]?\d ?/ ?[0-3]?\d(?![\d/])|[0-3]?\d ?日? ?\([月火水木金土日]")
_RATING_CLASS = re.compile(r"rating|hyou?ka|(?<![a-z])(?:stars?|score|rated?|evaluation)(?![a-z])")
_TAX_NOTE = re.compile(r" ?\(税\w{1,2}\)")
_NO_PAGE = re.compile(r"//(?:maps\.|goo\.gl/maps|www\.google\.[\w.]+/(?:maps|calendar))|\.(?:jpe?g|png|gif|webp|ics)$")
_BY_FORM: list[tuple[tuple[str, str], Callable[[str], object]]] = [
    (("価格", "Price"), has_amount),
    (("評価", "Rating"), rating_in_text),
    (("日時", "Date"), lambda text: looks_dated(text) or find_dates(text) or _DAY.match(text)),
]


def read_fields(listing: Listing, question: Question, names: Sequence[NameLine]) -> list[tuple[list[Field], str]]:
    """For each name: its fields, and the rest of its entry's text."""
    owners = {line: name for name in names for line in name.entry}
    found: dict[NameLine, list[Candidate]] = {name: [] for name in names}
    for one in (*_under_headers(listing, question, owners), *_labelled(question, owners)):
        found[owners[one.line]].append(one)
    found = {name: choose.decode(candidates) for name, candidates in found.items()}
    for row, one in _from_rows_above(listing, question, names):
        found[row].append(one)
    labelled = {one for candidates in found.values() for one in candidates}
    for form in read_forms(question):
        one = form.candidate
        if form.attribute in _FORMS and (name := owners.get(one.start)) and one.stop <= name.entry.stop:
            is_known = any(meaning(other.label) == form.attribute or one.value in other.value for other in found[name])
            if not is_known and not _FAX.search(fold(form.before)):
                found[name].append(one)
    for entry in names:
        found[entry] = _with_price_now(listing, entry, found[entry])
    rests = {name: _rest(question, name, found[name]) for name in names}
    _by_form(listing, found, rests)
    _drawn_ratings(listing, found)
    shared = Counter(text for rest in rests.values() for text in set(rest.values()))
    read = []
    for entry in names:
        own = (one for one in sorted(found[entry], key=lambda one: one.span) if not _repeats_name(one, entry))
        text = "\n".join(text for text in rests[entry].values() if shared[text] < max(len(names), 2))
        read.append(([field_of(one.label, one.value, one in labelled) for one in own], text[:MAX_TEXT]))
    return read


def _field(label: str, value: str, lines: range, kind: int = FORM) -> Candidate:
    return Candidate(label, kind, "", lines.start, 0, lines.start, stop=lines.stop, value=value, score=1)


def _under_headers(listing: Listing, question: Question, owners: dict[int, NameLine]) -> Iterator[Candidate]:
    for box, header in listing.headers.items():
        name, lines = owners.get(box.start), range(box.start, box.stop)
        if name and header != HEADER and box.stop <= name.entry.stop and name.line not in lines:
            value = "\n".join(filter(None, question.texts[box.start : box.stop]))
            if value and (label := undecorated(header)):
                yield _field(label, value, lines, COLUMN)


def _from_rows_above(
    listing: Listing, question: Question, names: Sequence[NameLine]
) -> Iterator[tuple[NameLine, Candidate]]:
    """A cell that spans several rows, such as a district's, holds for each of them."""
    page = listing.page
    rows = {name.card: name for name in names if name.card.tag == "tr"}
    tables = {row.parent.parent for row in rows if row.parent and row.parent.parent}
    for cells in (cells for table in tables for cells in page.grid(table) if cells):
        name = rows.get(max(cells, key=lambda cell: cell.row).box.parent or cells[0].box)
        for box in (cell.box for cell in cells if name and len(cell.box) and cell.box.start < name.entry.start):
            if name and (label := undecorated(listing.headers.get(box, ""))):
                value = "\n".join(question.texts[box.start : box.stop][:MAX_SHORT])
                yield name, _field(label, value, range(box.start, box.stop), COLUMN)


def _labelled(question: Question, owners: dict[int, NameLine]) -> list[Candidate]:
    model = scorer.shipped()
    candidates = read_candidates(question.page, question.texts)
    choose.weigh_wording(question, candidates, model.wording)
    inside = [one for one in candidates if (own := owners.get(one.line)) and one.start in own.entry]
    inside = [one for one in inside if one.line != owners[one.line].line or one.column]
    users = Counter(key for key, _ in {(label_key(one.label), owners[one.line]) for one in inside})
    entries = len(set(owners.values()))
    for one in inside:
        count, is_familiar = users[label_key(one.label)], question.familiarity(one.label) >= AMBIGUOUS
        # A badge or a category repeats too, but does not read like a label.
        is_shared = count > max(entries / 2, 1) and (is_familiar or one.wording > -2)
        is_lone = count == 1 < entries and not is_familiar
        one.score = probability(one.wording + SHARED_LABEL * is_shared + LONE_LABEL * is_lone)
    kept = [one for one in inside if one.score >= choose.MIN_SCORE]
    choose.cut_values(Extents(question, candidates), kept, model.extents)
    for one in kept:  # A value ends with its entry.
        if one.stop > (limit := owners[one.line].entry.stop):
            texts = [question.texts[one.start][one.offset :], *question.texts[one.start + 1 : limit]]
            one.stop, one.end, one.value = limit, None, "\n".join(filter(None, texts))
    return kept


def _with_price_now(listing: Listing, name: NameLine, found: list[Candidate]) -> list[Candidate]:
    """Beside a price that is struck through or called the list price, an entry's price is the other."""
    page = listing.page
    lines = (line for line in page.lines[name.entry.start : name.entry.stop] if len(line.text) <= MAX_NAME)
    numbered = (line for line in lines if listing.forms[line.number] & DIGIT)
    amounts = [((line.number, text), is_former) for line in numbered for text, is_former in _amounts(page, line)]
    former = {amount for amount, is_former in amounts if is_former}  # Text for screen readers may repeat it.
    now = [amount for amount, _ in amounts if amount not in former]
    if not (now and former):
        return found
    (number, text), label = now[0], _BY_FORM[0][0][not listing.document.is_japanese]
    others = [one for one in found if meaning(one.label) != meaning(label)]
    return [*others, _field(label, text, range(number, number + 1))]


def _amounts(page: PageModel, line: Line) -> Iterator[tuple[str, bool]]:
    """Each amount of a line, folded, and whether it is a former price."""
    folded, struck = "", list[bool]()
    for text, owner in line.runs:
        folded += fold(text)
        struck += [is_struck(owner) or "a former price" in roles(owner)] * (len(folded) - len(struck))
    above, end = page.folded[line.number - 1], 0
    for tag in (tag for tag in find_price_tags(folded) if tag.sign):
        words = folded[end : tag.start].strip() or above * (not end and len(above) <= MAX_LABEL and above.isalpha())
        note = _TAX_NOTE.match(folded, end := tag.end)
        is_former = struck[tag.start] or bool(cue("list price").search(words))
        yield folded[tag.start : note.end() if note else end], is_former


def _rest(question: Question, name: NameLine, taken: list[Candidate]) -> dict[int, str]:
    """By line, the text that is neither the name nor a field."""
    used = {line for one in taken for line in range(min(one.line, one.start), max(one.stop, one.line + 1))}
    texts = {line: question.texts[line] for line in name.entry if line not in used}
    if name.line in texts:
        texts[name.line] = texts[name.line].replace(name.text, " ", 1) if name.text in texts[name.line] else ""
    return {line: text.strip() for line, text in texts.items() if squash(text) and text not in name.text}


def _by_form(listing: Listing, found: dict[NameLine, list[Candidate]], rests: dict[NameLine, dict[int, str]]) -> None:
    """Of several prices or dates, an entry's is the one in the style that most entries show theirs in."""
    styles = listing.page.styles
    for labels, has_form in _BY_FORM:
        label = labels[not listing.document.is_japanese]
        options = {
            name: [line for line, text in rest.items() if _may_be_value(text) and has_form(fold(text))]
            for name, rest in rests.items()
            if all(meaning(one.label) != meaning(label) for one in found[name])
        }
        usual = Counter(style for lines in options.values() for style in {styles[line] for line in lines})
        for name, lines in options.items():
            if lines:
                line = max(lines, key=lambda line: usual[styles[line]])
                value = rests[name].pop(line).strip("…・.:： 　")
                found[name].append(_field(label, value, range(line, line + 1)))


def _drawn_ratings(listing: Listing, found: dict[NameLine, list[Candidate]]) -> None:
    """Stars that are pictures, and figures that only their class shows to be ratings."""
    label = _BY_FORM[1][0][not listing.document.is_japanese]
    for name, own in found.items():
        is_open = _has_card(name) and all(meaning(one.label) != meaning(label) for one in own)
        if is_open and (rating := rating_of([name.card.element], (), _is_marked_as_rating)):
            own.append(_field(label, f"{rating.value:g}", range(name.entry.stop, name.entry.stop)))


def _is_marked_as_rating(element: Element) -> bool:
    return bool(_RATING_CLASS.search(element.get("class", "").lower()))


def _has_card(name: NameLine) -> bool:
    return name.card.start in name.entry and name.card.stop <= name.entry.stop


def _may_be_value(text: str) -> bool:
    forms = forms_of(text)
    return len(text) <= MAX_SHORT and not forms & SENTENCE and bool(forms & DIGIT or "★" in text)


def _repeats_name(one: Candidate, name: NameLine) -> bool:
    return one.start == name.line and squash(name.text) in squash(one.value)


def read_links(listing: Listing, names: Sequence[NameLine]) -> list[str | None]:
    """The link on each name, or else the first of its entry that no other entry has."""
    document = listing.document

    def urls(anchors: Iterator[Element]) -> list[str]:
        targets = (anchor.get("href", "").strip() for anchor in anchors)
        full = (document.absolute(target) for target in targets if target and not target.startswith("#"))
        return [url for url in full if url and not re.match("(?!https?:|file:)\\w+:", url) and not _NO_PAGE.search(url)]

    def around(lines: Sequence[int]) -> Iterator[Element]:
        for owner in dict.fromkeys(owner for line in lines for _, owner in document.lines[line].runs):
            yield from [owner] if owner.tag == "a" else owner.iterancestors("a")

    own = [urls(around([name.line])) for name in names]
    others = [urls(chain(around(name.entry), name.card.element.iter("a") if _has_card(name) else ())) for name in names]
    users = Counter(url for entry in others for url in set(entry))
    best = ([*first, *(url for url in rest if users[url] == 1)] for first, rest in zip(own, others, strict=True))
    return [next((url for url in urls if urldefrag(url).url != document.url), None) for urls in best]
