"""Score the tables extractor beside a naive baseline and the paper's method alone.

    python benchmarks/tables.py CORPUS --scorer SCORE_PY

CORPUS holds ``cases.jsonl`` and the workbooks that it names.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from saguru.extractors.document import Document
from saguru.extractors.tables.grid import Sheet, address
from saguru.extractors.tables.readers import tabs_of
from saguru.extractors.tables.tidying import tidy_sheet

Record = dict[str, Any]


def nearest_texts(sheet: Sheet) -> Iterator[Record]:
    """Every number, under the nearest text above it and beside the nearest to its left."""
    above: dict[int, str] = {}
    for row, values in sorted(sheet.values.items()):
        left: list[str] = []
        for column, value in values.items():
            if isinstance(value, str):
                above[column], left = value, [value]
            else:
                over = [above[column]] if column in above else []
                yield {"cell": address(row, column), "value": value, "row_path": left, "column_path": over}


def extractor(sheet: Sheet, *, paper_only: bool = False) -> Iterator[Record]:
    for table in tidy_sheet(sheet, paper_only=paper_only):
        for cell in table.cells():
            yield {name: getattr(cell, name) for name in ("cell", "value", "row_path", "column_path")}


def without_borders(sheet: Sheet) -> Iterator[Record]:
    for styles in sheet.styles.values():
        styles |= {column: style._replace(left=0, right=0, top=0, bottom=0) for column, style in styles.items()}
    return extractor(sheet)


METHODS: dict[str, Callable[[Sheet], Iterator[Record]]] = {
    "the nearest text above and to the left": nearest_texts,
    "the paper's method alone": partial(extractor, paper_only=True),
    "the whole, with every border erased": without_borders,
    "the whole": extractor,
}


def score(name: str, corpus: Path, scorer: Path) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as file:
        for line in (corpus / "cases.jsonl").read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            tabs = tabs_of(Document((corpus / case["file"]).read_bytes()))
            sheet = next(tab for tab in tabs if case.get("sheet") in (None, tab.name)).read()
            file.writelines(json.dumps({"case": case["id"], **record}) + "\n" for record in METHODS[name](sheet))
        file.flush()
        command = [sys.executable, str(scorer), "tables", "--corpus", str(corpus), "--records", file.name]
        figures = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    print(f"{name}: {figures.partition(': ')[2]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--scorer", type=Path, required=True)
    options = parser.parse_args()
    for name in METHODS:
        score(name, options.corpus, options.scorer)


if __name__ == "__main__":
    main()
