"""Small workbooks for tests, typed as rows of values."""

import io

import xlsxwriter
from xlsxwriter.utility import xl_cell_to_rowcol

from saguru.extractors import tables
from saguru.extractors.base import Subject
from saguru.extractors.document import Document


def _corners(span):
    first, _, last = span.partition(":")
    return (*xl_cell_to_rowcol(first), *xl_cell_to_rowcol(last or first))


def draw(book, rows, *, name=None, merges="", drawing="", styles=None):
    """``drawing`` has a letter for each cell, and a line is drawn wherever two letters differ; "." is outside."""
    sheet = book.add_worksheet(name)
    looks = {(r, c): {} for r, row in enumerate(rows) for c in range(len(row))}
    letters = {(r, c): letter for r, line in enumerate(drawing.split()) for c, letter in enumerate(line)}
    for (r, c), letter in letters.items():
        for side, beyond in {"left": (r, c - 1), "right": (r, c + 1), "top": (r - 1, c), "bottom": (r + 1, c)}.items():
            if letter != "." and (letter == "#" or letters.get(beyond) != letter):
                looks.setdefault((r, c), {})[side] = 1
    for spans, look in (styles or {}).items():
        for top, left, bottom, right in map(_corners, spans.split()):
            for place in ((r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)):
                looks.setdefault(place, {}).update(look)
    for span in merges.split():
        sheet.merge_range(span, "")
    for (r, c), look in looks.items():
        value = rows[r][c] if r < len(rows) and c < len(rows[r]) else None
        sheet.write(r, c, value, book.add_format(look) if look else None)
    return sheet


def workbook(*sheets, **options):
    """Each sheet is its rows, or a function that is given the book."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for sheet in sheets:
            sheet(book) if callable(sheet) else draw(book, sheet, **options)
    return file.getvalue()


def cells(body, keyword="", **options):
    return {found.cell: found for found in tables.extract(Document(body), Subject(keyword=keyword, options=options))}


def paths(body):
    """Each cell's paths, as "row/row | column/column"."""
    return {name: f"{'/'.join(c.row_path)} | {'/'.join(c.column_path)}".strip() for name, c in cells(body).items()}
