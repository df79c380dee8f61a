"""One page as one hypernym sees it: what the features of all its slots share."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from saguru.extractors.attributes.labels import AMBIGUOUS, SURE, familiarity, undecorated
from saguru.extractors.attributes.tables import text_of
from saguru.extractors.attributes.texts import FORMS, forms_of
from saguru.extractors.document import Document
from saguru.extractors.lists.candidates import MAX_LABEL, MAX_NAME
from saguru.extractors.lists.kinds import kind_in, kind_of, kinds
from saguru.extractors.lists.wording import Names, setting_features, text_features
from saguru.extractors.page.lines import HEADING_RANKS, Box
from saguru.extractors.page.markup import types_of
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import fold, squash
from saguru.extractors.values.shop_words import cue
from saguru.models.linear import BIAS, Weights
from saguru.models.wordlists import cues

Features = dict[str, float]

HEADER = "\n"  # in place of the header over a header
NEAR = 4  # lines
MAX_HEADING = 40
MAX_MARKED = 2000  # objects of the markup that are looked through for names
_ONE_THING = frozenset({"Product", "Recipe", "Article", "BlogPosting", "NewsArticle", "JobPosting", "ProductGroup"})
_MANY_THINGS = frozenset({"ItemList", "CollectionPage", "SearchResultsPage", "OfferCatalog"})
_PAGER = re.compile(r"次へ|次の|もっと見る|\bnext\b|load more|show more|^\W*(?:page )?2\W*$|^\W*1\W*2\b")


class Listing:
    """Sums over lines are kept, so that a long entry costs no more than a short."""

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
        self.controls = [
            [0, *accumulate(len(text) < MAX_HEADING and bool(words.search(text)) for text in page.folded)]
            for words in (cue("listing"), _PAGER, cue("buy"))
        ]
        sizes = (
            min(len(line.text), 100) * (region == "main") for line, region in zip(page.lines, page.regions, strict=True)
        )
        self.letters = [0, *accumulate(sizes)]

    @cached_property
    def title(self) -> str:
        """Folded, without the site's name, and with the main heading."""
        about = self.page.about
        return fold(f"{''.join(about.title[:1])} {about.heading.text[:MAX_HEADING] if about.heading else ''}")

    def count(self, what: str, start: int, stop: int) -> float:
        return self.sums[what][stop] - self.sums[what][start]

    def words_of(self, number: int) -> tuple[Names, Names]:
        line = self.page.lines[number]
        return text_features(line.text, self.kind_name), setting_features(self.page, line, self.header_over(line.box))

    def margins(self, number: int) -> tuple[float, float]:
        """The log-odds that a line is a name: by its text, and by what is around it."""
        if number not in self._margins:
            (wording, settings), (text, setting) = self.models, self.words_of(number)
            self._margins[number] = wording.weigh([BIAS, *text]), settings.weigh([BIAS, *setting])
        return self._margins[number]

    def link_on(self, number: int) -> Element | None:
        owner = next((owner for text, owner in self.page.lines[number].runs if text.strip()), None)
        return owner if owner is None or owner.tag == "a" else next(owner.iterancestors("a"), None)

    @cached_property
    def targets(self) -> Counter[str]:
        """How many links lead to each address."""
        return Counter(anchor.get("href", "") for anchor in self.document.tree.iter("a"))

    @cached_property
    def marked_names(self) -> set[str]:
        """Squashed, those of the things that the JSON-LD lists."""
        waiting: list[Any] = [*self.document.json_ld]
        names = set()
        for node in islice(waiting, MAX_MARKED):
            if isinstance(node, list):
                waiting += node
            elif isinstance(node, dict) and "BreadcrumbList" not in types_of(node):
                names.add(squash(str(node.get("name") or node.get("title") or "")[:MAX_NAME]))
                waiting += [node[key] for key in ("itemListElement", "item", "mainEntity") if key in node]
        return names - {""}

    def lead(self, number: int, entry: range) -> float:
        """How much more like a name a line is than the best of its entry's lines nearby."""
        near = range(max(entry.start, number - NEAR), min(entry.stop, number + NEAR + 1))
        texts = self.page.folded
        others = (line for line in near if texts[line] != texts[number] and len(texts[line]) <= MAX_NAME)
        return sum(self.margins(number)) - max((sum(self.margins(line)) for line in others), default=-3)

    def is_under_heading(self, number: int, entry: range) -> bool:
        """Whether its own entry has a heading above it."""
        return self.count("a heading", entry.start, number) > 0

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
            "the title announces a list": bool(cues("lists/listing").search(title)),
            "the title is of news or the like": bool(cues("lists/asides").search(title)),
            "the page's heading reads like a name": wording.weigh([BIAS, *subject]),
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
