"""What is known of a slot, and of a line in one, in the words that ``explain`` shows."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import fmean, median

from saguru.extractors.attributes.labels import AMBIGUOUS, SURE, familiarity, undecorated
from saguru.extractors.attributes.tables import text_of
from saguru.extractors.attributes.texts import FORMS, forms_of
from saguru.extractors.document import Document
from saguru.extractors.lists.candidates import MAX_LABEL, MAX_NAME, Slot
from saguru.extractors.lists.kinds import cues, kind_in, kind_of, kinds
from saguru.extractors.lists.wording import Names, setting_features, text_features
from saguru.extractors.page.lines import HEADING_RANKS, Box
from saguru.extractors.page.markup import types_of
from saguru.extractors.text import fold, squash
from saguru.models.linear import BIAS, Weights

Features = dict[str, float]

SAMPLE = 8  # of a slot's lines
LOOKED_AT = 12  # lines of an entry
HEADER = "\n"  # in place of the header over a header
NEAR = 4  # lines
MAX_HEADING = 40
_ONE_THING = frozenset({"Product", "Recipe", "Article", "BlogPosting", "NewsArticle", "JobPosting", "ProductGroup"})
_MANY_THINGS = frozenset({"ItemList", "CollectionPage", "SearchResultsPage", "OfferCatalog"})
_EMPHASIS = frozenset({"b", "strong", "em", "big", "font"})


def sample(items: Sequence[int]) -> Sequence[int]:
    return items[:: -(-len(items) // SAMPLE)]


class Listing:
    """One page as one hypernym sees it. Sums over lines are kept, so that a long entry costs no more than a short."""

    def __init__(self, document: Document, hypernym: str, wording: Weights, settings: Weights) -> None:
        self.document, self.page = document, document.page
        self.hypernym = fold(hypernym).strip()
        self.kind = kind_of(hypernym) or kind_in(self.title)
        self.kind_name = self.kind.name if self.kind else ""
        self.models = wording, settings
        self._margins: dict[int, tuple[float, float]] = {}
        page = self.page
        self.counts = Counter(page.folded)
        self.forms = [forms_of(line.text) for line in page.lines]
        self.levels = [familiarity(undecorated(line.text)) if len(line.text) <= MAX_LABEL else 0 for line in page.lines]
        images = Counter(number for number, _ in page.images)
        self.alts = {squash(image.get("alt", "")) for _, image in page.images} - {""}
        by_line: dict[str, Iterable[float]] = {
            **{name: [forms >> bit & 1 for forms in self.forms] for bit, name in enumerate(FORMS) if bit},
            "a picture": [images[line.number] for line in page.lines],
            "a link": [line.link_share > 0 for line in page.lines],
            "a label": [level == SURE for level in self.levels],
            "a heading": [line.box.tag in HEADING_RANKS for line in page.lines],
            "a field to fill in": [line.number in page.fields for line in page.lines],
            "a line that others have too": [self.counts[text] > 1 for text in page.folded],
            "the hypernym": [bool(self.hypernym) and self.hypernym in text[:60] for text in page.folded],
            "words of the kind": [bool(self.kind and self.kind.entries.search(text[:60])) for text in page.folded],
        }
        self.sums = {name: [0, *accumulate(values)] for name, values in by_line.items()}
        sizes = (
            min(len(line.text), 100) * (region == "main") for line, region in zip(page.lines, page.regions, strict=True)
        )
        self.letters = [0, *accumulate(sizes)]

    @cached_property
    def title(self) -> str:
        """Folded, without the site's name, and with the main heading."""
        about = self.page.about
        return fold(f"{''.join(about.title[:1])} {about.heading.text[:MAX_HEADING] if about.heading else ''}")

    def words_of(self, number: int) -> tuple[Names, Names]:
        line = self.page.lines[number]
        return text_features(line.text, self.kind_name), setting_features(self.page, line, self.header_over(line.box))

    def margins(self, number: int) -> tuple[float, float]:
        """The log-odds that a line is a name: by its text, and by what is around it."""
        if number not in self._margins:
            text, setting = (
                model.get(BIAS, 0) + model.weigh(names)
                for model, names in zip(self.models, self.words_of(number), strict=True)
            )
            self._margins[number] = text, setting
        return self._margins[number]

    def lead(self, number: int, entry: range) -> float:
        """How much more like a name a line is than the best of its entry's lines nearby."""
        near = range(max(entry.start, number - NEAR), min(entry.stop, number + NEAR + 1))
        others = (
            line
            for line in near
            if self.page.folded[line] != self.page.folded[number] and len(self.page.folded[line]) <= MAX_NAME
        )
        return sum(self.margins(number)) - max((sum(self.margins(line)) for line in others), default=-3)

    def is_under_heading(self, number: int, entry: range) -> bool:
        """Whether its own entry has a heading above it."""
        return self.sums["a heading"][number] > self.sums["a heading"][entry.start]

    @cached_property
    def headers(self) -> dict[Box, str]:
        """By cell, its column's header."""
        headers: dict[Box, str] = {}
        for table in (box for box in self.page.boxes if box.tag == "table" and len(box) > 3):
            first, *rows = [row for row in self.page.grid(table) if len(row) > 1] or [[]]
            labels = sum(self.levels[cell.box.start] >= AMBIGUOUS for cell in first if len(cell.box))
            if all(cell.box.tag == "th" for cell in first) or labels > max(len(first) / 2, 1):
                texts = {cell.column: text_of(self.page, cell) for cell in first}
                headers |= {cell.box: texts.get(cell.column, "") for row in rows for cell in row}
                headers |= dict.fromkeys((cell.box for cell in first), HEADER)
        return headers

    def header_over(self, box: Box) -> str:
        return self.headers.get(box) or self.headers.get(box.parent or box, "")

    def topic(self, text: str) -> tuple[bool, bool, bool]:
        """Whether a folded text has the hypernym, a word for lists of its kind, and one for lists of another kind."""
        own = bool(self.kind and self.kind.headings.search(text))
        other = not own and any(kind.headings.search(text) for kind in kinds())
        return bool(self.hypernym) and self.hypernym.removesuffix("s") in text, own, other

    def headings_over(self, entry: range, name: int) -> list[str]:
        """Folded, nearest first. A short line just above an entry may be one too."""
        heading = self.page.heading_over[min(entry.start, name)]
        return [fold(one.text[:MAX_HEADING]) for one in heading.path()[:3]] if heading else []

    @cached_property
    def of_page(self) -> Features:
        page, about, title = self.page, self.page.about, self.title
        types = [name for thing in self.document.json_ld for name in types_of(thing)]
        has_word, has_own, has_other = self.topic(title)
        wording, subject = self.models[0], text_features(about.subject[:MAX_NAME] or "-", self.kind_name)
        main = sum(region == "main" for region in page.regions)
        labels = Counter(
            text
            for text, level, region in zip(page.folded, self.levels, page.regions, strict=True)
            if level == SURE and region == "main"
        )
        return {
            "a hypernym is given": bool(self.hypernym),
            "the hypernym is of a known kind": bool(kind_of(self.hypernym)),
            **{
                f"{name}s are asked for": self.kind_name == name
                for name in ("event", "person", "job", "product", "company", "office")
            },
            "the title has the hypernym": has_word,
            "the title suits the hypernym": has_own,
            "the title suits another kind of list": has_other,
            "the whole title suits the hypernym": self.topic(fold(self.document.title))[1],
            "the title announces a list": bool(cues("listing").search(title)),
            "the title is of news or the like": bool(cues("asides").search(title)),
            "the page's heading reads like a name": wording.get(BIAS, 0) + wording.weigh(subject),
            "the page's heading has words of such names": bool(
                self.kind and self.kind.names.search(fold(about.subject))
            ),
            "the page's heading is long": len(about.subject) / 10,
            "the markup describes one thing": sum(name in _ONE_THING for name in types) == 1,
            "the markup describes a list": not _MANY_THINGS.isdisjoint(types),
            "the page is shared as a product": "product" in page.meta.get("og:type", ""),
            "the page has many labels once each": sum(count == 1 for count in labels.values()),
            "the page is long": min(main, 1000) / 20,
            "the page is in Japanese": self.document.is_japanese,
        }


def slot_features(listing: Listing, slot: Slot) -> Features:
    page, count = listing.page, len(slot.lines)
    places = sample(range(count))
    numbers, entries = [slot.lines[place] for place in places], [slot.entries[place] for place in places]
    lines, cards = [page.lines[number] for number in numbers], [slot.cards[place] for place in places]
    texts = [page.folded[number] for number in numbers]
    size = len(places)

    def share(holds: Iterable[object]) -> float:
        return 3 * sum(map(bool, holds)) / size

    def in_entries(sums: list[float]) -> float:
        return share(
            sums[e.stop] - sums[e.start] - sums[n + 1] + sums[n] for e, n in zip(entries, numbers, strict=True)
        )

    by_text, by_setting = zip(*map(listing.margins, numbers), strict=True)
    lengths = sorted(map(len, entries))
    shapes = [frozenset(page.styles[entry.start : entry.stop][:LOOKED_AT]) for entry in entries]
    first, last = slot.entries[0], slot.entries[-1]
    gaps = [b - a for a, b in pairwise(slot.lines)]
    total = max(listing.letters[-1], 1)
    covered = sum(listing.letters[entry.stop] - listing.letters[entry.start] for entry in slot.entries)
    over = listing.headings_over(first, slot.lines[0])
    above = " ".join(text for text in page.folded[max(first.start - NEAR, 1) : first.start] if len(text) < MAX_HEADING)
    near = " ".join(over[:1])
    has_word, has_own, has_other = listing.topic(near)
    topics = [listing.topic("".join(listing.headings_over(*pair)[:1])) for pair in zip(entries, numbers, strict=True)]
    suits, others = [word or own for word, own, _ in topics], [other for _, _, other in topics]
    rank = median(HEADING_RANKS.get(line.box.tag, 0) for line in lines)
    subject, kind = page.about.heading, listing.kind
    top = min(subject.body if subject else 0, first.start)
    return {
        "there are many": min(count, 60) / 2,
        "there are only two": count == 2,
        "they read like names": fmean(by_text),
        "even the least of them reads like a name": min(by_text),
        "they are marked up like names": fmean(by_setting),
        "they are more like names than the lines near them": fmean(map(listing.lead, numbers, entries)),
        "their entries have headings above them": share(map(listing.is_under_heading, numbers, entries)),
        "they are all the lines in their style": 3 * min(count / len(page.lines_by_style[page.styles[numbers[0]]]), 1),
        "they are evenly spaced": 3 * median(gaps) / max(gaps),
        "they are picture captions too": share(squash(text) in listing.alts for text in texts),
        "they differ from each other": 3 * len({page.folded[number] for number in slot.lines}) / count,
        "they are elsewhere on the page too": share(listing.counts[text] > 1 for text in texts),
        "they are long": median(map(len, texts)) / 5,
        "they are links": share(line.link_share > 0.5 for line in lines),
        "they are headings": share(line.box.tag in HEADING_RANKS for line in lines),
        "they are minor headings": rank,
        "they are emphasised": share(line.runs[0][1].tag in _EMPHASIS for line in lines),
        "they are labels": share(listing.levels[number] >= AMBIGUOUS for number in numbers),
        "they are in a table": share(line.box.tag in ("td", "th") for line in lines),
        "they have one style": 3 / len({page.styles[number] for number in numbers}),
        "they share one box": lines[0].box is lines[-1].box,
        "they share only their neighbours": " before " in slot.key or " after " in slot.key,
        **{
            f"they hold {name}": share(listing.forms[number] >> bit & 1 for number in numbers)
            for bit, name in enumerate(FORMS)
        },
        **{
            f"they are in the {name}": share(page.regions[number] in regions for number in numbers)
            for name, regions in _REGIONS.items()
        },
        "they have the hypernym": share(listing.hypernym and listing.hypernym in text for text in texts),
        "they have words of such names": share(kind and kind.names.search(text) for text in texts),
        "they have words of other kinds of name": max(
            share(map(one.names.search, texts)) for one in kinds() if one is not kind
        ),
        "they have words of headings": share(cues("asides").search(text) or listing.topic(text)[1] for text in texts),
        "they open their entries": share(number == entry.start for number, entry in zip(numbers, entries, strict=True)),
        "they come late in their entries": median(
            number - entry.start for number, entry in zip(numbers, entries, strict=True)
        ),
        "they follow a picture": share(
            listing.sums["a picture"][n + 1] > listing.sums["a picture"][n] for n in numbers
        ),
        "the entries are long": lengths[size // 2] - 1,
        "the shortest entry is long": lengths[0] - 1,
        "the entries differ in length": lengths[-1] / lengths[0] - 1,
        "the entries are built alike": 3 * fmean([len(a & b) / len(a | b) for a, b in pairwise(shapes)]),
        "the entries have many parts": median(map(len, shapes)),
        "the entries have wrappers": share(len(card) > len(line.box) for card, line in zip(cards, lines, strict=True)),
        "the wrappers are alike": 3 / len({card.signature for card in cards}),
        "the entries are siblings": 3 / len({card.parent for card in cards}),
        "the entries touch": 3 * sum(a.stop == b.start for a, b in pairwise(slot.entries)) / (count - 1),
        **{f"the entries have {name}": in_entries(sums) for name, sums in listing.sums.items()},
        "the entries have several headings": median(
            listing.sums["a heading"][e.stop] - listing.sums["a heading"][e.start] for e in entries
        ),
        "the entries have several prices": median(
            listing.sums["a price"][e.stop] - listing.sums["a price"][e.start] for e in entries
        ),
        "the entries have several phone numbers": median(
            listing.sums["a phone number"][e.stop] - listing.sums["a phone number"][e.start] for e in entries
        ),
        "the entries fill the page": 8 * covered / total,
        "much comes before them": 5 * listing.letters[first.start] / total,
        "much comes after them": 5 * (1 - listing.letters[last.stop] / total),
        **{
            f"between the page's heading and them: {name}": listing.sums[name][first.start] - listing.sums[name][top]
            for name in ("a label", "an address", "a price", "a time", "words of the kind")
        },
        "the page's heading is just above": bool(subject and 0 <= first.start - subject.body < 6),
        "one of them is the page's subject": any(squash(text) == squash(page.about.subject) for text in texts),
        "the heading above has the hypernym": has_word,
        "the heading above suits the hypernym": has_own,
        "the heading above suits another kind of list": has_other,
        "the hypernym suits some of their headings only": any(suits) and not all(suits),
        "only some of them are under a heading of another kind": any(others) and not all(others),
        "a heading further up suits the hypernym": any(listing.topic(" ".join(over[1:]))[:2]),
        "a line just above suits the hypernym": any(listing.topic(above)[:2]),
        "the heading above announces a list": bool(cues("listing").search(f"{near} {above}")),
        "the heading above is of news, related items or the like": bool(cues("asides").search(f"{near} {above}")),
        **listing.of_page,
    }


_REGIONS = {
    "menus": ("navigation", "header"),
    "footer": ("footer",),
    "side column": ("side",),
    "comments or a form": ("comments", "form"),
}


def line_features(
    listing: Listing, slots: list[Slot], described: dict[Slot, Features]
) -> dict[int, tuple[Slot, int, Features]]:
    """For each line of these slots, best first: its best slot, its place there, and how it stands among rivals."""
    page, best = listing.page, slots[0]
    found: dict[int, tuple[Slot, int, Features]] = {}
    top_styles = {page.styles[number] for number in best.lines}
    top_boxes = {page.lines[number].box.signature for number in best.lines}
    suits_best = any(listing.topic(" ".join(listing.headings_over(best.entries[0], best.lines[0])[:1]))[:2])
    votes = Counter(number for slot in slots if slot.margin > 0 for number in slot.lines)
    members = {slot: set(slot.lines) for slot in slots}
    for order, slot in enumerate(slots):
        usual = described[slot]
        style = Counter(page.styles[number] for number in slot.lines).most_common(1)[0][0]
        for place, (number, entry) in enumerate(zip(slot.lines, slot.entries, strict=True)):
            if number in found:
                continue
            line, text = page.lines[number], page.folded[number]
            others = [other for other in slots if number not in members[other]]
            around = [other.margin for other in others if _holds(other, number, entry)]
            inside = [other.margin for other in others if _count_in(other, entry) > 1]
            by_text, by_setting = listing.margins(number)
            near = " ".join(listing.headings_over(entry, number)[:1])
            has_word, has_own, has_other = listing.topic(near)
            forms = {name for name in _TELLING if listing.sums[name][entry.stop] > listing.sums[name][entry.start]}
            found[number] = (
                slot,
                place,
                {
                    "its slot scores well": slot.margin,
                    "the page's best slot scores well": best.margin,
                    "a better slot is on the page": best.margin - slot.margin,
                    "it is in the best slot": not order,
                    "several good slots have it": votes[number],
                    "it is in the style of the best slot": page.styles[number] in top_styles,
                    "it is in a box like the best slot's": line.box.signature in top_boxes,
                    "it is within a rival's entry": max(around, default=-8) - slot.margin,
                    "it is within an entry of the best slot": bool(order)
                    and number not in members[best]
                    and _holds(best, number, entry),
                    "it heads a rival's entries": max(inside, default=-8) - slot.margin,
                    "the hypernym suits the best slot's heading and not its own": suits_best
                    and not (has_word or has_own),
                    "it is far from the best slot": max(
                        best.entries[0].start - entry.stop, entry.start - best.entries[-1].stop, 0
                    )
                    / 5,
                    "it is between the best slot's lines": best.lines[0] < number < best.lines[-1],
                    "it reads like a name": by_text,
                    "it reads more like a name than its fellows": by_text - usual["they read like names"],
                    "it is more like a name than the lines near it": listing.lead(number, entry),
                    "it is marked up like a name": by_setting,
                    "it is marked up more like a name than its fellows": by_setting
                    - usual["they are marked up like names"],
                    "it is in its fellows' style": page.styles[number] == style,
                    "it is the first": not place,
                    "it is the last": place == len(slot.lines) - 1,
                    "it is a label": listing.levels[number],
                    "it is a column's header": listing.header_over(line.box) == HEADER,
                    "it is elsewhere on the page too": listing.counts[text] - 1,
                    "it is outside the main text": page.regions[number] != "main",
                    "it is less of a link than its fellows": usual["they are links"] / 3 - (line.link_share > 0.5),
                    "it has words of such names": bool(listing.kind and listing.kind.names.search(text)),
                    "it has words of headings": bool(cues("asides").search(text) or listing.topic(text)[1]),
                    "its entry is longer than its fellows'": 2
                    * (len(entry) - 1 - usual["the entries are long"])
                    / (len(entry) + usual["the entries are long"] + 1),
                    "its entry lacks what its fellows' have": sum(
                        usual[f"the entries have {name}"] / 3 for name in _TELLING if name not in forms
                    ),
                    "the heading above it suits the hypernym": has_word or has_own,
                    "the heading above it suits another kind of list": has_other,
                    "the heading above it is of news, related items or the like": bool(cues("asides").search(near)),
                    **{name: usual[name] for name in _SHARED},
                },
            )
    return found


_TELLING = (
    "a phone number",
    "an address",
    "a price",
    "a date",
    "a time",
    "a picture",
    "a link",
    "a label",
    "words of the kind",
)
_SHARED = (
    "there are many",
    "the entries fill the page",
    "the entries are long",
    "they are headings",
    "they open their entries",
    "the entries are built alike",
    "the title suits the hypernym",
)


def _holds(slot: Slot, number: int, entry: range) -> bool:
    """Whether a line is in an entry of the slot that is not much larger than its own."""
    place = bisect_right(slot.entries, number, key=lambda one: one.start) - 1
    return place >= 0 and number in slot.entries[place] and len(slot.entries[place]) <= 2 * len(entry) + 4


def _count_in(slot: Slot, entry: range) -> int:
    return bisect_right(slot.lines, entry.stop - 1) - bisect_right(slot.lines, entry.start - 1)
