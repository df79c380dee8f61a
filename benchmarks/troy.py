"""Score header paths on the even-numbered tables of Troy200, beside pandas. Rules may be tuned on the odd ones only.

    python benchmarks/troy.py CLONE

CLONE is a clone of karenjexphd/tabbyxl-dataset-v6. A cell has every label if each of its right labels, and each of
their parents, is within one of its labels, its code or its unit. It is exact if it also has no more labels than those.
"""

import argparse
import io
import re
import subprocess
import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import openpyxl
import pandas
from openpyxl.utils import coordinate_to_tuple

from saguru.extractors.document import Document
from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.readers import tabs_of
from saguru.extractors.tables.tidying import tidy_sheet
from saguru.extractors.text import squash

COMMIT = "9921f9c5a987b1be19f9af0009ee57d7e20723ad"
MARKERS = ("$START", "$END")  # They show TabbyXL where a table is.
LINKED_CELL = re.compile(r'"(\w+)"\)$')
NAMED_CELL = re.compile(r"\[([A-Z]+\d+)\]")

Paths = dict[str, tuple[list[str], list[str]]]  # by address: a cell's labels, and its code and unit


def right_labels(answers: bytes) -> dict[str, list[str]]:
    """By the address of each data cell."""
    book = openpyxl.load_workbook(io.BytesIO(answers))
    labels, entries = (
        {
            LINKED_CELL.search(link)[1]: (text, NAMED_CELL.findall(related or ""))
            for text, link, related in book[name].iter_rows(min_row=2, max_col=3, values_only=True)
            if link
        }
        for name in ("LABELS", "ENTRIES")
    )

    def with_parents(addresses: list[str]) -> list[str]:
        found = (labels[address] for address in addresses if address in labels)
        return [label for text, parents in found for label in (squash(str(text)), *with_parents(parents))]

    return {address: with_parents(own) for address, (_, own) in entries.items()}


def without_markers(sheet: Sheet) -> Sheet:
    rows = {row: {c: v for c, v in values.items() if v not in MARKERS} for row, values in sheet.values.items()}
    sheet.values = {row: values for row, values in rows.items() if values}
    return sheet


def own_paths(sheet: Sheet) -> Paths:
    cells = (cell for table in tidy_sheet(without_markers(sheet)) for cell in table.cells())
    return {cell.cell: ([*cell.row_path, *cell.column_path], [cell.code or "", cell.unit or ""]) for cell in cells}


def pandas_paths(frame: pandas.DataFrame, addresses: Iterable[str]) -> Paths:
    """pandas finds no headers, so it is told where the table and its data start. Blank labels are filled forward."""
    places = {address: tuple(n - 1 for n in coordinate_to_tuple(address)) for address in addresses}
    first_row, first_column = map(min, zip(*places.values(), strict=True))
    top, left = (n + 1 for n in frame.stack().eq(MARKERS[0]).idxmax())
    header = frame.loc[top : first_row - 1, first_column:].ffill(axis=1)
    stub = frame.loc[first_row:, left : first_column - 1].ffill()
    return {
        address: ([str(label) for label in (*stub.loc[row].dropna(), *header[column].dropna())], [])
        for address, (row, column) in places.items()
    }


def score(clone: Path) -> None:
    def read(path: str) -> bytes:
        return subprocess.check_output(["git", "-C", clone, "show", f"{COMMIT}:data/{path}.xlsx"])

    frames = pandas.read_excel(io.BytesIO(read("tables")), sheet_name=None, header=None, dtype=object)
    count, complete, exact = 0, Counter[str](), Counter[str]()
    for tab in tabs_of(Document(read("tables"))):
        if int(tab.name[1:]) % 2:
            continue
        answers = right_labels(read(f"gt/{tab.name}"))
        count += len(answers)
        for name, found in (("saguru", own_paths(tab.read())), ("pandas", pandas_paths(frames[tab.name], answers))):
            for address in answers.keys() & found.keys():
                path, others = found[address]
                texts = list(map(squash, path + others))
                has_all = all(any(label in text for text in texts) for label in answers[address])
                complete[name] += has_all
                exact[name] += has_all and len(path) <= len(answers[address])
    for name in complete:
        shares = f"{complete[name] / count:.3f} have every label, and {exact[name] / count:.3f} are exact"
        print(f"{name}: of {count:,} cells, {shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    warnings.simplefilter("ignore")  # openpyxl misses a default style in each file of answers.
    score(parser.parse_args().clone)
