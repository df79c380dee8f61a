"""Raised digits in a cell's text, which mostly point to footnotes."""

import re
from collections.abc import Iterable
from itertools import groupby

_REFERENCE = re.compile(r"[\s,]*\(?\d{1,2}\)?(?:[\s,]{1,3}\(?\d{1,2}\)?){0,9}[\s,]*")
_BASE = re.compile(r"(?:(?<![a-z])(?:[kcdmｋｃ]?[mｍ]|ft|mi|yd|R)|[χ㎞㎝㎜]|(?<![\d.,])10)$")
_LETTER = re.compile(r"[^\W\d_]")
_NUMBER = re.compile(r"\d+")


def without_footnotes(runs: Iterable[tuple[str, bool]]) -> str:
    """Joins runs of text, each raised or not. A label loses its references, and a figure keeps one in brackets.

    >>> [without_footnotes([(text, False), ("2", True)]) for text in ("Population", "km", "1,300")]
    ['Population', 'km2', '1,300[2]']
    """
    pieces = [("".join(text for text, _ in group), raised) for raised, group in groupby(runs, lambda run: run[1])]
    level = "".join(text for text, raised in pieces if not raised)
    is_figure = bool(level.strip()) and not _LETTER.search(level)
    kept: list[str] = []
    for text, raised in pieces:
        before = kept[-1] if kept else ""
        if not raised or not _REFERENCE.fullmatch(text):
            kept.append(text)
        elif is_figure:
            kept.append(f"[{_NUMBER.findall(text)[0]}]")
        elif not before.strip() or (text.strip().isdecimal() and _BASE.search(before[-4:])):
            kept.append(text)  # It opens the footnote itself, or is a power.
        elif text[-1].isspace():
            kept.append(" ")
    return "".join(kept)
