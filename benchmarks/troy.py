"""Score header paths on the even-numbered tables of Troy200. Rules may be tuned on the odd ones only.

    python benchmarks/troy.py CLONE

CLONE is a clone of karenjexphd/tabbyxl-dataset-v6. A cell has every label if each of its right labels, and each of
their parents, is within one of its labels, its code or its unit. It is exact if it also has no more labels than those.
"""

import argparse
import io
import re
import subprocess
import warnings
from pathlib import Path

import openpyxl

from saguru.extractors.document import Document
from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.readers import tabs_of
from saguru.extractors.tables.tidying import tidy_sheet
from saguru.extractors.text import squash

COMMIT = "9921f9c5a987b1be19f9af0009ee57d7e20723ad"
MARKERS = ("$START", "$END")  # They show TabbyXL where a table is.
LINKED_CELL = re.compile(r'"(\w+)"\)$')
NAMED_CELL = re.compile(r"\[([A-Z]+\d+)\]")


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


def score(clone: Path) -> None:
    def read(path: str) -> bytes:
        return subprocess.check_output(["git", "-C", clone, "show", f"{COMMIT}:data/{path}.xlsx"])

    count = complete = exact = 0
    for tab in tabs_of(Document(read("tables"))):
        if int(tab.name[1:]) % 2:
            continue
        cells = {cell.cell: cell for table in tidy_sheet(without_markers(tab.read())) for cell in table.cells()}
        for address, right in right_labels(read(f"gt/{tab.name}")).items():
            count += 1
            if cell := cells.get(address):
                paths = cell.row_path + cell.column_path
                found = [squash(text or "") for text in (*paths, cell.code, cell.unit)]
                has_all = all(any(label in text for text in found) for label in right)
                complete += has_all
                exact += has_all and len(paths) <= len(right)
    print(f"{count:,} cells: {complete / count:.3f} have every label, and {exact / count:.3f} are exact")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    warnings.simplefilter("ignore")  # openpyxl misses a default style in each file of answers.
    score(parser.parse_args().clone)
