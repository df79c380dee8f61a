"""The word lists in ``words/``: UTF-8, one entry a line, tabs between columns, ``#`` for comments."""

import re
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


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Finds any entry of a list, in any letter case."""
    return re.compile(alternatives(words(name)), re.IGNORECASE)
