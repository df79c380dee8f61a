"""What batch and continuous KeyGraph both give, and their common last step."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

Pair = tuple[str, str]  # in alphabetical order


@dataclass(frozen=True, slots=True)
class Graph:
    clusters: list[list[str]]  # the foundations
    roofs: dict[str, float]  # key(w), highest first
    links: dict[Pair, float]  # between foundation words
    columns: dict[Pair, float]  # from each roof to the foundation word that holds it up most


def key_values(supports: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Equations 4 and 5, or 8 and 9. Each of ``supports`` says how strongly one foundation holds up each word."""
    unsupported: dict[str, float] = {}
    for support in supports:
        neighbors = sum(support.values())
        for word, based in support.items():
            if based:
                unsupported[word] = unsupported.get(word, 1.0) * (1 - based / neighbors)
    return {word: 1 - chance for word, chance in unsupported.items()}


def highest(values: Mapping[str, float], number: int) -> dict[str, float]:
    """Ties go by name, also those that only rounding has split."""
    return dict(sorted(values.items(), key=lambda entry: (-round(entry[1], 12), entry[0]))[:number])


def strongest(pairs: Mapping[Pair, float], number: int) -> dict[Pair, float]:
    return dict(sorted(pairs.items(), key=lambda entry: (-entry[1], entry[0]))[:number])


def columns_of(roofs: Iterable[str], beside: Mapping[str, Mapping[str, float]]) -> dict[Pair, float]:
    """``beside`` has each foundation word's co-occurrence with other words."""
    columns: dict[Pair, float] = {}
    for roof in roofs:
        columns |= strongest({(roof, word): near[roof] for word, near in beside.items() if roof in near}, 1)
    return columns
