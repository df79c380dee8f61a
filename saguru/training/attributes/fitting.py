"""Training the scorer's models in turn. Each learns from what the earlier ones say of sites that they did not see."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from sklearn.linear_model import LogisticRegression

from saguru.extractors.attributes import choose
from saguru.extractors.attributes.blocks import read_blocks
from saguru.extractors.attributes.candidates import Candidate
from saguru.extractors.attributes.extents import End, Extents
from saguru.extractors.attributes.forms import Form
from saguru.extractors.attributes.ownership import Ownership
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.scorer import Scorer
from saguru.extractors.attributes.unlabelled import describe_forms
from saguru.extractors.attributes.wording import kind_features, label_features, layout_features, value_features
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.models.linear import Weights, probability
from saguru.models.network import Network
from saguru.training.attributes import generating, judging
from saguru.training.attributes.generating import MADE
from saguru.training.attributes.reading import WRITTEN, as_site
from saguru.training.datasets import Case, Site, letters
from saguru.training.learners import FOLDS, Fitted, Rows, fold_of

# How much a case counts beside one from a real page.
WEIGHTS = {MADE: 0.3, WRITTEN: 12.0}
MAX_FORM_WEIGHT = 3  # The model of facts with no label has fewer rows to set a written case against.
TYPICAL_PAIRS = 8  # A case with more counts for less each, since figures are means over cases.


class Example:
    """A case with its candidates, and the right end of each that can be right."""

    def __init__(self, case: Case, document: Document) -> None:
        self.case = case
        self.weight = next((WEIGHTS[trait] for trait in case.traits if trait in WEIGHTS), 1.0)
        self.is_real = WEIGHTS.keys().isdisjoint(case.traits)
        self.question = Question(document, Subject(keyword=case.keyword, hypernym=case.hypernym))
        self.candidates = choose.all_candidates(self.question)
        self.kept: list[Candidate] = []
        self._answers: dict[str, list[str]] = defaultdict(list)
        for label, value in case.pairs:
            self._answers[label].append(value)

    def extents(self) -> Extents:
        return Extents(self.question, self.candidates)

    def is_right(self, one: Candidate) -> bool:
        return any(judging.is_alike(letters(one.value), value) for value in self._answers.get(letters(one.label), ()))

    def right_ends(self) -> dict[Candidate, End]:
        extents, found = self.extents(), {}
        for one in self.candidates:
            answers = self._answers.get(letters(one.label), ())
            values = {end: letters(extents.value(one, end)) for end in extents.ends(one)} if answers else {}
            misses = {end: abs(len(v) - len(a)) for end, v in values.items() for a in answers if judging.is_alike(v, a)}
            if misses:
                found[one] = min(misses, key=misses.__getitem__)
        return found


def train(cases: Sequence[Case], sites: Sequence[Site]) -> Scorer:
    document_of = cache(Document)
    examples = [Example(case, document_of(case.page)) for case in cases]
    entities = [_entity(one) for one in examples if one.is_real and one.case.pairs]
    chance = random.Random(0)
    asked = list(generating.other_questions(entities, chance))
    labelled, unlabelled = generating.made_up_pages(entities, lambda case: fold_of(case.site), chance)
    recall = _candidates_recall([one for one in examples if one.is_real])
    examples += [Example(case, document_of(case.page)) for case in (*asked, *labelled)]
    wording, extents, topics = _fit_wording(examples), _fit_extents(examples), _fit_topics(examples)
    pairs = _fit_pairs(examples, topics)
    held_out = _held_out([one for one in examples if one.is_real]) | {"candidates_recall": recall}
    whole = Scorer(wording.whole, extents.whole, topics.whole, pairs.whole, Weights(), {"cross_validated": held_out})
    if not sites:
        return whole
    by_fold = [
        Scorer(wording.by_fold[fold], extents.by_fold[fold], topics.by_fold[fold], pairs.by_fold[fold], Weights())
        for fold in range(FOLDS)
    ]
    bystanders = (case for case in asked if not case.pairs)
    return replace(
        whole, unlabelled=_fit_unlabelled([*sites, *map(as_site, (*bystanders, *unlabelled))], Fitted(whole, by_fold))
    )


def _entity(example: Example) -> generating.Entity:
    extents = example.extents()
    facts = {one.label: extents.value(one, end) for one, end in example.right_ends().items()}
    return generating.Entity(example.case, list(facts.items()))


def _candidates_recall(examples: list[Example]) -> float:
    found = sum(len({letters(one.label) for one in example.right_ends()}) for example in examples)
    return round(found / sum(len(dict(example.case.pairs)) for example in examples), 3)


def _fit_wording(examples: list[Example]) -> Fitted[Weights]:
    """Only the keyword's facts are labelled. What is written like one of those may be another's, and is left out."""
    rows, by_page = Rows(), defaultdict(list)
    for example in examples:
        by_page[example.case.page].append(example)
    for same_page in by_page.values():
        facts = [one for example in same_page for one in example.right_ends()]
        rights, lines = set(map(_place, facts)), {one.line for one in facts}
        alike = {(one.pattern, one.label if same_page[0].is_real else "") for one in facts}
        seen = set()
        for example in same_page if facts or same_page[0].is_real else ():
            for one, groups in zip(
                example.candidates, layout_features(example.question, example.candidates), strict=True
            ):
                is_unsure = one.line not in lines and (one.pattern, one.label if example.is_real else "") in alike
                if not is_unsure and _place(one) not in seen:
                    seen.add(_place(one))
                    weight = min(example.weight, 1) * (1 if facts else 0.3)
                    names = chain(*groups, label_features(one.label), *value_features(example.question, one))
                    rows.add(list(names), _place(one) in rights, weight, example.case.site)
    fitted = rows.fit_linear(c=0.25)
    for example in examples:
        choose.weigh_wording(example.question, example.candidates, _for(example, fitted))
        example.kept = [one for one in example.candidates if one.wording > choose.MIN_WORDING]
    return fitted


def _for(example: Example, fitted: Fitted[Any]) -> Any:
    """Written cases are there to be learned, so they are seen as the shipped models will see them."""
    return fitted.whole if WRITTEN in example.case.traits else fitted.without(example.case.site)


def _place(one: Candidate) -> tuple[str, int, int, int, int]:
    return one.label, one.line, one.column, one.start, one.offset


def _fit_extents(examples: list[Example]) -> Fitted[Network]:
    rows = Rows()
    for example in examples:
        extents = example.extents()
        for one, right in example.right_ends().items():
            ends = extents.ends(one)
            passed = ends.index(right)
            for place, features in enumerate(extents.features(one, ends)[: passed + 1]):
                rows.add(features, place == passed, example.weight * min(1, 6 / (passed + 1)), example.case.site)
    fitted = rows.fit_network(members=2, units=48, epochs=30, alpha=0.05, dropout=0.2)
    for example in examples:
        choose.cut_values(example.extents(), example.kept, _for(example, fitted))
    return fitted


def _fit_topics(examples: list[Example]) -> Fitted[Weights]:
    rows, wordings = Rows(), []
    for example in examples:
        question = example.question
        blocks = read_blocks(question, example.kept)
        ownership = Ownership(question, blocks, Weights())
        for block in blocks:
            names = list(chain(*ownership.word_features(block)))
            for one in block.members:
                own = kind_features(one.label, question.kind, question.is_own(one.label))
                weight = min(example.weight, 1) / len(block.members) ** 0.5
                rows.add([*names, *own], example.is_right(one), weight, example.case.site)
                wordings.append(one.wording)
    return rows.fit_linear(c=0.3, given=wordings)


def _fit_pairs(examples: list[Example], topics: Fitted[Weights]) -> Fitted[Network]:
    """It is calibrated on the real pages, by what it says of those that it did not see."""
    rows, described = Rows(), {}
    for example in examples:
        described[example] = choose.describe_pairs(example.question, example.kept, _for(example, topics)).features
        weight = example.weight * min(1, TYPICAL_PAIRS / max(len(example.case.pairs), 1)) ** 0.5
        for one, features in described[example].items():
            rows.add(features, example.is_right(one), weight, example.case.site)
    fitted = rows.fit_network(members=4, units=80, epochs=14, alpha=0.02, dropout=0.3)
    margins: dict[Candidate, float] = {}
    rights: list[bool] = []
    for example in (example for example in examples if example.is_real):
        own = described[example]
        margins |= dict(zip(own, fitted.without(example.case.site).margins(list(own.values())), strict=True))
        rights += map(example.is_right, own)
    curve = LogisticRegression().fit([[margin] for margin in margins.values()], rights)
    slope, intercept = float(curve.coef_[0, 0]), float(curve.intercept_[0])
    for one, margin in margins.items():
        one.score = probability(slope * margin + intercept)
    return Fitted(
        fitted.whole.calibrated(slope, intercept), [one.calibrated(slope, intercept) for one in fitted.by_fold]
    )


def _held_out(examples: list[Example]) -> dict[str, Any]:
    taken = {example: choose.decode(example.kept) for example in examples}
    found = [[(letters(one.label), letters(one.value)) for one in own] for own in taken.values()]
    figures = judging.figures([(pairs, example.case.pairs) for pairs, example in zip(found, examples, strict=True)])
    scored = [(one.score, example.is_right(one)) for example in examples for one in example.kept]
    sites = len({example.case.site for example in examples})
    return {"sites": sites, **figures, "calibration": judging.calibration(*zip(*scored, strict=True))}


def _fit_unlabelled(sites: Sequence[Site], scorers: Fitted[Scorer]) -> Weights:
    """A footer that is on every page of a site counts about as much as one page's."""
    rows = Rows()
    for site in sites:
        described: list[tuple[Form, list[str]]] = []
        for page in site.pages:
            question = Question(Document(page), Subject(keyword=site.keyword, hypernym=site.hypernym))
            scorer = scorers.whole if site.split == WRITTEN else scorers.without(site.site)
            described += describe_forms(question, choose.score(question, scorer))
        repeats = Counter((form.attribute, form.candidate.value) for form, _ in described)
        for form, names in described:
            weight = (
                min(WEIGHTS.get(site.split, 1), MAX_FORM_WEIGHT) / repeats[form.attribute, form.candidate.value] ** 0.7
            )
            rows.add(names, judging.fills(site, form.attribute, form.candidate.value), weight, site.site)
    return rows.fit_linear(c=0.5).whole
