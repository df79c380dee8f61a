"""Train the reputation extractor: DOM patterns, the SVM, and the line and passage models.

Each SOURCE is a corpus folder (cases.jsonl, its pages, and text/), or your own table (CSV, TSV or XLSX) with the
columns keyword, page and words: a saved page, and a few words of its passage about the keyword. Write
"first words ... last words" for several paragraphs, and leave words empty for a page that holds no review.
"""

import argparse
import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from saguru.crawler.training import read_records
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import Review, extract
from saguru.extractors.reputation.examples import Example, passage_around
from saguru.extractors.reputation.induction import ALPHA
from saguru.extractors.reputation.learning import Learner, OpenText
from saguru.extractors.text import decode
from saguru.pipelines.errors import CannotRun

COLUMNS = ("keyword", "page", "words")
OPEN_TEXTS = 250  # of each kind: about as many as there are descriptions
SHORTEST_OPEN_TEXT = 40
CREDIT = "The pages' publishers; open text by the Fukui Tourism Federation / 福井県観光連盟 (CC BY 4.0)"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="saguru train reputation", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE")
    parser.add_argument("--out", type=Path, required=True, help="the file to write; use it as -a reputation_model=")
    parser.add_argument("--alpha", type=float, default=ALPHA, help="the least precision of a pattern (%(default)s)")
    options = parser.parse_args(argv)
    if not 0 <= options.alpha <= 1:
        parser.error("--alpha is a precision, from 0 to 1")
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent} to write to")
    try:
        learner = learner_for(options.sources, options.alpha)
        model = replace(learner.model(), held_out=held_out(learner), credit=CREDIT)
        model.save(options.out)
    except (OSError, ValueError, CannotRun, Rejected) as error:
        parser.error(str(error))
    joined = sum(one.instance.tree is not None for one in learner.examples)
    print(f"Of {len(learner.examples)} examples, {joined} have a passage that comes after the keyword.")
    print(f"Wrote {options.out}, with {len(model.wrapper.patterns)} patterns:")
    print(*model.wrapper.patterns, sep="\n")
    print(f"Cross-validated by site: {model.held_out or 'too few sites'}")


def learner_for(sources: Sequence[Path], alpha: float = ALPHA) -> Learner:
    examples = [one for path in sources for one in (read_corpus(path).values() if path.is_dir() else read_table(path))]
    if not any(one.instance.tree for one in examples):
        raise ValueError("no example has a passage that comes after its keyword, so there is no pattern to learn")
    text = next((read_open_text(path / "text") for path in sources if (path / "text").is_dir()), None)
    return Learner(examples, text, alpha)


def cross_validate(learner: Learner) -> Iterator[tuple[Example, list[Review]]]:
    """Each example's reviews, as found by a model that learned nothing from its site."""
    for fold in sorted({one.fold for one in learner.examples}):
        model = learner.model(fold)
        for example in (one for one in learner.examples if one.fold == fold):
            try:
                yield example, extract(example.document, Subject(keyword=example.keyword), model)
            except Rejected:
                yield example, []


def held_out(learner: Learner) -> dict[str, float]:
    """Precision is known only where an example lists all of its passages."""
    if len({one.fold for one in learner.examples}) < 3:
        return {}
    found = [(example, [review.text for review in reviews]) for example, reviews in cross_validate(learner)]
    figures = {
        "precision": [one.share_right("".join(texts)) for one, texts in found if texts and one.is_complete],
        "recall": [one.share_found(texts) for one, texts in found if one.passages],
        "quiet_on_negatives": [float(not texts) for one, texts in found if not one.passages],
    }
    return {name: round(fmean(values), 3) for name, values in figures.items() if values}


def read_corpus(folder: Path) -> dict[str, Example]:
    """The examples by their ids."""
    index = folder / "cases.jsonl"
    try:
        cases = [json.loads(line) for line in decode(index.read_bytes()).split("\n") if line.strip()]
        documents = {name: Document((folder / name).read_bytes()) for name in {case["file"] for case in cases}}
        reviewed = {case["file"] for case in cases if case["reviews"]}
        return {
            case["id"]: Example(
                case["keyword"], documents[case["file"]], case["reviews"], case["site"], case["file"] in reviewed
            )
            for case in cases
        }
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"each line of {index} must be JSON with id, file, site, keyword and reviews") from error


def read_open_text(folder: Path) -> OpenText:
    """Visitors' own words, and a tourist board's descriptions of the same places."""

    def sample(name: str) -> list[str]:
        with gzip.open(folder / f"fukui_{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts = [text for line in lines if len(text := json.loads(line)["text"]) >= SHORTEST_OPEN_TEXT]
        return random.Random(0).sample(texts, min(OPEN_TEXTS, len(texts)))

    return OpenText(sample("answers"), sample("descriptions"))


def read_table(path: Path) -> list[Example]:
    """Rows with the same keyword and page make one example. Pages are found from the table's own folder."""
    documents: dict[str, Document] = {}
    passages: dict[tuple[str, str], list[str]] = defaultdict(list)
    for where, row in read_records(path, COLUMNS):
        keyword, page, words = (str(row.get(column) or "") for column in COLUMNS)
        file = path.parent / Path(page.replace("\\", "/")).expanduser()
        if not keyword or not file.is_file():
            raise ValueError(f"{where}: " + (f"there is no saved page {file}" if keyword else "no keyword"))
        document = documents.setdefault(page, Document(file.read_bytes()))
        passage = passage_around(document, words)
        if words and passage is None:
            raise ValueError(f"{where}: no line of {page} holds the words {words!r}")
        passages[keyword, page] += [passage] if passage else []
    reviewed = {page for (_, page), texts in passages.items() if texts}
    return [
        Example(keyword, documents[page], texts, page, page in reviewed, is_complete=False)
        for (keyword, page), texts in passages.items()
    ]
