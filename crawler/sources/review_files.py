"""Reviews that the user already holds, one a row. Their columns are found as those of posts are."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any, cast

from saguru.crawler.streams.files import SAMPLED_RECORDS, Numbered, PostFile, date_order, suffix_of, unpacked
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.times import read_time
from saguru.extractors.text import fold, squash
from saguru.extractors.values.datelines import first_date
from saguru.extractors.values.ratings import SCALE, Rating, stated
from saguru.extractors.values.times import AmbiguousTime
from saguru.models import wordlists
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.posts.fields import PostFields, PostReader, column_key, find_fields

SUFFIXES = ("csv", "tsv", "xlsx", "jsonl", "ndjson", "json")
ROWS_PER_STRAY = 50  # A mistyped rating, like a row of totals, must not set the scale.
LONGEST_MONTH = 20  # characters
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
            return cast("list[HeldReview]", list(_ReviewFile(path.name, options, notes).read(unpacked(file))))
    except OSError as error:
        raise CannotRun(f"Cannot read {path.name}: {error.strerror}") from error


class _ReviewFile(PostFile):
    def posts(self, records: Iterator[Numbered]) -> Iterator[Any]:
        if not (rows := [(line, row) for line, row in records if isinstance(row, dict)]):
            return
        sample = [row for _, row in rows[:SAMPLED_RECORDS]]
        rated, named = _column(sample, "rating"), _column(sample, "subject")
        # A product's title is not the review's.
        fields = find_fields([{n: v for n, v in row.items() if n != named} for row in sample], self.options, self.name)
        order = self.options.date_order or date_order(fields, list(rows), iter(()))
        monthly = None if fields.time else next((name for name in sample[0] if _holds_months(sample, name)), None)
        ratings = [_rating(row.get(rated), row.get("bestRating")) if rated else None for _, row in rows]
        values = [one.value for one, (_, row) in zip(ratings, rows, strict=True) if one and fields.text_of(row)]
        highest = sorted(values)[-1 - len(values) // ROWS_PER_STRAY] if values else 0
        # A column that has the name of the field which it fills need not be shown twice.
        filled = {"rating": rated, "keyword": named, "date": ".".join(fields.time or ())}
        used = {"", ".".join(fields.text), *(name for name, column in filled.items() if name == column)}
        reader = PostReader(self.options, self.notes)
        for (line, row), rating in zip(rows, ratings, strict=True):
            if text := reader.text(fields.text_of(row)):
                try:
                    date = first_date([str(row.get(monthly))]) if monthly else _date(fields, row, order)
                except AmbiguousTime as error:
                    raise CannotRun(f"{self.name}, line {line}: {error}.") from None
                yield HeldReview(
                    text=text.replace("\r\n", "\n"),
                    rating=rating and rating.out_of_five(highest),
                    date=date,
                    subject=str(row.get(named) or "") if named else None,
                    columns={name: value for name, value in row.items() if name not in used},
                )


def _column(sample: Sequence[dict[str, Any]], kind: str) -> str | None:
    names = {column_key(name): name for row in sample for name in row if not isinstance(row[name], dict | list)}
    usual = wordlists.words(f"reputation/{kind}_fields")
    exact = (prefix + key for prefix in ("", "review") for key in usual if prefix + key in names)
    misspelt = get_close_matches("rating", names, cutoff=0.9) if kind == "rating" else []
    return next((names[key] for key in chain(exact, misspelt)), None)


def _holds_months(sample: Sequence[dict[str, Any]], name: str) -> bool:
    """Such as the month of a stay, which is no post's time."""
    texts = [str(row[name]) for row in sample if row.get(name)]
    return 2 * sum(len(text) <= LONGEST_MONTH and bool(first_date([text])) for text in texts) > len(texts)


def _rating(value: Any, best: Any) -> Rating | None:
    said = (
        Rating(int(row[0]), SCALE) for row in wordlists.rows("reputation/rating_words") if squash(str(value)) in row[1:]
    )
    return stated(value, best) or next(said, None)


def _date(fields: PostFields, row: dict[str, Any], order: str) -> str | None:
    """The day as written, whatever its time zone, or else the month."""
    if fields.time is None or fields.elapsed_unit:
        return None
    value = fields.time_of(row)
    try:
        seconds, offset = read_time(value, UTC, order)
        day = datetime.fromtimestamp(seconds + (offset or 0), UTC).date()
    except AmbiguousTime:
        raise
    except (ValueError, OverflowError):
        return first_date([fold(str(value))])
    return day.isoformat() if day.year >= FIRST_YEAR else None
