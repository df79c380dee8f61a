"""Train the reputation extractor: the paper's DOM patterns and SVM, and the scorers.

Each SOURCE is your own table (CSV, TSV or XLSX) with the columns keyword, page and words: a saved page, and a few words
of its passage about the keyword. Write "first words ... last words" for several paragraphs, and leave words empty for a
page that holds no review. A SOURCE may also be a corpus folder (cases.jsonl, its pages, and text/) or the project's
datasets/reputation, whose pages list every passage. Only these train the scorers.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from saguru.extractors.base import Rejected
from saguru.extractors.reputation.paper import ALPHA
from saguru.pipelines.errors import CannotRun
from saguru.training.reputation.examples import read_examples, read_open_text
from saguru.training.reputation.fitting import score, train

CREDIT = "The pages' publishers; open text by the Fukui Tourism Federation / 福井県観光連盟 (CC BY 4.0)"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="saguru train reputation", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE")
    parser.add_argument("--out", type=Path, required=True, help="the file to write; use it as -a reputation_model=")
    parser.add_argument("--alpha", type=float, default=ALPHA, help="the least precision of a pattern (%(default)s)")
    parser.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="holds OWNER/NAME")
    options = parser.parse_args(argv)
    if not 0 <= options.alpha <= 1:
        parser.error("--alpha is a precision, from 0 to 1")
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent} to write to")
    try:
        examples, problems = read_examples(options.sources, options.clones)
        print(*(f"Left out: {problem}\n" for problem in problems), sep="", end="", flush=True)
        examples = [one for one in examples if one.split == "train"]
        models = train(examples, read_open_text(options.sources), options.alpha)
        held_out = score(examples, models.without) if models.by_fold else {}
        replace(models.whole, held_out=held_out, credit=CREDIT).save(options.out)
    except (OSError, ValueError, CannotRun, Rejected) as error:
        parser.error(str(error))
    joined = sum(one.instance.tree is not None for one in examples)
    print(f"Of {len(examples)} examples, {joined} have a passage that comes after the keyword.")
    print(f"Wrote {options.out}, with {len(models.whole.wrapper.patterns)} patterns:")
    print(*models.whole.wrapper.patterns, sep="\n")
    print(f"Cross-validated by site: {held_out or 'too few sites'}")
