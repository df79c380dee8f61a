"""Telling users what they gave wrongly."""

from collections.abc import Iterable
from difflib import get_close_matches


class CannotRun(Exception):
    """An argument, file or setting is wrong. The message is one line that names the cause and the remedy."""


def unknown(what: str, name: str, known: Iterable[str]) -> CannotRun:
    """
    >>> str(unknown("spider", "Recipe", ["recipes", "tables"]))
    "Unknown spider 'Recipe'. Did you mean 'recipes'?"
    """
    hints = (f" Did you mean {nearest!r}?" for nearest in get_close_matches(name.lower(), list(known), 1, 0))
    return CannotRun(f"Unknown {what} {name!r}.{''.join(hints)}")
