"""Rebuild the model that reads a product's price, name, codes and stock, and score it on held-out sites."""

from argparse import Namespace
from typing import Any

from saguru.training.rebuilding import rebuild


def main(argv: list[str]) -> None:
    rebuild("products", __doc__, argv, _train)


def _train(options: Namespace) -> dict[str, Any]:
    from saguru.training.products import examples, fitting

    labelled, problems = examples.read_examples(options.datasets, options.clones, options.corpus)
    for problem in problems:
        print(f"Left out: {problem}", flush=True)
    scorer = fitting.train([one for one in labelled if one.split == "train"])
    scorer.save(options.out)
    sealed = [one for one in labelled if one.split == "check"]
    return dict(scorer.about) | ({"check": fitting.score(sealed, scorer)} if options.check else {})
