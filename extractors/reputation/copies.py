"""Telling whether a passage is a copy of an earlier one."""

from collections import Counter

from saguru.extractors.text import squash

SHINGLE = 8  # letters
# Two people can both write "Very tasty!". Shorter texts than this, in UTF-8 bytes, are never called copies.
SHORTEST_COPY = 45
COPIED_SHARE = 0.7


class Copies:
    """Fed one keyword's passages, best first. Time and memory are linear in their total length.

    A passage is a copy when most of it is in one earlier passage, or most of an earlier one is in it. So an excerpt, a
    quotation with a few words added and a respaced text are all copies.

    >>> copies = Copies()
    >>> copies.add("煮干しの香りが強く、細麺によく絡む。替え玉も頼んでしまった。") is None
    True
    >>> copies.add("煮干しの香りが強く 細麺によく絡む。替え玉も…")
    0
    """

    def __init__(self) -> None:
        self._first_holder: dict[int, int] = {}
        self._sizes: list[int] = []

    def add(self, text: str) -> int | None:
        """The number of the earlier call, from 0, whose text this one copies; None if it is new."""
        letters = squash(text)
        is_long = len(letters.encode()) >= SHORTEST_COPY
        shingles = {hash(letters[at : at + SHINGLE]) for at in range(len(letters) - SHINGLE + 1)} if is_long else set()
        holders = self._first_holder
        shared = Counter([holders[shingle] for shingle in shingles if shingle in holders])
        copied = (n for n, count in shared.items() if count >= COPIED_SHARE * min(len(shingles), self._sizes[n]))
        original = min(copied, default=None)
        if original is None:
            holders.update(dict.fromkeys(shingles.difference(holders), len(self._sizes)))
        self._sizes.append(len(shingles))
        return original
