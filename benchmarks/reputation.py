"""Score the reputation extractor on sites that it has not seen, beside trafilatura.

    python benchmarks/reputation.py CORPUS --folds [--clones FOLDER]
    python benchmarks/reputation.py CORPUS --check [--clones FOLDER]
    python benchmarks/reputation.py CORPUS --polarity [--english REVIEWS]

CORPUS holds ``cases.jsonl``, the pages that it names, and ``text/``. With --folds, every model is trained again for
each of five folds of sites. With --check, the shipped model reads the sealed sites of ``datasets/reputation``.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import trafilatura

from saguru.extractors.reputation.model import ReviewModel, load
from saguru.extractors.reputation.paper import ALPHA
from saguru.models import polarity
from saguru.models.linear import shipped
from saguru.training import polarity as polarity_training
from saguru.training.reputation import fitting
from saguru.training.reputation.examples import LabelledPage, read_examples, read_open_text

DATASET = Path(__file__).parent.parent / "datasets/reputation"
KINDS = ("many-reviews", "testimonials", "single-post", "round-up", "diary")


def report(examples: Sequence[LabelledPage], model: Callable[[str], ReviewModel]) -> None:
    negatives = sum(not one.passages for one in examples)
    print(f"{len(examples)} cases from {len({one.site for one in examples})} sites, {negatives} of them negatives")
    methods: dict[str, Callable[[LabelledPage], Sequence[str]]] = {
        "trafilatura": lambda one: [text] if (text := trafilatura.extract(one.document.body)) else [],
        "the paper's method alone": lambda one: fitting.texts_of(one, model(one.site), {"method": "paper"}),
        "the whole": lambda one: fitting.texts_of(one, model(one.site), {}),
    }
    for name, method in methods.items():
        found = [(one, method(one)) for one in examples]
        print(f"{name}:", fitting.figures(found))
        print("  on pages with an opinion:", fitting.figures([(one, texts) for one, texts in found if one.passages]))
    for kind in KINDS:
        own = [(one, texts) for one, texts in found if one.passages and kind in one.traits]
        print(f"  {kind}, {len(own)} cases:", fitting.figures(own))


def score_folds(options: argparse.Namespace) -> None:
    examples, problems = read_examples([options.corpus, DATASET], options.clones)
    print(*problems, sep="\n")
    examples = [one for one in examples if one.split == "train"]
    report(examples, fitting.train(examples, read_open_text([options.corpus]), ALPHA).without)


def score_sealed(options: argparse.Namespace) -> None:
    examples, problems = read_examples([DATASET], options.clones)
    print(*problems, sep="\n")
    report([one for one in examples if one.split == "check"], lambda _: load())


def score_polarity(options: argparse.Namespace) -> None:
    model = shipped(polarity.WEIGHTS, polarity.TASK)
    _, test = polarity_training.split(polarity_training.read_answers(options.corpus / "text"))
    negated = [one for one in test if any(polarity.NEGATED in word for s in polarity.sentences(one.text) for word in s)]
    sets = {"Japanese": test, "Japanese, with a negation": _balanced(negated)}
    if options.english:
        sets["English"] = _balanced(polarity_training.read_reviews(options.english))
    for name, texts in sets.items():
        print(f"{name}:", polarity_training.accuracy(model, texts))


def _balanced(texts: list[polarity_training.Labelled]) -> list[polarity_training.Labelled]:
    classes = [[one for one in texts if one.label == label] for label in ("positive", "negative")]
    return [one for members in classes for one in random.Random(0).sample(members, min(map(len, classes)))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    task = parser.add_mutually_exclusive_group(required=True)
    for flag, run in {"folds": score_folds, "check": score_sealed, "polarity": score_polarity}.items():
        task.add_argument(f"--{flag}", dest="run", action="store_const", const=run)
    parser.add_argument("--clones", type=Path, default=Path("clones"), help="holds OWNER/NAME")
    parser.add_argument("--english", type=Path, help="reviews as `saguru train polarity --english` takes them")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
