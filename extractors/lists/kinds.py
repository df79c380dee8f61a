"""What a hypernym says about the list that is wanted."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from saguru.extractors.text import fold
from saguru.models.wordlists import rows, whole_words


class ListKind(NamedTuple):
    name: str
    endings: frozenset[str]  # of its hypernyms
    headings: re.Pattern[str]  # These find its words in folded text.
    names: re.Pattern[str]
    entries: re.Pattern[str]


@cache
def kinds() -> list[ListKind]:
    return [
        ListKind(
            name, frozenset(endings.split(",")), *(re.compile(whole_words(column.split(","))) for column in columns)
        )
        for name, endings, *columns in rows("lists/kinds")
    ]


@lru_cache(maxsize=256)
def kind_of(hypernym: str) -> ListKind | None:
    """
    >>> [kind and kind.name for kind in map(kind_of, ("温泉旅館", "工務店", "Coffee shops", "化石"))]
    ['inn', 'company', 'shop', None]
    """
    folded = fold(hypernym).strip()
    last = "".join(folded.split()[-1:])
    english = (last, last.removesuffix("s"), last.removesuffix("es"), last.removesuffix("ies") + "y")
    endings = english if last.isascii() else (last[start:] for start in range(len(last)))
    return next((kind for ending in endings for kind in kinds() if ending in kind.endings), None)


def kind_in(title: str) -> ListKind | None:
    """What a folded title says that its list is of: 「スタッフ募集」 is of jobs."""
    ends = {kind: found[-1].end() for kind in kinds() if (found := list(kind.headings.finditer(title)))}
    return max(ends, key=ends.__getitem__, default=None)
