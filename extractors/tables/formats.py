"""What a cell's number format adds to its value: that it is a date, a percentage or a code, and any words around it."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_PIECE = re.compile(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]|\[[^]]*]|[_*].|(?P<bare>.)')
_QUOTED = re.compile(r'"[^"]*"|[\\_*].')
_GENERAL = re.compile("general|g/標準", re.IGNORECASE)
_TYPED_POINT = re.compile(r'[0#](?:"\."|[\\!]\.)([0#]+)')
_DIGITS = "0#?@"
_DAY = 86_400
# The formats that a file names by number alone. 27 to 36 and 50 to 58 are those of Japanese Excel.
_BUILT_IN = {
    **dict.fromkeys((9, 10), "0%"),
    **dict.fromkeys((14, 15, 16, *range(27, 32), 35, 36, *range(50, 59)), "y/m/d"),
    **dict.fromkeys((17, 34, 52, 55), "y/m"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47), "h:mm"),
    22: "y/m/d h:mm",
    46: "[h]:mm",
}


class NumberFormat(NamedTuple):
    prefix: str = ""
    suffix: str = ""
    zeros: int = 0  # the width to which a code is padded
    date: int = 0  # how many characters of an ISO date the format shows: 4, 7 or 10
    time: bool = False
    percent: bool = False
    shift: int = 0  # how far the point is moved left: by commas after the last digit, and by a point typed as text
    is_duration: bool = False


GENERAL = NumberFormat()


def built_in(number: int) -> NumberFormat:
    return parse_format(_BUILT_IN.get(number, ""))


@lru_cache(maxsize=1024)
def parse_format(code: str) -> NumberFormat:
    """Reads the part for positive numbers.

    >>> parse_format('"平成"0"年";@')[:2], parse_format("000").zeros, parse_format('[$-411]ggge"年"m"月"').date
    (('平成', '年'), 3, 7)
    """
    before, after, symbols = "", "", ""
    for piece in _PIECE.finditer(_GENERAL.sub("#", code)):
        bare = piece["bare"] or ""
        if bare == ";":
            break
        if bare and (bare in _DIGITS or bare in ".,/:" or (bare.isascii() and bare.isalpha())):
            symbols += bare.lower()
            after = ""
        elif symbols:
            after += piece["quoted"] or piece["escaped"] or piece["currency"] or bare
        else:
            before += piece["quoted"] or piece["escaped"] or piece["currency"] or bare
    if re.search(r"\[(?:h+|m+|s+)]", code.lower()):  # A duration is a number of days.
        return NumberFormat(is_duration=True)
    if not any(digit in symbols for digit in "#?@") and re.search("[ymdhs]|ge|^e$", symbols):
        return _date_format(symbols)
    zeros = len(symbols) if len(symbols) > 1 and not symbols.strip("0") else 0
    percent = "%" in _QUOTED.sub("", code)
    typed = _TYPED_POINT.search(code.partition(";")[0])
    shift = 3 * (len(symbols) - len(symbols.rstrip(","))) + (len(typed[1]) if typed else 0)
    prefix = before if "@" in symbols else before.strip()
    shown = NumberFormat(prefix, after.strip(), 0 if typed else zeros, percent=percent, shift=shift)
    return GENERAL if shown == GENERAL else shown


def _date_format(symbols: str) -> NumberFormat:
    time = "h" in symbols or "s" in symbols
    if "d" in symbols:
        return NumberFormat(date=10, time=time)
    return NumberFormat(time=True) if time else NumberFormat(date=7 if "m" in symbols else 4)


def iso_moment(serial: float, shown: NumberFormat, from_1904: bool) -> str | None:
    """A date's serial number in ISO 8601, as exactly as its format shows it. None if it can be no date."""
    if not 0 <= serial < 2_958_000:
        return None
    # Excel takes 1900 for a leap year.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if serial > 60 else 31)
    moment = start + timedelta(seconds=round(serial * _DAY))
    if not shown.date:
        return moment.time().isoformat()
    return moment.isoformat() if shown.time else moment.isoformat()[: shown.date]
