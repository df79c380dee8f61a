"""CSV and its kin, as one sheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from saguru.extractors.base import Refused, Rejected
from saguru.extractors.tables.grid import Allowance, CellValue, Sheet
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation
from saguru.extractors.text import decode, has_japanese

SEPARATORS = "\t;|,"  # Of those that split the rows as evenly, the first wins: commas are also in numbers.
SAMPLE_ROWS = 200
MAX_STRAY_NULS = 3
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?:;|\r?$)", re.MULTILINE)
_DECLARED = re.compile(r'"?sep=(.)"?\r?\n')


def tabs(body: bytes | str) -> Iterator[Tab]:
    text = body if isinstance(body, str) else decode(body)
    if text[:1024].count("\0") > MAX_STRAY_NULS:
        raise Rejected("not a table file")
    yield Tab("", partial(_read, text.rstrip("\x1a").replace("\0", "")))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator)


def _evenness(sample: str, separator: str) -> float:
    """How many rows have the commonest width. Where no separator shows, the comma wins."""
    widths = Counter(len(row) for row in islice(_rows(sample, separator), SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0.5 * (separator == ","))


def _read(text: str) -> Sheet:
    sheet = Sheet("")
    allowance = Allowance()
    row = 0
    try:
        if declared := _DECLARED.match(text):
            separator, text = declared[1], text[declared.end() :]
        else:
            separator = max(SEPARATORS, key=partial(_evenness, text[:100_000]))
        for row, fields in enumerate(_rows(text, separator)):
            values: dict[int, CellValue] = {column: field for column, field in enumerate(fields) if field.strip()}
            allowance.spend(len(values))
            if values:
                _check_quotes(fields, separator, row)
                sheet.values[row] = values
    except (csv.Error, ValueError) as error:
        raise Refused("CSV is damaged", f"near row {row + 1}: {error}") from error
    # Semicolons are what Excel writes where the comma is the decimal mark.
    start = text[:100_000]
    is_continental = separator == ";" and (not has_japanese(start) or bool(_DECIMAL_COMMA.search(start)))
    return settle_notation(sheet, point_is_usual=not is_continental)


def _check_quotes(fields: list[str], separator: str, row: int) -> None:
    """A field that holds several lines of separated values has swallowed the rows after it."""
    last = fields[-1]
    if "\n" in last and last.endswith("\n") and last.count(separator) >= last.count("\n") - 1 > 0:
        raise Refused("CSV is damaged", f"a quotation mark in row {row + 1} is not closed")
