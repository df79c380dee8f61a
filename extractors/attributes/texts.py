"""A page's lines as they go into values, and the forms that they have."""

import re
from collections.abc import Iterator
from itertools import pairwise

from saguru.extractors.attributes.labels import meaning
from saguru.extractors.page.lines import Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import single_spaced

_ACTION = re.compile(
    r"こちら|コチラ|を見る|をみる|を(?:表示|設定|登録|追加|確認)|で見る|で開く|する\W*$|詳細|詳しく|もっと|地図|マップ"
    r"|^\W*編集\W*$|^\[[\w ]{1,6}\]$|探す|アラート|を開く|一覧\W*$|口コミを|^\W*(?:google ?map|map)"
    r"|\bmaps?\b|^\W*(?:(?:see|view|read|show|learn|get|click|write|add to)\b|(?:more|edit|directions)\W*$)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display: *none|visibility: *hidden", re.IGNORECASE)
_MAX_ACTION = 40
_EMPTY_BRACKETS = re.compile(r"[(（\[【][\s*]*[)）\]】]")
_WHOLE_PRICE = re.compile(r"[$€£] ?\d[\d,]*$")
_CENTS = re.compile("cent|fraction|decimal")

FORMS = ("a digit", "a phone number", "a time", "a date", "a price", "an address", "a web address", "a sentence")
DIGIT, PHONE, TIME, DATE, PRICE, ADDRESS, WEB, SENTENCE = (1 << bit for bit in range(len(FORMS)))
_DIGIT = re.compile(r"\d")
_NUMERIC_FORMS = {
    PHONE: re.compile(r"\d\d[-－‐−ー(（)）. ]{1,2}\d{3,4}(?!\d)(?<!^\d{3}.\d{4})(?<!〒\d{3}.\d{4})|0\d{9}"),
    TIME: re.compile(r"\d ?(?:[:：] ?\d\d|時(?!間)|[ap]\.?m|[AP]M)"),
    DATE: re.compile(r"\d ?[年月]|\d[./-]\d\d?[./-]\d|(?<!\d)(?:19|20)\d\d(?![\d円])"),
    PRICE: re.compile(r"[¥￥$£€] ?\d|\d ?[万千億]*円"),
    ADDRESS: re.compile(
        r"〒|[県市区町村郡]\D{0,12}\d+[-－−ー丁番]|号室|\d ?(?:階|[FＦ]\b)|^\d+ [A-Z]|[A-Z]{2},? \d{5}"
    ),
}
_WEB = re.compile(r"https?://|www\.|\w[@＠]\w")
_SENTENCE = re.compile(r"[。！？]|ま[すせ]|ました|で(?:す|した)|ください|下さい|[a-z]{2}[.!?](?: [A-Z]|$)")
_SNIFFED = 100
WAYS_TO_CONTACT = ("phone", "fax", "toll-free", "email", "website")
_FORM_OF = {
    **dict.fromkeys(("hours", "reception hours", "time"), TIME),
    **dict.fromkeys(("closed", "date", "founded", "started", "born", "release date"), DATE),
    **dict.fromkeys(("address", "venue"), ADDRESS),
    **dict.fromkeys(("price", "admission", "budget", "capital"), PRICE),
    **dict.fromkeys(("contact", "reservations", *WAYS_TO_CONTACT), PHONE | WEB),
}


def forms_of(text: str) -> int:
    """What the start of a text holds, as bits.

    >>> forms_of("〒999-0001 青葉市緑町1-2") == DIGIT | ADDRESS, forms_of("10時に開きます。") == DIGIT | TIME | SENTENCE
    (True, True)
    """
    forms = SENTENCE if _SENTENCE.search(text) else 0
    text = text[:_SNIFFED]
    if _DIGIT.search(text):
        forms |= DIGIT + sum([form for form, pattern in _NUMERIC_FORMS.items() if pattern.search(text)])
    return forms | WEB if ("." in text or "＠" in text) and _WEB.search(text) else forms


def promised_forms(label: str) -> int:
    """The forms of which its value should have one, such as a date for 設立; 0 if any will do."""
    return _FORM_OF.get(meaning(label), 0)


def value_text(line: Line) -> str:
    """A line's text less its buttons, footnote marks, hidden words and links such as "see the map"."""
    block = line.block
    if len(line.runs) == 1 and (not line.link_share or line.runs[0][1] is block) and line.runs[0][1].tag != "i":
        return line.text
    kept = [text for text, owner in _spaced_runs(line) if owner is block or not _is_action(text, owner, line)]
    if kept == [text for text, _ in line.runs]:
        return line.text
    text = _EMPTY_BRACKETS.sub("", single_spaced("".join(kept))).strip(" 　|｜/>＞→»")
    return text if any(map(str.isalnum, text)) else ""


def _spaced_runs(line: Line) -> Iterator[tuple[str, Element]]:
    """Style sheets set sibling links and spans apart, as in ``<a>Drama</a><a>Comedy</a>``, and raise cents."""
    for (before, left), (text, owner) in pairwise([("", line.block), *line.runs]):
        if left is not owner and before[-1:].isalnum() and text[:1].isalnum():
            if _are_cents(text, owner) and _WHOLE_PRICE.search(line.text[: line.text.find(before + text)] + before):
                text = f".{text}"
            elif line.block not in (left, owner) and (
                (before[-1].islower() and text[0].isupper()) or (_is_link(left) and _is_link(owner))
            ):
                text = f" {text}"
        yield text, owner


def _are_cents(text: str, owner: Element) -> bool:
    is_raised = owner.tag in ("sup", "small") or _CENTS.search(owner.get("class", "")) is not None
    return len(text.strip()) == 2 and text.strip().isdecimal() and is_raised


def _is_link(owner: Element) -> bool:
    """Whether text directly in this element can be clicked. A link around a whole card does not count."""
    if (tag := owner.tag) not in ("a", "button") and (parent := owner.getparent()) is not None:
        owner, tag = parent, parent.tag
    return tag == "button" or (tag == "a" and owner.get("href") is not None)


def _is_action(text: str, owner: Element, line: Line) -> bool:
    if owner.tag == "i" and "material" in owner.get("class", ""):  # an icon font's ligature
        return True
    if len(line.runs) > 1 and _is_hidden(owner):
        return True
    text = text.strip()
    is_short = line.link_share and len(text) <= _MAX_ACTION and "://" not in text
    return bool(is_short and _ACTION.search(text)) and _is_link(owner)


def _is_hidden(owner: Element) -> bool:
    """Only inside a line: a hidden block is mostly a tab or a fold that the reader can open."""
    return bool(_HIDDEN.search(owner.get("style", ""))) or "hidden" in owner.attrib or owner.get("role") == "tooltip"
