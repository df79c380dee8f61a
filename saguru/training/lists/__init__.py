"""Rebuild the model that finds a page's main list, from the pages that the project's datasets folder labels."""

import argparse
import json
from pathlib import Path


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="saguru train lists", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--datasets", type=Path, metavar="FOLDER", default=Path("datasets"))
    parser.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="holds OWNER/NAME")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="holds the corpora that some labels refer to")
    parser.add_argument("--check", action="store_true", help="also score the sites that are kept out of training")
    options = parser.parse_args(argv)
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent} to write to")
    if not (files := sorted(options.datasets.glob("lists/*.jsonl"))):
        parser.error(f"there are no labels in {options.datasets / 'lists'}")
    from saguru.training.datasets import read_lists
    from saguru.training.lists import fitting, generating

    try:
        labelled = read_lists(files, options.clones, options.corpus)
        for problem in labelled.problems:
            print(f"Left out: {problem}", flush=True)
        cases = [case for case in labelled.cases if case.split != "check"]
        if not any(case.names for case in cases):
            raise ValueError("no labelled listing could be read; datasets/README.md says how to get the pages")
        scorer = fitting.train([*cases, *generating.made_up(options.datasets / "lists/made-up.toml", cases)])
        scorer.save(options.out)
    except (OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    print(f"Wrote {options.out}: {json.dumps(scorer.about)}")
    if options.check:
        print(json.dumps({"check": fitting.check(scorer, [case for case in labelled.cases if case.split == "check"])}))
