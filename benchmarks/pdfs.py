"""Score tables from PDFs on the labelled pages of ``datasets/pdfs``, or time them, beside pdfplumber.

    python benchmarks/pdfs.py CLONES --scorer SCORE_PY
    python benchmarks/pdfs.py FOLDER --speed

CLONES holds the repositories that the labels name, as OWNER/NAME. FOLDER holds any PDFs.
"""

import argparse
import io
import json
import logging
import re
import runpy
import subprocess
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas
import pdfplumber
import pypdfium2

import saguru
from saguru.extractors.text import squash

LABELS = Path(__file__).parents[1] / "datasets/pdfs"
NUMBER = re.compile(r"([-−△▲]?)\s*(\d[\d,]*(?:\.\d+)?)")

Record = dict[str, Any]


def spelled(letters: str, labels: list[list[int]]) -> list[str]:
    return ["".join(letters[a:b] for a, b in zip(spans[::2], spans[1::2], strict=True)) for spans in labels]


def own_cells(body: bytes, page: int) -> Iterator[list[Record]]:
    yield list(map(asdict, saguru.tables(body, pages=page)))


def grid_cells(grid: list[list[str | None]], header_rows: int, stub_columns: int) -> Iterator[Record]:
    """The numbers of a grid whose header and row labels have a known size. None goes on with a merged cell."""
    frame = pandas.DataFrame(grid, dtype=object)
    header = frame.iloc[:header_rows, stub_columns:].ffill(axis=1)
    stub = frame.iloc[header_rows:, :stub_columns].ffill()
    for (row, column), text in frame.iloc[header_rows:, stub_columns:].stack().dropna().items():
        if number := NUMBER.search(unicodedata.normalize("NFKC", text)):
            yield {
                "value": float(number[2].replace(",", "")) * (-1 if number[1] else 1),
                "row_path": stub.loc[row].dropna().tolist(),
                "column_path": header[column].dropna().tolist(),
            }


def pdfplumber_cells(body: bytes, page: int) -> Iterator[list[Record]]:
    """One reading for each strategy and each size of header. pdfplumber finds no headers, so the best one counts."""
    body = body[body.index(b"%PDF-") :]  # It cannot open a file that has anything before this.
    with pdfplumber.open(io.BytesIO(body)) as file:
        for vertical, horizontal in product(("lines", "text"), repeat=2):
            grids = file.pages[page - 1].extract_tables(
                {"vertical_strategy": vertical, "horizontal_strategy": horizontal}
            )
            for sizes in product(range(1, 6), range(1, 4)):
                yield [cell | {"page": page} for grid in grids for cell in grid_cells(grid, *sizes)]


def score(labels: Path, clones: Path, scorer: Path) -> None:
    judge = runpy.run_path(str(scorer))["judge_pdfs"]
    shares = []
    for case in map(json.loads, labels.read_text("utf-8").splitlines()):
        body = subprocess.check_output(["git", "-C", clones / case["repo"], "show", f"{case['commit']}:{case['path']}"])
        letters = squash(pypdfium2.PdfDocument(body)[case["page"] - 1].get_textpage().get_text_range())
        for cell in case["cells"]:
            cell |= {axis: spelled(letters, cell[axis]) for axis in ("row_path", "column_path")}
            cell["optional"] = spelled(letters, case["optional"])
        readers = (own_cells, pdfplumber_cells)
        shares.append([max(judge(case, cells)["recall"] for cells in read(body, case["page"])) for read in readers])
    own, peer = map(fmean, zip(*shares, strict=True))
    print(f"{labels.name}, {len(shares)} pages: saguru {own:.3f}, pdfplumber {peer:.3f}")


def speed(folder: Path) -> None:
    ours = theirs = slowest = 0.0
    paths = sorted(folder.glob("*.pdf"))
    saguru.tables(paths[0])  # Loads the dictionary and the word lists.
    for path in paths:
        start = time.process_time()
        saguru.tables(path)
        middle = time.process_time()
        with pdfplumber.open(path) as file:
            for page in file.pages:
                page.extract_tables()
                page.close()
        own, other = middle - start, time.process_time() - middle
        ours, theirs, slowest = ours + own, theirs + other, max(slowest, own / other)
    print(f"{len(paths)} files: {ours / theirs:.2f} of pdfplumber's CPU time, and {slowest:.2f} on the worst")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--scorer", type=Path)
    mode.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # pdfplumber warns of every odd font.
    if arguments.speed:
        speed(arguments.folder)
    else:
        for labels in sorted(LABELS.glob("*.jsonl")):
            score(labels, arguments.folder, arguments.scorer)
