"""Train the weights of each fact and of the page, each stage on what the one before gives on unseen sites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from saguru.extractors.document import Document
from saguru.extractors.products import choose
from saguru.extractors.products.choose import CANDIDATES, MIN_SELLING, PAGE, Scorer
from saguru.extractors.products.selling import answer_features, page_features
from saguru.extractors.products.shop_page import Candidate, ShopPage
from saguru.models.linear import BIAS, Weights, probability
from saguru.training.learners import FOLDS, MIN_WEIGHT, Fitted, Rows, fold_of
from saguru.training.products.examples import Example
from saguru.training.products.generating import generate

GENERATED = 900
GENERATED_WEIGHT = 0.15
PENALTY = 0.3  # on the squares of a fact's weights
PAGE_C = 0.5
CREDIT = "Labels of Zyte's product extraction benchmark (MIT), pages of WCXB (CC BY 4.0), and datasets/products"

Ranked = dict[str, list[Candidate]]


class Read(NamedTuple):
    example: Example
    weight: float
    has_markup: bool  # Each page that has markup is also learned without it.
    candidates: Ranked
    features: list[str]


class Contest(NamedTuple):
    """One page's candidates for one fact."""

    site: str
    weight: float
    features: list[list[str]]
    right: list[bool]  # all false if the answer is "none"


def train(labelled: list[Example]) -> Scorer:
    examples = [*labelled, *generate(GENERATED)]
    names = fit_contests(_contests(read_all([one for one in examples if "name" in one.answers], None), "name"))
    pages = list(read_all(examples, names))
    fitted = {fact: names if fact == "name" else fit_contests(_contests(pages, fact)) for fact in CANDIDATES}
    rows, rankings = Rows(), []
    for page in pages:
        site, sells = page.example.site, page.example.sells
        ranked = {fact: choose.rank(found, fitted[fact].without(site)) for fact, found in page.candidates.items()}
        rankings.append(ranked)
        rows.add(page.features + answer_features(ranked), sells, page.weight * (1 + sells), site)
    fitted[PAGE] = rows.fit_linear(PAGE_C)
    held_out = [
        (page.example, ranked, probability(fitted[PAGE].without(site).weigh([BIAS, *features])))
        for page, ranked, features, site in zip(pages, rankings, rows.features, rows.sites, strict=True)
        if page.has_markup and page.example.group
    ]
    return Scorer({name: one.whole for name, one in fitted.items()}, {"held_out": _scores(held_out), "credit": CREDIT})


def score(examples: list[Example], scorer: Scorer) -> dict[str, Any]:
    judged = ((one, choose.judge(Document(one.page), scorer)) for one in examples)
    return _scores((one, found.ranked, found.selling) for one, found in judged)


def read_all(examples: list[Example], names: Fitted[Weights] | None) -> Iterator[Read]:
    """Without a model of names, only the names are read. A large site's pages count less each."""
    sizes = Counter((one.site, one.sells) for one in examples)
    for example in examples:
        document = Document(example.page)
        weight = sizes[example.site, example.sells] ** -0.5 if example.group else GENERATED_WEIGHT
        shop = ShopPage(document)
        views = [shop, ShopPage(document)] if shop.declared else [shop]
        for view in views:
            view.declared = shop.declared if view is shop else []
            found = {"name": CANDIDATES["name"](view)}
            if names:
                view.name_is_at(choose.line_of_name(choose.rank(found["name"], names.without(example.site))))
                found |= {fact: candidates_of(view) for fact, candidates_of in CANDIDATES.items() if fact != "name"}
            # Elements would keep every page's tree in memory.
            bare = {fact: [replace(one, element=None) for one in ones] for fact, ones in found.items()}  # type: ignore[arg-type]
            features = page_features(view) if names else []
            yield Read(example, weight / len(views) ** 0.5, view is shop, bare, features)


def is_right(fact: str, key: object, answers: set[object]) -> bool:
    if fact != "name":
        return key in answers
    pairs = (sorted((str(key), str(one)), key=len) for one in answers)
    return any(short in long and len(short) >= 0.7 * len(long) for short, long in pairs)


def _contests(pages: Iterable[Read], fact: str) -> Iterator[Contest]:
    for page in pages:
        found, answers = page.candidates[fact], page.example.answers.get(fact)
        if answers is None and fact != "price":  # A fact that the labels lack is taken from the markup.
            own = (one for one in found if "declared for the page's own product" in one.features)
            answers = {one.key for one, _ in zip(own, range(1), strict=False)} or None
            if answers is None and fact == "sku" and page.has_markup and page.example.answers.get("name"):
                answers = set()  # None is shown. Whether the shop's number in the address is one is not known.
                found = [one for one in found if one.line is not None]
        if found and page.example.sells and answers is not None:
            right = [is_right(fact, one.key, answers) for one in found]
            if any(right) or not answers or not page.has_markup:
                yield Contest(page.example.site, page.weight, [one.features for one in found], right)


def fit_contests(contests: Iterable[Contest]) -> Fitted[Weights]:
    every = list(contests)
    whole, *others = [_fit([one for one in every if fold_of(one.site) != fold]) for fold in range(-1, FOLDS)]
    return Fitted(whole, others)


def _fit(contests: Sequence[Contest]) -> Weights:
    """A conditional logit: the weights under which the right candidates together are likeliest."""
    rows = [row for one in contests for row in ([], *([BIAS, *features] for features in one.features))]
    names = sorted({name for row in rows for name in row})
    column_of = {name: column for column, name in enumerate(names)}
    columns = [column_of[name] for row in rows for name in row]
    matrix = csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(names)))
    right = np.array([flag for one in contests for flag in (not any(one.right), *one.right)])
    group = np.repeat(np.arange(len(contests)), [len(one.right) + 1 for one in contests])
    counts = np.array([one.weight for one in contests])

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp(np.clip(matrix @ weights, -50, 50))
        of_all, of_right = np.bincount(group, odds), np.bincount(group, odds * right)
        slopes = counts[group] * odds * (1 / of_all[group] - right / of_right[group])
        value = counts @ np.log(of_all / of_right) + PENALTY / 2 * weights @ weights
        return value, matrix.T @ slopes + PENALTY * weights

    learned = zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x, strict=True)
    return Weights({name: round(float(weight), 3) for name, weight in learned if abs(weight) > MIN_WEIGHT})


def _scores(judged: Iterable[tuple[Example, Ranked, float]]) -> dict[str, Any]:
    """By group and fact: the right answers, the answers given, and the pages that have one."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example, ranked, selling in judged:
        given = choose.answers(ranked) if selling >= MIN_SELLING else {}
        if not example.sells:
            counts[f"{example.group}, no product"].update(pages=1, priced=int("price" in given))
        for fact, answers in example.answers.items() if example.sells else ():
            best = given.get(fact) or (given.get("model") if fact == "sku" else None)
            right = bool(best and is_right(fact, best.key, answers))
            counts[f"{example.group}, {fact}"].update(
                right=int(right), given=int(bool(best)), labelled=int(bool(answers))
            )
    return {name: ", ".join(f"{n} {what}" for what, n in counts[name].items()) for name in sorted(counts)}
