"""Rebuild the model that finds a page's main list, from the pages that the project's datasets folder labels."""

from argparse import Namespace
from typing import Any

from saguru.training.rebuilding import rebuild


def main(argv: list[str]) -> None:
    rebuild("lists", __doc__, argv, _train)


def _train(options: Namespace) -> dict[str, Any]:
    from saguru.training.datasets import read_lists
    from saguru.training.lists import fitting, generating

    labelled = read_lists(sorted(options.datasets.glob("lists/*.jsonl")), options.clones, options.corpus)
    for problem in labelled.problems:
        print(f"Left out: {problem}", flush=True)
    cases = [case for case in labelled.cases if case.split != "check"]
    if not any(case.names for case in cases):
        raise ValueError("no labelled listing could be read; datasets/README.md says how to get the pages")
    scorer = fitting.train([*cases, *generating.made_up(options.datasets / "lists/made-up.toml", cases)])
    scorer.save(options.out)
    sealed = [case for case in labelled.cases if case.split == "check"]
    return dict(scorer.about) | ({"check": fitting.check(scorer, sealed)} if options.check else {})
