"""What may be the product's code, barcode, brand and stock."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from saguru.extractors.products.shop_page import MAX_LINE, Candidate, ShopPage, holding, step
from saguru.extractors.text import fold, squash
from saguru.extractors.values.shop_words import cue, roles, stock_state

MAX_CANDIDATES = 200  # of one kind
OF_THE_SHOP = {"labelled as sku", "declared as sku"}
OF_THE_MAKER = {"labelled as model", "declared as mpn", "declared as model", "declared as mfr_part_no"}
_CODE = re.compile(r"(?<![0-9A-Za-z])(?=[-_./A-Za-z]{0,20}[0-9])[0-9A-Za-z]+(?:[-_./][0-9A-Za-z]+)*")
_LABELLED_CODE = re.compile(
    r"[0-9A-Za-z]+(?:[-_./+][0-9A-Za-z]+)*(?: (?:[0-9A-Z][-/0-9A-Z]*)(?![^\s,)]|\s?[:：])){0,2}"
)
_MEASURE = re.compile(
    r"[0-9.x/-]+(?:[cmk]?[mgl]|[gmt]b|oz|in|[wv]|mah|pcs|p)|[0-9]+\.[0-9]{1,2}|20\d\d[-/.]\d+[-/.]\d+"
)
_BARCODE = re.compile(r"(?<![0-9])[0-9](?:[- ]?[0-9]){7,13}(?![0-9])")
_GAP = re.compile(
    r"(?:コード|番号|-1[03]| ?(?:number|code|no|nr|name)\b)?[\s\u200e\u200f:：#.】\]）)=/／]*", re.IGNORECASE
)
_NEXT_PAIR = re.compile(r"\s*[　|｜].*|\s+[/／]\s.*|\s+\S+[:：].*|\s*[(（][0-9/]+[)）]$")
_NO_CODE = ("na", "none", "null", "undefined")  # what a template writes for a product that has none
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_FIELD = re.compile(r"sku|(?:product|item|article|goods)[-_]?(?:id|code|no|number)$|^asin$", re.IGNORECASE)


def labelled(shop: ShopPage, meaning: str) -> Iterator[tuple[str, str, int]]:
    """Each label of this meaning, with the text that follows it on its line or the next, and that text's line."""
    find = cue(meaning).finditer
    found = ((number, label) for number, text in enumerate(shop.page.folded) for label in find(text, 0, MAX_LINE))
    for number, label in islice(found, MAX_CANDIDATES):
        folded, text = shop.page.folded[number], shop.lines[number].text
        text = text if len(text) == len(folded) else folded
        gap = _GAP.match(text, label.end())
        assert gap
        rest, words = text[gap.end() :], folded[max(label.start() - 20, 0) : gap.end()]
        is_set_off = gap.end() > label.end() or rest[:1].isascii() or _starts_a_run(shop, number, rest)
        if len(folded) < 30 and not rest and number + 1 < len(shop.lines):
            yield folded, shop.lines[number + 1].text[:MAX_LINE], number + 1
        elif rest and is_set_off:
            yield words, _NEXT_PAIR.sub("", rest[:MAX_LINE]), number


def _starts_a_run(shop: ShopPage, number: int, text: str) -> bool:
    return any(run.strip() and text.startswith(run.strip()) for run, _ in shop.lines[number].runs)


def has_check_digit(digits: str) -> bool:
    """Whether this is a JAN, EAN, UPC or ISBN-13.

    >>> has_check_digit("4901234567894"), has_check_digit("4901234567890")
    (True, False)
    """
    if len(digits) not in (8, 12, 13, 14) or not (digits.isascii() and digits.isdigit() and int(digits)):
        return False
    return sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits))) % 10 == 0


def code_candidates(shop: ShopPage) -> list[Candidate]:
    found = [one for one in (*_shown_codes(shop), *_unseen_codes(shop)) if one.key not in _NO_CODE]
    counts = Counter(one.key for one in found)
    declared = {squash(one.value) for one in shop.declares("sku")}
    shown = {one.key for one in found if one.line is not None}
    url = squash(unquote(shop.url))
    for one in found:
        key = str(one.key)
        one.features.append(f"characters: {step(len(key), (3, 5, 14, 20))}")
        one.features += holding(
            {
                "has small letters": one.value != one.value.upper(),
                "a measure or a date": _MEASURE.fullmatch(one.value.lower()),
                "a barcode": len(key) > 8 and has_check_digit(key),
                "also in the address": len(key) > 3 and key in url,
                "also in the title": key in shop.titles,
                "a code of the markup": key in declared,
                "also shown": one.line is None and key in shown,
                "found in several places": counts[key] > 1,
            }
        )
    return found


def _shown_codes(shop: ShopPage) -> Iterator[Candidate]:
    def shown(code: str, number: int, features: list[str]) -> Candidate:
        element = next((owner for run, owner in shop.lines[number].runs if code in run), shop.lines[number].block)
        return Candidate(code, squash(code), element, number, features + shop.place(number) + shop.looks(element))

    taken = set()
    for kind in ("gtin", "model", "sku"):
        for _, written, number in labelled(shop, kind):
            code = _LABELLED_CODE.match(text := written.translate(_NARROW))
            if code and (_CODE.search(code[0]) or code[0].isupper()) and (number, code[0]) not in taken:
                taken.add((number, code[0]))
                is_all = ["all that follows the label"] * (code.end() == len(text))
                yield shown(code[0], number, ["labelled", f"labelled as {kind}", *is_all])
    near = range(max(shop.name_line - 3, 0), shop.name_line + 12) if shop.name_line is not None else range(0)
    lines = (line for line in shop.lines if line.number in shop.tagged and line.box.tag != "title")
    styled = (line for line in lines if line.number in near or "a code" in roles(line.runs[-1][1]) | roles(line.block))
    for line in islice(styled, MAX_CANDIDATES):
        for code in islice(_CODE.finditer(line.text, 0, MAX_LINE), 5):
            if len(code[0]) > 3 and (line.number, code[0]) not in taken:
                yield shown(code[0], line.number, [])


def _unseen_codes(shop: ShopPage) -> Iterator[Candidate]:
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for one in islice((one for one in shop.declared if one.fact == "sku"), MAX_CANDIDATES):
        code = re.sub("^(?:sku|mpn):", "", one.value)
        if 0 < len(squash(code)) <= 40 and code not in seen[one.property]:
            features = shop.source(one) + ["declared first"] * (not seen[one.property])
            seen[one.property].add(code)
            yield Candidate(code, squash(code), one.element, None, features)
    fields = (one for one in shop.document.tree.iter("input") if _FIELD.search(one.get("name") or one.get("id", "")))
    for code, field in {one.get("value", "")[:40]: one for one in islice(fields, 5)}.items():
        if _CODE.fullmatch(code):
            yield Candidate(code, squash(code), field, None, ["in a field of the order form"])
    path = re.sub(r"^\w+://[^/]*|\.[a-z]+(?=$|\?)", "", shop.url[:MAX_LINE])
    pieces = [piece for piece in re.findall("[0-9A-Za-z]+", unquote(path)) if len(piece) > 3 and _CODE.match(piece)]
    for piece in pieces:
        features = ["read from the address"] + ["ends the address"] * (piece is pieces[-1])
        yield Candidate(piece, squash(piece), shop.document.tree[0], None, features)


def gtin_candidates(shop: ShopPage) -> list[Candidate]:
    """Only numbers with a right check digit."""
    found = [
        Candidate(key, key, one.element, None, shop.source(one)[:2])
        for one in shop.declared
        if one.fact in ("gtin", "sku") and has_check_digit(key := squash(one.value))
        if one.fact == "gtin" or (len(key) == 13 and key.startswith(("45", "49", "978", "979")))
    ]
    for _, text, number in labelled(shop, "gtin"):
        figures = _BARCODE.search(fold(text[:40]))
        for key in {squash(figures[0]), figures[0].split()[0]} if figures else ():
            if has_check_digit(key):
                element = shop.lines[number].block
                found.append(Candidate(key, key, element, number, ["labelled", *shop.place(number)]))
    return found


def brand_candidates(shop: ShopPage) -> list[Candidate]:
    found = [
        Candidate(one.value, squash(one.value), one.element, None, shop.source(one))
        for one in shop.declared
        if one.fact == "brand" and not one.value.startswith("http")
    ]
    shown = [(text, number, label) for label, text, number in labelled(shop, "brand")]
    styled = (line for line in shop.lines if "a brand" in roles(line.runs[0][1]) | roles(line.block))
    taken = {number - above for _, number, _ in shown for above in (0, 1)}
    shown += [(line.text, line.number, "") for line in islice(styled, MAX_CANDIDATES) if line.number not in taken]
    for text, number, label in shown:
        line = shop.lines[number]
        # A link or a button may follow the name on its line.
        text = next((run.strip() for run, _ in line.runs if squash(run) and text.startswith(run.strip())), text)
        features = {
            "labelled": label and cue("brand").fullmatch(label.strip(" :\u200e\u200f【】■・")),
            "after a colon or in a table": ":" in label or line.box.tag in ("td", "dd"),
        }
        looks = shop.place(number) + shop.looks(line.runs[-1][1])
        found.append(Candidate(text, squash(text), line.block, number, holding(features) + looks))
    for one in found:
        one.features += holding({"also in the title": str(one.key) in shop.titles})
    return [one for one in found if one.key and len(one.value) <= 60]


def stock_candidates(shop: ShopPage) -> list[Candidate]:
    found: list[Candidate] = []
    for one in shop.declared:
        if one.fact == "stock" and (state := stock_state(word := fold(one.value.rpartition("/")[2]))):
            features = shop.source(one)[:2] + ["declared first"] * (not found)
            found.append(Candidate(state if word.isalpha() else one.value, state, one.element, None, features))
    values = {number: text for _, text, number in labelled(shop, "stock") if stock_state(fold(text))}
    for line, folded in zip(shop.lines, shop.page.folded, strict=True):
        text = values.get(line.number) or (line.text if len(folded) < 80 and len(squash(folded)) > 1 else "")
        is_figure = line.number not in values and text[:1].isdigit()
        if text and not is_figure and len(found) < MAX_CANDIDATES and (state := stock_state(fold(text))):
            runs = (run.strip() for run, _ in line.runs if len(run.strip()) > 2 and run.strip() in text)
            text = next((run for run in runs if stock_state(fold(run)) == state), text)
            features = holding({"labelled": line.number in values, "a sentence": len(text) > 25})
            features += [f"says {state}", *shop.place(line.number), *shop.looks(line.runs[-1][1])]
            found.append(Candidate(text, state, line.block, line.number, features))
    for candidate in found:
        candidate.normalized = {"type": "stock", "value": candidate.key, "unit": None}
    return found
