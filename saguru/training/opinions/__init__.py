"""Train the model that finds what a review praises and complains of."""

import argparse
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile


def main(argv: list[str]) -> None:
    from saguru.training.opinions.examples import read_passages
    from saguru.training.opinions.fitting import Examples
    from saguru.training.opinions.words import commonest_spellings, read_vectors
    from saguru.training.polarity import read_answers

    parser = argparse.ArgumentParser(prog="saguru train opinions", description=__doc__)
    parser.add_argument("labels", type=Path, help="the folder datasets/opinions")
    parser.add_argument("--clones", type=Path, required=True, help="the folder of the repositories that it names")
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that holds opinions/ and reputation/")
    parser.add_argument("--vectors", type=Path, required=True, help="the wheel of ja-ginza 5.3.0")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args(argv)
    try:
        passages, problems = read_passages(options.labels, options.clones, options.corpus)
        vectors = read_vectors(options.vectors)
        texts = [one.text for one in read_answers(options.corpus / "reputation/text")]
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        parser.error(f"cannot read the training data: {error!r}")
    for problem in problems:
        print(f"Left out: {problem}")
    examples = Examples(passages, vectors)
    spellings = commonest_spellings(texts + [passage.text for passage in passages])
    held_out = examples.cross_validate()
    replace(examples.fit(range(len(passages))), spellings=spellings, held_out=held_out).save(options.out)
    print(f"Wrote {options.out} from {len(passages):,} passages. On sites held out:")
    for name, figures in held_out.items():
        print(f"{name}: {figures}")
