"""The scorer, its file, and the decoder.

A fact's candidates compete with each other and with "none" in one softmax, and those that give the same answer add
up. The name is chosen first, since the other facts are placed by it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.products import details
from saguru.extractors.products.names import name_candidates
from saguru.extractors.products.prices import list_price, price_candidates
from saguru.extractors.products.selling import answer_features, page_features
from saguru.extractors.products.shop_page import Candidate, ShopPage
from saguru.models.linear import BIAS, Weights, probability, shipped_weights, write_weights

FORMAT = "saguru-products"
VERSION = 1
MIN_SCORE = 0.35  # of an answer
MIN_SELLING = 0.5
NEXT_PLACES = 3
FACTS = ("name", "price", "list price", "brand", "model", "sku", "gtin", "stock")
CANDIDATES: dict[str, Callable[[ShopPage], list[Candidate]]] = {
    "name": name_candidates,
    "price": price_candidates,
    "brand": details.brand_candidates,
    "sku": details.code_candidates,
    "gtin": details.gtin_candidates,
    "stock": details.stock_candidates,
}
PAGE = "page"  # among the weights, those for whether a page sells one product


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: Mapping[str, Weights]  # by fact
    about: Mapping[str, Any] = field(default_factory=dict)  # its scores on held-out sites, and whose data it learned

    def save(self, path: Path) -> None:
        write_weights(path, {"format": FORMAT, "version": VERSION, "about": self.about, "weights": self.weights})


class Judged(NamedTuple):
    ranked: dict[str, list[Candidate]]  # by fact, the likeliest answer's likeliest place first
    features: list[str]  # of the page
    selling: float  # the chance that it sells one product


@cache
def shipped() -> Scorer:
    content = shipped_weights("products", FORMAT, VERSION)
    return Scorer({name: Weights(weights) for name, weights in content["weights"].items()}, content["about"])


def judge(document: Document, scorer: Scorer) -> Judged:
    shop, ranked = ShopPage(document), {}
    for fact, candidates_of in CANDIDATES.items():
        ranked[fact] = rank(candidates_of(shop), scorer.weights[fact])
        if fact == "name":
            shop.name_is_at(line_of_name(ranked[fact]))
    features = page_features(shop) + answer_features(ranked)
    return Judged(ranked, features, probability(scorer.weights[PAGE].weigh([BIAS, *features])))


def rank(candidates: list[Candidate], weights: Weights) -> list[Candidate]:
    for one in candidates:
        one.margin = weights.weigh([BIAS, *one.features])
    return _by_score(candidates)


def line_of_name(ranked: list[Candidate]) -> int | None:
    return next((one.line for one in ranked if one.line is not None), None)


def answers(ranked: dict[str, list[Candidate]]) -> dict[str, Candidate]:
    """One model scores all codes. The maker's is the best of those called so, and the shop's is then another."""
    found = {fact: _answer(candidates) for fact, candidates in ranked.items()}
    found["list price"] = found["price"] and copy(list_price(found["price"], ranked["price"]))
    if found["list price"] and found["price"]:
        found["list price"].score = found["price"].score  # Its own is the chance that a buyer pays it.
    found["model"] = _answer(_among(ranked["sku"], details.OF_THE_MAKER))
    if found["model"] and found["sku"] and found["model"].key == found["sku"].key:
        found["sku"] = _answer(_among(ranked["sku"], details.OF_THE_SHOP))
    return {fact: one for fact in FACTS if (one := found[fact])}


def _by_score(candidates: list[Candidate]) -> list[Candidate]:
    odds: dict[object, float] = defaultdict(float)
    for one in candidates:
        odds[one.key] += math.exp(one.margin)
    total = 1 + sum(odds.values())
    for one in candidates:
        one.score = odds[one.key] / total
    return sorted(candidates, key=lambda one: (-one.score, -one.margin))


def _among(ranked: list[Candidate], features: set[str]) -> list[Candidate]:
    return _by_score([copy(one) for one in ranked if features.intersection(one.features)])


def _answer(ranked: list[Candidate]) -> Candidate | None:
    """The likeliest answer, as the page shows it if it does."""
    if not ranked or ranked[0].score < MIN_SCORE:
        return None
    places = [one for one in ranked if one.key == ranked[0].key]
    best = next((one for one in places if one.line is not None), places[0])
    if best.normalized and best.normalized.get("tax_included", False) is None:  # It may be said at another place.
        said = {one.normalized["tax_included"] for one in places[:NEXT_PLACES] if one.normalized} - {None}
        best.normalized["tax_included"] = said.pop() if len(said) == 1 else None
    return best
