"""Every amount on a page and in its markup, with what says whether a buyer pays it."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from saguru.extractors.page.tidy import Element
from saguru.extractors.products.shop_page import Candidate, ShopPage, holding, step
from saguru.extractors.text import fold
from saguru.extractors.values import plain
from saguru.extractors.values.price_tags import PriceTag, currency_of, find_price_tags
from saguru.extractors.values.shop_words import cue, is_struck, meanings, roles

MAX_AMOUNTS = 2000
WORDS_BEFORE, WORDS_AFTER = 36, 24  # in characters
TAX_RATES = (Decimal("1.05"), Decimal("1.08"), Decimal("1.1"), *(1 + Decimal(rate) / 100 for rate in range(19, 26)))
STRUCK, CALLED_LIST_PRICE, STYLED_FORMER = "struck through", "after a word for list price", "styled as a former price"
_MEANINGS = (
    *("price", "offer", "list price", "shipping", "points", "instalment", "saving", "bound", "from", "unit"),
    *("other sellers", "fee", "with tax", "without tax", "buy"),
)
_ALSO_WORDS = ("ft", "din", "cop", "rub", "php", "ron", "sar", "cad", "rm", "rs", "tl")  # if in small letters
_RANGE = re.compile(" ?(?:[-–~〜]|to) ?")
_NOTE = re.compile(r"^ ?[(\[【][^()\[\]]*[)\]】]")
_OPENED = re.compile(r"[(\[【][^)\]】]*$")
_NO_AMOUNT = re.compile(r" ?(?:[%a-z/:点個件年月日人]|ポイント)")


class _Amount(NamedTuple):
    tag: PriceTag
    line: int
    element: Element
    before: str
    after: str
    tax: bool | None  # whether these words say that it is included


def price_candidates(shop: ShopPage) -> list[Candidate]:
    return _Prices(shop).candidates()


def list_price(price: Candidate, candidates: list[Candidate]) -> Candidate | None:
    """The nearest amount, no lower than the price, that the page calls a list price or strikes through."""
    near = [
        one
        for one in candidates
        if one.line is not None and price.line is not None and abs(one.line - price.line) <= 4
        if one.key > price.key or (one.key == price.key and CALLED_LIST_PRICE in one.features)
        if {STRUCK, CALLED_LIST_PRICE, STYLED_FORMER}.intersection(one.features)
    ]
    return min(near, key=lambda one: (one.key == price.key, abs((one.line or 0) - (price.line or 0))), default=None)


class _Prices:
    def __init__(self, shop: ShopPage) -> None:
        self.shop = shop
        self.own = [number for one in shop.declares("price") if (number := _declared_number(one.value))]
        self.amounts = list(islice(self._amounts(), MAX_AMOUNTS))
        self.shown = {amount.tag.number for amount in self.amounts}
        codes = (one.value.upper() for one in shop.declares("currency"))
        self.declared_currency = next((code for code in codes if re.fullmatch("[A-Z]{3}", code)), "")
        signs = Counter(amount.tag.sign for amount in self.amounts if amount.tag.sign).most_common(1)
        usual = self._currency(signs[0][0]) if signs else "JPY" if shop.document.is_japanese else None
        self.currency = self.declared_currency or usual

    def candidates(self) -> list[Candidate]:
        shop, found = self.shop, []
        rank_after_name: dict[Decimal, int] = {}
        for index, amount in enumerate(self.amounts):
            tag, line = amount.tag, amount.line
            beside = [
                other
                for other in self.amounts[max(index - 2, 0) : index + 3]
                if abs(other.line - line) <= 2 and other.tag.sign == tag.sign and other.tag.number != tag.number
            ]
            with_tax = [other for other in beside if _is_with_tax(other, amount)]
            without_tax = [other for other in beside if _is_with_tax(amount, other)]
            tax = True if without_tax else False if with_tax else self._tax(amount)
            others = [other.tag.number for other in beside if other not in with_tax + without_tax]
            features = self._wording(amount) + self._agreement(tag.number)
            features += holding(
                {
                    "beside the same with tax": with_tax,
                    "beside the same without tax": without_tax,
                    "zero": not tag.number,
                    "a little under an amount beside it": any(tag.number < other < 3 * tag.number for other in others),
                    "a little over an amount beside it": any(other < tag.number < 2 * other for other in others),
                    "far under an amount beside it": any(other >= 3 * tag.number for other in others),
                }
            )
            features += shop.place(line) + shop.looks(amount.element)
            if shop.name_line is not None and line >= shop.name_line and tag.number:
                rank = rank_after_name.setdefault(tag.number, len(rank_after_name) + 1)
                features.append(f"its turn among the amounts after the name: {step(rank, (1, 2, 4, 8))}")
            currency = self._currency(tag.sign) if tag.sign else self.currency
            money = _money(tag.number, currency, tax)
            found.append(Candidate(self._written(amount), tag.number, amount.element, line, features, money))
        return found + list(self._from_markup())

    def _from_markup(self) -> Iterator[Candidate]:
        shop, seen = self.shop, set()
        tax = next(({"true": True, "false": False}.get(one.value.lower()) for one in shop.declares("tax")), None)
        for one in shop.declared:
            if one.fact == "price" and (number := _declared_number(one.value)) and (number, one.product) not in seen:
                seen.add((number, one.product))
                features = shop.source(one) + self._agreement(number)
                features += holding({"also shown": number in self.shown, "the page shows no amount": not shop.priced})
                text = f"{plain(number)} {self.currency or ''}".strip()
                yield Candidate(text, number, one.element, None, features, _money(number, self.currency, tax))

    def _amounts(self) -> Iterator[_Amount]:
        for number, (text, tags, elements) in self.shop.tagged.items():
            if self.shop.lines[number].box.tag == "title":
                continue
            label = self._label_above(number)
            tags = [_with_sign_of_range(tag, following, text) for tag, following in zip_longest(tags, tags[1:])]
            kept = [
                (tag, element)
                for tag, element in zip(tags, elements, strict=True)
                if self._may_be_price(tag, element, number, label)
            ]
            ends = [0, *(tag.end for tag, _ in kept)]
            starts = [*(tag.start for tag, _ in kept), len(text)]
            for index, (tag, element) in enumerate(kept):
                before, after = text[ends[index] : tag.start], text[tag.end : starts[index + 1]]
                if index:  # A note in brackets is about the amount before it, and an open bracket about the next.
                    before = _NOTE.sub("", before)
                elif not any(map(str.isalpha, before)):
                    before = f"{label} {before}"
                note, is_last = _NOTE.match(after), index + 1 == len(kept)
                after = after if is_last else note[0] if note else _OPENED.sub("", after)
                before, after = before[-WORDS_BEFORE:].strip(), after[:WORDS_AFTER].strip()
                said = [_says_tax(after * bool(note)), _says_tax(before), _says_tax(after)]
                if not is_last and said[-1]:  # As in "3,000円 税込 3,300円", that may be about the next.
                    said.pop()
                yield _Amount(tag, number, element, before, after, next((one for one in said if one is not None), None))

    def _label_above(self, number: int) -> str:
        above = self.shop.page.folded[number - 1] if number else ""
        is_label = len(above) <= WORDS_BEFORE and number - 1 != self.shop.name_line
        return above if is_label and not self.shop.amounts_in(number - 1, number) else ""

    def _may_be_price(self, tag: PriceTag, element: Element, number: int, label: str) -> bool:
        text = self.shop.tagged[number].text
        if tag.sign:
            return tag.sign not in _ALSO_WORDS or tag.sign not in self.shop.lines[number].text
        if len(text) > 40 or not tag.number or _NO_AMOUNT.match(text, tag.end):
            return False
        is_alone = not any(map(str.isalnum, text[: tag.start] + text[tag.end :]))
        is_styled = any("a price" in roles(one) for one in (element, *list(element.iterancestors())[:1]))
        is_called = cue("price").search(label if is_alone else text[: tag.start])
        return bool(is_called or (is_styled and (is_alone or tag.number % 1)) or (is_alone and tag.number in self.own))

    def _wording(self, amount: _Amount) -> list[str]:
        line, text = self.shop.lines[amount.line], self.shop.tagged[amount.line].text
        features = [f"after a word for {meaning}" for meaning in meanings(amount.before, _MEANINGS)]
        features += [f"before a word for {meaning}" for meaning in meanings(amount.after, _MEANINGS)]
        features.append(f"letters on its line: {step(sum(map(str.isalpha, text)), (4, 15, 40))}")
        features.append(
            f"prices in its style: {step(self.shop.priced_styles[self.shop.page.styles[line.number]], (1, 3, 8))}"
        )
        return features + holding(
            {
                "has no currency sign": not amount.tag.sign,
                STRUCK: is_struck(amount.element),
                "in brackets": _OPENED.search(amount.before),
                "the high end of a range": re.search("[0-9€円] ?(?:[-–~〜]|to) ?$", text[: amount.tag.start]),
            }
        )

    def _agreement(self, number: Decimal) -> list[str]:
        return holding(
            {
                "the markup's first price": self.own[:1] == [number],
                "the markup's lowest price": self.own and min(self.own) == number,
                "the page has no buy button": not self.shop.own_buttons,
            }
        )

    def _tax(self, amount: _Amount) -> bool | None:
        """Whether tax is included, if the page says so beside the amount or under it."""
        below = amount.line + 1
        note = "".join(self.shop.page.folded[below : below + 1])
        if amount.tax is None and len(note) < 60 and not self.shop.amounts_in(below, below + 1):
            return _says_tax(note)
        return amount.tax

    def _currency(self, sign: str) -> str:
        return currency_of(sign, self.declared_currency, self.shop.places)

    def _written(self, amount: _Amount) -> str:
        """The amount in the page's own characters, if it stands there in one piece."""
        folded = self.shop.tagged[amount.line].text[amount.tag.start : amount.tag.end]
        text = self.shop.lines[amount.line].text
        start = self.shop.page.folded[amount.line].find(folded)
        own = text[start : start + len(folded)]
        return own if start >= 0 and fold(own) == folded else folded.upper()


def _with_sign_of_range(tag: PriceTag, following: PriceTag | None, text: str) -> PriceTag:
    is_low_end = following and tag.number < following.number and _RANGE.fullmatch(text, tag.end, following.start)
    return tag._replace(sign=tag.sign or following.sign) if following and is_low_end else tag


def _says_tax(folded: str) -> bool | None:
    said = meanings(folded, ("with tax", "without tax"))
    return said[0] == "with tax" if said else None


def _is_with_tax(gross: _Amount, net: _Amount) -> bool:
    """Whether two amounts are one price. A discount of a tenth looks the same, so the words must agree."""
    is_said = net.tax is False or (gross.tax and net.tax is None and not cue("list price").search(gross.before))
    high, low = gross.tag.number, net.tag.number
    rounding = 1 if high % 1 == 0 and high > 99 else Decimal("0.011")
    return bool(is_said) and low < high and any(abs(low * rate - high) < rounding for rate in TAX_RATES)


def _declared_number(value: str) -> Decimal | None:
    if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]{1,20})?", value):
        return Decimal(value)
    return next((tag.number for tag in find_price_tags(fold(value[:40]))), None)


def _money(number: Decimal, currency: str | None, tax: bool | None) -> dict[str, Any]:
    return {"type": "money", "value": plain(number), "unit": currency, "tax_included": tax}
