"""Score tables from PDFs on the labelled pages of ``datasets/pdfs``, or time them beside pdfplumber.

    python benchmarks/pdfs.py CLONES --scorer SCORE_PY
    python benchmarks/pdfs.py FOLDER --speed

CLONES holds the repositories that the labels name, as OWNER/NAME. FOLDER holds any PDFs.
"""

import argparse
import json
import runpy
import subprocess
import time
from dataclasses import asdict
from pathlib import Path

import pypdfium2

import saguru
from saguru.extractors.text import squash

LABELS = Path(__file__).parents[1] / "datasets/pdfs"


def spelled(letters: str, labels: list[list[int]]) -> list[str]:
    return ["".join(letters[a:b] for a, b in zip(spans[::2], spans[1::2], strict=True)) for spans in labels]


def score(labels: Path, clones: Path, scorer: Path) -> None:
    judge = runpy.run_path(str(scorer))["judge_pdfs"]
    shares = []
    for case in map(json.loads, labels.read_text("utf-8").splitlines()):
        body = subprocess.check_output(["git", "-C", clones / case["repo"], "show", f"{case['commit']}:{case['path']}"])
        letters = squash(pypdfium2.PdfDocument(body)[case["page"] - 1].get_textpage().get_text_range())
        for cell in case["cells"]:
            cell |= {axis: spelled(letters, cell[axis]) for axis in ("row_path", "column_path")}
            cell["optional"] = spelled(letters, case["optional"])
        shares.append(judge(case, list(map(asdict, saguru.tables(body, pages=case["page"]))))["recall"])
        print(f"{case['id']:24} {shares[-1]:.2f}")
    print(f"{labels.name}, {len(shares)} pages: {sum(shares) / len(shares):.3f}\n")


def speed(folder: Path) -> None:
    import pdfplumber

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
    if arguments.speed:
        speed(arguments.folder)
    else:
        for labels in sorted(LABELS.glob("*.jsonl")):
            score(labels, arguments.folder, arguments.scorer)
