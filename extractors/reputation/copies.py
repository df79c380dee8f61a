"""Telling whether a passage is a copy of an earlier one."""

from collections import Counter, defaultdict
from collections.abc import Callable

from saguru.extractors.text import squash

SHINGLE = 8  # letters
# Two people can both write "Very tasty!". Shorter texts than this, in UTF-8 bytes, are never called copies.
SHORTEST_COPY = 45
COPIED_SHARE = 0.7
MOST_ADDED = 2  # times the length of the original
NEAREST = 25  # of the passages with alike words, the first and the last so many are asked whose they are


class Copies:
    """Fed one keyword's passages, best first. Time and memory are linear in their total length.

    A passage is a copy when most of it is in one earlier passage, or when it is an earlier one with its end restored or
    a few words added. An article that only quotes an earlier passage is new.

    >>> copies = Copies()
    >>> copies.add("煮干しの香りが強く、細麺によく絡む。替え玉も頼んでしまった。") is None
    True
    >>> copies.add("煮干しの香りが強く 細麺によく絡む。替え玉も…")
    0
    """

    def __init__(self) -> None:
        self._first_holder: dict[int, int] = {}
        self._earlier: list[tuple[int, str]] = []  # how many shingles each has, and its first
        self._alike: defaultdict[int, list[int]] = defaultdict(list)  # other writers' passages in the same words

    def add(self, text: str, may_copy: Callable[[int], bool] = lambda _: True) -> int | None:
        """The number of the earlier call, from 0, whose text this one copies; None if it is new.

        ``may_copy`` is false for the number of a passage that is known to be another writer's.
        """
        letters = squash(text)
        is_long = len(letters.encode()) >= SHORTEST_COPY
        starts = range(len(letters) - SHINGLE + 1) if is_long else ()
        number, holders = len(self._earlier), self._first_holder
        shingles = {hash(letters[at : at + SHINGLE]): number for at in starts}
        held = {shingle: holders[shingle] for shingle in holders.keys() & shingles.keys()}
        shared = Counter(held.values())
        own = len(shingles), letters[:SHINGLE]
        original = min((n for n, count in shared.items() if _is_copy(own, self._earlier[n], count)), default=None)
        self._earlier.append(own)
        if original is not None:
            alike = self._alike[original]
            copied = next(filter(may_copy, [original, *alike[:NEAREST], *alike[-NEAREST:]]), None)
            if copied is not None:
                return copied
            alike.append(number)
        holders |= shingles
        holders |= held
        return None


def are_at_odds(dates: tuple[str | None, str | None], ratings: tuple[float | None, float | None]) -> bool:
    """Whether two reviews' dates or ratings show them to be two. A month agrees with its days."""
    first, second = (date or "" for date in dates)
    return not (first.startswith(second) or second.startswith(first)) or len(set(ratings) - {None}) > 1


def _is_copy(later: tuple[int, str], earlier: tuple[int, str], shared: int) -> bool:
    extends = later[1] == earlier[1] or later[0] <= MOST_ADDED * earlier[0]
    return shared >= COPIED_SHARE * (min(later[0], earlier[0]) if extends else later[0])
