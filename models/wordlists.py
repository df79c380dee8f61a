"""The word lists in ``words/``: UTF-8, one entry a line, tabs between columns, ``#`` for comments."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> tuple[str, ...]:
    """The entries of ``words/<name>.txt``, in the file's order."""
    text = files("saguru.models").joinpath(f"words/{name}.txt").read_text(encoding="utf-8")
    entries = tuple(line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#"))
    if not entries:
        raise ValueError(f"the word list {name} is empty")
    return entries


@cache
def rows(name: str) -> tuple[tuple[str, ...], ...]:
    """The entries of a list that has columns."""
    return tuple(tuple(entry.split("\t")) for entry in words(name))


def alternatives(entries: Iterable[str]) -> str:
    """A regular expression for any one of the entries, taken literally, longest first."""
    ordered = sorted(set(entries), key=lambda entry: (-len(entry), entry))
    if not ordered:
        raise ValueError("no entries: the pattern would match everything")
    return f"(?:{'|'.join(map(re.escape, ordered))})"


def whole_words(entries: Iterable[str]) -> str:
    """Like ``alternatives`` for folded text, but an English word must stand alone. ``^`` and ``$`` tie an entry down.

    >>> re.findall(whole_words(["^tea", "art", "茶", "茶室"]), "tea art, tart, tea, 茶室")
    ['tea', 'art', '茶室']
    """
    # Grouped under their first letters, and looking behind only after those, so that the engine can skip ahead.
    rests: dict[str, list[str]] = defaultdict(list)
    for entry in sorted(set(entries), key=lambda entry: (-len(entry), entry)):
        word = entry.removeprefix("^").removesuffix("$")
        start = f"(?<!.{{{len(word) + 1}}})" if entry.startswith("^") else ""
        end = "$" if entry.endswith("$") else "(?![a-z])" * ("a" <= word[-1] <= "z")
        rests[word[0]].append(re.escape(word[1:]) + start + end)
    if not rests:
        raise ValueError("no entries: the pattern would match everything")
    return "|".join(
        f"{re.escape(first)}{'(?<![a-z].)' * ('a' <= first <= 'z')}(?:{'|'.join(rests[first])})"
        for first in sorted(rests)
    )


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Finds any entry of a list, in any letter case."""
    return re.compile(alternatives(words(name)), re.IGNORECASE)


@cache
def cues(name: str) -> re.Pattern[str]:
    """Finds a list's entries in folded text: the English ones as whole words."""
    return re.compile(whole_words(words(name)))
