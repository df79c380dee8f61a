"""Words as phrases and lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from saguru.extractors.pdf.shapes import Phrase
from saguru.extractors.tables.blocks import YEARS
from saguru.extractors.tables.cells import CellKind, is_counter, read_text
from saguru.extractors.text import display_width

LINE_EMS = 0.45  # how far a word's middle may be from its line's
SPACE_EMS = 0.7  # the widest gap within a phrase
WIDE_SPACE_EMS = 1.1  # the same, between Japanese words
MAX_TRACKING_EMS = 8  # between the letters of a letter-spaced label
STACKED_EMS = 1.5  # the longest step between letters that are written downwards
TextLine = list[Phrase]
_SIGNS = frozenset("△▲$£€¥￥(（")
_BEFORE_RAISED = ("m", "ｍ", "※", "*", "注", "(")
_CLOSERS = frozenset(")）%％")
_LEADERS = re.compile(r"(?<![.…‥・･·])(?<![.…‥・･·] )(?:[.…‥・･·] ?){4,}$")
_JAPANESE = re.compile(r"[　-ヿ㐀-鿿ｦ-ﾟ]")


@lru_cache(maxsize=2**14)
def is_figure(text: str) -> bool:
    """A number, or a mark in place of one."""
    return read_text(text).kind in (CellKind.NUMBER, CellKind.MARK)


def is_number(text: str) -> bool:
    return read_text(text).kind is CellKind.NUMBER


def is_year(text: str) -> bool:
    return "," not in text and type(value := read_text(text).value) is int and value in YEARS


def is_letter(text: str) -> bool:
    return len(text) == 1 and _JAPANESE.match(text) is not None


def is_spaced_out(text: str) -> bool:
    return all(map(is_letter, text.split()))


def lines_of(texts: Iterable[Phrase]) -> list[TextLine]:
    """From top to bottom, each from left to right."""
    lines: list[TextLine] = []
    for text in sorted(texts, key=lambda text: text.y):
        if lines and text.y - lines[-1][0].y <= LINE_EMS * max(text.size, lines[-1][0].size):
            lines[-1].append(text)
        else:
            lines.append([text])
    return [sorted(line, key=lambda text: text.left) for line in lines]


def middle(line: Sequence[Phrase]) -> float:
    return sum(text.y for text in line) / len(line)


def phrases_of(line: TextLine) -> TextLine:
    """Words that only a space parts are a phrase, but two numbers never are. Dot leaders are dropped."""
    phrases: TextLine = []
    previous = ""
    for word in line:
        if phrases and _goes_on(phrases[-1], previous, word):
            phrases[-1] = joined([phrases[-1], word])
        else:
            phrases.append(word)
        previous = word.text
    return [phrase for phrase in map(_without_leaders, phrases) if phrase.text]


def _without_leaders(phrase: Phrase) -> Phrase:
    if not (found := _LEADERS.search(phrase.text)):
        return phrase
    text = phrase.text[: found.start()].rstrip()
    right = min(phrase.right, phrase.left + display_width(text) * phrase.size / 2)
    return replace(phrase, text=text, right=right, words=())


def _goes_on(phrase: Phrase, previous: str, word: Phrase) -> bool:
    gap = (word.left - phrase.right) / max(phrase.size, word.size)
    if (phrase.text in _SIGNS and is_number(word.text)) or (word.text in _CLOSERS and gap < WIDE_SPACE_EMS):
        return gap < MAX_TRACKING_EMS
    if _is_raised(word, phrase):
        return gap < SPACE_EMS / 2
    if is_figure(word.text) and _LEADERS.search(phrase.text):
        return False
    if is_figure(phrase.text) and is_figure(word.text):  # but for 1 234 567, and digits set one by one
        is_group = re.fullmatch(r"\d{3}(?:[.,]\d+)?", word.text) and re.fullmatch(r"\D?\d{1,3}", previous)
        return gap < (0.4 if is_group else 0.1)
    if _JAPANESE.search(previous) and _JAPANESE.search(word.text):
        return gap < (WIDE_SPACE_EMS if is_letter(previous) or is_letter(word.text) else SPACE_EMS)
    return gap < SPACE_EMS


def _is_raised(text: Phrase, before: Phrase) -> bool:
    return text.size < 0.85 * before.size and before.y - text.y > 0.12 * before.size


def joined(texts: Sequence[Phrase]) -> Phrase:
    """Texts of one line as one."""
    whole = replace(texts[0], words=tuple(word for text in texts for word in text.words or [text]))
    for text in texts[1:]:
        is_footnote = _is_raised(text, whole) and text.text.isdecimal() and not whole.text.endswith(_BEFORE_RAISED)
        space = " " * (
            text.left - whole.right > (0.05 if text.text[0].isalpha() and text.text.isascii() else 0.1) * text.size
        )
        whole.text += f"[{text.text}]" if is_footnote else space + text.text  # so that it cannot pass for a digit
        whole.right = max(whole.right, text.right)
        if text.size > 1.2 * whole.size:
            whole.y, whole.size = text.y, text.size
    return whole


def without_tracking(line: TextLine) -> TextLine:
    """商　　号 as one phrase."""
    phrases: TextLine = []
    for text in line:
        near = phrases and text.left - phrases[-1].right < MAX_TRACKING_EMS * text.size
        if near and is_spaced_out(phrases[-1].text) and is_spaced_out(text.text):
            phrases[-1] = joined([phrases[-1], text])
        else:
            phrases.append(text)
    return phrases


def is_vertical(words: Sequence[Phrase]) -> bool:
    """Whether words, in the order of drawing, are letters written downwards in one column or in several."""
    if len(words) < 2 or not all(len(word.text) == 1 or word.text.isdecimal() for word in words):
        return False
    if len(words) == 2 and is_counter(words[0].text) and words[1].text.isdecimal():  # a unit over its figure
        return False
    steps = [abs(b.x - a.x) < a.size / 2 < b.y - a.y for a, b in pairwise(words)]
    return 2 * sum(steps) >= len(steps) and 2 * sum(is_letter(word.text) for word in words) >= len(words)


def with_vertical_numbers(words: Sequence[Phrase]) -> Iterator[Phrase]:
    """10～19人 written downwards is one word, so that its digits cannot pass for rows of figures."""
    starts = [0, *(place for place, (a, b) in enumerate(pairwise(words), 1) if not _is_stacked(a, b)), len(words)]
    for run in (words[start:stop] for start, stop in pairwise(starts)):
        if any(a.text.isdecimal() and (b.text in "～〜~歳才代" or is_counter(b.text)) for a, b in pairwise(run)):
            yield replace(run[0], text="".join(word.text for word in run), y=middle(run), is_sideways=True)
        else:
            yield from run


def _is_stacked(above: Phrase, below: Phrase) -> bool:
    is_next = abs(below.x - above.x) < above.size / 2 < below.y - above.y < STACKED_EMS * above.size
    return is_next and len(above.text) == len(below.text) == 1


def reading(texts: Sequence[Phrase]) -> str:
    """A cell's text, with a line break where it has one. Columns of vertical writing run from right to left."""
    if all(text.is_sideways for text in texts):
        return "\n".join(text.text for text in texts)
    if not is_vertical(texts):
        return "\n".join(joined(line).text for line in lines_of(texts))
    columns = lines_of(replace(text, left=text.y, y=-text.x) for text in texts)
    return "".join(text.text for column in columns for text in column)
