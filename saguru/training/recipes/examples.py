"""The fields of a labelled recipe, and the folds that examples are scored in."""

import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from saguru.extractors.text import squash

FOLDS = 5
_FIELDS = {"料理名": "title", "タイトル": "title", "材料": "ingredients", "作り方": "steps", "味": "taste"}
_FIELDS |= {"tastes": "taste"}  # as a feed has it

T = TypeVar("T")


def field(name: str) -> str:
    return _FIELDS.get(squash(name), squash(name))


def entries(value: Any) -> list[str]:
    """A list of texts or of ingredients as the feed has them, or a cell with one a line."""
    listed = value if isinstance(value, list) else str(value or "").splitlines()
    texts = (text_of(entry["text"] if isinstance(entry, dict) else entry) for entry in listed)
    return [text for text in texts if text]


def text_of(value: Any) -> str:
    return unicodedata.normalize("NFC", str(value or "")).strip()


def folds(examples: Sequence[T], group: Callable[[T], str]) -> Iterator[tuple[list[T], list[T]]]:
    """What to train on and what to hold out, in turn. A group is never on both sides."""
    numbers = [zlib.crc32(group(example).encode()) % FOLDS for example in examples]
    for fold in range(FOLDS):
        training = [example for example, number in zip(examples, numbers, strict=True) if number != fold]
        held = [example for example, number in zip(examples, numbers, strict=True) if number == fold]
        if training and held:
            yield training, held
