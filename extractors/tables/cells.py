"""What a cell holds: a number however it is written, a mark in place of one, or text."""

import re
from decimal import Decimal
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from saguru.extractors.tables.grid import CellValue, Moment, Style, Unknown
from saguru.extractors.tables.labels import is_unit, tight
from saguru.extractors.text import fold, has_japanese
from saguru.extractors.values import parse_date, parse_number, plain
from saguru.models.wordlists import rows

MAX_FIGURE_CHARACTERS = 40
EXACT_DIGITS = 15  # A longer run of digits is a code: neither Excel nor JSON keeps it.
IN_BRACKETS = "in brackets"
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_FOOTNOTE = r"[*∗]{1,3}|※\d?|[†‡#]|\(?[a-z]\)|\[\w{1,8}\]|注\d?\)?"
_FIGURE = re.compile(
    rf"(?P<before>(?:[rpe改速推約~<>]|{_FOOTNOTE}|\d\)(?= )) ?)?(?P<open>[(\[〔<] ?)?"
    r"(?P<sign>[-−‐–―△▲+±] ?)?(?P<currency>[$£€¥\\] ?)?(?P<late_sign>-)?"
    r"(?P<digits>\d{1,3}(?: \d{3})+(?:\.\d+)?|\d[\d,.千百万億兆]*(?:e[-+]?\d{1,2})?|\.\d+)"
    rf" ?(?P<unit>[^\d ()\[\]〕>*∗※†‡#]{{1,8}}?[23]?)??(?(open) ?[)\]〕>]) ?(?P<after>[rpe]|{_FOOTNOTE}| \d\))?"
)
_MARK = r"\(?(?:[※*注]|\(注\))(?: ?\[\d\d?\]|\d\d?(?:[,、] ?\d\d?)*| \d\d?(?= ?[,、] ?[※*注]))?\)?"
_LEADING_MARKS = re.compile(rf"{_MARK}(?: ?[,、・.]? ?{_MARK})*(?: |(?<=[\])])|(?=[△▲]))")
_STACKED = re.compile(r"\d[^\S\n]*\n\s*\d")  # Two numbers on two lines are not one with its thousands spaced.
_BESIDE = re.compile(rf"[rpe△▲()%]|\d\)|{_FOOTNOTE}")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\D{0,2}(?:\d{1,4}|元)年\d\d?月\d\d?日|[mtshr]\d\d?\.\d\d?\.\d\d?")
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d)")
_WORDED_DATE = re.compile(r"(?:\d\d?[- ][a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?),?[- ]\d{4}")
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)[ t](\d\d:\d\d(?::\d\d)?)")
_LEADERS, _LEADER_ENDS = ". …‥・･", ("...", ". .", "…", "‥", "・・・", "･･･")
_LABEL_UNITS = ("歳", "才", "日")  # 5歳 heads a column more often than it fills one.


class CellKind(Enum):
    NUMBER = auto()
    MARK = auto()
    CODE = auto()
    DATE = auto()
    TEXT = auto()


class CellContent(NamedTuple):
    kind: CellKind
    value: str | int | float | bool | None
    flag: str | None = None
    unit: str | None = None


@cache
def _meanings(name: str) -> dict[str, str]:
    return {mark: meaning for mark, meaning in rows(f"tables/{name}")}  # noqa: C416


def read(value: CellValue) -> CellContent:
    if isinstance(value, str):
        return read_text(value)
    if isinstance(value, Moment):
        return CellContent(CellKind.DATE, value.iso)
    if isinstance(value, Unknown):
        return CellContent(CellKind.MARK, None, value.flag)
    return CellContent(CellKind.NUMBER, value)


@lru_cache(maxsize=2**16)
def read_text(text: str) -> CellContent:
    """
    >>> [read_text(text)[1:] for text in ("△1,234", "r １２.５%", "…", "007")]
    [(-1234, None, None), (12.5, 'revised', '%'), (None, 'not available', None), ('007', None, None)]
    """
    if found := _PLAIN.fullmatch(text):
        return CellContent(CellKind.NUMBER, float(text) if found[1] else int(text))
    text = text.strip()
    if len(text) > MAX_FIGURE_CHARACTERS or not text or "①" <= text[0] <= "⒛" or text[0] == "～":
        return CellContent(CellKind.TEXT, text)
    bare = tight(text)
    if re.fullmatch(r"(?:[※注]\d)+", bare):  # a footnote's number
        return CellContent(CellKind.TEXT, text)
    if meaning := _meanings("marks").get(bare) or _meanings("marks").get(bare.strip("()$")):
        return CellContent(CellKind.MARK, None, meaning)
    if bare.startswith("#") and bare.endswith(("!", "?", "n/a")):
        return CellContent(CellKind.MARK, None, "error")
    if bare.isdecimal() and ((bare[0] == "0" and len(bare) > 1) or len(bare) > EXACT_DIGITS):
        return CellContent(CellKind.CODE, bare)
    folded = " ".join(fold(text).split())
    if _STACKED.search(text) and not _LEADING_MARKS.match(folded):
        return CellContent(CellKind.TEXT, text)
    return _date(folded, bare) or _after_marks(folded) or _figure(folded) or CellContent(CellKind.TEXT, text)


def _after_marks(folded: str) -> CellContent | None:
    """A figure after several footnote marks, as in ※2、※4 90,136."""
    marks = _LEADING_MARKS.match(folded)
    content = read_text(folded[marks.end() :]) if marks else None
    if not content or content.kind not in (CellKind.NUMBER, CellKind.MARK):
        return None
    return content._replace(flag="; ".join(dict.fromkeys(filter(None, ("footnote", content.flag)))))


def _date(folded: str, bare: str) -> CellContent | None:
    if found := _TIMESTAMP.fullmatch(folded):
        return CellContent(CellKind.DATE, f"{found[1]}T{found[2]}")
    if found := _NUMERIC_DATE.fullmatch(bare):
        first, mark, second, year = found.groups()
        if mark != "." and first != second and max(int(first), int(second)) <= 12:
            return CellContent(CellKind.DATE, bare, "day and month could be swapped")
        bare = f"{year}-{first}-{second}" if int(second) > 12 else f"{year}-{second}-{first}"
    elif _WORDED_DATE.fullmatch(folded) and (day := parse_date(folded.replace("-", " "))):
        return CellContent(CellKind.DATE, day)
    return CellContent(CellKind.DATE, day) if _DATE.fullmatch(bare) and (day := parse_date(bare)) else None


def _figure(folded: str) -> CellContent | None:
    is_trailing = re.fullmatch(r"[\d,]+\.\d+-|\d+(?:,\d{3})+-", folded)  # as ledgers write a minus; 65- is a label
    folded = re.sub(r"^([$£€]) ?\(", r"(\1", folded)
    folded = folded.removesuffix(".") if folded.startswith(("$", "£", "€")) else folded  # It ends a sentence.
    found = _FIGURE.fullmatch(f"-{folded[:-1]}" if is_trailing else folded)
    if not found or (found["unit"] and not is_unit(found["unit"])):
        return None
    if (number := _parsed(found["digits"].replace(" ", ""))) is None:
        return None
    if found["late_sign"] or (found["sign"] or "+")[0] not in "+±":
        number = -number
    flags = [_qualifier(mark) for mark in (found["before"], found["after"]) if mark]
    flags += [IN_BRACKETS] if found["open"] else []
    unit = found["unit"] or (found["currency"] or "").strip().replace("\\", "¥") or None
    return CellContent(
        CellKind.TEXT if unit in _LABEL_UNITS else CellKind.NUMBER, number, "; ".join(flags) or None, unit
    )


def _parsed(digits: str) -> int | float | None:
    if re.fullmatch(r"\d*\.\d+|\d+(?:\.\d+)?e[-+]?\d+", digits):
        return float(digits)
    number = parse_number(digits)
    return None if number is None else plain(number)


def number_in(value: CellValue | None) -> float | None:
    found = read_text(value).value if isinstance(value, str) else value
    return found if isinstance(found, (int, float)) else None


def _qualifier(mark: str) -> str:
    return _meanings("qualifiers").get(mark.strip(), "footnote")


def is_annotation(value: CellValue) -> bool:
    """Whether a cell could belong to the number beside it, as a sign or a mark in a column of its own does."""
    return isinstance(value, str) and len(value) < 12 and _BESIDE.fullmatch(tight(value)) is not None


def is_counter(value: CellValue | None) -> bool:
    """Whether a cell could be the unit of the number before it, as 人 is."""
    return isinstance(value, str) and has_japanese(value) and is_unit(value)


def read_number(number: int | float, style: Style) -> CellContent:
    """A stored number, with what its format says of it."""
    shown = style.format
    if shown.zeros and isinstance(number, int) and 0 <= number < 10 ** (shown.zeros - 1):
        return CellContent(CellKind.CODE, str(number).zfill(shown.zeros))
    if shown.is_duration:
        return CellContent(CellKind.NUMBER, number, None, "days")
    if shown.shift:  # The table's unit is that of the figure as shown.
        number = plain(Decimal(str(number)).scaleb(-shown.shift))
    prefix, suffix = tight(shown.prefix), tight(shown.suffix)
    flags = [_meanings("qualifiers").get(prefix.strip("(")), IN_BRACKETS if "(" in prefix and ")" in suffix else None]
    # Excel shows 0.25 as 25%. The value stays as stored, so its unit is not %.
    unit = "fraction" if shown.percent else next(filter(is_unit, (suffix.strip(")"), prefix.strip("("))), None)
    return CellContent(CellKind.NUMBER, number, "; ".join(filter(None, flags)) or None, unit)


def written(value: CellValue, style: Style) -> str:
    """A cell as a label, on one line."""
    if isinstance(value, str):
        text = " ".join(value.split())
        return (text.rstrip(_LEADERS) or text) if text.endswith(_LEADER_ENDS) else text
    if isinstance(value, Moment | Unknown):
        return value[0]
    digits = f"{value:.10g}" if isinstance(value, float) else str(value).zfill(style.format.zeros)
    if style.format.percent:
        return f"{value * 100:.10g}%"
    return f"{style.format.prefix}{digits}{style.format.suffix}".strip()
