"""A post's time and text, out of a row, a JSON object or a user's item."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any

from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.keygraph.times import read_time, zone_named
from saguru.extractors.text import fold, squash
from saguru.extractors.values.times import AmbiguousTime, has_clock, time_of_day
from saguru.extractors.values.zones import UnknownZone, find_zone
from saguru.models.wordlists import words
from saguru.pipelines.errors import CannotRun

Path = tuple[str, ...]
Values = dict[Path, list[Any]]  # what the first records have in each field

NO_TEXT = "no text"
BAD_TIME = "no readable time"
DEEPEST_FIELD = 4
LOOSE = 1000  # added to the rank of a name that only ends in a known one
VALUES_TO_JUDGE = 10
LEAST_PROSE = 0.1

_REMARK = re.compile(r"\(.*|[ _-](?:utc|jst|gmt)$")
_ZONE_IN_NAME = re.compile(r"(?<![a-z])(?:utc|gmt)(?: ?[+-][\d:]+)?|(?<=\()[^()]+(?=\))|(?<=[ _-])[a-z]{3,4}$|^jst")
_ZONE_FIELDS = ("timezone", "tz", "タイムゾーン")
_DAY_NUMBER = re.compile(r"[345]\d{4}(?:\.\d+)?")  # a spreadsheet's, from 1982 to 2064
_ELAPSED = re.compile(r"(-?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?")
_LAST_WORD = re.compile(r"[A-Z]?[a-z]+$|[A-Z]+$")
_PROSE = re.compile(r"(?:[^\W\d]\S* +){3}\S|(?:[ぁ-ゖ].{0,20}){3}")
_DAY_ZERO = datetime(1899, 12, 30)


class NoPosts(CannotRun):
    """A source holds something else."""


class PostReader:
    """Counts what it cannot use in ``notes``."""

    def __init__(self, options: Options, notes: Counter[str]) -> None:
        self.fault = ""  # why the last time that could not be read could not
        self._zone = zone_named(options.timezone)
        self.order = options.date_order
        self._notes = notes
        self._last: tuple[str, str, tuple[float, int | None]] | None = None  # Neighbours often share their time.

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

    def timed(self, time: Any, text: Any, zone: str = "") -> Timed | None:
        """Raises AmbiguousTime, which no guess should hide. ``zone`` is one that is stated beside the time."""
        if (text := self.text(text)) is None:
            return None
        if not self._last or type(time) is not str or (time, zone) != self._last[:2]:
            try:
                self._last = str(time), zone, read_time(time, self._zone, self.order, zone)
            except AmbiguousTime:
                raise
            except (ValueError, OverflowError) as error:
                self.fault = str(error)
                self._notes[BAD_TIME] += 1
                return None
        seconds, offset = self._last[2]
        return seconds, text, offset


def _joined(value: Any) -> str:
    """Chat exports split a message into runs of text; item loaders give lists."""
    if isinstance(value, list | tuple):
        return "".join(str(run.get("text", "") if isinstance(run, dict) else run) for run in value)
    return str(value) if isinstance(value, str | int | float) and value == value else ""  # NaN is pandas' blank


@dataclass(frozen=True, slots=True)
class PostFields:
    """Where a source's records have their text and time."""

    text: Path
    time: Path | None
    title: Path | None = None  # a headline over the text
    clock: Path | None = None  # the time of day, where that has a column of its own
    day_numbers: bool = False
    elapsed_unit: int = 0  # for times without a date: the seconds that the last part of 9:03 stands for
    zone: str = ""  # in the time's heading
    zone_field: Path | None = None

    def text_of(self, record: Any) -> Any:
        if not self.title:
            return dig(record, self.text)
        title, text = _joined(dig(record, self.title)), _joined(dig(record, self.text))
        return text if text.startswith(title) else f"{title}\n{text}".strip()

    def time_of(self, record: Any) -> Any:
        value = dig(record, self.time or ())
        if self.day_numbers and _DAY_NUMBER.fullmatch(str(value)):
            return _DAY_ZERO + timedelta(seconds=round(float(value) * 86400))
        if self.elapsed_unit and (match := _ELAPSED.fullmatch(fold(str(value)))):
            seconds = (60 * int(match[2]) + int(match[3])) * (60 if match[4] else self.elapsed_unit)
            return 0 if match[1] else seconds + float(match[4] or 0)  # A chat opens before its broadcast does.
        if self.elapsed_unit and (clock := time_of_day(str(value))):
            return clock[0]
        return f"{value} {dig(record, self.clock) or ''}" if self.clock else value

    def zone_of(self, record: Any) -> str:
        return _joined(dig(record, self.zone_field)).strip() if self.zone_field else self.zone


def dig(record: Any, path: Path) -> Any:
    for name in path:
        if type(record) is not dict and not isinstance(record, Mapping):
            return None
        record = record.get(name)
    return record


def names_text(name: str, options: Options, *, loosely: bool) -> bool:
    if options.text_field:
        return column_key(name) == column_key(options.text_field)
    return (rank := _rank(name, "text")) is not None and (loosely or rank < LOOSE)


def names_time(name: str, options: Options) -> bool:
    return column_key(name) == column_key(options.time_field) if options.time_field else _rank(name, "time") is not None


def has_text(record: Any, options: Options) -> bool:
    named = _named(dict(_leaves(record, ())), options.text_field, "text")
    return any(options.text_field or names_text(path[-1], options, loosely=False) for path in named)


def find_fields(records: Sequence[Any], options: Options, source: str, *, by_name: bool = False) -> PostFields:
    """By the fields' names and the first records' values. A shallow field wins: a tweet's time before its author's.

    Unless only a name will do, a text that has none of the usual names is the one field that holds sentences.
    """
    values: Values = {}
    for record in records:
        for path, value in _leaves(record, ()):
            values.setdefault(path, []).extend([] if value in (None, "") else [value])
    known = ", ".join(".".join(path) for path in list(values)[:20])
    texts, times = _named(values, options.text_field, "text"), _named(values, options.time_field, "time")
    texts = [p for p in texts if len(values[p]) < VALUES_TO_JUDGE or any(map(_is_writing, values[p]))]
    if not (texts or by_name or options.text_field):
        texts = _sentences_field(values)
    for option, found in (("text_field", texts), ("time_field", times or not options.time_field)):
        if not found:
            raise NoPosts(f"Cannot find the {option[:4]} in {source}. Name one of these as {option}: {known}")
    text = next((path for path in texts if any(map(_is_writing, values[path]))), texts[0])
    text = text if options.text_field else _body_under(text, texts, values)
    title = None if options.text_field else _title(values, text)
    time = _time(values, times, [] if options.time_field else [path for path in values if path != text])
    if time is None:
        return PostFields(text, None, title)
    clocks = (path for path in _named(values, "", "time") if _mostly(time_of_day, values[path]))
    clock = next(clocks, None) if _mostly(_is_day, values[time]) else None
    zones = (path for path in values if path[:-1] == time[:-1] and column_key(path[-1]) in _ZONE_FIELDS)
    return PostFields(
        text,
        time,
        title,
        clock=clock,
        day_numbers=_mostly(_DAY_NUMBER.fullmatch, values[time]),
        elapsed_unit=_elapsed_unit(values[time]),
        zone=_zone_in(time[-1]) or (_zone_in(clock[-1]) if clock else ""),
        zone_field=next((path for path in zones if _mostly(find_zone, values[path])), None),
    )


def _sentences_field(values: Values) -> list[Path]:
    """The field that has sentences far more often than any other, if there is one. In a chat, few posts are."""
    shares = {path: sum(map(is_prose, found)) / len(found) for path, found in values.items() if found}
    rivals = [path for path, share in shares.items() if 2 * share > max(shares.values())]
    return rivals if len(rivals) == 1 and shares[rivals[0]] > LEAST_PROSE else []


def _zone_in(heading: str) -> str:
    """As in ``Time (PST)`` and ``created_utc``."""
    if abbreviation := re.search(r"\(([A-Z]{2,3}T)\)", str(heading)):  # One that we do not know is a zone all the same.
        return abbreviation[1]
    return next(filter(find_zone, _ZONE_IN_NAME.findall(fold(str(heading)))), "")


def _body_under(text: Path, texts: list[Path], values: Values) -> Path:
    """``title`` is a surer name than ``review_text``, but the latter is the text."""
    loose = (path for path in texts if path[:-1] == text[:-1] and (_rank(path[-1], "text") or 0) >= LOOSE)
    bodies = (path for path in loose if _rank(path[-1], "title") is None and _mostly(is_prose, values[path]))
    return text if _rank(text[-1], "title") is None else next(bodies, text)


def _title(values: Values, text: Path) -> Path | None:
    """Each post's own, and not that of the video or thread which they are all under."""
    beside = (path for path in _named(values, "", "title") if path != text and path[:-1] == text[:-1])
    own = (path for path in beside if len(set(map(str, values[path]))) > max(len(values[path]) / 2, VALUES_TO_JUDGE))
    return next(own, None)


def _time(values: Values, named: list[Path], others: list[Path]) -> Path | None:
    """A date under a time's name, a date under any name, or a time without a date.

    A number is a time only under a sure name: ``play_time`` is none.
    """
    sure = [path for path in named if not others or column_key(path[-1]) in _ranks("time")]
    dated = [path for path in named + others if any(map(_is_date, values[path]))]
    found = (
        [path for path in named if path in dated or (path in sure and any(map(is_time, values[path])))]
        or dated
        or [path for path in named if _elapsed_unit(values[path])]
        or sure
    )
    return found[0] if found else None


def _elapsed_unit(values: list[Any]) -> int:
    """A replay's chat starts at 0:00 or before, and counts minutes and seconds. Other times are of the day."""
    if not _mostly(_ELAPSED.fullmatch, values):
        return 60 if _mostly(time_of_day, values) else 0
    first, second = [*dict.fromkeys(map(str, values)), ""][:2]
    runs_back = second.startswith("23:5") or (len(second) == len(first) and second < first)  # from just past midnight
    return 1 if first.startswith("-") or (first.startswith(("0:0", "00:0")) and not runs_back) else 60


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
        return whole or sorted((path for path in values if column_key(path[-1]) == column_key(given)), key=len)
    ranks = {path: rank for path in values if (rank := _rank(path[-1], kind)) is not None}
    return sorted(ranks, key=lambda path: (ranks[path] >= LOOSE, len(path), ranks[path]))


def _rank(name: str, kind: str) -> int | None:
    """The place in a list of names. ``TweetText``, ``verified_reviews`` and レビュー本文 go by how they end."""
    ranks, key = _ranks(kind), column_key(name)
    if key in ranks:
        return ranks[key]
    last = _LAST_WORD.search(str(name))
    endings = [last[0].lower(), last[0].lower().removesuffix("s")] if last else [key[-size:] for size in (4, 3, 2)]
    return next((LOOSE + ranks[ending] for ending in endings if ending in ranks), None)


def column_key(name: str) -> str:
    return squash(_REMARK.sub("", fold(str(name))))


@cache
def _ranks(kind: str) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(words(f"keygraph/{kind}_fields"))}


def _mostly(holds: Callable[[str], Any], values: list[Any]) -> bool:
    """But for the odd fault."""
    return sum(bool(holds(fold(str(value)))) for value in values) > 0.8 * len(values)


def is_prose(value: Any) -> bool:
    return isinstance(value, str) and _PROSE.search(value, 0, 200) is not None and not is_time(value)


def _is_writing(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, str) and not value.lstrip("-").replace(".", "", 1).isdecimal())


def _is_date(value: Any) -> bool:
    return (isinstance(value, date) or _is_writing(value)) and is_time(value)


def _is_day(text: str) -> bool:
    return not has_clock(text) and is_time(text) and (not text.isdecimal() or len(text) == len("20260105"))


def is_time(value: Any) -> bool:
    try:
        read_time(value, UTC)
    except (ValueError, OverflowError) as error:
        return isinstance(error, AmbiguousTime | UnknownZone)
    return True
