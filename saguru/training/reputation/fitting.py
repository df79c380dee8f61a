"""Training the wrapper and the scorers, and scoring them by site.

Each model is nearly always right about the pages that it learned from, and later ones take its output as features. So
each example is described by the earlier models that never saw its site.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from statistics import fmean, harmonic_mean
from typing import Any

from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import extract
from saguru.extractors.reputation.choose import listed_reviews, running_text, sectioned_lines
from saguru.extractors.reputation.cues import looks_like_prose, wording
from saguru.extractors.reputation.fields import piece_features, pieces_of
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.lists import listings
from saguru.extractors.reputation.model import ReviewModel, Scorers, load
from saguru.extractors.reputation.paper import Background, Wrapper, index_terms, pattern_specification
from saguru.extractors.reputation.prose import line_features
from saguru.extractors.reputation.reviews import chosen_lists, without_signature
from saguru.extractors.text import fold
from saguru.training.learners import FOLDS, Fitted, Rows, fold_of
from saguru.training.reputation.examples import LIST_TRAITS, LabelledPage, OpenText
from saguru.training.reputation.generating import made_up_examples, variations

MADE_UP_PAGES = 1650
MADE_UP_WEIGHT = 0.3  # of a real page
SVM_TEXTS = 250  # of each kind of open text: about as many as there are descriptions
VOICE_TEXTS = 1000
VOICE_C = 0.2
VOICE_LINES = 20  # what a page's lines of one class count as, at most
MIN_FOLDS = 3
# Layouts are many and exact, and made-up pages cover them. Prose has few real examples, and needs more restraint.
LISTS = {"members": 4, "units": 24, "epochs": 200, "alpha": 0.15, "dropout": 0.08}
FIELDS = {"members": 3, "units": 24, "epochs": 40, "alpha": 0.05, "dropout": 0.1}
PROSE = {"members": 8, "units": 16, "epochs": 60, "alpha": 0.7, "dropout": 0.28}

Asked = Mapping[LabelledPage, Inquiry]


def train(examples: Sequence[LabelledPage], text: OpenText, alpha: float) -> Fitted[ReviewModel]:
    """With examples from too few sites to cross-validate, there is no model for each fold."""
    if not any(one.instance.tree for one in examples):
        raise ValueError("no example has a passage that comes after its keyword, so there is no pattern to learn")
    wrappers = fit_wrappers(examples, text, alpha)
    if not any(one.is_complete for one in examples):
        whole, *by_fold = (
            ReviewModel(one, load().scorers, is_taught=True) for one in (wrappers.whole, *wrappers.by_fold)
        )
        return Fitted(whole, by_fold)
    scorers = fit_scorers(examples, text, wrappers.without if wrappers.by_fold else lambda _: wrappers.whole)
    return Fitted(ReviewModel(wrappers.whole, scorers.whole), list(map(ReviewModel, wrappers.by_fold, scorers.by_fold)))


def fit_wrappers(examples: Sequence[LabelledPage], text: OpenText, alpha: float) -> Fitted[Wrapper]:
    """Where there is no open text, the shipped model's support vectors stand in for it."""
    if text.opinions:
        background = Background(*([index_terms(Document(""), [one]) for one in texts[:SVM_TEXTS]] for texts in text))
    else:
        classifier = load().wrapper.classifier
        signed = list(zip(classifier.vectors, classifier.coefficients, strict=True))
        background = Background([one for one, sign in signed if sign > 0], [one for one, sign in signed if sign < 0])

    def without(left_out: int) -> Wrapper:
        return pattern_specification(
            [one.instance for one in examples if fold_of(one.site) != left_out], background, alpha
        )

    has_folds = len({fold_of(one.site) for one in examples}) >= MIN_FOLDS
    return Fitted(without(-1), [without(number) for number in range(FOLDS * has_folds)])


def fit_scorers(real: Sequence[LabelledPage], text: OpenText, wrapper: Callable[[str], Wrapper]) -> Fitted[Scorers]:
    seen = OpenText(text.opinions[:VOICE_TEXTS], text.descriptions[::2])
    examples = [
        *real,
        *variations(real),
        *made_up_examples(OpenText(text.opinions[VOICE_TEXTS:], text.descriptions[1::2]), MADE_UP_PAGES),
    ]
    voices = _voice_rows(real if text.opinions else examples, seen).fit_linear(VOICE_C)
    asked = {one: Inquiry(one.document, one.keyword, voices.without(one.site)) for one in examples}
    list_rows, field_rows = _list_rows(asked)
    lists, fields = list_rows.fit_network(**LISTS), field_rows.fit_network(**FIELDS)
    reviews = {
        one: [
            review
            for review in listed_reviews(inquiry, lists.without(one.site), fields.without(one.site))
            if review.score >= 0.5
        ]
        for one, inquiry in asked.items()
    }
    rows = Rows()
    for one, inquiry in asked.items():
        title, lines = sectioned_lines(inquiry, wrapper(one.site), reviews[one])
        labels = [number in one.right_lines for number in lines]
        if any(labels):  # Whether there is an opinion at all is the passage model's question.
            sizes = [min(len(inquiry.folded[number]), 200) ** 0.7 for number in lines]
            right = sum(size for size, label in zip(sizes, labels, strict=True) if label)
            weights = [10 * size / (right + 0.3 * sum(sizes)) for size in sizes]
            _add(rows, one, line_features(inquiry, title, lines), labels, weights)
    line_scorers = rows.fit_network(**PROSE)
    rows = Rows()
    for one, inquiry in asked.items():
        found = running_text(inquiry, wrapper(one.site), line_scorers.without(one.site), reviews[one])
        labels = [one.overlap([passage.text])[0] >= 0.4 for passage in found]
        _add(rows, one, [passage.features for passage in found], labels, [len(found) ** -0.5 for _ in found])
    fitted: list[Fitted[Any]] = [voices, lists, fields, line_scorers, rows.fit_network(**PROSE)]
    whole, *by_fold = map(Scorers._make, zip(*([one.whole, *one.by_fold] for one in fitted), strict=True))
    return Fitted(whole, by_fold)


def _add(
    rows: Rows,
    example: LabelledPage,
    features: Iterable[Mapping[str, float]],
    labels: Sequence[bool],
    weights: Sequence[float],
) -> None:
    """What a user's table leaves unmarked on a page may be an opinion too."""
    scale = MADE_UP_WEIGHT if "made-up" in example.traits else 1.0
    for row, label, weight in zip(features, labels, weights, strict=True):
        if label or example.is_complete or not example.page_has_reviews:
            rows.add(row, label, scale * weight, example.site)


def _voice_rows(examples: Sequence[LabelledPage], text: OpenText) -> Rows:
    """A line is known to be no review only where the page has no reviews of other things."""
    rows = Rows()
    for one in {one.document: one for one in sorted(examples, key=lambda one: len(one.passages))}.values():
        is_alone = not one.page_has_reviews or (
            bool(one.passages) and not one.traits.isdisjoint({"single-post", "testimonials", "many-reviews"})
        )
        prose = [line for line in one.document.lines if line.link_share < 0.5 and looks_like_prose(line.text)]
        for label in (True, False)[: 1 + is_alone]:
            texts = list(dict.fromkeys(fold(line.text) for line in prose if (line.number in one.right_lines) == label))
            for folded in texts:
                rows.add(sorted(wording(folded)), label, min(1.0, VOICE_LINES / len(texts)), one.site)
    for label, passages in zip((True, False), text, strict=True):
        for number, line in enumerate(line for one in passages for line in one.split("\n") if line.strip()):
            rows.add(sorted(wording(fold(line))), label, 0.5, f"open text {number // 20}")
    return rows


def _list_rows(asked: Asked) -> tuple[Rows, Rows]:
    """Each repeated structure, and each piece of the right ones' items."""
    lists, fields = Rows(), Rows()
    for one, inquiry in asked.items():
        is_list = not one.traits.isdisjoint(LIST_TRAITS)
        if not one.traits or (one.page_has_reviews and not one.passages):
            continue
        found = list(listings(inquiry))
        shares = [fmean(not one.right_lines.isdisjoint(item.lines) for item in items) for items, _ in found]
        labels = [is_list and share > (0 if "list-page" in one.traits else 0.5) for share in shares]
        _add(
            lists,
            one,
            [features for _, features in found],
            labels,
            [2 / labels.count(label) ** 0.7 for label in labels],
        )
        for (items, _), _ in chosen_lists(list(zip(found, map(float, labels), strict=True))):
            pieces = [pieces_of(inquiry, item) for item in items]
            described = dict(piece_features(inquiry, pieces))
            for own in pieces:
                held = one.holds([without_signature(piece.text) for piece in own])
                labelled = {piece: label for piece, label in zip(own, held, strict=True) if piece in described}
                if any(held):
                    weights = [min(1.0, 4 / len(items))] * len(labelled)
                    _add(fields, one, map(described.__getitem__, labelled), [*labelled.values()], weights)
    return lists, fields


def score(examples: Sequence[LabelledPage], model: Callable[[str], ReviewModel], **options: str) -> dict[str, float]:
    """Means over cases. Text from a page that has no opinion of the keyword has a precision of 0."""
    return figures([(one, texts_of(one, model(one.site), options)) for one in examples])


def texts_of(example: LabelledPage, model: ReviewModel, options: Mapping[str, str]) -> list[str]:
    with suppress(Rejected):
        subject = Subject(keyword=example.keyword, options={"opinions": "no", **options})
        return [review.text for review in extract(example.document, subject, model)]
    return []


def figures(found: Sequence[tuple[LabelledPage, Sequence[str]]]) -> dict[str, float]:
    """Precision is known only where an example lists all of its passages."""
    values = {
        "precision": [one.overlap(texts)[0] for one, texts in found if texts and one.is_complete],
        "recall": [one.overlap(texts)[1] for one, texts in found if one.passages],
        "quiet_on_negatives": [float(not texts) for one, texts in found if not one.passages],
    }
    means = {name: fmean(numbers) for name, numbers in values.items() if numbers}
    if {"precision", "recall"} <= means.keys():
        means["f1"] = harmonic_mean([means["precision"], means["recall"]])
    return {name: round(mean, 3) for name, mean in means.items()}
