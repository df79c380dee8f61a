"""A post's time and text, out of a row, a JSON object or a user's item."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.keygraph.times import AmbiguousTime, read_time, zone_named
from saguru.extractors.text import fold, squash
from saguru.models.wordlists import words
from saguru.pipelines.errors import CannotRun

Path = tuple[str, ...]

NO_TEXT = "no text"
BAD_TIME = "no readable time"
DEEPEST_FIELD = 4

_REMARK = re.compile(r"\(.*|[ _-](?:utc|jst|gmt)$")
_CLOCK = re.compile(r"\d\d?[:時]\d\d?\S{0,10}(?: ?[ap]m)?")
_DATE = re.compile(r"\d+[-/.年]\d+[-/.月]\d+日?")
_DAY_NUMBER = re.compile(r"[345]\d{4}(?:\.\d+)?")  # a spreadsheet's, from 1982 to 2064
_DAY_ZERO = datetime(1899, 12, 30)


class PostReader:
    """Counts what it cannot use in ``notes``."""

    def __init__(self, options: Options, notes: Counter[str]) -> None:
        self.zone = zone_named(options.timezone)
        self._order = options.date_order
        self._notes = notes
        self._last: tuple[Any, tuple[float, int | None]] | None = None  # Neighbours often share their time.

    def text(self, value: Any) -> str | None:
        if type(value) is not str:
            value = _joined(value)
        if not value or value.isspace():
            self._notes[NO_TEXT] += 1
            return None
        try:
            value.encode()
        except UnicodeEncodeError:  # half of an emoji, where an export cut the text
            value = value.encode(errors="ignore").decode()
        return str(value)

    def timed(self, time: Any, text: Any) -> Timed | None:
        """Raises AmbiguousTime, which no guess should hide."""
        if (text := self.text(text)) is None:
            return None
        if not self._last or type(time) is not str or time != self._last[0]:
            try:
                self._last = time, read_time(time, self.zone, self._order)
            except AmbiguousTime:
                raise
            except (ValueError, OverflowError):
                self._notes[BAD_TIME] += 1
                return None
        seconds, offset = self._last[1]
        return seconds, text, offset


def _joined(value: Any) -> str:
    """Chat exports split a message into runs of text; item loaders give lists."""
    if isinstance(value, list | tuple):
        return "".join(str(run.get("text", "") if isinstance(run, dict) else run) for run in value)
    return str(value) if isinstance(value, str | int | float) and value == value else ""  # NaN is pandas' blank


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a source's records have their text and time."""

    text: Path
    time: Path | None
    clock: Path | None = None  # the time of day, where that has a column of its own
    day_numbers: bool = False
    in_utc: bool = False  # by the field's name

    def time_of(self, record: Any) -> Any:
        value = dig(record, self.time or ())
        if self.day_numbers and _DAY_NUMBER.fullmatch(str(value)):
            return _DAY_ZERO + timedelta(seconds=round(float(value) * 86400))
        return f"{value} {dig(record, self.clock) or ''}" if self.clock else value


def dig(record: Any, path: Path) -> Any:
    for name in path:
        if type(record) is not dict and not isinstance(record, Mapping):
            return None
        record = record.get(name)
    return record


def names_text(name: str, options: Options) -> bool:
    return _key(name) == _key(options.text_field) if options.text_field else _key(name) in _ranks("text")


def names_time(name: str, options: Options) -> bool:
    return _key(name) == _key(options.time_field) if options.time_field else _key(name) in _ranks("time")


def has_text(record: Any, options: Options) -> bool:
    return bool(_named(dict(_leaves(record, ())), options.text_field, "text"))


def find_layout(records: Sequence[Any], options: Options, source: str) -> Layout:
    """By the fields' names and the first records' values. A shallow field wins: a tweet's time before its author's."""
    values: dict[Path, list[Any]] = {}
    for record in records:
        for path, value in _leaves(record, ()):
            values.setdefault(path, []).extend([] if value in (None, "") else [value])
    known = ", ".join(".".join(path) for path in list(values)[:20])
    texts, times = _named(values, options.text_field, "text"), _named(values, options.time_field, "time")
    for option, found in (("text_field", texts), ("time_field", times or not options.time_field)):
        if not found:
            raise CannotRun(f"Cannot find the {option[:4]} in {source}. Name one of these as {option}: {known}")
    text = next((path for path in texts if any(isinstance(v, str | list) for v in values[path])), texts[0])
    unnamed = [p for p, found in values.items() if p != text and found and _DATE.match(fold(str(found[0])))]
    candidates = times if options.time_field else times + unnamed
    time = next((path for path in candidates if any(map(_is_time, values[path]))), times[0] if times else None)
    if time is None:
        return Layout(text, None)
    clocks = (path for path in values if _all_match(_CLOCK, values[path]) and _key(path[-1]) in _ranks("time"))
    clock = next(clocks, None) if _all_match(_DATE, values[time]) else None
    in_utc = not options.timezone and bool(re.search(r"(?<![a-z])(utc|gmt)", fold(time[-1])))
    return Layout(text, time, clock, _all_match(_DAY_NUMBER, values[time]), in_utc)


def _leaves(record: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if not isinstance(record, Mapping):
        if path:
            yield path, record
    elif len(path) < DEEPEST_FIELD:
        for name, value in record.items():
            yield from _leaves(value, (*path, name))


def _named(values: Mapping[Path, Any], given: str, kind: str) -> list[Path]:
    if given:
        whole = [path for path in values if fold(".".join(path)) == fold(given)]
        return whole or sorted((path for path in values if _key(path[-1]) == _key(given)), key=len)
    ranks = _ranks(kind)
    return sorted((path for path in values if _key(path[-1]) in ranks), key=lambda p: (len(p), ranks[_key(p[-1])]))


def _key(name: str) -> str:
    return squash(_REMARK.sub("", fold(str(name))))


@cache
def _ranks(kind: str) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(words(f"keygraph/{kind}_fields"))}


def _all_match(pattern: re.Pattern[str], values: list[Any]) -> bool:
    """But for the odd fault."""
    return sum(bool(pattern.fullmatch(fold(str(value)))) for value in values) > 0.8 * len(values)


def _is_time(value: Any) -> bool:
    try:
        read_time(value, UTC)
    except (ValueError, OverflowError) as error:
        return isinstance(error, AmbiguousTime)
    return True
