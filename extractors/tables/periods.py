"""Periods among labels. Tables name the era or the year once, so each label is read in the light of those before it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from saguru.extractors.tables.labels import is_western_year, tidy_path, tight
from saguru.extractors.tables.terms import Term, read_term, stated_term
from saguru.extractors.values import ERA, ERA_NAMES, ERAS, MONTH, era_year, month_number, parse_date

FIRST_FISCAL_MONTH = 4
MAX_YEARS_BEHIND = 10
LAST_SHORT_YEAR = 68  # FY68 is 2068 and FY69 is 1969, as in strptime.
# Brackets, footnote marks, and an era without its year, which is typed in white to line the months up.
_ASIDES = re.compile(rf"\([^()]*\)|\[[^]]*]|[a-z]\)|[※*]\d?|[†‡]|^{ERA}年(?=\d)")
_ENDING = r"(?:末|中|分|計|平均|累計|合計|現在|末現在|時点|実績|見込み?|予算|決算|調査|の?残高|(?<=月)期)*"
_YEAR = rf"(?P<fy>fy(?:td)?|fiscalyear)?(?:(?P<era>{'|'.join(ERA_NAMES)})\.?)?(?P<year>(?:18|19|20|21)\d\d|\d\d?|元)"
_QUARTER = r"第?(?P<quarter>[1-4])四半期|q(?P<q>[1-4])|(?P<start>1|4|7|10)月?[-~〜](?:3|6|9|12)月期?"
_PART = rf"(?:(?P<month>\d\d?)月(?:(?P<day>\d\d?)日|末日)?|{_QUARTER})"
_START = re.compile(rf"[\d明大昭平令元第]|[mtshrq]\.?[\d元]|fy|fiscal|{MONTH}")
_PERIOD = re.compile(rf"(?:{_YEAR}(?:(?P<unit>年度|会計年度|暦?年)|(?=q)|$))?{_PART}?{_ENDING}")
_DOTTED = re.compile(rf"{_YEAR}[-./](?P<month>\d\d?)(?:月|[-./](?P<day>\d\d?))?\.?末?")
_SPLIT_YEAR = re.compile(r"((?:19|20)\d\d)[-–/](?:19|20)?(\d\d)")
_ERA_IN_TEXT = re.compile(rf"({ERA})(?:\d|元)")
_WESTERN = r"(?<![\d.,])(?:19|20)\d\d(?![\d,]\d)"
DATE_IN_TEXT = re.compile(
    rf"(?:{ERA}(?:\d\d?|元)|{_WESTERN})年度?(?:\d\d?月(?:\d\d?日)?)?|(?:{_WESTERN}|(?<![a-z])[shr]\d\d?)(?:[-/.]\d\d?){{2}}"
    rf"|\b(?:(?:\d\d? )?{MONTH}\.?(?: \d\d?)?[, -]*{_WESTERN}|(?:fy(?:td)?|fiscal year) ?(?:\d\d){{1,2}}|{_WESTERN})\b",
    re.IGNORECASE,
)
# Around a date: what makes it one end of a span of time.
_SPAN = re.compile(rf" ?[~〜–/-] ?{ERA}?[\d元]")
_OPEN_END = re.compile(r"以[前降後来]|から| (?:or|and) (?:later|earlier|after|before)| onward", re.IGNORECASE)
_OPEN_START = re.compile(r"(?:\d[~〜]|\b(?:since|before|after|until) )$", re.IGNORECASE)
_LAST_MONTH = re.compile(r" ?(?:[~〜–-]|から) ?(\d\d?)月")
# Around a date: what makes it a base year, a classification's year or the day of publication, or no date at all.
_NOT_THE_DATAS = re.compile(
    r"\)?(?:(?:国勢調査)?を?基準|価格|連鎖|(?:平均)? ?= ?100|公表|発表|作成|更新|発行|改[定訂]|版|\w{0,4}境域"
    r"|\)? (?:dollars|prices|base|us ?\$|usd|edition|revision|or (?:more|less|fewer)))",
    re.IGNORECASE,
)
_NO_DATE_FOLLOWS = re.compile(
    r"(?:(?:公表|発表|作成|更新|発行|掲載)(?:年月)?日?|基準年|産業分類|職業分類|将来推計\w*|\b(?:released?|published|updated"
    r"|revised|issued|created|base(?: year)?|constant|chained|naics|i?sic|anzsic|soc|sna|table)"
    r"(?: date| on| in)?)[ :(]*$",
    re.IGNORECASE,
)
_COMPARES = re.compile(
    r"[比対差~〜=]|増減|以[前降後]|change|differ|growth|from|since|before|after|\bvs\b", re.IGNORECASE
)
_OTHER_TIME = re.compile(
    r"(?:\d\d|元|前|昨|翌)年|前月|前回|前期|(?:19|20)\d\d|fy\d|previous|prior|lastyear|[昭平令][和成]?\d"
)


class Period(NamedTuple):
    """As much of a period as a label gives."""

    era: str | None = None
    year: int | None = None  # of the era, if it is below 100
    fiscal: bool | None = None  # None where no word says which
    month: int | None = None
    day: int | None = None
    quarter: int | None = None
    start: date | None = None  # of an interval, which the other fields end

    @property
    def is_bare(self) -> bool:
        """A small number alone, which only its neighbours can make a period."""
        return self == Period(year=self.year) and (self.year or 0) < 100

    @property
    def whole_year(self) -> "Period":
        return self if self.start else Period(self.era, self.year, self.fiscal or None)

    @property
    def grain(self) -> str:
        return "day" if self.day else "month" if self.month else "quarter" if self.quarter else "year"

    def within(self, outer: "Period") -> "Period":
        """With the parts that it lacks taken from another."""
        if outer.start and not self.year:
            return self
        if self.year and outer.year:
            return self if self.grain != "year" or outer.grain == "year" else outer
        return Period(*(outer[n] if own is None else own for n, own in enumerate(self)))  # type: ignore[arg-type]

    def days(self) -> tuple[date, date] | None:
        """The first and last of an interval or a fiscal year."""
        if self.start and self.year and self.month and self.day:
            return self.start, date(self.year, self.month, self.day)
        if self.fiscal and self.year and self.year >= 100 and self.grain == "year":
            return date(self.year, FIRST_FISCAL_MONTH, 1), date(self.year + 1, FIRST_FISCAL_MONTH - 1, 31)
        return None

    def text(self) -> str | None:
        """1995, FY1995, 1995-Q1, 1995-04, 1995-04-01 or 1995-01-01/1995-12-31."""
        if self.start:
            return f"{self.start}/{self._replace(start=None).text()}"
        if not self.year or self.year < 100:
            return None
        if self.month:
            year = self.year + bool(self.fiscal and self.month < FIRST_FISCAL_MONTH)
            return f"{year}-{self.month:02}" + (f"-{self.day:02}" if self.day else "")
        return f"{'FY' if self.fiscal else ''}{self.year}" + (f"-Q{self.quarter}" if self.quarter else "")


@lru_cache(maxsize=2**16)
def read_period(label: str) -> Period | None:
    period = _read_plainly(label)
    term = read_term(label) if not period or period.grain == "year" else None
    return _of_term(term) if term and (term.start or not period) else period


def _of_term(term: Term) -> Period:
    fiscal = Period(year=term.end.year - 1, fiscal=True)
    return (
        fiscal
        if fiscal.days() == term
        else Period(None, term.end.year, None, term.end.month, term.end.day, None, term.start)
    )


def _read_plainly(label: str) -> Period | None:
    bare = _ASIDES.sub("", tight(label)).removeprefix("monthof") or tight(label).strip("()")
    if len(bare) > 30 or not _START.match(bare):
        return None
    bare = re.sub(r"t\d\d:\d\d:\d\d$|\[\d\d?\]$", "", bare)  # a time of day, or a footnote
    bare = re.sub(r"^(q[1-4])(\d{4})$", r"\2\1", bare).replace("-q", "q")
    if bare in ERAS:
        return Period(era=bare)
    if (found := _SPLIT_YEAR.fullmatch(bare)) and (int(found[1]) + 1) % 100 == int(found[2]):
        # 2003-04 is also April 2003; _Reader settles that by the other labels.
        return Period(year=int(found[1]), fiscal=True)
    if (found := _PERIOD.fullmatch(bare)) or ((found := _DOTTED.fullmatch(bare)) and _is_dated(found)):
        return _from_parts(found.groupdict())
    if month := month_number(re.sub(r"\.?\d?$", "", bare)):  # less a raised footnote number
        return Period(month=month)
    if re.fullmatch(r"\d{0,2}[a-z]{3,9}[\d,.-]{4,9}", bare) and (
        day := parse_date(re.sub(r"[ -]+|(?<=[a-z])(?=\d)", " ", label))
    ):
        return read_period(day.replace("-", "."))
    return None


def _is_dated(found: re.Match[str]) -> bool:
    return bool(found["era"] or len(found["year"]) == 4)


def _from_parts(parts: dict[str, str | None]) -> Period | None:
    year, month, day, quarter, start = (
        1 if text == "元" else int(text) if text else None
        for text in (
            *map(parts.get, ("year", "month", "day")),
            parts.get("quarter") or parts.get("q"),
            parts.get("start"),
        )
    )
    if not (year or month or quarter or start) or (month or 0) > 12 or (day or 0) > 31:
        return None
    unit = parts.get("unit")
    if parts["fy"] and not parts["era"] and year and year < 100:
        year += 1900 if year > LAST_SHORT_YEAR else 2000
    fiscal = True if parts["fy"] else "年度" in unit if unit else None
    return Period(ERA_NAMES.get(parts["era"] or ""), year, fiscal, month, day, (start + 2) // 3 if start else quarter)


def is_period(label: str) -> bool:
    period = read_period(label)
    return period is not None and not period.is_bare


def is_same_year(japanese: str, western: str) -> bool:
    """
    >>> is_same_year("平成30年", "(2018)"), is_same_year("平成30年", "2019")
    (True, False)
    """
    period = read_period(japanese) if is_western_year(western) else None
    return bool(period and period.era and str(_western(period).year) in tight(western))


def _dates_in(text: str) -> list[Period]:
    """Empty if the text speaks of a span of years."""
    found = [
        day
        for day in DATE_IN_TEXT.finditer(text)
        if not (_NOT_THE_DATAS.match(text, day.end()) or _NO_DATE_FOLLOWS.search(_words_before(day)))
    ]
    periods = [_western(period) for day in found if (period := read_period(day[0]))]
    if len(periods) == 2 and all(period.day for period in periods) and _SPAN.match(text, found[0].end()):
        with suppress(ValueError):
            return [periods[1]._replace(start=date.fromisoformat(periods[0].text() or ""))]
    if len(periods) == 1 and (last := _LAST_MONTH.match(text, found[0].end())):  # months of one year
        return [periods[0].whole_year] if periods[0].fiscal or int(last[1]) >= (periods[0].month or 1) else []
    has_end = any(_SPAN.match(text, day.end()) or _OPEN_END.match(text, day.end()) for day in found)
    return [] if has_end or any(_OPEN_START.search(_words_before(day)) for day in found) else periods


def _words_before(day: re.Match[str]) -> str:
    return day.string[max(day.start() - 20, 0) : day.start()]


def stated_period(texts: Iterable[str]) -> Period:
    """The era and the date that a table's title names, if it names only one year."""
    text = " ".join(tidy_path((" ".join(text.split()),)) for text in texts)
    eras = set(_ERA_IN_TEXT.findall(text))
    era = eras.pop() if len(eras) == 1 else None
    if term := stated_term(text.replace(" ", "")):
        return _of_term(term)._replace(era=era)
    dates = _dates_in(text)
    years, exact = {date.whole_year for date in dates}, {date for date in dates if date.month}
    return (Period() if len(years) != 1 else exact.pop() if len(exact) == 1 else years.pop())._replace(era=era)


def whole_period(stated: Period, sheet_name: str, cover: str) -> Period | None:
    """The period of a table whose labels give none: its sheet's name, as in R5.4.1, its title's, or its report's."""
    if (named := read_period(sheet_name)) and _western(named).text():
        return _western(named)
    years = {date for date in _dates_in(tidy_path((cover,))) if date.fiscal}
    return stated if stated.year else years.pop() if len(years) == 1 else None


def worded_periods(paths: Sequence[Sequence[str]]) -> list[Period | None]:
    """Of columns whose labels hold a date among other words, where several dates are told apart in that way.

    >>> [period and period.text() for period in worded_periods([["FY 18 Tax"], ["FY 17 Tax"], ["Change from FY 17"]])]
    ['FY2018', 'FY2017', None]
    """
    dates = [[] if _COMPARES.search(text) else _dates_in(text) for text in map(tidy_path, map(tuple, paths))]
    periods = [found[0] if len(found) == 1 else None for found in dates]
    return periods if len(set(periods) - {None}) > 1 else [None] * len(paths)


def speaks_of_time(label: str) -> bool:
    """Whether a label may be of another time than its table, as 前年 and 2020年の人口 are."""
    return _OTHER_TIME.search(tight(label)) is not None


def _western(period: Period) -> Period:
    year = era_year(period.era, period.year) if period.era and period.year and period.year < 100 else period.year
    return period._replace(era=None, year=year)


def read_periods(paths: Sequence[Sequence[str]], heading: str, stated: Period) -> list[Period | None]:
    """The period of each row or column. ``heading`` is the text over the stub, and ``stated`` the title's.

    >>> [period.text() for period in read_periods([["平成2年度"], ["7"], ["令和元年5月"], ["6"]], "", Period())]
    ['FY1990', 'FY1995', '2019-05', '2019-06']
    """
    has_months = any((found := read_period(path[-1])) and found.month and found.year for path in paths if path)
    reader = _PeriodReader(tight(heading), None if _counts_years(paths, stated) else stated.era, has_months)
    return [reader.read(path) for path in paths]


def _counts_years(paths: Sequence[Sequence[str]], stated: Period) -> bool:
    """1年, 2年… are school years or spans of time. An era's first is 元年, and its years come near the title's."""
    years = [(label, found) for path in paths for label in path if (found := read_period(label)) and found.year]
    if not years or any(found.era or found.fiscal or found.month or (found.year or 0) >= 100 for _, found in years):
        return False
    latest = _western(Period(stated.era, max(found.year or 0 for _, found in years))).year or 0
    return tight(years[0][0]).startswith("1年") or bool(stated.year and abs(stated.year - latest) > MAX_YEARS_BEHIND)


class _PeriodReader:
    def __init__(self, heading: str, era: str | None, has_months: bool) -> None:
        self._era = next((name for name in ERAS if name in heading), era)
        self._fiscal = True if "年度" in heading or "fiscal" in heading else None
        self._heads_years = "年" in heading.replace("年齢", "") and any(name in heading for name in ERAS)
        self._has_months = has_months
        self._last: dict[int, Period] = {}  # the latest period at each level of the path, with its Western year
        self._known: dict[tuple[str, ...], Period | None] = {}

    def read(self, path: Sequence[str]) -> Period | None:
        whole = None
        known = {}
        for level, label in enumerate(path):
            if (written := read_period(label) or self._dotted(label, level)) is None:
                continue
            key = tuple(path[: level + 1])
            known[key] = period = self._known[key] if key in self._known else self._read(written, label, level, whole)
            if period:
                whole = period.within(whole) if whole else period
        self._known = known
        return whole

    def _dotted(self, label: str, level: int) -> Period | None:
        """24.3 is a month, and 24.3.1 a day, if it follows a month or a year near it, or stands under an era."""
        found, last = self._era and _DOTTED.fullmatch(_ASIDES.sub("", tight(label))), self._last.get(level)
        if not (found and "." in found[0] and (period := _from_parts(found.groupdict()))):
            return None
        year = _western(Period(self._era, period.year)).year or 0
        follows = (last.month or abs(year - (last.year or 0)) <= MAX_YEARS_BEHIND) if last else level - 1 in self._last
        return period if follows else None

    def _read(self, period: Period, label: str, level: int, outer: Period | None) -> Period | None:
        last = self._last.get(level)
        under_year = bool(outer and outer.year)
        if self._has_months and (found := re.fullmatch(r"(\d{4})[-/](0\d|1[012])", label)):
            period = Period(year=int(found[1]), month=int(found[2]))
        if period.is_bare:
            if not (meant := self._meaning(period.year or 0, last, under_year, outer is not None)):
                return None
            period = meant
        self._era = period.era or self._era
        if period.year:
            period = self._dated(period, label, last)
        elif last and last.year and last.grain != "year" and not under_year:
            turned = (period.month or period.quarter or 0) < (last.month or last.quarter or 0) and not last.fiscal
            period = period._replace(year=last.year + turned, fiscal=last.fiscal)
        if not (last and last.year and last.grain == "year" and period.month and read_period(label) is None):
            self._last[level] = period  # One dotted month among years leaves them a series of years.
        return period._replace(era=None)

    def _meaning(self, number: int, last: Period | None, under_year: bool, under_era: bool) -> Period | None:
        """A bare number continues the series above it."""
        if last and last.grain == "month":
            return Period(month=number) if number <= 12 else None
        if under_year or (last and last.grain != "year"):
            return None
        return Period(year=number) if (last and last.year) or under_era or self._heads_years else None

    def _dated(self, period: Period, label: str, last: Period | None) -> Period:
        if period.fiscal is None and period.grain == "year":
            period = period._replace(fiscal=last.fiscal if last and last.year else self._fiscal)
        if (period.year or 0) >= 100:
            return period
        if not period.era and self._era in ERAS[:-1] and label.startswith("元") and last:
            self._era = ERAS[ERAS.index(self._era) + 1]
        if not self._era and last and last.year and last.year >= 100 and period.year:  # 1995, 96, 97
            year = last.year - last.year % 100 + period.year
            return period._replace(year=year + 100 * (year < last.year - 50))
        return _western(period._replace(era=self._era))
