"""An entry of a list, and what the crawl needs to know to read on."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from saguru.extractors.base import Finding, Interim
from saguru.extractors.profiles.sheet import value_cells
from saguru.extractors.text import squash
from saguru.extractors.values import normalize


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    attribute: str
    value: str | None  # None if it was asked for, and no page gives it
    normalized: dict[str, Any] | None = None
    labelled: bool = True  # whether a page itself says which attribute it is
    conflicts: tuple[str, ...] = ()  # what other pages give instead


def field_of(label: str, value: str, labelled: bool) -> Field:
    typed = normalize(value, label)
    return Field(attribute=label, value=value, normalized=asdict(typed) if typed else None, labelled=labelled)


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity(Finding):
    kind: ClassVar[str] = "entity"

    name: str
    link: str | None
    attributes: tuple[Field, ...]
    text: str | None  # what else its entry says
    sources: tuple[str, ...] = ()  # the other pages that it was filled from
    score: float
    xpath: str

    def about(self) -> str:
        return squash(self.name)

    def content(self) -> str:
        return "\n".join(sorted(squash(one.attribute + one.value) for one in self.attributes if one.value))

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        row: dict[str, Any] = {}
        for name, value in record.items():
            if name != "attributes":
                row[name] = value
                continue
            stated = [one["attribute"] for one in value]
            for one in value:
                cells = value_cells(one["attribute"], one, stated)
                row |= {f"{key} (found)" if key in record else key: cell for key, cell in cells.items()}
            row["conflicts"] = [
                f"{one['attribute']}: {' ≠ '.join([one['value'], *one['conflicts']])}"
                for one in value
                if one["conflicts"]
            ]
        return row


@dataclass(frozen=True, slots=True, kw_only=True)
class Pager(Interim):
    """Where a list goes on."""

    kind: ClassVar[str] = "pager"

    links: tuple[tuple[str, int], ...]  # best first, each with its page number, or 0 if it only says "next"
    template: str  # as the option of that name, for the next page
    fingerprint: str  # of its entries, whether or not the keyword left them in


@dataclass(frozen=True, slots=True, kw_only=True)
class DetailPage(Interim):
    """An entry's own page, as it is compared with the other entries'."""

    kind: ClassVar[str] = "detail_page"

    page: str  # its URL
    facts: tuple[Field, ...]
    blocks: tuple[str, ...]  # for each fact, the text of the block that it is in
    lines: dict[str, str]  # by their places in the template
