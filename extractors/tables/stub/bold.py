"""Which bold rows of figures head the plain rows below them. Bold type also marks closing totals and highlights."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from saguru.extractors.tables.labels import is_total
from saguru.extractors.tables.totals import SLIP
from saguru.extractors.text import squash
from saguru.models.wordlists import words


class Weighed(NamedTuple):
    text: str
    bold: bool
    size: float | None  # the first number in its row


def bold_parents(rows: Sequence[Weighed]) -> Iterator[int]:
    """
    >>> list(bold_parents([Weighed("Fruit", True, 90), Weighed("Figs", False, 50), Weighed("Plums", False, 40)]))
    [0]
    """
    bold = [place for place, row in enumerate(rows) if row.bold]
    has_parents = bold[:1] == [0]  # A table that opens with plain rows must prove that it has any.
    for before, (place, after) in zip([-1, *bold], pairwise([*bold, len(rows)]), strict=False):
        own, below = rows[place], rows[place + 1 : after]
        if not below or squash(own.text) in words("tables/totals"):  # 総数 alone says nothing of the rows under it.
            continue
        above, following = rows[before + 1 : place], rows[after] if after < len(rows) else None
        if not has_parents and (_adds_up(above, own.size) or (following and _adds_up(below, following.size))):
            continue  # Bold rows close their parts here.
        is_sum = len(below) > 1 and _adds_up(below, own.size)
        closes = _adds_up(above, own.size) and (is_total(own.text) or len(above) > 1)
        has_parents = has_parents or is_sum
        if is_sum or (has_parents and not closes and not (following and _is_carried(own, below, following))):
            yield place


def _adds_up(rows: Sequence[Weighed], total: float | None) -> bool:
    return bool(total and abs(sum(row.size or 0 for row in rows) - total) <= SLIP * abs(total))


def _is_carried(start: Weighed, between: Sequence[Weighed], end: Weighed) -> bool:
    """In a statement, one bold line with the plain ones added or taken away gives the next."""
    if start.size is None or end.size is None:
        return False
    return _adds_up(between, end.size - start.size) or _adds_up(between, start.size - end.size)
