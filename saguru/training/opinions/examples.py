"""Labelled passages, from ``datasets/opinions`` and a corpus, and the label that each gives its candidates."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from saguru.extractors.opinions.features import DescribedPhrase
from saguru.training.datasets import digest, stored_file

WRITTEN = "written"  # the site of made-up passages
_MARKED = re.compile(r"\[([+-])(.*?)\]")


class LabelledText(NamedTuple):
    site: str
    text: str
    opinions: list[tuple[str, str]]  # each target and its polarity


def read_passages(folder: Path, clones: Path, corpus: Path) -> tuple[list[LabelledText], list[str]]:
    """The passages, and what could not be had."""

    @cache
    def whole(repo: str, commit: str | None, path: str, encoding: str) -> str:
        return stored_file(clones, corpus, repo, commit, path).decode(encoding, "replace")

    @cache
    def lines(path: str) -> list[str]:
        return whole("the corpus", None, path, "utf-8").split("\n")

    passages, problems = [*_written(folder / "written.txt"), *_of_corpus(corpus)], []
    for file in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, file.read_bytes().splitlines()):
            try:
                if "corpus" in row:
                    record = json.loads(lines(row["corpus"])[row["line"] - 1])
                    source = record.get("text") or "\n".join(record["reviews"])
                else:
                    source = whole(row["repo"], row["commit"], row["path"], row["encoding"])
            except LookupError as problem:
                problems.append(str(problem))
                continue
            if digest(text := source[row["start"] : row["end"]]) == row["digest"]:
                passages.append(LabelledText(row["site"], text, [(text[a:b], side) for a, b, side in row["opinions"]]))
            else:
                problems.append(f"{row['site']}: a passage differs from what was labelled")
    return passages, list(dict.fromkeys(problems))


def _written(file: Path) -> Iterator[LabelledText]:
    for line in file.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            opinions = [(target, "positive" if sign == "+" else "negative") for sign, target in _MARKED.findall(line)]
            yield LabelledText(WRITTEN, _MARKED.sub(r"\2", line), opinions)


def _of_corpus(corpus: Path) -> Iterator[LabelledText]:
    for case in map(json.loads, (corpus / "opinions/cases.jsonl").read_bytes().splitlines()):
        if case["split"] == "train":
            yield LabelledText(
                case["site"], case["text"], [(one["target"], one["polarity"]) for one in case["opinions"]]
            )


def labels(passage: LabelledText, found: list[DescribedPhrase]) -> list[int | None]:
    """1 for praised, -1 for faulted and 0 for neither.

    A label names its target but not which mention of it. The one whose words lean its way most is taken, and the
    others are None: nothing is learned from them.
    """
    places = [one.place() for one in found]
    result: list[int | None] = [0] * len(found)
    for target, polarity in passage.opinions:
        sign = 1 if polarity == "positive" else -1
        mentions = []
        for match in re.finditer(re.escape(target), passage.text):
            if inside := [at for at, (start, end) in enumerate(places) if start < match.end() and match.start() < end]:
                mentions.append(inside[-1:] if found[inside[0]].sentence.is_japanese else inside)
        leanings = [max((sign * value for value in found[one[-1]].leanings.values()), default=0) for one in mentions]
        for number, mention in enumerate(mentions):
            for at in mention:
                result[at] = sign if number == leanings.index(max(leanings)) else result[at] or None
    return result
