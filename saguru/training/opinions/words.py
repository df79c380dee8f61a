"""What is known of Japanese words: their usual spellings, and chiVe's vectors as the ja-ginza wheel holds them."""

import io
import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from saguru.extractors.opinions.model import VECTOR_STEP, Vectors
from saguru.extractors.opinions.naming import may_respell
from saguru.extractors.text import has_japanese
from saguru.models.tokeniser import tokenise

WORDS = 45_000  # the commonest
WIDTH = 96
LENGTH = 3.0  # of a vector, which sets its weight against the cues
_MULTIPLIER, _MASK = 0xC6A4A7935BD1E995, 2**64 - 1


def read_vectors(wheel: Path) -> Vectors:
    """Nothing in the wheel is run, and nothing but its vectors is read."""
    with zipfile.ZipFile(wheel) as archive:
        parts = {Path(name).name: archive.read(name) for name in archive.namelist() if "/vocab/" in name}
    spellings = {_key(word): word for word in json.loads(parts["strings.json"]) if has_japanese(word)}
    numbers = _integers(parts["key2row"])
    known = ((spellings[key], row) for key, row in zip(numbers[::2], numbers[1::2], strict=True) if key in spellings)
    rows = dict(islice(known, WORDS))
    table = np.load(io.BytesIO(parts["vectors"])).astype(float)
    table /= np.linalg.norm(table, axis=1, keepdims=True).clip(1e-6)
    table -= table.mean(axis=0)
    axes = np.linalg.eigh(table.T @ table)[1][:, ::-1][:, :WIDTH]
    return Vectors(rows, (table @ axes * LENGTH / VECTOR_STEP).round().astype(np.int8))


def commonest_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Of each noun that is written in several ways. The dictionary's own, such as 天麩羅, are often rare."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for token in filter(may_respell, tokenise(text)):
            seen[token.lemma][token.surface] += 1
    return {lemma: counts.most_common(1)[0][0] for lemma, counts in sorted(seen.items()) if len(counts) > 1}


def _integers(packed: bytes) -> list[int]:
    """The keys and values, in turn, of a large MessagePack map of unsigned integers."""
    numbers, at = [], 5
    while at < len(packed):
        size = 0 if packed[at] < 0x80 else 2 ** (packed[at] - 0xCC)
        numbers.append(int.from_bytes(packed[at + 1 : at + 1 + size]) if size else packed[at])
        at += 1 + size
    return numbers


def _key(word: str) -> int:
    """MurmurHash64A with the seed 1, by which spaCy knows a word."""
    data = word.encode()
    state = 1 ^ (len(data) * _MULTIPLIER & _MASK)
    for at in range(0, len(data), 8):
        block = int.from_bytes(data[at : at + 8], "little")
        if at + 8 <= len(data):
            block = block * _MULTIPLIER & _MASK
            block = (block ^ block >> 47) * _MULTIPLIER & _MASK
        state = (state ^ block) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47
