"""What a text praises and what it complains of.

Every noun phrase is a candidate (``candidates``). Its words, its predicates and how they lean are its ``features``.
The ``model`` says whether it is judged, and which way; ``choose`` keeps the likely ones, with the words that say so.
Targets are open: no list limits them. Only Japanese and English are read, at a cost linear in the text's length.

>>> [(one.target, one.polarity, one.words) for one in opinions("お部屋は快適でしたが、夕食はまずかった。")]
[('お部屋', 'positive', '快適でした'), ('夕食', 'negative', 'まずかった')]
"""

from collections.abc import Iterator
from itertools import islice

from saguru.extractors.opinions.candidates import is_readable
from saguru.extractors.opinions.choose import Judged, best_opinions
from saguru.extractors.opinions.features import describe
from saguru.extractors.opinions.findings import Opinion
from saguru.extractors.opinions.model import OpinionModel, load
from saguru.extractors.progress import note_progress

__all__ = ["Opinion", "opinions"]

BATCH = 50  # sentences, that are scored together


def opinions(text: str) -> list[Opinion]:
    """Each thing that the text judges, in its order."""
    if not isinstance(text, str):
        raise TypeError(f"opinions takes the text of one review, not {type(text).__name__}")
    model = load()
    return best_opinions(_judged(text, model), model.spellings) if is_readable(text) else []


def _judged(text: str, model: OpinionModel) -> Iterator[Judged]:
    described = describe(text)
    while batch := list(islice(described, BATCH)):
        yield from model.judge(batch)
        note_progress()
