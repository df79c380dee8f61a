"""Which bold rows of figures head the plain rows below them. Bold type also marks closing totals and highlights."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from saguru.extractors.tables.labels import is_total
from saguru.extractors.tables.totals import SLIP
from saguru.extractors.text import squash
from saguru.models.wordlists import words


class SizedRow(NamedTuple):
    text: str
    bold: bool
    size: float | None  # the first number in its row


def bold_parents(rows: Sequence[SizedRow]) -> Iterator[int]:
    """
    >>> list(bold_parents([SizedRow("Fruit", True, 90), SizedRow("Figs", False, 50), SizedRow("Plums", False, 40)]))
    [0]
    """
    bold = [place for place, row in enumerate(rows) if row.bold]
    # A table must prove that it has any, unless it opens with one bold row, or with their whole and then one.
    has_parents = bold[:1] == [0] and (1 not in bold or _is_whole(rows[0], [rows[place] for place in bold[1:]]))
    for before, (place, after) in zip([-1, *bold], pairwise([*bold, len(rows)]), strict=False):
        own, below = rows[place], rows[place + 1 : after]
        if not below or squash(own.text) in words("tables/totals"):  # 総数 alone says nothing of the rows under it.
            continue
        is_sum = len(below) > 1 and _adds_up(below, own.size)
        following = rows[after] if after < len(rows) else None
        above = rows[before + 1 : place]
        closes_parts = _adds_up(above, own.size) or (following and _adds_up(below, following.size))
        is_closing = _adds_up(above, own.size) and (is_total(own.text) or len(above) > 1)
        has_parents = has_parents or (is_sum and not closes_parts)
        if has_parents and (is_sum or not (is_closing or (following and _is_carried(own, below, following)))):
            yield place


def _is_whole(first: SizedRow, others: Sequence[SizedRow]) -> bool:
    return is_total(first.text) or _adds_up(others, first.size)


def _adds_up(rows: Sequence[SizedRow], total: float | None) -> bool:
    return bool(total and abs(sum(row.size or 0 for row in rows) - total) <= SLIP * abs(total))


def _is_carried(start: SizedRow, between: Sequence[SizedRow], end: SizedRow) -> bool:
    """In a statement, one bold line with the plain ones added or taken away gives the next."""
    change = end.size - start.size if start.size and end.size else 0
    return _adds_up(between, change) or _adds_up(between, -change)
