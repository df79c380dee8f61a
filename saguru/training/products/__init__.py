"""Rebuild the model that reads a product's price, name, codes and stock, and score it on held-out sites."""

import argparse
import json
from pathlib import Path


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="saguru train products", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--datasets", type=Path, metavar="FOLDER", default=Path("datasets"), help="the project's own")
    parser.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="holds OWNER/NAME")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="holds the corpora products and attributes")
    parser.add_argument("--check", action="store_true", help="also score the sealed pages of the datasets")
    options = parser.parse_args(argv)
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent} to write to")

    from saguru.training.products import examples, fitting

    try:
        labelled, problems = examples.read_examples(options.datasets, options.clones, options.corpus)
        print(*(f"Left out: {problem}" for problem in problems), sep="\n", end="\n" * bool(problems), flush=True)
        scorer = fitting.train([one for one in labelled if one.split == "train"])
        scorer.save(options.out)
    except (OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    print(f"Wrote {options.out}: {json.dumps(scorer.about, ensure_ascii=False, indent=1)}")
    if options.check:
        sealed = fitting.score([one for one in labelled if one.split == "check"], scorer)
        print(f"Sealed pages: {json.dumps(sealed, indent=1)}")
