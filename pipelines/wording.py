"""Extractors for a source that many seeds share. This module gives all the text in which a page can hold a name."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from saguru.extractors.base import Finding, Interim, Refused, Subject
from saguru.extractors.document import Document
from saguru.extractors.text import fold, squash


@dataclass(frozen=True, slots=True)
class Wording(Interim):
    kind: ClassVar[str] = "wording"

    text: str


def relevant(document: Document, subject: Subject) -> bool:
    return True


def extract(document: Document, subject: Subject) -> list[Wording]:
    """What it shows, and what its logos and markup say."""
    hidden = [
        element.get(name, "") for name in ("alt", "content") for element in document.tree.iterfind(f".//*[@{name}]")
    ]
    markup = [*document.tidied.json_ld, json.dumps(document.json_ld, ensure_ascii=False)]
    return [Wording(fold("\n".join([document.text, *hidden, *markup])))]


class TableWording:
    READS_WORKBOOKS = True
    relevant = staticmethod(relevant)

    def extract(self, document: Document, subject: Subject) -> Iterator[Wording]:
        from saguru.extractors.tables import texts

        found: list[str] = []
        try:
            found.extend(texts(document, subject))
        except Refused:  # of one sheet, which leaves the others
            yield from [Wording(squash("".join(found)))] * (len(found) > 1)
            raise
        yield Wording(squash("".join(found)))


class EveryRecipe:
    relevant = staticmethod(relevant)

    def extract(self, document: Document, subject: Subject) -> Sequence[Finding]:
        from saguru.extractors.recipes import extract

        return extract(document, replace(subject, options={**subject.options, "taste": ""}))
