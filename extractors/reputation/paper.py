"""The method of Hasegawa, Kudo and Nakamura, whole: a wrapper f = f_dec(f_con(f_pat)) that finds one passage a page.

Section 3.2: a pattern (P, r) is a tree with a root, a path down to a text node that holds the keyword, and a path down
to the target. A node matches when P can be embedded there under seven conditions, which ``matches`` marks by number.
Section 3.3: an SVM over content words tells reviews from other text. Section 3.1: the first positive candidate is
chosen. Section 5: outputs are ranked by margin and by nearness to the keyword. Sections 3.2.1 and 4: closed frequent
patterns are mined, and the PS algorithm replaces those that are not precise enough.

Departures:
- MeCab with UniDic stands in for ChaSen, and text without Japanese is split into words of three letters or more.
- Only the start of a long node, and the first candidates of a page, are classified, so that cost stays linear.
- Today's pages nest far deeper than the paper's did, and the number of subsequences doubles with each level. Only the
  ends of a long path are mined. The pattern still matches, since a child may be any descendant.
- The classifier also learns from open text, and from the candidates of pages that hold no review of anything.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import groupby, islice
from typing import NamedTuple

from lxml import etree

from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import has_japanese
from saguru.models import kernel_svm
from saguru.models.kernel_svm import Counts, KernelSvm
from saguru.models.sequences import closed_patterns, is_subsequence

TEXT = "#text"
# Ours, to keep the cost linear on a page that repeats its keyword thousands of times: the nearest are kept.
MAX_KEYWORD_PATHS = 6
# The paper's nouns, verbs, adjectives and adverbs. UniDic's 形状詞 are nouns to ChaSen.
CONTENT_WORDS = frozenset({"名詞", "動詞", "形容詞", "形状詞", "副詞"})
MAX_CANDIDATES = 40
MAX_CLASSIFIED_CHARACTERS = 400  # 1,500 gives no better F1 on the corpus
ALPHA = 0.9  # the better of the paper's two values
MIN_SUPPORT = 0.1  # the paper's, as a share of the trees with the same root and target tags
PATH_TOP, PATH_BOTTOM = 2, 3
SVM_C = 0.3

_WORD = re.compile(r"[^\W\d_]{3,}")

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
    """Section 3.2, f_pat: the nodes that any pattern matches, by id.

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


class Extraction(NamedTuple):
    match: Match
    margin: float


@dataclass(frozen=True)
class Wrapper:
    patterns: Sequence[Pattern]
    classifier: KernelSvm

    def f_pat(self, document: Document, keyword_texts: frozenset[str]) -> Iterator[Match]:
        """``keyword_texts`` are the page's text nodes that hold the keyword."""
        return islice(matches(self.patterns, document.tree, keyword_texts.__contains__), MAX_CANDIDATES)

    def f_con(self, document: Document, texts: Iterable[str]) -> float:
        """Section 3.3: the SVM's margin, whose sign is the paper's label."""
        terms = index_terms(document, texts)
        return self.classifier.margin(terms) if terms else -1.0

    def f(self, document: Document, keyword_texts: frozenset[str]) -> Extraction | None:
        candidates = self.f_pat(document, keyword_texts)
        return f_dec(Extraction(match, self.f_con(document, node_texts(document, match.node))) for match in candidates)


def f_dec(outputs: Iterable[Extraction]) -> Extraction | None:
    """Section 3.1: the positive candidate with the smallest id. Candidates come in that order."""
    return next((output for output in outputs if output.margin > 0), None)


def priority(margin: float, distance: int, greatest_distance: int) -> float:
    """Section 5: Priority(o) = m + (1 - r / r_max), with m capped at 1.

    >>> priority(1.7, 5, 20), priority(0.25, 20, 20)
    (1.75, 0.25)
    """
    return min(margin, 1.0) + 1 - min(distance / greatest_distance, 1.0)


def node_texts(document: Document, node: Node) -> Iterator[str]:
    if node.tag == TEXT:
        return iter([" ".join(node.text.split())])
    if (span := document.spans.get(node.element)) is not None:
        return (document.lines[number].text for number in span)
    return (text.strip() for text in node.element.itertext())


def index_terms(document: Document, texts: Iterable[str]) -> Counter[str]:
    terms: Counter[str] = Counter()
    room = MAX_CLASSIFIED_CHARACTERS
    for whole in texts:
        text = whole[:MAX_CLASSIFIED_CHARACTERS]  # mostly a whole line, whose tokens the document keeps
        if has_japanese(text):
            tokens = document.tokens(text)
            terms.update([token.lemma for token in tokens if token.pos in CONTENT_WORDS and token.pos2 != "数詞"])
        else:
            terms.update(_WORD.findall(text.lower()))
        room -= len(text) + 1
        if room <= 0:
            break
    return terms


@dataclass(eq=False)
class Instance:
    """The paper's (W, T, N*). It remembers its matches, because PS asks for them again in every round."""

    document: Document
    keyword_texts: frozenset[str]
    target: Node | None = None
    tree: Pattern | None = None  # joins the keyword to the target
    # Nodes that hold part of the answer and little else, which the paper's criterion A also counts as right.
    acceptable: frozenset[int] = frozenset()
    without_reviews: bool = False
    _matches: dict[Pattern, list[Match]] = field(default_factory=dict)
    _terms: dict[int, Counts] = field(default_factory=dict)

    def candidates(self, patterns: Sequence[Pattern]) -> list[Match]:
        if unseen := [pattern for pattern in patterns if pattern not in self._matches]:
            self._matches |= {pattern: [] for pattern in unseen}
            for match in matches(unseen, self.document.tree, self.keyword_texts.__contains__):
                for pattern in match.patterns:
                    self._matches[pattern].append(match._replace(patterns=(pattern,)))
        in_order = merge(*(self._matches[pattern] for pattern in patterns), key=_node_id)
        groups = (list(group) for _, group in islice(groupby(in_order, key=_node_id), MAX_CANDIDATES))
        return [group[0]._replace(patterns=tuple(match.patterns[0] for match in group)) for group in groups]

    def terms(self, node: Node) -> Counts:
        if node.id not in self._terms:
            self._terms[node.id] = index_terms(self.document, node_texts(self.document, node))
        return self._terms[node.id]

    def is_right(self, node: Node) -> bool:
        return node.id in self.acceptable or (self.target is not None and node.id == self.target.id)


class Background(NamedTuple):
    """Index terms of text that is known to be an opinion, or not to be one, without a page."""

    positives: Sequence[Counts] = ()
    negatives: Sequence[Counts] = ()


def mine(trees: Iterable[Pattern], min_support: float = MIN_SUPPORT) -> list[list[Pattern]]:
    """Section 3.2.1, and STEP 0 of PS: each pair of root and target tags' closed patterns, the best supported first."""
    classes = defaultdict(list)
    for tree in trees:
        classes[tree.root, tree.target].append(tree)
    return [_mine_class(members, min_support) for _, members in sorted(classes.items())]


def _mine_class(trees: Sequence[Pattern], min_support: float) -> list[Pattern]:
    sequences = [
        [*((1, tag) for tag in _ends(tree.keyword_path)), *((2, tag) for tag in _ends(tree.target_path))]
        for tree in trees
    ]
    closed = closed_patterns(sequences, max(1, math.ceil(min_support * len(trees))))
    return [
        trees[0]._replace(
            keyword_path=tuple(tag for leaf, tag in items if leaf == 1),
            target_path=tuple(tag for leaf, tag in items if leaf == 2),
            reach=max(trees[number].reach for number in closed[items]),
        )
        for items in sorted(closed, key=lambda items: (-len(closed[items]), items))
    ]


def _ends(path: Path) -> Path:
    return path if len(path) <= PATH_TOP + PATH_BOTTOM else path[:PATH_TOP] + path[-PATH_BOTTOM:]


def build_wrapper(patterns: Sequence[Pattern], instances: Sequence[Instance], background: Background) -> Wrapper:
    """Section 3.3: targets are the positive examples, and the candidates before them the negative ones.

    Later candidates are left out because they may be reviews of something else (the paper's footnote 4).
    """
    positives = [one.terms(one.target) for one in instances if one.target]
    negatives = [
        one.terms(match.node)
        for one in instances
        for match in one.candidates(patterns)
        if one.without_reviews or (one.target and match.node.id < one.target.id and not one.is_right(match.node))
    ]
    classifier = kernel_svm.fit(
        _distinct(positives, background.positives), _distinct(negatives, background.negatives), SVM_C
    )
    return Wrapper(patterns, classifier)


def precisions(wrapper: Wrapper, instances: Sequence[Instance]) -> dict[Pattern, float]:
    """Section 4, Prec(P, r): of the wrapper's outputs that a pattern matches, the share that is right."""
    output: Counter[Pattern] = Counter()
    positive: Counter[Pattern] = Counter()
    for one in instances:
        described = ((match, one.terms(match.node)) for match in one.candidates(wrapper.patterns))
        if chosen := f_dec(Extraction(match, wrapper.classifier.margin(terms)) for match, terms in described if terms):
            output.update(chosen.match.patterns)
            positive.update(chosen.match.patterns if one.is_right(chosen.match.node) else ())
    return {pattern: positive[pattern] / count for pattern, count in output.items()}


def pattern_specification(instances: Sequence[Instance], background: Background, alpha: float = ALPHA) -> Wrapper:
    """Section 4: the PS algorithm of figure 4. With ``alpha`` 0 it is the authors' earlier method."""
    queues = mine(one.tree for one in instances if one.tree)
    for one in instances:
        one.candidates([pattern for queue in queues for pattern in queue])  # one walk serves every round
    while True:
        patterns = [queue[0] for queue in queues if queue]  # STEP 1
        wrapper = build_wrapper(patterns, instances, background)  # STEP 2
        precision = precisions(wrapper, instances)  # STEP 3
        worst = min(precision, key=precision.__getitem__, default=None)  # STEP 4
        if worst is None or precision[worst] >= alpha:  # STEP 5
            return wrapper
        next(queue for queue in queues if queue and queue[0] == worst).pop(0)


def _distinct(*groups: Sequence[Counts]) -> list[Counts]:
    return list({frozenset(counts.items()): counts for group in groups for counts in group if counts}.values())


def _node_id(match: Match) -> int:
    return match.node.id
