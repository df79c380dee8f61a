"""Score the attributes extractor beside a naive baseline and the paper's method alone.

    python benchmarks/attributes.py CORPUS --scorer SCORE_PY
    python benchmarks/attributes.py CORPUS --split train --words 株式会社 イベント restaurant

CORPUS holds ``cases.jsonl`` and the pages that it names.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from saguru.extractors import attributes
from saguru.extractors.attributes.words import rank_words, word_candidates
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document

Case = dict[str, Any]
Method = Callable[[Document, Subject], Iterator[tuple[str, str]]]


def every_table(document: Document, subject: Subject) -> Iterator[tuple[str, str]]:
    """Every two-cell row and every definition, whatever it is about."""
    for label in document.tree.xpath("//tr[count(*) = 2]/*[1] | //dt[following-sibling::*[1][self::dd]]"):
        yield document.text_of(label), document.text_of(label.getnext())


def extractor(**changes: Any) -> Method:
    def run(document: Document, subject: Subject) -> Iterator[tuple[str, str]]:
        for found in attributes.extract(document, replace(subject, **changes)):
            yield found.attribute, found.value

    return run


METHODS: dict[str, Method] = {
    "every two-column table and dl": every_table,
    "the paper's method alone": extractor(options={"method": "paper"}),
    "the whole, without a hypernym": extractor(hypernym=""),
    "the whole": extractor(),
}


def score(name: str, method: Method, corpus: Path, cases: list[Case], scorer: Path) -> None:
    records = []
    bodies = [(corpus / case["file"]).read_bytes() for case in cases]
    started = time.process_time()
    for case, body in zip(cases, bodies, strict=True):
        try:
            pairs = list(method(Document(body), Subject(keyword=case["keyword"], hypernym=case["hypernym"])))
        except Rejected:
            continue
        records += [{"case": case["id"], "attribute": label, "value": value} for label, value in pairs]
    milliseconds = 1000 * (time.process_time() - started) / len(cases)
    with tempfile.TemporaryDirectory() as folder:
        feed = Path(folder, "records.jsonl")
        feed.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
        command = [sys.executable, str(scorer), "attributes", "--corpus", str(corpus), "--records", str(feed)]
        command += ["--split", cases[0].get("split", "train")]
        figures = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    print(f"{name}:{figures.partition(':')[2]} ms_a_page={milliseconds:.1f}")


def learn_words(hypernym: str, corpus: Path, cases: list[Case]) -> None:
    """Learn from the pages that mention the hypernym."""
    subject = Subject(hypernym=hypernym)
    candidates = []
    for file, site in {case["file"]: case["site"] for case in cases}.items():
        document = Document((corpus / file).read_bytes())
        try:
            if word_candidates.relevant(document, subject):
                candidates += [(site, found.word) for found in word_candidates.extract(document, subject)]
        except Rejected:
            continue
    print(f"{hypernym}:", ", ".join(f"{one.word} {one.sites}" for one in rank_words(candidates, hypernym)[:10]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--scorer", type=Path, help="the script that scores a file of records")
    task.add_argument("--words", nargs="+", metavar="HYPERNYM", help="learn these hypernyms' attribute words instead")
    parser.add_argument("--split", default="check", help="of the cases (%(default)s)")
    options = parser.parse_args()
    lines = (options.corpus / "cases.jsonl").read_text(encoding="utf-8").split("\n")
    cases = [case for case in map(json.loads, filter(None, lines)) if case.get("split", "train") == options.split]
    for hypernym in options.words or ():
        learn_words(hypernym, options.corpus, cases)
    for name, method in METHODS.items() if options.scorer else ():
        score(name, method, options.corpus, cases, options.scorer)


if __name__ == "__main__":
    main()
