"""Score the tables extractor beside a naive baseline and the paper's method alone, or time it beside pandas.

    python benchmarks/tables.py CORPUS --scorer SCORE_PY
    python benchmarks/tables.py CORPUS --speed

CORPUS holds ``cases.jsonl``, the workbooks that it names, and large workbooks in ``large/``.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from saguru.extractors import tables
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.tables.grid import Sheet, address
from saguru.extractors.tables.readers import tabs_of
from saguru.extractors.tables.tidying import tidy_sheet

Record = dict[str, Any]
REPEATS = 3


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


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(REPEATS):
        started = clock()
        work()
        times.append(clock() - started)
    return min(times)


def extract_all(body: bytes) -> int:
    return sum(1 for _ in tables.extract(Document(body), Subject()))


def crawl(path: Path, suffix: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "saguru", "crawl", "tables", "-a", f"source={path.absolute()}"]
        subprocess.run([*command, "-O", f"{folder}/cells.{suffix}"], capture_output=True, check=True)


def made_up_workbook(rows: int) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, ruled = book.add_worksheet(), book.add_format({"border": 1})
        sheet.write_row(0, 0, ["地区", "町", *(f"{age}歳" for age in range(20))], ruled)
        for row in range(1, rows + 1):
            labels = [f"地区{row // 10}" if row % 10 == 1 else None, f"町{row}"]
            sheet.write_row(row, 0, [*labels, *(row * (age + 7) % 997 for age in range(20))], ruled)
    return file.getvalue()


def speed(corpus: Path) -> None:
    import pandas

    for path in sorted((corpus / "large").glob("*.xlsx")):
        body, engine = path.read_bytes(), "openpyxl"
        peer = seconds(partial(pandas.read_excel, path, sheet_name=None, header=None, engine=engine))
        print(f"{path.name}: {extract_all(body):,} cells; pandas with {engine} reads it in {peer:.2f} s")
        works = {"read and extract": partial(extract_all, body)}
        works |= {f"crawl into .{suffix}": partial(crawl, path, suffix) for suffix in ("jsonl", "csv")}
        for name, work in works.items():
            own = seconds(work)
            print(f"  {name}: {own:.2f} s, {own / peer:.2f} times pandas")
    small, large = (seconds(partial(extract_all, made_up_workbook(rows)), time.process_time) for rows in (1500, 15_000))
    print(f"30,000 cells take {small:.2f} s of CPU, and ten times as many {large / small:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--scorer", type=Path)
    job.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    if options.speed:
        speed(options.corpus)
    for name in METHODS if options.scorer else ():
        score(name, options.corpus, options.scorer)


if __name__ == "__main__":
    main()
