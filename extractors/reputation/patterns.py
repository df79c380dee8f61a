"""Two-leaf DOM patterns from a keyword to a passage, and their matching (Hasegawa et al., section 3.2).

A pattern (P, r) is a tree with a root, a path down to a text node that holds the keyword, and a path down to the
target. A node of a page matches when P can be embedded there under the paper's seven conditions, which ``matches``
marks by number. The page is read once, in order, so the caller can stop at the first candidate that it likes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from saguru.extractors.page.tidy import Element
from saguru.models.sequences import is_subsequence

TEXT = "#text"
# Ours, to keep the cost linear on a page that repeats its keyword thousands of times: the nearest are kept.
MAX_KEYWORD_PATHS = 6

Path = tuple[str, ...]


class Pattern(NamedTuple):
    """The paths hold the tags strictly between the root and each leaf, top first."""

    root: str
    keyword_path: Path
    target_path: Path
    target: str
    reach: int  # the paper's r: how far the target's id may be from the keyword's

    def __str__(self) -> str:
        """The notation of the paper's table 6, where -1 is a step back up.

        >>> print(Pattern("tbody", ("tr", "td"), (), "tr", 2))
        tbody tr td #text(1) -1 -1 -1 tr(2) -1
        """
        left = [*self.keyword_path, f"{TEXT}(1)", *["-1"] * (len(self.keyword_path) + 1)]
        right = [*self.target_path, f"{self.target}(2)", *["-1"] * (len(self.target_path) + 1)]
        return " ".join([self.root, *left, *right])


class Node(NamedTuple):
    """An element, or a text node with the element directly around it."""

    id: int  # its place in a pre-order walk, from 0
    tag: str
    element: Element
    text: str = ""


class Match(NamedTuple):
    node: Node
    distance: int  # from the keyword node, in ids
    patterns: tuple[Pattern, ...]


@dataclass(slots=True)
class _Ancestor:
    tag: str
    depth: int
    # The keyword nodes under its children that are already closed: the path down to each, and its id.
    keywords: dict[Path, int] = field(default_factory=dict)

    def remember(self, path: Path, keyword_id: int) -> None:
        self.keywords.pop(path, None)
        self.keywords[path] = keyword_id
        if len(self.keywords) > MAX_KEYWORD_PATHS:
            del self.keywords[next(iter(self.keywords))]


def walk(
    root: Element, is_keyword: Callable[[str], bool], reaches: Mapping[str, int] | None = None
) -> Iterator[tuple[Node, list[str], list[_Ancestor]]]:
    """Each node that follows a keyword node, with its ancestors' tags and those ancestors that it shares with one.

    The two lists change as the walk goes on. Text nodes of white space alone are not counted. With ``reaches``, a node
    is given only if it is within its tag's reach of the last keyword.
    """
    tags: list[str] = []
    shared: list[_Ancestor] = []
    number = last_keyword = -1

    def innermost() -> _Ancestor:
        if not shared or shared[-1].depth < len(tags):
            shared.append(_Ancestor(tags[-1], len(tags)))
        return shared[-1]

    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            number += 1
            tag: str = element.tag  # type: ignore[assignment]
            if shared and (reaches is None or number - last_keyword <= reaches.get(tag, 0)):
                yield Node(number, tag, element), tags, shared
            tags.append(tag)
            text = element.text
        else:
            tag = tags.pop()
            if shared and shared[-1].depth > len(tags) > 0:
                for path, keyword_id in shared.pop().keywords.items():
                    innermost().remember((tag, *path), keyword_id)
            text = element.tail if tags else None
        if text and not text.isspace():
            number += 1
            if shared and (reaches is None or number - last_keyword <= reaches.get(TEXT, 0)):
                owner = element if event == "start" else next(element.iterancestors())
                yield Node(number, TEXT, owner, text), tags, shared
            if is_keyword(text):  # condition 3
                innermost().remember((), number)
                last_keyword = number


def matches(patterns: Iterable[Pattern], root: Element, is_keyword: Callable[[str], bool]) -> Iterator[Match]:
    """The paper's f_pat: the nodes that any pattern matches, by id.

    Each node is tried as the target (condition 1). The walk offers only earlier keyword nodes (5), each under the
    ancestor where its path and the node's part (7).
    """
    by_tags: dict[str, dict[str, list[Pattern]]] = defaultdict(lambda: defaultdict(list))
    reaches: dict[str, int] = {}
    for pattern in patterns:
        by_tags[pattern.target][pattern.root].append(pattern)
        reaches[pattern.target] = max(pattern.reach, reaches.get(pattern.target, 0))
    for node, tags, ancestors in walk(root, is_keyword, reaches):
        by_root = by_tags[node.tag]  # condition 2, here and wherever tags are compared
        found = [
            (node.id - keyword_id, pattern)
            for ancestor in ancestors
            for pattern in by_root.get(ancestor.tag, ())
            for path, keyword_id in ancestor.keywords.items()
            if node.id - keyword_id <= pattern.reach  # condition 6
            and is_subsequence(pattern.keyword_path, path)  # condition 4: a child may be any descendant
            and is_subsequence(pattern.target_path, tags[ancestor.depth :])
        ]
        if found:
            yield Match(node, min(found)[0], tuple(dict.fromkeys(pattern for _, pattern in found)))


def connecting_tree(
    root: Element, is_keyword: Callable[[str], bool], is_target: Callable[[Node], bool]
) -> tuple[Node, Pattern] | None:
    """Step 1 of section 3.2.1: the target, and the smallest tree that joins it to the nearest keyword before it."""
    for node, tags, ancestors in walk(root, is_keyword):
        if is_target(node):
            nearest = ancestors[-1]
            path, keyword_id = next(reversed(nearest.keywords.items()))
            return node, Pattern(nearest.tag, path, tuple(tags[nearest.depth :]), node.tag, node.id - keyword_id)
    return None
