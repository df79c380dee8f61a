"""Everything on a page that may be a label with a value. Recall is all that counts here: the scorer says no."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from saguru.extractors.attributes.labels import BRACKETS, SURE, familiarity, undecorated
from saguru.extractors.attributes.paper import MAX_WORD, PREFIXES, decorated_words
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.model import PageModel
from saguru.extractors.page.templates import signature
from saguru.extractors.text import has_japanese, single_spaced
from saguru.extractors.values.contacts import PHONE

# The longest value in the corpus has about 600 characters. Past this a value is a part of the page.
MAX_VALUE_LENGTH = 1500
MAX_LABEL_LINES = 3

# How a label is set off from its value.
SETTINGS = (
    "in a cell or term of its own",
    "on a line of its own",
    "by a colon or brackets",
    "by an element",
    "by a space or a sign",
    "by nothing",
    "in mid-line",
    "as a column's header",
    "as a row's header",
    "as a caption",
    "not at all",
)
CELL, LINE, MARKED, ELEMENT, SPACED, JOINED, MID_LINE, COLUMN, ROW, CAPTION, FORM = range(len(SETTINGS))

_LETTER = re.compile(r"[^\W\d_]")
_GAP = re.compile(r"[\s:：|｜/／]*")
_MARKS = (*BRACKETS, *PREFIXES)
_JOINERS = frozenset(":：…・-－=|｜/／→")
_ANY_SIGN = re.compile(r"[^\w、。]")
_BEFORE_SPACE = [
    re.compile(r"\W{0,3}(?:\w[ 　]{1,4}){1,4}?\w(\s+)(?=\S\S)"),  # 設　立
    re.compile(r"\W{0,3}\S{1,14}(\s+)"),
]
_BEFORE_FIGURE = re.compile(r"\W{0,3}[^\W\d]{2,8}[.．]?(?=[\d〒¥￥])")
_BEFORE_COLON = re.compile(r"([^\d:：。]{1,20})(?:：|:(?!//))")
_NEXT_LABEL = re.compile(
    r"(?<=[\s/／|｜、。,(（・)）])[■□●○◆◇※]?(?:(?P<word>[^\s\d:：/／|｜、。,()（）【¥￥]{1,12})"
    r"(?P<mark> ?(?:：|:(?!//))|\s+|(?=[〜～~]?\d\d?[:：]\d|[¥￥]|\d[\d,]+(?:円|yen)))|【(?P<boxed>[^】]{1,12})】)\s*"
)
_PHONE_LABEL = re.compile(
    r"(?<![a-z])((?:tel|ｔｅｌ|phone|電話)[ /／・&]{1,3}(?:fax|ｆａｘ)|tell?|fax|ｔｅｌ|ｆａｘ|phone|電話番号|電話)"
    rf"[\s.．:：/／]{{0,4}}(?={PHONE})",
    re.IGNORECASE,
)
_LABEL_TAGS = frozenset({"dt", "th", *HEADING_RANKS})
_SIGN_OF_A_PAIR = re.compile(r"[:：【]|\d{3}")
_FIGURES = re.compile(r"\d\d?[:：]\d|0\d+-|[¥￥]|\d[\d,]+(?:円|yen)")  # a time, a phone number or a price
_LONG_NUMBER = re.compile(r"\d{3}")

_Split = tuple[str, int, str, int, int]  # a label, its setting and pattern, and the columns that it starts and ends at
Span = tuple[tuple[int, int], tuple[int, float]]  # the line and column where a candidate starts, and where it ends


@dataclass(slots=True, eq=False)
class Candidate:
    """Columns count the characters of a line's ``value_text``."""

    label: str
    setting: int
    pattern: str  # equal for labels that are written alike
    line: int  # the label's
    column: int
    start: int  # the value's first line
    offset: int = 0  # and its first column
    stop: int = 0  # the line after the value; 0 until its extent is chosen
    end: int | None = None  # the column after it, if it ends in mid-line
    value: str = ""
    wording: float = 0.0  # the log-odds that it is a labelled fact, of whatever thing
    parts: tuple[float, ...] = ()  # what each group of its features adds to that
    extent: float = 1.0  # the probability that the value ends where it was cut
    score: float = 0.0

    @property
    def is_record(self) -> bool:
        """Whether it is a cell under a header, in which case ``line`` is its value's."""
        return self.setting == COLUMN or self.setting == ROW

    @property
    def span(self) -> Span:
        if self.setting == CAPTION:
            return (self.start, 0), (self.line, math.inf)
        return (self.line, self.column), (self.stop - 1, math.inf if self.end is None else self.end)


def read_candidates(page: PageModel, texts: list[str]) -> list[Candidate]:
    """In the page's order."""
    found: list[Candidate] = []
    for line, text, region in zip(page.lines, texts, page.regions, strict=True):
        if region == "unseen" or not text or len(text) > MAX_VALUE_LENGTH:
            continue
        is_link = line.link_share > 0.9
        if len(text) <= MAX_WORD and (not is_link or line.box.tag in _LABEL_TAGS):
            found += _standing_alone(page, line, texts)
        if _SIGN_OF_A_PAIR.search(text) if is_link else len(line.runs) > 1 or not text.isalpha():
            found += _sharing_a_line(line, text, page.styles[line.number])
    found += _pictured(page)
    return sorted((one for one in found if _LETTER.search(one.label)), key=lambda one: (one.line, one.column))


def _standing_alone(page: PageModel, line: Line, texts: list[str]) -> Iterator[Candidate]:
    """A label over its value: a cell, a term, a heading, or any short line."""
    number, text, box = line.number, texts[line.number], line.box
    if text[-1] in "。、！":
        return
    mark = ":" if text[-1] in ":：" else text[0] if text.startswith(_MARKS) else ""
    is_cell = box.tag in ("th", "td", "dt") and box.start == number
    pattern = page.styles[number] + mark
    if number and len(texts[number - 1]) <= MAX_WORD and texts[number - 1][:1].isdigit() and not text[0].isdigit():
        pair = page.holder(number - 1, number + 1)
        if pair.start == number - 1 and pair.stop == number + 1:
            yield Candidate(undecorated(text), CAPTION, pattern, number, 0, number - 1, stop=number)
    readings = [(text, number + 1)]
    if len(line.runs) > 1 and (words := _without_twin(line)):
        readings.append((words, number + 1))
    if box.start == number and 1 < len(box) <= MAX_LABEL_LINES and (is_cell or box.tag in HEADING_RANKS):
        readings += [(" ".join(texts[number : box.stop]), box.stop), (text, box.stop)]
    elif number + 1 < len(texts) and _is_twin(text, texts[number + 1]):
        readings.append((text, number + 2))
    for label, start in readings:
        while start < len(texts) and (not texts[start] or texts[start] in _JOINERS):
            start += 1
        if start < len(texts) and len(label) <= MAX_WORD:
            yield Candidate(
                undecorated(label), CELL if is_cell and start >= box.stop else LINE, pattern, number, 0, start
            )


def _is_twin(label: str, other: str) -> bool:
    """A label may be followed by itself in English."""
    return len(other) <= MAX_WORD / 2 and other.isascii() and other.replace(" ", "").isalpha() and has_japanese(label)


def _without_twin(line: Line) -> str:
    words = [text for run, _ in line.runs if (text := single_spaced(run))]
    if len(words) != 2:
        return ""
    return words[0] if _is_twin(*words) else words[1] if _is_twin(*reversed(words)) else ""


def _sharing_a_line(line: Line, text: str, style: str) -> list[Candidate]:
    """Of the ways to one label and value, the first is kept."""
    found: dict[tuple[str, int], Candidate] = {}
    for label, setting, pattern, column, end in _splits(line, text, style):
        offset = _GAP.match(text, end).end()  # type: ignore[union-attr]
        is_spaced_out = len(label) == 1 and setting == SPACED and (found or pattern in PREFIXES)  # 設　立
        if offset < len(text) and 0 < len(label) <= MAX_WORD and "。" not in label and not is_spaced_out:
            found.setdefault(
                (label, offset), Candidate(label, setting, pattern, line.number, column, line.number, offset)
            )
    return list(found.values())


def _splits(line: Line, text: str, style: str) -> Iterator[_Split]:
    """The surest first."""
    has_sign = _ANY_SIGN.search(text)
    marks = list(decorated_words(text)) if has_sign else []
    yield from ((word, MARKED, mark, 0, end) for word, mark, end in marks if mark == ":" or mark in BRACKETS)
    if len(line.runs) > 1:
        yield from _elements(line, text, style)
    for word, mark, end in marks:
        yield word, SPACED, mark, 0, end
    for phone in _PHONE_LABEL.finditer(text) if _LONG_NUMBER.search(text) else ():
        yield phone[1], MID_LINE if _LETTER.search(text, 0, phone.start()) else MARKED, ":", *phone.span()
    for before_space in _BEFORE_SPACE if has_sign else ():
        if (match := before_space.match(text)) and _may_precede_space(word := undecorated(match[0]), match[1], text):
            yield word, SPACED, text[0] if text[0] in PREFIXES else match[1][0], 0, match.end()
    if (match := _BEFORE_FIGURE.match(text)) and (_FIGURES.match(text, match.end()) or familiarity(match[0])):
        yield undecorated(match[0]), JOINED, "", 0, match.end()
    for later in _NEXT_LABEL.finditer(text) if has_sign and (marks or not text.isascii() or ":" in text) else ():
        word = later["word"] or later["boxed"]
        if later["boxed"] or later["mark"].strip() or _FIGURES.match(text, later.end()) or familiarity(word) == SURE:
            yield undecorated(word), MID_LINE, "【" if later["boxed"] else ":", *later.span()


def _may_precede_space(word: str, space: str, text: str) -> bool:
    """A single space parts the words of every English sentence."""
    return space != " " or bool(familiarity(word)) or word.isupper() or (not word.isascii() and "。" not in text)


def _elements(line: Line, text: str, style: str) -> Iterator[_Split]:
    """A line's first words if an element sets them off, and later elements that are like it or start with a label."""
    first, place = None, 0
    for run, owner in line.runs:
        words = single_spaced(run)
        if not words or (found := text.find(words, place)) < 0:
            continue
        place = found + len(words)
        if first is None and _LETTER.search(words):
            first = owner
            yield undecorated(text[:place][: 2 * MAX_WORD]), ELEMENT, style + "+", 0, place
        if not found or first is None:
            continue
        if marked := _BEFORE_COLON.match(text, found):
            yield undecorated(marked[1]), MID_LINE, ":", found, marked.end()
        elif first is not line.block and owner is not first and signature(owner) == signature(first):
            yield undecorated(words[: 2 * MAX_WORD]), MID_LINE, style + "+", found, place
        elif len(word := words.split()[0]) < 12 and familiarity(word) == SURE:
            yield undecorated(word), MID_LINE, ":", found, found + len(word)


def _pictured(page: PageModel) -> Iterator[Candidate]:
    """Older pages draw their labels."""
    for number, image in page.images:
        holder = image.getparent()
        if holder is not None and holder.tag in ("td", "th", "dt", "h2", "h3", "h4") and number < len(page.lines):
            label = image.get("alt", "")
            if 0 < len(label) <= MAX_WORD and not len(page.box_of[holder]):
                start = number + (page.lines[number].text in _JOINERS and number + 1 < len(page.lines))
                yield Candidate(undecorated(label), CELL, "picture", number, 0, start)
