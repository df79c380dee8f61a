"""What to search for."""

from saguru.extractors.base import Subject
from saguru.extractors.text import has_japanese
from saguru.models.wordlists import rows


def queries(subject: Subject, language: str | None = None) -> list[tuple[str, ...]]:
    """Queries, best first, each as terms that must all occur. ``language`` is "ja" or "en", by default the seed's.

    The first is the paper's (section 6.1): the name and the phone number, which tells the shop from its namesakes.
    The others are ours, for seeds without a number and for blogs, which seldom give one.

    >>> queries(Subject(keyword="麺屋こもれび", phone="011-000-0000"))[:2]
    [('麺屋こもれび', '011-000-0000'), ('麺屋こもれび', '口コミ')]
    """
    language = language or ("ja" if has_japanese(subject.keyword + subject.hypernym + subject.address) else "en")
    name = tuple(filter(None, (subject.keyword, subject.hypernym)))
    by_phone: list[tuple[str, ...]] = [(subject.keyword, subject.phone)] if subject.phone else []
    return by_phone + [(*name, word) for spoken, word in rows("reputation/queries") if spoken == language]
