"""What an extractor is."""

from collections.abc import Iterable
from typing import Protocol

from saguru.extractors.base import Finding, Subject
from saguru.extractors.document import Document


class Extractor(Protocol):
    """A module or object with these two functions. Neither may change the document.

    It is given web pages only, unless it has a true attribute ``READS_WORKBOOKS``. With ``OF_ONE_THING``, it is
    given a listing only if a keyword says which entry is meant.
    """

    def relevant(self, document: Document, subject: Subject) -> bool:
        """A cheap guess at whether ``extract`` is worth running, for pages that name no extractor."""

    def extract(self, document: Document, subject: Subject) -> Iterable[Finding]:
        """The findings, in the document's order. Raises ``Rejected`` to say why there are none."""
