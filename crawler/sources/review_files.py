"""Reviews that the user already holds, one a row. Their columns are found as those of posts are."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

from saguru.crawler.streams.files import SAMPLED_RECORDS, Numbered, PostFile, date_order, suffix_of, unpacked
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.times import read_time
from saguru.extractors.reputation.ratings import stated
from saguru.extractors.text import fold
from saguru.extractors.values.datelines import first_date
from saguru.extractors.values.times import AmbiguousTime
from saguru.models.wordlists import words
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.posts.fields import Layout, PostReader, column_key, find_layout

SUFFIXES = ("csv", "tsv", "xlsx", "jsonl", "ndjson", "json")
ROWS_PER_STRAY = 50  # A mistyped rating, like a row of totals, must not set the scale.
FIRST_YEAR = 1990  # A small number under "time" is no date.


@dataclass(frozen=True, slots=True, kw_only=True)
class HeldReview:
    text: str
    rating: float | None
    date: str | None
    subject: str | None  # what it is of; None if no column says
    columns: dict[str, Any]  # the row's others


def holds_rows(path: Path) -> bool:
    return suffix_of(path.name) in SUFFIXES and path.is_file()


def read_reviews(path: Path, given: Mapping[str, Any], notes: Counter[str]) -> list[HeldReview]:
    """What is skipped is counted in ``notes``. Raises ``CannotRun``."""
    options = Options.of({name: given[name] for name in ("text_field", "time_field", "date_order") if name in given})
    try:
        with path.open("rb") as file:
            return cast("list[HeldReview]", list(_ReviewFile(unpacked(file), path.name, options, notes)))
    except OSError as error:
        raise CannotRun(f"Cannot read {path.name}: {error.strerror}") from error


class _ReviewFile(PostFile):
    def _posts(self, records: Iterator[Numbered]) -> Iterator[Any]:
        if not (rows := [(line, row) for line, row in records if isinstance(row, dict)]):
            return
        sample = [row for _, row in rows[:SAMPLED_RECORDS]]
        layout = find_layout(sample, self._options, self._name)
        order = self._options.date_order or date_order(layout, list(rows), iter(()))
        rated, named = _column(sample, "rating"), _column(sample, "subject")
        ratings = [stated(row.get(rated)) if rated else None for _, row in rows]
        values = [one.value for one, (_, row) in zip(ratings, rows, strict=True) if one and layout.text_of(row)]
        highest = sorted(values)[-1 - len(values) // ROWS_PER_STRAY] if values else 0
        # A column that has the name of the field which it fills need not be shown twice.
        filled = {"rating": rated, "keyword": named, "date": ".".join(layout.time or ())}
        used = {"", ".".join(layout.text), *(name for name, column in filled.items() if name == column)}
        reader = PostReader(self._options, self._notes)
        for (line, row), rating in zip(rows, ratings, strict=True):
            if text := reader.text(layout.text_of(row)):
                try:
                    date = _date(layout, row, order)
                except AmbiguousTime as error:
                    raise CannotRun(f"{self._name}, line {line}: {error}.") from None
                yield HeldReview(
                    text=text.replace("\r\n", "\n"),
                    rating=rating and rating.out_of_five(highest),
                    date=date,
                    subject=str(row.get(named) or "") if named else None,
                    columns={name: value for name, value in row.items() if name not in used},
                )


def _column(sample: Sequence[dict[str, Any]], kind: str) -> str | None:
    names = {column_key(name): name for row in sample for name in row if not isinstance(row[name], dict | list)}
    return next((names[key] for key in words(f"reputation/{kind}_fields") if key in names), None)


def _date(layout: Layout, row: dict[str, Any], order: str) -> str | None:
    """The day as written, whatever its time zone, or else the month."""
    if layout.time is None or layout.elapsed_unit:
        return None
    value = layout.time_of(row)
    try:
        seconds, offset = read_time(value, UTC, order)
        day = datetime.fromtimestamp(seconds + (offset or 0), UTC).date()
    except AmbiguousTime:
        raise
    except (ValueError, OverflowError):
        return first_date([fold(str(value))])
    return day.isoformat() if day.year >= FIRST_YEAR else None
