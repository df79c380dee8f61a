"""Score the reputation extractor, cross-validated by site, beside a naive baseline and the paper's method alone.

    python benchmarks/reputation.py CORPUS --scorer SCORE_PY [--records whole.jsonl]
    python benchmarks/reputation.py CORPUS --polarity [--english REVIEWS]

CORPUS holds ``cases.jsonl``, the pages that it names, and ``text/``. Patterns, the SVM, and the line and passage
models are all trained again for each of five folds.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from saguru.crawler.training import polarity as polarity_training
from saguru.crawler.training.reputation import cross_validate, read_corpus, read_open_text
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import extract
from saguru.extractors.reputation.examples import Example
from saguru.extractors.reputation.learning import Learner
from saguru.extractors.reputation.wrapper import node_texts, priorities
from saguru.models import polarity
from saguru.models.linear import shipped

Found = tuple[Example, str, float]


def all_prose(learner: Learner) -> Iterator[Found]:
    """Every line of prose on a page that holds the keyword."""
    for one in learner.examples:
        if one.page.mentions:
            yield one, "\n".join(line.text for line in one.page.lines if one.page.is_prose[line.number]), 0.0


def paper_alone(learner: Learner) -> Iterator[Found]:
    found = [(one, learner.wrapper(one.fold).f(one.document, one.page.keyword_texts)) for one in learner.examples]
    outputs = [(one, output) for one, output in found if output]
    for (one, output), priority in zip(outputs, priorities([output for _, output in outputs]), strict=True):
        yield one, "\n".join(node_texts(one.document, output.match.node)), priority


def whole(learner: Learner) -> Iterator[Found]:
    return ((one, review.text, review.score) for one, reviews in cross_validate(learner) for review in reviews)


def score(name: str, found: Iterable[Found], ids: dict[Example, str], feed: Path, options: argparse.Namespace) -> None:
    records = ({"case": ids[one], "text": text, "score": rank} for one, text, rank in found)
    feed.write_text("".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records), encoding="utf-8")
    command = [sys.executable, options.scorer, "reputation", "--corpus", options.corpus, "--records", feed]
    figures = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    print(f"{name}:{figures.partition(':')[2]}", flush=True)


def milliseconds_a_page(examples: list[Example]) -> float:
    """Parsing and extracting with the shipped model. The first pass loads it."""
    for _ in range(2):
        started = time.process_time()
        for one in examples:
            with suppress(Rejected):
                extract(Document(one.document.body), Subject(keyword=one.keyword))
    return 1000 * (time.process_time() - started) / len(examples)


def score_extraction(options: argparse.Namespace) -> None:
    ids = {example: name for name, example in read_corpus(options.corpus).items()}
    text = read_open_text(options.corpus / "text")
    learner = Learner(list(ids), text)
    with tempfile.TemporaryDirectory() as folder:
        feed = Path(folder, "records.jsonl")
        score("all prose", all_prose(learner), ids, feed, options)
        score("the paper's method without PS", paper_alone(Learner(list(ids), text, alpha=0)), ids, feed, options)
        score("the paper's method alone", paper_alone(learner), ids, feed, options)
        score("the whole", whole(learner), ids, options.records or feed, options)
    print(f"ms_a_page={milliseconds_a_page(list(ids)):.1f}")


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
    task.add_argument("--scorer", type=Path, help="the script that scores a file of records")
    task.add_argument("--polarity", action="store_true", help="score the shipped polarity model on held-out answers")
    parser.add_argument("--records", type=Path, help="keep the cross-validated records of the whole in this file")
    parser.add_argument("--english", type=Path, help="reviews as `saguru train polarity --english` takes them")
    options = parser.parse_args()
    (score_polarity if options.polarity else score_extraction)(options)


if __name__ == "__main__":
    main()
