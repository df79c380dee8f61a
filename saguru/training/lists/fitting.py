"""Training the scorer's models in turn. Each learns from what the earlier ones say of sites that they did not see."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import prod
from statistics import fmean
from typing import Any

from saguru.extractors.document import Document
from saguru.extractors.lists import choose
from saguru.extractors.lists.candidates import Slot, read_slots
from saguru.extractors.lists.features import sample
from saguru.extractors.lists.kinds import kind_of
from saguru.extractors.lists.listing import Listing
from saguru.extractors.lists.scorer import Scorer
from saguru.extractors.lists.wording import cut_texts, cuts_of
from saguru.models.linear import Weights
from saguru.models.network import Network
from saguru.training.attributes.judging import is_alike
from saguru.training.datasets import ListCase, letters
from saguru.training.learners import Fitted, Rows
from saguru.training.lists.generating import MADE, NEEDS_HYPERNYM

ASKED = "asked otherwise"
WEIGHTS = {MADE: 0.3, ASKED: 0.5}  # how much such a case counts beside a labelled one
UNKNOWN = "化石"  # stands for the hypernyms of no known kind
ALIKE = 0.6  # of a name that is right, though a part is left out or added
# Kinds that no listing of the other group has.
_APART = (
    {"person": "スタッフ"},
    {"job": "求人"},
    {"event": "イベント"},
    {"product": "商品"},
    {"shop": "店舗", "inn": "旅館", "company": "会社", "office": "営業所", "place": "施設"},
)


class Example:
    """A case with its slots, and the name that each right line holds."""

    def __init__(self, case: ListCase, document: Document) -> None:
        self.case = case
        self.weight = prod(WEIGHTS.get(trait, 1.0) for trait in case.traits)
        self.listing = Listing(document, case.hypernym, Weights(), Weights())
        self.slots = read_slots(document.page)
        self.names: list[choose.NameLine] = []
        self.found: list[str] = []  # by models that have not seen its site
        self.holding = self._lines_with_names()
        self.right = self._chosen()

    def _lines_with_names(self) -> dict[int, str]:
        page, names, found = self.listing.page, dict.fromkeys(self.case.names), {}
        for line in page.lines if names else ():
            text = letters(line.text)
            if page.regions[line.number] != "unseen" and (
                text in names or any(name in text or (text and name.startswith(text)) for name in names)
            ):
                texts = [letters(cut) for cut in cut_texts(page, line)]
                exact = next((text for text in texts if text in names), None)
                if name := exact or next(
                    (name for name in names for text in texts if is_alike(text, name, ALIKE)), None
                ):
                    found[line.number] = name
        return found

    def _chosen(self) -> set[int]:
        """A name may be in a menu and a caption too. Its line is the one in the slot that best gives the whole list."""

        def fit(slot: Slot) -> tuple[float, int]:
            hits = (Counter(self.holding.get(line, "") for line in slot.lines) & wanted).total()
            return round(hits / (len(slot.lines) + wanted.total()), 2), sum(map(len, slot.entries)) if hits else 0

        wanted, right = Counter(self.case.names), set()
        left = wanted.copy()
        ranked = sorted(self.slots, key=fit, reverse=True) if wanted else []
        for line in [*(line for slot in ranked for line in slot.lines), *self.holding]:
            if line in self.holding and line not in right and left[self.holding[line]] > 0:
                left[self.holding[line]] -= 1
                right.add(line)
        return right

    def precision(self, slot: Slot) -> float:
        found = Counter(self.holding.get(line, "") for line in slot.lines) & Counter(self.case.names)
        return (3 * found.total() + len(self.right.intersection(slot.lines))) / (4 * len(slot.lines))


def train(cases: Sequence[ListCase]) -> Scorer:
    document_of = cache(Document)
    examples = [Example(case, document_of(case.page)) for case in (*cases, *_asked_otherwise(cases))]
    wording, settings = _fit_words(examples)
    cuts, slots, lines = _fit_cuts(examples), _fit_slots(examples), _fit_lines(examples)
    for one in examples:
        one.found = _names(one.listing, one.names, cuts.without(one.case.site))
    about = {"cross_validated": figures([(one.found, one.case.names) for one in examples if one.weight == 1])}
    return Scorer(wording.whole, settings.whole, cuts.whole, slots.whole, lines.whole, about)


def check(scorer: Scorer, cases: Sequence[ListCase]) -> dict[str, Any]:
    listings = (Listing(Document(case.page), case.hypernym, scorer.wording, scorer.settings) for case in cases)
    found = [_names(listing, choose.score(listing, scorer)[1], scorer.cuts) for listing in listings]
    return figures([(names, case.names) for names, case in zip(found, cases, strict=True)])


def _names(listing: Listing, scored: list[choose.NameLine], cuts: Weights) -> list[str]:
    taken = choose.decode(listing, scored)
    choose.cut_names(listing, taken, cuts)
    return [name.text for name in taken]


def _asked_otherwise(cases: Iterable[ListCase]) -> Iterator[ListCase]:
    """A page with no hypernym, and a listing with one that tells nothing or that it does not answer."""
    chance = random.Random(0)
    cases = list(cases)
    with_lists = {case.page for case in cases if case.names}
    for case in cases:
        traits, kind = (*case.traits, ASKED), kind_of(case.hypernym)
        if NEEDS_HYPERNYM in case.traits:
            continue
        if (case.names or case.page not in with_lists) and chance.random() < (1 if case.names else 0.4):
            yield replace(case, hypernym="", traits=traits)
        if case.names and MADE not in traits and chance.random() < 0.3:
            yield replace(case, hypernym=UNKNOWN, traits=traits)
        if case.names and kind and chance.random() < 0.15:
            others = [word for group in _APART if kind.name not in group for word in group.values()]
            yield replace(case, hypernym=chance.choice(others), traits=traits, names=())


def _fit_words(examples: list[Example]) -> tuple[Fitted[Weights], Fitted[Weights]]:
    texts, settings = Rows(), Rows()
    for example in examples:
        wrong = {line for slot in example.slots for line in sample(slot.lines) if line not in example.holding}
        is_asked = ASKED in example.case.traits
        sides = [(True, sorted(example.right), 6), (False, sorted(wrong), 12 if example.right else 4)]
        for label, lines, total in sides:
            lines = lines[:: len(lines) // 80 + 1] if example.right or example.case.hypernym else []
            for line in lines:
                weight = example.weight * min(total / len(lines), 1.5)
                text, setting = example.listing.words_of(line)
                texts.add(text, label, weight, example.case.site)
                if not is_asked:
                    settings.add(setting, label, weight, example.case.site)
    fitted = texts.fit_linear(c=0.3), settings.fit_linear(c=0.2)
    for example in examples:
        example.listing.models = fitted[0].without(example.case.site), fitted[1].without(example.case.site)
    return fitted


def _fit_cuts(examples: list[Example]) -> Fitted[Weights]:
    rows = Rows()
    for example in examples:
        listing, lines = example.listing, sorted(example.right)[:30]
        for line, cuts in zip(lines, cuts_of(listing.page, lines, listing.kind_name, listing.alts), strict=True):
            name = example.holding[line]
            for text, (_, features) in cuts.items() if len(cuts) > 1 and name in map(letters, cuts) else ():
                rows.add(features, letters(text) == name, example.weight * min(4 / len(lines), 1), example.case.site)
    return rows.fit_linear(c=0.5)


def _fit_slots(examples: list[Example]) -> Fitted[Network]:
    rows = Rows()
    described = {example: choose.describe_slots(example.listing, example.slots) for example in examples}
    for example, slots in described.items():
        goodness = {
            slot: example.precision(slot) ** 2 * min(1, 1.25 * len(slot.lines) / max(len(example.case.names), 1)) ** 0.6
            for slot in slots
        }
        total = max(sum(goodness.values()), 1)
        for slot, features in slots.items():
            if (good := goodness[slot]) > 0.1:
                rows.add(features, True, example.weight * 3 * good / total**0.7, example.case.site)
            if good < 0.9:
                weight = example.weight * (1 - good) * min(1, 40 / len(slots)) ** 0.5
                rows.add(features, False, weight, example.case.site)
    fitted = rows.fit_network(members=6, units=48, epochs=32, alpha=0.375, dropout=0.25)
    for example, slots in described.items():
        example.names = choose.describe_names(example.listing, slots, fitted.without(example.case.site))
    return fitted


def _fit_lines(examples: list[Example]) -> Fitted[Network]:
    rows = Rows()
    for example in examples:
        sizes = Counter(name.slot for name in example.names)
        for place, name in enumerate(example.names):
            step = sizes[name.slot] // 20 + 1
            if place % step == 0:
                is_in_best = name.slot is example.names[0].slot and example.precision(name.slot) >= 0.5
                is_right = name.line in example.right or (name.line in example.holding and is_in_best)
                weight = example.weight * step * min(1, 5 / len(name.slot.lines)) ** 0.8
                rows.add(name.features, is_right, weight, example.case.site)
    fitted = rows.fit_network(members=6, units=48, epochs=20, alpha=0.175, dropout=0.25)
    for example in examples:
        choose.score_names(example.names, fitted.without(example.case.site))
    return fitted


def hits(found: Sequence[str], right: Sequence[str]) -> int:
    left = list(right)
    for text in map(letters, found):
        if (name := next((name for name in left if is_alike(text, name, ALIKE)), None)) is not None:
            left.remove(name)
    return len(right) - len(left)


def figures(answers: Sequence[tuple[Sequence[str], Sequence[str]]]) -> dict[str, Any]:
    """From each case's found and right names. Precision is a mean over cases with output, recall over listings."""
    precision = fmean([hits(found, right) / len(found) for found, right in answers if found] or [0])
    recall = fmean([hits(found, right) / len(right) for found, right in answers if right] or [0])
    return {
        "listings": sum(bool(right) for _, right in answers),
        "other_pages": sum(not right for _, right in answers),
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "f1": round(2 * precision * recall / (precision + recall or 1), 3),
        "quiet_on_other_pages": round(fmean([not found for found, right in answers if not right] or [1]), 3),
    }
