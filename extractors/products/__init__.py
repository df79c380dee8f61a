"""The product that a page sells: its name, the price that a buyer pays now, its brand, codes and stock.

- ``shop_page`` and ``markup`` read the page as a shop's, with the words of ``values.shop_words``.
- ``names``, ``prices`` and ``details`` find each fact's candidates, and describe them with named features.
- ``selling`` describes the page itself, and ``choose`` scores all of these and picks the answers.

The cost is linear in the size of the page.

>>> page = Document("<h1>青葉のジャム</h1><p><del>1,500円</del> 1,280円（税込）<p>送料 500円<p>カートに入れる")
>>> [(one.attribute, one.value) for one in extract(page, Subject())]
[('商品名', '青葉のジャム'), ('価格', '1,280円'), ('定価', '1,500円')]
"""

import re
from collections.abc import Iterator

from saguru.extractors.base import Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.products.choose import MIN_SELLING, PAGE, answers, judge, shipped
from saguru.extractors.products.findings import ProductFact, fact_named, heading_of
from saguru.extractors.products.shop_page import Candidate
from saguru.extractors.text import fold, squash
from saguru.extractors.values.shop_words import cue

__all__ = ["ProductFact", "explain", "extract", "grounds", "is_wanted", "relevant"]

MAX_LOSERS = 20  # of one fact
GROUNDS = 3  # on each side
MIN_EFFECT = 0.2  # in log-odds
NEAR_NAME = 16  # characters on each side of the keyword, in which a word for an accessory counts
# Before the keyword, and after it or after further models: "case for X", "X / X Pro 用".
_MADE_FOR = re.compile(r"\b(?:for|fits|compatible with) (?:\w+ )?$")
_SUITS = re.compile(r"(?: ?(?:pro|plus|max|mini|シリーズ))*(?: ?[/・,、][ -~・、]*)? ?(?:専?用|に?対応|向け)")
_OTHER_MODEL = re.compile(r"(?:pro|plus|max|mini|ultra|lite)(?![a-z])")
_INCLUDED = re.compile(r"付|同梱|セット|\bwith\b|\bincl|[+&]|\d|(?:ハード|ソフト)カバー")


def relevant(document: Document, subject: Subject) -> bool:
    return is_wanted(subject)


def is_wanted(subject: Subject) -> bool:
    """A keyword may as well be a firm's or a place's, unless a product's facts are asked of it."""
    return not subject.keyword or any(fact_named(word) not in (None, "name") for word in subject.attributes)


def extract(document: Document, subject: Subject) -> list[ProductFact]:
    if not is_wanted(subject):
        return []
    judged = judge(document, shipped())
    if judged.selling < MIN_SELLING:
        raise Rejected("the page does not sell one product", f"score {judged.selling:.2f}")
    found = answers(judged.ranked)
    if subject.keyword:
        around = Name(subject.keyword).around(found["name"].value if "name" in found else "") or ("", "")
        if _is_accessory(*around, subject.keyword):
            raise Rejected("the page sells an accessory of the product")
        if not _is_named(found, subject.keyword) or _OTHER_MODEL.match(around[1]):
            raise Rejected("the page sells something else")
    return [
        ProductFact(
            attribute=heading_of(fact, in_japanese=document.is_japanese),
            value=one.value,
            normalized=one.normalized,
            score=round(judged.selling * one.score, 2),
            xpath=document.xpath(one.element),
        )
        for fact, one in found.items()
    ]


def explain(document: Document, subject: Subject) -> Iterator[Loser]:
    """Each other answer at its best place, with what spoke most against it."""
    judged = judge(document, shipped())
    if judged.selling < MIN_SELLING:
        yield Loser(document.page.about.subject, "not a product's page", "", _grounds(PAGE, judged.features))
        return
    taken = {one.key for one in answers(judged.ranked).values()}
    for fact, ranked in judged.ranked.items():
        best = {one.key: one for one in reversed(ranked) if one.key not in taken}
        for one in sorted(best.values(), key=lambda one: -one.score)[:MAX_LOSERS]:
            reason = f"not the likeliest {fact} (score {one.score:.2f})"
            yield Loser(one.value, reason, document.xpath(one.element), _grounds(fact, one.features))


def grounds(document: Document, subject: Subject) -> dict[str, str]:
    """What spoke for and against each fact that was taken, by its heading."""
    found = answers(judge(document, shipped()).ranked)
    return {
        heading_of(fact, in_japanese=document.is_japanese): _grounds({"model": "sku"}.get(fact, fact), one.features)
        for fact, one in found.items()
        if fact != "list price"
    }


def _grounds(name: str, features: list[str]) -> str:
    weights = shipped().weights[name]
    ordered = sorted(features, key=lambda feature: -abs(weights.get(feature, 0)))
    sides = {
        side: [feature for feature in ordered if sign * weights.get(feature, 0) > MIN_EFFECT][:GROUNDS]
        for side, sign in (("For", 1), ("Against", -1))
    }
    return " ".join(f"{side}: {'; '.join(names)}." for side, names in sides.items() if names)


def _is_named(found: dict[str, Candidate], keyword: str) -> bool:
    """Each word of the keyword is in the product's name, brand or codes, and the brand is not all of it."""
    text = " ".join(found[fact].value for fact in ("brand", "name", "model", "sku", "gtin") if fact in found)
    if "brand" in found and Name(keyword).equals(found["brand"].value) and squash(text) != 2 * squash(keyword):
        return False
    return Name(keyword).found_in(text) or all(Name(word).found_in(text) for word in keyword.split())


def _is_accessory(before: str, after: str, keyword: str) -> bool:
    """Whether the words around the keyword in a product's name say that it is made for it, and not sold with it."""
    if _MADE_FOR.search(before) or _SUITS.match(after):
        return True
    near = (before[-NEAR_NAME:], after[:NEAR_NAME])
    is_named_so = any(cue("accessory").search(text) and not _INCLUDED.search(text) for text in near)
    return is_named_so and "付" not in after and not cue("accessory").search(fold(keyword))
