"""Labelled pages, from the datasets and the corpus alike."""

import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from saguru.extractors.text import squash
from saguru.extractors.values.shop_words import stock_state
from saguru.training.datasets import Product, read_products

NO_PRODUCT = "no product"


@dataclass(frozen=True, eq=False)
class Example:
    id: str
    site: str
    split: str
    group: str  # that it is scored in: ja, other, or corpus. Generated pages have none.
    page: bytes
    sells: bool
    answers: dict[str, set[object]]  # the keys of the right candidates. A fact that was not labelled has no entry.


def read_examples(datasets: Path, clones: Path, corpus: Path | None) -> tuple[list[Example], list[str]]:
    """The pages, and a line for each that is missing. Of the corpus, only the training cases are read."""
    dataset = read_products(sorted(datasets.glob("products/*.jsonl")), clones, corpus)
    found = list(map(_example, dataset.cases))
    for line in (corpus / "products/cases.jsonl").read_bytes().splitlines() if corpus else ():
        case = json.loads(line)
        if corpus and case["split"] == "train":
            answers: dict[str, set[object]] = {
                "price": {Decimal(price) for price in case["price"]},
                "sku": {squash(code) for code in case["sku"]},
            }
            page = (corpus / "products" / case["file"]).read_bytes()
            found.append(Example(case["id"], case["site"], "train", "corpus", page, True, answers))
    if not found:
        raise ValueError(f"no labelled page was found: give --datasets and --clones, as {datasets}/README.md says")
    return found, dataset.problems


def _example(case: Product) -> Example:
    answers: dict[str, set[object]] = {fact: set(keys) for fact, keys in case.facts.items()}
    answers["price"] = set() if case.amount is None else {case.amount}
    if state := stock_state("".join(map(str, answers.pop("stock", ())))):
        answers["stock"] = {state}
    group = "ja" if case.lang == "ja" else "other"
    return Example(case.id, case.site, case.split, group, case.page, NO_PRODUCT not in case.traits, answers)
