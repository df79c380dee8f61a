"""A page's tables. Each cell is a box of its own, so that the same rules read them as read a ruled sheet."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice, takewhile

from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element
from saguru.extractors.tables.grid import THIN, Allowance, CellRange, Sheet, Style
from saguru.extractors.tables.labels import are_weekdays, states_unit
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation

MAX_COLSPAN = 1000  # as in browsers
LINES_AROUND = 4
SAMPLE_ROWS = 10
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_COUNT = re.compile(r"\s*(\d{1,6})")
_PADDING = re.compile(r"(?:padding-left|margin-left|text-indent)\s*:\s*(\d{1,4}(?:\.\d+)?)\s*(r?em|px|pt)")
_INDENT_CLASS = re.compile(r"(?:indent|level|sub|stub)[-_]?(\d)\b")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_PIXELS_PER_LEVEL = 8


def tabs(document: Document) -> Iterator[Tab]:
    if document.tree.xpath("boolean(//*[local-name() = 'workbook']//*[local-name() = 'worksheet'])"):
        raise Refused("workbook format not supported", "an XML Spreadsheet 2003 file; save it as .xlsx")
    tables = list(document.tree.iter("table"))
    frames = {next(table.iterancestors("table"), None) for table in tables}  # These only lay the page out.
    allowance = Allowance()
    headings = iter(document.tree.iter(*_HEADINGS, "table"))
    heading, start = "", 0
    above: tuple[str, ...] = ()
    for number, table in enumerate(tables, 1):
        for element in headings:
            if element is table:
                break
            heading = document.text_of(element)
        if table not in frames and table.get("role") != "presentation" and _holds_data(document, table):
            name = f"table {number}"
            span = document.spans[table]
            if span.start > start or not above or table.find("caption") is not None:  # or it goes on from the last
                above = _text_above(document, table, heading, start)
            yield Tab(name, partial(_read, document, table, name, above, allowance))
            first = (line.text for line in document.lines[span.start : min(span.start + 2, span.stop)])
            above = tuple(dict.fromkeys((*above, *(text for text in first if states_unit(text)))))[-2 * LINES_AROUND :]
            start = span.stop


def _holds_data(document: Document, table: Element) -> bool:
    """A single row or column is a menu, and the days of the week over numbers are a calendar."""
    rows = [list(row.iterchildren("td", "th")) for row in islice(table.iter("tr"), SAMPLE_ROWS)]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    return len(rows) < 5 or not any(are_weekdays(list(map(document.text_of, row))) for row in rows[:3] if len(row) == 7)


def _text_above(document: Document, table: Element, heading: str, start: int) -> tuple[str, ...]:
    span = document.spans[table]
    before = [line.text for line in document.lines[max(start, span.start - LINES_AROUND) : span.start]]
    before = before[before.index(heading) + 1 :] if heading in before else before
    captions = [line for caption in table.iterchildren("caption") for line in document.text_of(caption).split("\n")]
    return tuple(filter(None, (heading or document.title, *before, *captions)))


def _read(document: Document, table: Element, name: str, above: tuple[str, ...], allowance: Allowance) -> Sheet:
    sheet = Sheet(name, above=above, xpath=document.xpath(table))
    span = document.spans[table]
    sheet.below = tuple(line.text for line in document.lines[span.stop : span.stop + LINES_AROUND])
    groups = sorted(table.iterchildren("thead", "tbody", "tfoot"), key=lambda group: group.tag == "tfoot")
    first = 0
    for group in groups:
        rows = list(group.iterchildren("tr"))
        _read_group(document, rows, sheet, first, allowance)
        first += len(rows)
    return settle_notation(sheet)


def _read_group(document: Document, rows: list[Element], sheet: Sheet, first: int, allowance: Allowance) -> None:
    last = first + len(rows) - 1
    hanging: dict[int, CellRange] = {}  # the cells of earlier rows that reach down, by their first column
    for row, element in enumerate(rows, first):
        in_head = element.getparent().tag == "thead"  # type: ignore[union-attr]
        column = 0
        for cell in element.iterchildren("td", "th"):
            while (above := hanging.get(column)) and above.bottom >= row:
                column = above.right + 1
                allowance.spend(1)
            allowance.spend(1)
            height, width = _count(cell.get("rowspan")), min(_count(cell.get("colspan")) or 1, MAX_COLSPAN)
            if height != 1 or width != 1:
                hanging[column] = CellRange(
                    row, column, min(row + height - 1, last) if height else last, column + width - 1
                )
                sheet.merge(hanging[column])
            if text := _text(document, cell):
                sheet.values.setdefault(row, {})[column] = text
            indent = _indent(cell) if text and column < 2 else 0
            sheet.styles.setdefault(row, {})[column] = _style(indent, in_head or cell.tag == "th")
            column += width


@lru_cache(maxsize=256)
def _style(indent: int, heading: bool) -> Style:
    return Style(THIN, THIN, THIN, THIN, indent=indent, heading=heading)


def _count(attribute: str | None) -> int:
    return int(found[1]) if attribute and (found := _COUNT.match(attribute)) else 1


def _text(document: Document, cell: Element) -> str:
    """A raised footnote mark is bracketed, so that it cannot pass for a digit. Hidden sort keys are left out."""
    if not len(cell):
        return document.text_of(cell)
    span = document.spans[cell]
    lines = (
        " ".join("".join(_shown(text, owner) for text, owner in line.runs).split())
        for line in document.lines[span.start : span.stop]
    )
    return "\n".join(filter(None, lines))


def _shown(text: str, owner: Element) -> str:
    if any(
        map(_is_hidden, takewhile(lambda element: element.tag not in ("td", "th"), (owner, *owner.iterancestors())))
    ):
        return ""
    raised = owner if owner.tag == "sup" else owner.getparent()
    if raised is None or raised.tag != "sup" or not text.strip().isdecimal() or "[" in "".join(raised.itertext()):
        return text
    is_power = text in ("2", "3") and raised.xpath("string(preceding-sibling::node()[1])").endswith(("m", "ｍ"))
    return text if is_power else f"[{text.strip()}]"


def _is_hidden(element: Element) -> bool:
    is_marked = element.get("hidden") is not None or "sortkey" in element.get("class", "")
    return is_marked or _HIDDEN.search(element.get("style", "")) is not None


def _indent(cell: Element) -> int:
    """From leading hard spaces, inline styles and class names, as no style sheet is read."""
    text = next(cell.itertext(), "").lstrip(" \t\r\n")
    indent = len(text) - len(text.lstrip("\xa0\u3000\u2002\u2003 "))
    for element in (cell, *cell[:1]):
        if found := _PADDING.search(element.get("style", "")):
            indent += round(float(found[1]) * (16 if "em" in found[2] else 1) / _PIXELS_PER_LEVEL)
        elif found := _INDENT_CLASS.search(element.get("class", "")):
            indent += int(found[1])
    return indent
