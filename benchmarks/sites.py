"""Score the company sheet, lists and products beside a plain method for each, on the same held-out cases.

    python benchmarks/sites.py CORPORA --scorer SCORE_PY [--jobs sites lists products]

CORPORA holds a folder for each job, with ``cases.jsonl`` and the pages that it names.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attributes import every_table

from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element
from saguru.extractors.products.markup import read_declared
from saguru.extractors.text import fold
from saguru.extractors.values.price_tags import find_price_tags

Records = Iterator[dict[str, Any]]

FACTS = ("住所", "電話番号", "代表者", "設立", "資本金", "従業員数", "営業時間", "定休日", "事業内容")


def tables_of_site(folder: Path) -> Records:
    """Every two-column table and dl of every page. With our paraphrases, a fact takes its commonest value."""
    values: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for file in sorted(folder.rglob("*.htm*")):
        for label, value in every_table(Document(file.read_bytes()), Subject()):
            values[canonical_attribute(label)].update([value] * bool(value))
    best = ((fact, value) for fact in FACTS for value, _ in values[canonical_attribute(fact)].most_common(1))
    yield {"attributes": [{"attribute": fact, "values": [{"value": value}]} for fact, value in best]}


def largest_repeated_block(file: Path) -> Records:
    """The siblings of one tag and class that hold most text. Each is named by its heading, link or first line."""
    document = Document(file.read_bytes())
    groups: defaultdict[object, list[Element]] = defaultdict(list)
    for element in document.tree.iterfind("body//*"):
        groups[element.getparent(), element.tag, element.get("class")].append(element)
    repeated = (group for group in groups.values() if len(group) > 2)
    for entry in max(repeated, key=lambda group: sum(len(document.text_of(one)) for one in group), default=()):
        texts = map(document.text_of, (*entry.iter("h1", "h2", "h3", "h4", "h5", "h6"), *entry.iter("a"), entry))
        if name := next(filter(None, texts), ""):
            yield {"name": name.partition("\n")[0]}


def declared_price(file: Path) -> Records:
    """The first price in JSON-LD, microdata or Open Graph."""
    declared = (one.value for one in read_declared(Document(file.read_bytes())) if one.fact == "price")
    if price := next((tag.number for value in declared for tag in find_price_tags(fold(value))), None):
        yield {"attributes": [{"attribute": "price", "values": [{"normalized": {"value": float(price)}}]}]}


PEERS = {"sites": tables_of_site, "lists": largest_repeated_block, "products": declared_price}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--jobs", nargs="+", choices=PEERS, default=list(PEERS))
    options, for_scrapy = parser.parse_known_args()
    for job in options.jobs:
        corpus = options.corpora / job
        score = [sys.executable, str(options.scorer), job, "--corpus", str(corpus), "--split", "check"]
        cases = map(json.loads, (corpus / "cases.jsonl").read_bytes().splitlines())
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as records:
            for case in (case for case in cases if case.get("split") == "check"):
                records.writelines(
                    json.dumps(one | {"case": case["id"]}) + "\n" for one in PEERS[job](corpus / case["file"])
                )
            records.flush()
            ours = ["--nolog", *["-a", "search=none"] * (job == "sites"), *for_scrapy]
            for name, arguments in ((PEERS[job].__name__, ["--records", records.name]), ("saguru", ours)):
                printed = subprocess.run([*score, *arguments], capture_output=True, text=True, check=True).stdout
                print(f"{name:24}{printed.splitlines()[-1]}", flush=True)


if __name__ == "__main__":
    main()
