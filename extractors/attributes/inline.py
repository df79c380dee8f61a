"""Labels that share a line with their values: the decorations and emphasis tags of the paper's Table 1."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from saguru.extractors.attributes.labels import BRACKETS, BULLET, MAX_LABEL, as_label, undecorated
from saguru.extractors.attributes.lexicon import Lexicon, meaning
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import MAX_VALUE_LENGTH, Layout, Pair, is_all_link, is_link, without_actions
from saguru.extractors.page.lines import Line
from saguru.extractors.text import has_japanese, single_spaced, squash
from saguru.extractors.values.contacts import PHONE

_OPEN, _CLOSE = re.escape("".join(BRACKETS)), re.escape("".join(BRACKETS.values()))
_BRACKETED = re.compile(rf"[^\w{_OPEN}]{{0,3}}([{_OPEN}])([^{_CLOSE}]{{1,{MAX_LABEL}}})[{_CLOSE}][\s:：]*")
_COLON = re.compile(rf"([^:：]{{1,{MAX_LABEL}}})(?:：|:(?!//))(?<!\d[:：](?=\d))\s*")
_OTHER_SUFFIX = re.compile(r"([^/／…‥=＝|｜→]{1,14}?)\s*([/／=＝|｜→]|[…‥]+|・{2,}|\.{3,}|\s[-–—]\s)\s*")
_SPACED = re.compile(r"(\W{0,3}(?:(?:\w[ 　]{1,4}){1,4}?\w(?=\s)|[^\d　]{1,14}(?=　)|[^\s]{1,14}))([ 　\u2002\u2003]+)")
_NEXT_LABEL = re.compile(
    r"[\s/／|｜、,]+[■□●○◆◇]?"
    r"(?:([^\s\d:：/／|｜、,()（）]{1,12}(?: [A-Za-z]{2,10})?) ?(?:：|:(?!//)|(?=[〜～~]?\d\d?[:：]\d))"
    r"|【([^】]{1,12})】)\s*"
)
_NUMBER = re.compile(PHONE)
_PHONE = re.compile(
    r"(?<![a-z])(?<!\w・)((?:tel|ｔｅｌ|phone|電話)[ /／・&]{1,3}(?:fax|ｆａｘ)|tell?|fax|"
    r"ｔｅｌ|ｆａｘ|phone|電話番号|電話)"
    rf"[\s.．:：/／]{{0,4}}({PHONE})",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r"[はがをにのでともへや、。,.;)）'’]|から|まで|(?:is|are|was|and|or|of|to|in|for|the|with|has)\b")
_WIDE_GAPS = ("　", "／", "\u2003", "…", "‥", "・")
_CLEAR_MARK = re.compile(rf"[:：{_OPEN}]")
_PHONE_LIKE = re.compile(r"\d(?:\d{3}$|[-－(（)）]\d)")
_ONLY_WORDS = re.compile(r"[^\W\d]+|[A-Za-z ,'&]+")
_ANY_GAP = re.compile(r"[\s/／…‥=＝|｜→]|・・|\.\.")


class _Split(NamedTuple):
    label: str
    value: str
    layout: Layout
    pattern: object


def read_inline(page: Page) -> list[Pair]:
    pairs = []
    for line in page.lines:
        if _may_hold_pair(line):
            for label, value, layout, pattern in _read_line(line, page.lexicon):
                pairs.append(Pair(label, value, line.number, line.number + 1, line.block, layout, pattern))
    return pairs


def _may_hold_pair(line: Line) -> bool:
    """A cheap test that most lines, and nearly all links, fail."""
    text = line.text
    if len(text) > MAX_VALUE_LENGTH or (len(line.runs) == 1 and _ONLY_WORDS.fullmatch(text)):
        return False
    if line.block.tag in ("title", "option", "dt"):
        return False
    if _CLEAR_MARK.search(text) or _PHONE_LIKE.search(text):
        return True
    return (len(line.runs) > 1 or _ANY_GAP.search(text) is not None) and not is_all_link(line)


def _read_line(line: Line, lexicon: Lexicon) -> Iterator[_Split]:
    text = without_actions(line) if len(line.runs) > 1 else line.text
    split = _decorated(text) if _CLEAR_MARK.search(text) else None
    if not split or not lexicon.knows_exactly(split.label):
        other = _emphasised(line, text) or _spaced(text, lexicon)
        split = other if not split or (other and _is_inside_value(split, other, lexicon)) else split
    if split and split.layout is Layout.SPACE and is_all_link(line) and not lexicon.is_sure(split.label):
        split = None
    phones = list(_PHONE.finditer(text)) if _NUMBER.search(text) else []
    if split and split.layout is Layout.EMPHASIS and (several := _split_at_emphasis(line, split)):
        yield from several
    elif split and lexicon.knows(split.label) and not (phones and meaning(split.label) in ("phone", "fax")):
        yield from _split_further(split, lexicon)
    elif phones and (not split or _is_no_label(split, phones)):
        is_styled = (
            split
            and meaning(split.label) in ("phone", "fax")
            and (split.layout is Layout.EMPHASIS or BULLET.match(str(split.pattern)))
        )
        for phone in _phones(text, phones):
            yield phone._replace(layout=split.layout, pattern=split.pattern) if split and is_styled else phone
        others = _split_further(split, lexicon) if split else ()
        yield from (other for other in others if meaning(other.label) in ("email", "website"))
    elif split:
        yield from _split_further(split, lexicon)


def _is_inside_value(decorated: _Split, other: _Split, lexicon: Lexicon) -> bool:
    """Whether a colon belongs to another label's value, as in ``<b>営業時間</b> ランチ：11時から``."""
    if other.layout is Layout.SPACE and not BULLET.match(str(other.pattern)):
        return False
    is_longer = len(squash(decorated.label)) > len(squash(other.label)) and other.value[0] not in "(（"
    return is_longer and lexicon.knows(other.label)


def _is_no_label(split: _Split, phones: list[re.Match[str]]) -> bool:
    """Whether a line's TEL is a better label than the unknown words that it begins with."""
    if split.layout is not Layout.DECORATION or len(phones) > 1:
        return True
    before = split.label[: phones[0].start()].rstrip()
    return not before[-1:].isalnum()  # "Support Phone" is one label; 「徒歩5分（北口）・TEL」 is not.


def _phones(text: str, phones: list[re.Match[str]]) -> Iterator[_Split]:
    """Phone numbers are labelled in mid-line, and without a colon. A note after one belongs to it."""
    if re.search("。|ください|下さい|ます", text):
        return
    for phone in phones:
        note = re.match(r"\s?[(（][^()（）]{1,30}[)）]$", text[phone.end() :]) if phone is phones[-1] else None
        yield _Split(phone[1], phone[2] + (note[0] if note else ""), Layout.DECORATION, ":")


def _decorated(text: str) -> _Split | None:
    if (match := _BRACKETED.match(text)) and (label := as_label(match[2])):
        pattern = match[1]
    elif (match := _COLON.match(text)) and _is_closed(match[1]) and (label := as_label(match[1])):
        pattern = ":"
    else:
        return None
    return _Split(label, text[match.end() :], Layout.DECORATION, pattern) if match.end() < len(text) else None


def _is_closed(text: str) -> bool:
    return text.count("(") + text.count("（") <= text.count(")") + text.count("）")


def _emphasised(line: Line, text: str) -> _Split | None:
    if len(line.runs) < 2:
        return None
    for run, owner in line.runs:
        if len(run) > 4 * MAX_LABEL or not undecorated(run):
            continue
        label = as_label(run.strip()) if owner is not line.block or line.runs[-1][1] is not owner else None
        if not label or is_link(owner):
            return None
        value = text.partition(" ".join(run.split()) if "　" not in run else run.strip())[2].lstrip(" 　:：|｜/／")
        is_boxed = owner is not line.block and all(
            one is not line.block or not piece.strip() for piece, one in line.runs
        )
        if not value or (_RUNS_ON.match(value) and not is_boxed) or (owner is line.block and is_link(line.runs[-1][1])):
            return None
        return _Split(label, value, Layout.EMPHASIS, (line.block.tag, owner.tag))
    return None


def _split_at_emphasis(line: Line, split: _Split) -> list[_Split]:
    """Several pairs on a line, as in ``<b>趣味</b> 釣り <b>特技</b> 書道``; none unless each label has a value."""
    runs = [(text, owner) for text, owner in line.runs if undecorated(text)]
    first = runs[0][1]
    labels, texts = runs[::2], runs[1::2]
    if len(runs) < 4 or len(runs) % 2 or first is line.block or any(owner is not line.block for _, owner in texts):
        return []
    if any(owner.tag != first.tag or owner.get("class") != first.get("class") for _, owner in labels):
        return []
    values = [single_spaced(text).strip(" 　:：|｜/／") for text, _ in texts]
    names = [name for text, _ in labels if (name := as_label(text.strip()))]
    if len(names) < len(values) or any(map(_RUNS_ON.match, values)):
        return []
    return [split._replace(label=name, value=value) for name, value in zip(names, values, strict=True)]


def _spaced(text: str, lexicon: Lexicon) -> _Split | None:
    """Spaces and slashes part all kinds of things, so most need a known word before them."""
    for match in (_OTHER_SUFFIX.match(text), _SPACED.match(text)):
        if not match or match.end() == len(text):
            continue
        bulleted, plain = BULLET.match(text), match[2] == " "
        is_apart = bulleted or match[2].strip(" ")[:1] in _WIDE_GAPS
        is_apart = is_apart or (
            has_japanese(match[1]) and lexicon.knows(match[1]) if plain else lexicon.is_likely(match[1])
        )
        if is_apart and _is_closed(match[1]) and (label := as_label(match[1])):
            pattern = bulleted[0] if bulleted else match[2].strip()[:1]
            return _Split(label, text[match.end() :], Layout.SPACE, pattern)
    return None


def _split_further(split: _Split, lexicon: Lexicon) -> Iterator[_Split]:
    """Several pairs on a line, as in 開場: 18:30 / 開演: 19:00."""
    label, start = split.label, 0
    for match in _NEXT_LABEL.finditer(split.value) if _CLEAR_MARK.search(split.value) else ():
        value = split.value[start : match.start()]
        following = match[1] or match[2]
        if " " in following and not lexicon.knows_exactly(following):  # "57 cm Height:"
            unit, _, following = following.partition(" ")
            value = f"{value} {unit}"
        if value and _is_closed(value) and match.end() < len(split.value) and _is_next(label, following, lexicon):
            yield split._replace(label=label, value=value.removesuffix(" -"))
            label, start = following, match.end()
    yield split._replace(label=label, value=split.value[start:])


def _is_next(label: str, word: str, lexicon: Lexicon) -> bool:
    """After a known label, an unknown word divides its value, as ランチ does the hours."""
    return lexicon.knows_exactly(word) or (not lexicon.knows(label) and as_label(word) is not None)
