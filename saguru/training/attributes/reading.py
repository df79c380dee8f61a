"""The training cases: those that ``datasets/`` lists, a corpus folder's, and those written for saguru."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from saguru.extractors.attributes.labels import meaning
from saguru.training.attributes.judging import SHEET_COLUMNS
from saguru.training.datasets import Case, Site, letters, read_dataset, read_sites

WRITTEN = "written"  # the trait of the cases that are trained on but never scored, as their pages are made up


def read_all(datasets: Path, clones: Path, corpus: Path | None) -> tuple[list[Case], list[Site], list[str]]:
    """Every training case and site, and a line for each repository or page that could not be had."""
    labelled = read_dataset(sorted(datasets.glob("attributes/*.jsonl")), clones, corpus)
    sheets = read_sites(sorted(datasets.glob("sites/*.jsonl")), clones)
    cases = [*labelled.cases, *written_cases(datasets / "written/layouts.toml")]
    sites = [*sheets.cases, *map(as_site, written_cases(datasets / "written/unlabelled.toml"))]
    if corpus:
        cases += corpus_cases(corpus / "attributes")
        sites += corpus_sites(corpus / "sites")
    cases = [case for case in cases if case.split != "check"]
    sites = [site for site in sites if site.split != "check"]
    return cases, sites, list(dict.fromkeys(labelled.problems + sheets.problems))


def corpus_cases(folder: Path, split: str = "train") -> Iterator[Case]:
    for row in _rows(folder, split):
        pairs = tuple((letters(pair["attribute"]), letters(pair["value"])) for pair in row["attributes"])
        about = {name: row[name] for name in ("id", "site", "lang", "keyword", "hypernym")}
        yield Case(
            **about, split=split, traits=tuple(row["traits"]), page=(folder / row["file"]).read_bytes(), pairs=pairs
        )


def corpus_sites(folder: Path) -> Iterator[Site]:
    for row in _rows(folder, "train"):
        pages = tuple(path.read_bytes() for path in sorted((folder / row["file"]).rglob("*.htm*")))
        facts = {column: tuple(map(letters, answers)) for column, answers in row["facts"].items()}
        yield Site(row["id"], row["site"], "train", row["keyword"], row["hypernym"], pages, facts)


def _rows(folder: Path, split: str) -> Iterator[dict[str, Any]]:
    rows = map(json.loads, filter(bytes.strip, (folder / "cases.jsonl").read_bytes().splitlines()))
    return (row for row in rows if row.get("split", "train") == split)


def written_cases(file: Path) -> Iterator[Case]:
    for name, case in tomllib.loads(file.read_text(encoding="utf-8")).items():
        pairs = [pair.partition("=") for pair in case["pairs"]]
        yield Case(
            id=name,
            site=name,
            split="train",
            lang="",
            keyword=case.get("keyword", ""),
            hypernym=case.get("hypernym", ""),
            traits=(WRITTEN,),
            page=case["html"].encode(),
            pairs=tuple((letters(label), letters(value)) for label, _, value in pairs),
        )


def as_site(case: Case) -> Site:
    """A case whose pairs are all the facts of a company sheet that its page states."""
    columns = SHEET_COLUMNS | {"director of clinic": SHEET_COLUMNS["representative"]}
    facts: dict[str, tuple[str, ...]] = {
        columns[meaning(label)]: (value,) for label, value in case.pairs if meaning(label) in columns
    }
    return Site(case.id, case.site, case.traits[0], case.keyword, case.hypernym, (case.page,), facts)
