"""KeyGraph's parameters. The same names serve as spider arguments, in SAGURU_KEYGRAPH and in ``saguru.KeyGraph``."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Self

from saguru.extractors.keygraph.intervals import UNITS
from saguru.extractors.keygraph.times import zone_named
from saguru.extractors.text import fold

COUNTERS = ("space_saving", "lossy", "exact")
_UNITS = UNITS | {"": 1, "秒": 1, "min": 60, "分": 60, "時間": 3600, "日": 86400}
_LONGEST_INTERVAL = 3660 * 86400


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    interval: int | None = None  # T_output and T_reduce, in seconds; None to fit it to the posts
    decay: float = 0.5  # r
    counter: str = "space_saving"
    capacity: int = 1050  # K; for Lossy Counting, 1/ε
    foundations: int = 20  # M
    roofs: int = 20  # R: the paper gives no value, and its tables show 20
    new_cluster: float = 0.5  # Thr_new
    keywords: int = 30
    stop_words: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()  # the first of each group stands for the others
    timezone: str = ""
    date_order: str = ""
    time_field: str = ""
    text_field: str = ""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """From values or their text. Raises ValueError with the option's name and what it expects."""
        values = {}
        for name, value in given.items():
            if name not in READERS:
                raise ValueError(
                    f"unknown option {name!r}; did you mean {get_close_matches(name, READERS, 1, 0)[0]!r}?"
                )
            try:
                if value is not None:
                    values[name] = READERS[name](value)
            except (ValueError, TypeError) as error:
                raise ValueError(f"{name}={value}: {error}") from None
        return cls(**values)


def seconds(value: Any) -> int:
    """
    >>> seconds("10m"), seconds(90)
    (600, 90)
    """
    match = re.fullmatch(r"(\d+)(?:\.0)? ?(\D*)", fold(str(value)))
    if not match or match[2] not in _UNITS or not 0 < int(match[1]) * _UNITS[match[2]] <= _LONGEST_INTERVAL:
        raise ValueError("expected whole seconds, or a span such as 10m, 6h, 1d or 1mo")
    return int(match[1]) * _UNITS[match[2]]


def _count(value: Any) -> int:
    if not str(value).isdecimal() or not int(value):
        raise ValueError("expected a whole number, 1 or more")
    return int(value)


def _rate(value: Any) -> float:
    if not 0 <= float(value) <= 1:
        raise ValueError("expected a number from 0 to 1")
    return float(value)


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if value not in choices:
            raise ValueError(f"expected {' or '.join(choices)}")
        return str(value)

    return read


def _zone(value: Any) -> str:
    zone_named(str(value))
    return str(value)


def _listed(value: Any) -> tuple[str, ...]:
    entries = re.split("[,、，\r\n]", value) if isinstance(value, str) else value
    return tuple(sorted({entry.strip() for entry in entries} - {""}))


def _groups(value: Any) -> tuple[tuple[str, ...], ...]:
    """From ``word=variant=variant, …``, or a mapping of each word to its variants."""
    if isinstance(value, Mapping):
        groups = [[word, *_listed(variants)] for word, variants in value.items()]
    else:
        entries = _listed(value) if isinstance(value, str) else value
        groups = [re.split("[=＝\t]", entry) if isinstance(entry, str) else entry for entry in entries]
    if any(len(group) < 2 or not all(map(str.strip, group)) for group in groups):
        raise ValueError("expected groups such as 三笘=三苫=みとま, separated by commas")
    return tuple(tuple(map(str.strip, group)) for group in groups)


READERS: dict[str, Callable[[Any], Any]] = {
    "interval": seconds,
    "decay": _rate,
    "counter": _one_of(*COUNTERS),
    **dict.fromkeys(("capacity", "foundations", "roofs", "keywords"), _count),
    "new_cluster": float,
    **dict.fromkeys(("stop_words", "keep_words"), _listed),
    "synonyms": _groups,
    "timezone": _zone,
    "date_order": _one_of("mdy", "dmy", "ymd"),
    **dict.fromkeys(("time_field", "text_field"), str),
}
