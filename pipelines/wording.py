"""An extractor of all the text in which a page can name something, for a source that many seeds share."""

import json
from dataclasses import dataclass
from typing import ClassVar

from saguru.extractors.base import Finding, Subject
from saguru.extractors.document import Document
from saguru.extractors.text import fold


@dataclass(frozen=True, slots=True)
class Wording(Finding):
    kind: ClassVar[str] = "wording"

    text: str

    def about(self) -> str:
        return ""

    def content(self) -> str:
        return ""


def relevant(document: Document, subject: Subject) -> bool:
    return True


def extract(document: Document, subject: Subject) -> list[Wording]:
    """What it shows, and what its logos and markup say."""
    hidden = [
        element.get(name, "") for name in ("alt", "content") for element in document.tree.iterfind(f".//*[@{name}]")
    ]
    markup = [*document.tidied.json_ld, json.dumps(document.json_ld, ensure_ascii=False)]
    return [Wording(fold("\n".join([document.text, *hidden, *markup])))]
