"""Score the reputation extractor on sites that it has not seen, and time it beside trafilatura.

    python benchmarks/reputation.py CORPUS --folds [--clones FOLDER]
    python benchmarks/reputation.py CORPUS --check [--clones FOLDER]
    python benchmarks/reputation.py CORPUS --speed
    python benchmarks/reputation.py CORPUS --polarity [--english REVIEWS]

CORPUS holds ``cases.jsonl``, the pages that it names, and ``text/``. With --folds, every model is trained again for
each of five folds of sites. With --check, the shipped model reads the sealed sites of ``datasets/reputation``.
"""

import argparse
import gc
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import extract
from saguru.extractors.reputation.cues import looks_like_prose
from saguru.extractors.reputation.model import Model, load
from saguru.extractors.reputation.paper import ALPHA
from saguru.models import polarity
from saguru.models.linear import shipped
from saguru.training import polarity as polarity_training
from saguru.training.reputation import fitting
from saguru.training.reputation.examples import Example, read_corpus, read_examples, read_open_text

DATASET = Path(__file__).parent.parent / "datasets/reputation"
KINDS = ("many-reviews", "testimonials", "single-post", "round-up", "diary")
ROUNDS = 3


def report(examples: Sequence[Example], model: Callable[[str], Model]) -> None:
    negatives = sum(not one.passages for one in examples)
    print(f"{len(examples)} cases from {len({one.site for one in examples})} sites, {negatives} of them negatives")
    prose = [(one, [line.text for line in one.document.lines if looks_like_prose(line.text)]) for one in examples]
    print("all of the page's prose:", fitting.figures(prose))
    print("the paper's method alone:", fitting.score(examples, model, method="paper"))
    found = [(one, fitting.texts_of(one, model(one.site), {})) for one in examples]
    print("the whole:", fitting.figures(found))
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


def time_pages(options: argparse.Namespace) -> None:
    """Processor time from bytes to findings. The first round loads the models, and is not counted."""
    import trafilatura

    def ours(opinions: str, example: Example) -> None:
        with suppress(Rejected):
            extract(Document(example.document.body), Subject(keyword=example.keyword, options={"opinions": opinions}))

    readers: dict[str, Callable[[Example], object]] = {
        "trafilatura": lambda example: trafilatura.extract(example.document.body),
        "without opinions": partial(ours, "no"),
        "with opinions": partial(ours, "yes"),
    }
    examples, seconds = read_corpus(options.corpus), {name: list[float]() for name in readers}
    gc.freeze()  # The training code that this script imports is no part of a crawl, and would slow each collection.
    for pages in (examples[::10], *[examples] * ROUNDS):
        for name, read in readers.items():
            started = time.process_time()
            for example in pages:
                read(example)
            seconds[name].append(time.process_time() - started)
    peer = median(seconds["trafilatura"][1:])
    for name, times in seconds.items():
        own = median(times[1:])
        print(f"{name}: {1000 * own / len(examples):.1f} ms a page, {peer / own:.2f} times trafilatura's speed")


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
    for flag, run in {
        "folds": score_folds,
        "check": score_sealed,
        "speed": time_pages,
        "polarity": score_polarity,
    }.items():
        task.add_argument(f"--{flag}", dest="run", action="store_const", const=run)
    parser.add_argument("--clones", type=Path, default=Path("clones"), help="holds OWNER/NAME")
    parser.add_argument("--english", type=Path, help="reviews as `saguru train polarity --english` takes them")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
