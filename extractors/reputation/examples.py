"""A training example: a keyword, a page, and the passages in which the page gives an opinion of it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from saguru.extractors.document import Document
from saguru.extractors.reputation.induction import Instance
from saguru.extractors.reputation.page import Page, common_ancestor
from saguru.extractors.reputation.patterns import Node, connecting_tree, walk
from saguru.extractors.reputation.wrapper import node_texts
from saguru.extractors.text import squash

FOLDS = 5
GRAM = 4  # letters
SURE_LINE = 20  # letters; a shorter line may be in a passage by chance
SAME_LINE = 0.9
ACCEPTABLE_SHARE = 0.8


@dataclass(eq=False)
class Example:
    keyword: str
    document: Document
    passages: Sequence[str]  # none if the page says nothing of the keyword
    site: str
    page_has_reviews: bool = True  # of any keyword
    is_complete: bool = True  # whether all the rest of the page is known to be no opinion of the keyword

    @cached_property
    def page(self) -> Page:
        return Page(self.document, self.keyword)

    @cached_property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS

    @cached_property
    def _grams(self) -> set[str]:
        return {gram for passage in self.passages for gram in _grams(passage)}

    @cached_property
    def _letters(self) -> str:
        return "\n".join(map(squash, self.passages))

    def share_right(self, text: str) -> float:
        grams = _grams(text)
        return sum(gram in self._grams for gram in grams) / len(grams)

    def share_found(self, texts: Sequence[str]) -> float:
        return len(self._grams & {gram for text in texts for gram in _grams(text)}) / len(self._grams)

    def holds(self, text: str) -> bool:
        """Whether a line is part of a right passage."""
        letters = squash(text)
        is_close = len(letters) >= SURE_LINE and self.share_right(text) > SAME_LINE
        return is_close or (bool(letters) and letters in self._letters)

    @cached_property
    def instance(self) -> Instance:
        """The paper's N* is the least common ancestor of the text nodes of the answer."""
        page = self.page
        instance = Instance(self.document, page.keyword_texts, without_reviews=not self.page_has_reviews)
        body = (line for line in page.lines if line.block.tag != "title" and page.rank(line.number) is None)
        right = [line for line in body if self.holds(line.text)]
        sure = [line for line in right if len(squash(line.text)) >= SURE_LINE]
        lines = sure or [line for line in right if page.is_prose[line.number]]
        runs = [run for line in lines for run in line.runs if run[0].strip()]
        if not runs:
            return instance
        root, is_keyword = self.document.tree, page.keyword_texts.__contains__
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
        return len(squash(text)) >= SURE_LINE / 2 and self.share_right(text) >= ACCEPTABLE_SHARE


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


def _grams(text: str) -> list[str]:
    letters = squash(text)
    return [letters[at : at + GRAM] for at in range(max(1, len(letters) - GRAM + 1))]
