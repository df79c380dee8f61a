"""Training examples: a keyword, a page, and the passages in which the page gives an opinion of it."""

import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.reputation.inquiry import Inquiry, common_ancestor
from saguru.extractors.reputation.paper import Instance, Node, connecting_tree, node_texts, walk
from saguru.extractors.reputation.reviews import without_signature
from saguru.extractors.text import decode, squash
from saguru.models.linear import Weights
from saguru.training import read_records
from saguru.training.datasets import read_opinion_pages

COLUMNS = ("keyword", "page", "words")
LIST_TRAITS = frozenset({"many-reviews", "testimonials", "list-page"})
NEAR_LINES = 5
GRAM = 4  # letters
SURE_LINE = 20  # letters; a shorter line may be in a passage by chance
SAME_LINE = 0.9
ACCEPTABLE_SHARE = 0.8
SHORTEST_OPEN_TEXT = 30

_NON_COMMERCIAL = re.compile(r"\bNC\b|non-?commercial", re.IGNORECASE)


class OpenText(NamedTuple):
    opinions: Sequence[str] = ()
    descriptions: Sequence[str] = ()


@dataclass(eq=False)
class LabelledPage:
    keyword: str
    document: Document
    passages: Sequence[str]  # none if the page says nothing of the keyword
    site: str
    page_has_reviews: bool = True  # of any keyword
    is_complete: bool = True  # whether all the rest of the page is known to be no opinion of the keyword
    traits: frozenset[str] = frozenset()
    split: str = "train"

    @cached_property
    def _grams(self) -> Counter[str]:
        return _grams(self.passages)

    def overlap(self, texts: Iterable[str]) -> tuple[float, float]:
        """The precision and recall of these texts, by character 4-grams."""
        found = _grams(texts)
        shared = (found & self._grams).total()
        return shared / max(1, found.total()), shared / max(1, self._grams.total())

    def holds(self, texts: Sequence[str]) -> list[bool]:
        """Which of these consecutive texts are part of a passage. A short one must be a whole line, or in its place."""
        whole = "\n".join(map(squash, self.passages))
        lines = {squash(line) for passage in self.passages for line in passage.split("\n")}
        letters = [squash(text) for text in texts]
        kept = [one for one in letters if one]
        pairs = zip(["\0", *kept], kept, [*kept[1:], "\0"], strict=False)
        placed = iter([one in lines or before + one in whole or one + after in whole for before, one, after in pairs])
        return [
            bool(one) and (next(placed) or (len(one) >= SURE_LINE / 2 and self.overlap([one])[0] > SAME_LINE))
            for one in letters
        ]

    @cached_property
    def right_lines(self) -> set[int]:
        """A short line may also stand in a menu or another section. It counts near a long one, or if it is unique."""
        lines = self.document.lines
        held = (
            list(compress(lines, self.holds([without_signature(line.text) for line in lines]))) if self.passages else []
        )
        counts = Counter(line.text for line in lines)
        whole = {squash(line) for passage in self.passages for line in passage.split("\n")}
        sure = {
            line.number
            for line in held
            if len(letters := squash(line.text)) >= 2 * SURE_LINE
            or (counts[line.text] == 1 and (letters in whole or len(letters) >= SURE_LINE))
        }
        near = {number + step for number in sure for step in range(-NEAR_LINES, NEAR_LINES + 1)}
        return {line.number for line in held if line.number in near or not sure}

    @cached_property
    def instance(self) -> Instance:
        """The paper's N* is the least common ancestor of the text nodes of the answer."""
        inquiry = Inquiry(self.document, self.keyword, Weights())
        instance = Instance(self.document, inquiry.keyword_texts, without_reviews=not self.page_has_reviews)
        body = (line for line in inquiry.lines if line.block.tag != "title" and not inquiry.is_heading(line.number))
        right = [line for line in body if line.number in self.right_lines]
        sure = [line for line in right if len(squash(line.text)) >= SURE_LINE]
        lines = sure or [line for line in right if inquiry.is_prose[line.number]]
        runs = [run for line in lines for run in line.runs if run[0].strip()]
        if not runs:
            return instance
        root, is_keyword = self.document.tree, inquiry.keyword_texts.__contains__
        target = common_ancestor(runs[0][1], runs[-1][1])
        text = runs[0][0] if len(runs) == 1 else ""
        found = connecting_tree(root, is_keyword, lambda node: node.element is target and node.text == text)
        instance.target, instance.tree = found or (None, None)
        inside = set(target.iter())
        nodes = (node for node, _, _ in walk(root, is_keyword) if node.element in inside)
        instance.acceptable = frozenset(node.id for node in nodes if self._is_acceptable(node))
        return instance

    def _is_acceptable(self, node: Node) -> bool:
        text = "".join(node_texts(self.document, node))
        return len(squash(text)) >= SURE_LINE / 2 and self.overlap([text])[0] >= ACCEPTABLE_SHARE


def _grams(texts: Iterable[str]) -> Counter[str]:
    squashed = filter(None, map(squash, texts))
    return Counter(one[at : at + GRAM] for one in squashed for at in range(max(1, len(one) - GRAM + 1)))


def read_examples(sources: Sequence[Path], clones: Path) -> tuple[list[LabelledPage], list[str]]:
    """The examples of each corpus, dataset and table, and a line for each page or case that was left out."""
    examples, problems = [], []
    for path in sources:
        if not path.is_dir():
            examples += read_table(path)
        elif (path / "cases.jsonl").is_file():
            examples += read_corpus(path)
        elif files := sorted(path.glob("*.jsonl")):
            dataset, document = read_opinion_pages(files, clones), cache(Document)
            reviewed = {case.page for case in dataset.cases if case.passages}
            problems += dataset.problems
            examples += [
                LabelledPage(
                    one.keyword,
                    document(one.page),
                    one.passages,
                    one.site,
                    one.page in reviewed,
                    True,
                    frozenset(one.traits),
                    one.split,
                )
                for one in dataset.cases
            ]
        else:
            raise ValueError(f"{path} holds no cases.jsonl")
    return examples, problems


def read_corpus(folder: Path) -> list[LabelledPage]:
    """All but the cases whose ``licence`` is non-commercial."""
    index = folder / "cases.jsonl"
    try:
        cases = [json.loads(line) for line in decode(index.read_bytes()).split("\n") if line.strip()]
        cases = [case for case in cases if not _NON_COMMERCIAL.search(case.get("licence") or "")]
        documents = {name: Document((folder / name).read_bytes()) for name in {case["file"] for case in cases}}
        reviewed = {case["file"] for case in cases if case["reviews"]}
        return [
            LabelledPage(
                case["keyword"],
                documents[case["file"]],
                case["reviews"],
                case["site"],
                case["file"] in reviewed,
                traits=frozenset(case.get("traits", ())),
                split=case.get("split", "train"),
            )
            for case in cases
        ]
    except (KeyError, TypeError, AttributeError, json.JSONDecodeError) as error:
        raise ValueError(f"each line of {index} must be JSON with file, site, keyword and reviews") from error


def read_open_text(sources: Sequence[Path]) -> OpenText:
    """Visitors' own words, and a tourist board's descriptions of the same places, from a corpus that has them."""

    def shuffled(path: Path) -> list[str]:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts = [text for line in lines if len(text := json.loads(line)["text"]) >= SHORTEST_OPEN_TEXT]
        return random.Random(0).sample(texts, len(texts))

    folders = [path / "text" for path in sources if (path / "text").is_dir()]
    return OpenText(
        *(shuffled(one / f"fukui_{kind}.jsonl.gz") for one in folders[:1] for kind in ("answers", "descriptions"))
    )


def read_table(path: Path) -> list[LabelledPage]:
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
        LabelledPage(keyword, documents[page], texts, page, page in reviewed, is_complete=False)
        for (keyword, page), texts in passages.items()
    ]


def passage_around(document: Document, words: str) -> str | None:
    """The paragraph that holds a few words. Given ``first words ... last words``, all from the one to the other."""
    letters = [squash(line.text) if line.block.tag != "title" else "" for line in document.lines]
    ends = [squash(part) for part in words.replace("…", "...").split("...") if squash(part)]
    first = next((n for n, text in enumerate(letters) if ends and ends[0] in text), None)
    last = None if first is None else next((n for n in range(first, len(letters)) if ends[-1] in letters[n]), None)
    if first is None or last is None:
        return None
    lines = document.lines
    while first and lines[first - 1].block is lines[first].block and len(ends) == 1:
        first -= 1
    while last + 1 < len(lines) and lines[last + 1].block is lines[last].block and len(ends) == 1:
        last += 1
    return "\n".join(line.text for line in lines[first : last + 1])
