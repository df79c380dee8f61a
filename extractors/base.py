"""What every extractor takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    """What the user asks about. Every field may be empty."""

    keyword: str = ""
    hypernym: str = ""
    attributes: tuple[str, ...] = ()  # the user's attribute words, or else the hypernym's
    phone: str = ""
    address: str = ""
    corporate_number: str = ""  # 法人番号
    url: str = ""  # the entity's own site
    options: Mapping[str, str] = field(default_factory=dict)  # an extractor's own arguments, such as taste


class Finding:
    """One thing that an extractor found.

    A subclass is a dataclass, with its fields in the order that people read them, and ``score`` (0 to 1) and
    its place in the document (``xpath`` or ``cell``) last. Fields hold JSON's values, tuples and
    dataclasses of those. The pipeline adds the seed, the URL and the ids to make a record.
    """

    __slots__ = ()

    if TYPE_CHECKING:
        __dataclass_fields__: ClassVar[dict[str, Any]]

    kind: ClassVar[str]
    # In spreadsheets: columns that hold a row's rank by another column, highest first;
    rank_columns: ClassVar[Mapping[str, str]] = {}
    # and the two columns between which rows have columns of their own, to be put commonest first.
    open_columns: ClassVar[tuple[str, str] | None] = None

    def about(self) -> str:
        """What tells this finding from the document's others, without its value or XPath: goes into ``key``."""
        raise NotImplementedError

    def content(self) -> str:
        """The value, whose change is news: goes into ``id``."""
        raise NotImplementedError

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        """Reshape a record for CSV and XLSX. Lists left in it become one line per entry."""
        return record

    @staticmethod
    def evidence(record: dict[str, Any]) -> list[dict[str, Any]]:
        """Rows for a workbook's second sheet, for a record that sums up others."""
        return []

    @classmethod
    def further_sheets(cls, record: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
        """A record's rows in a workbook's other sheets, by their names."""
        return {"evidence": cls.evidence(record)}


class Interim(Finding):
    """A finding that the crawl itself uses, and that never reaches a feed."""

    __slots__ = ()

    def about(self) -> str:
        return ""

    def content(self) -> str:
        return ""


class Rejected(Exception):
    """A document gives nothing. The reason is a short fixed phrase that the run counts; numbers go in the detail."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason} ({self.detail})" if self.detail else self.reason


class Refused(Rejected):
    """A document cannot be read, or is past a limit. The user is told by name."""


class PartlyRead(Refused):
    """Some pages of a document could not be read. What the others gave stands."""


class Filtered(Rejected):
    """A document had findings, and the user's own conditions left them all out."""


@dataclass(frozen=True, slots=True)
class Loser:
    """A candidate that was turned down, as ``saguru explain`` shows it."""

    text: str
    reason: str
    place: str  # an XPath or a cell
    grounds: str = ""  # what spoke for and against it
