"""A spider's ``-a`` arguments, checked before anything is fetched."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from saguru.extractors.text import fold
from saguru.pipelines.errors import CannotRun, unknown


@dataclass(frozen=True, slots=True)
class Argument:
    """``read`` turns the typed text into a value, or raises ValueError with what it expects."""

    help: str
    read: Callable[[str], Any] = str


def whole_number(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not fold(text).isdecimal() or int(text) < least:
            raise ValueError(f"expected a whole number, {least} or more")
        return int(text)

    return read


def one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"expected {' or '.join(choices)}")
        return text.lower()

    return read


def yes_or_no(text: str) -> bool:
    return one_of("yes", "no", "true", "false", "1", "0")(text) in ("yes", "true", "1")


def day(text: str) -> str:
    """An ISO date, from a date in any usual spelling or from a number of days ago, as in 30d."""
    from saguru.extractors.values import parse_date

    if match := re.fullmatch(r"(\d{1,5}) ?(?:d|days?|日)", fold(text)):
        return (date.today() - timedelta(int(match[1]))).isoformat()
    if found := text if re.fullmatch(r"\d{4}(-\d\d)?", text) else parse_date(text):
        return date.fromisoformat(f"{found}-01-01"[:10]).isoformat()
    raise ValueError("expected a date such as 2026-04-01, or days ago such as 30d")


def existing_file(text: str) -> str:
    if not Path(text).expanduser().is_file():
        raise ValueError("no such file")
    return str(Path(text).expanduser().absolute())


def read_arguments(given: Mapping[str, Any], known: Mapping[str, Argument]) -> dict[str, Any]:
    """An empty value counts as not given. Names that start with ``_`` are a scheduler's, such as Scrapyd's job id."""
    values = {}
    for name, value in given.items():
        if name.startswith("_"):
            continue
        if name not in known:
            raise unknown("argument", name, known)
        text = ",".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value).strip()
        try:
            if text:
                values[name] = known[name].read(text)
        except ValueError as error:
            raise CannotRun(f"Bad argument {name}={text}: {error}") from None
    return values
