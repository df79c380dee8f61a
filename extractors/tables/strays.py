"""Quantities that stand among a table's labels. They may be data whose headers were not found."""

import re
from collections.abc import Iterator

from saguru.extractors.tables.blocks import YEARS
from saguru.extractors.tables.findings import Cell
from saguru.extractors.tables.grid import address
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.periods import is_period

SCORE = 0.09  # that of a cell with neither path
_YEAR_AND_MONTH = re.compile(r"\d\d?\.(?:[1-9]|1[12])")


def strays(table: Table, title: str | None) -> Iterator[Cell]:
    panel, sheet = table.panel, table.sheet
    doubtful = {column.number: column.is_text and not column.is_periods for column in panel.stub}
    doubtful |= dict.fromkeys(panel.repeats, False)
    dated = any(is_period(text) for column in panel.stub for text in column.texts)
    unknown = dict.fromkeys(("unit", "flag", "period", "total", "code", "text", "notes", "base_value", "base_unit"))
    for row in table.body:
        own = {row.values.get(column.number) for column in panel.stub}
        for column, is_text in doubtful.items():
            value = row.values.get(column)
            if not (isinstance(value, float) or (is_text and type(value) is int and value > YEARS[-1])):
                continue
            if (dated and _YEAR_AND_MONTH.fullmatch(str(value))) or (column in panel.repeats and value in own):
                continue
            yield Cell(
                title=title,
                row_path=(),
                column_path=(),
                value=value,
                tidy_row="",
                tidy_column="",
                score=SCORE,
                sheet=sheet.name,
                cell=address(row.number, column),
                xpath=sheet.xpath,
                page=sheet.pages.get(row.number),
                **unknown,
            )
