"""A PDF as HTML, so that every extractor can read it through the page model."""

from collections import Counter
from collections.abc import Iterator
from html import escape

from saguru.extractors.base import PartlyRead, Refused
from saguru.extractors.pdf.areas import PrintedPage, lay_out
from saguru.extractors.pdf.content import read_pages
from saguru.extractors.pdf.cutting import PdfTable
from saguru.extractors.pdf.text import TextLine, is_spaced_out, joined, lines_of, middle, without_tracking
from saguru.extractors.text import has_japanese

MAX_PAGES = 100  # The page model holds them all at once.
MAX_SEARCHABLE_CHARACTERS = 200_000
HEADING_SIZE = 1.2  # times that of the page's running text
MAX_LEADING_EMS = 2.2
FULL_LINE_EMS = 18  # A shorter line was not broken for want of room.


def as_markup(body: bytes) -> tuple[str, str | None]:
    """The HTML, and which pages are missing from it and why."""
    pages, unread = [], None
    try:
        for content in read_pages(body, limit=MAX_PAGES):
            pages.append(f"<div>{''.join(_page(lay_out(content)))}</div>")
    except PartlyRead as fault:
        unread = str(fault)
    return f"<!DOCTYPE html><body>{''.join(pages)}</body>", unread


def searchable_text(body: bytes) -> str:
    """The lines of as many pages as an index can use. Pages that cannot be read are passed over."""
    lines: list[str] = []
    size = 0
    try:
        for content in read_pages(body):
            own = [joined(line).text for line in lines_of(content.words)]
            lines += own
            if (size := size + sum(map(len, own))) > MAX_SEARCHABLE_CHARACTERS:
                break
    except Refused:
        if not lines:
            raise
    return "\n".join(lines)


def _page(page: PrintedPage) -> Iterator[str]:
    lines = [block for block in page.blocks if not isinstance(block, PdfTable)]
    sizes: Counter[float] = Counter()
    for text in (text for line in lines for text in line):
        sizes[round(text.size, 1)] += len(text.text)
    for cell in (cell for block in page.blocks if isinstance(block, PdfTable) for cell in block.cells):
        sizes[round(cell.size, 1)] += len(cell.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    group: list[TextLine] = []
    for block in [*page.blocks, None]:
        line = without_tracking(block) if isinstance(block, list) else None
        if group and not (line and _goes_on(group, line)):
            yield _group(group, usual, max(sizes) if page.number == 1 else None)
            group = []
        if line:
            group.append(line)
        elif isinstance(block, PdfTable):
            yield _table(block)


def _goes_on(group: list[TextLine], line: TextLine) -> bool:
    """Whether a line is more of a paragraph, or of a run of labels with their values."""
    first, last = group[0], group[-1]
    em = line[0].size
    if abs(last[0].size - em) > 0.1 * em:
        return False
    if len(first) > 1:
        return any(abs(text.left - first[1].left) < em for text in line[:2])
    is_full = last[0].right - last[0].left > FULL_LINE_EMS * em and last[0].right > line[-1].right - em
    is_near = middle(line) - middle(last) < MAX_LEADING_EMS * em and line[0].left < last[0].left + em / 2
    return len(line) == 1 and is_full and is_near and not last[0].text.endswith(("。", ".")) and _is_prose(line)


def _is_prose(line: TextLine) -> bool:
    """Lines of the form "label: value" stay apart, however long."""
    return not any(mark in line[0].text[:12] for mark in ":：") and not line[0].text.startswith(("・", "•", "●", "■"))


def _group(lines: list[TextLine], usual: float, title_size: float | None) -> str:
    first = lines[0]
    if len(first) == 1:
        text = ("" if has_japanese(first[0].text) else " ").join(line[0].text for line in lines)
        size = round(first[0].size, 1)
        tag = "p" if size < HEADING_SIZE * usual else "h1" if size == title_size else "h2"
        return f"<{tag}>{_shown(text)}</{tag}>"
    rows: list[list[str]] = []
    for line in lines:
        if rows and line[0].left > first[1].left - line[0].size:
            rows[-1][-1] += f"\n{joined(line).text}"
        else:
            rows.append([text.text for text in line])
    cells = ("".join(f"<td>{_shown(text)}</td>" for text in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def _table(grid: PdfTable) -> str:
    starts = {(cell.rows.start, cell.columns.start): cell for cell in grid.cells}
    covered = {(row, column) for cell in grid.cells for row in cell.rows for column in cell.columns}
    html = ["<table>"]
    for row in range(grid.height):
        html.append("<tr>")
        for column in range(len(grid.xs) - 1):
            if cell := starts.get((row, column)):
                html.append(f'<td rowspan="{len(cell.rows)}" colspan="{len(cell.columns)}">{_shown(cell.text)}</td>')
            elif (row, column) not in covered:
                html.append("<td></td>")
        html.append("</tr>")
    return "".join([*html, "</table>"])


def _shown(text: str) -> str:
    return escape("".join(text.split()) if is_spaced_out(text) else text).replace("\n", "<br>")
