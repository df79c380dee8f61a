"""Learning the wrapper: closed frequent patterns (section 3.2.1), the classifier (3.3) and the PS algorithm (4).

Departures:
- Today's pages nest far deeper than the paper's did, and the number of subsequences doubles with each level. Only the
  ends of a long path are mined. The pattern still matches, since a child may be any descendant.
- The classifier also learns from open text, and from the candidates of pages that hold no review of anything.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import groupby, islice
from typing import NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.reputation.patterns import Match, Node, Path, Pattern, matches
from saguru.extractors.reputation.wrapper import MAX_CANDIDATES, Output, Wrapper, f_dec, index_terms, node_texts
from saguru.models import kernel_svm
from saguru.models.kernel_svm import Counts
from saguru.models.sequences import closed_patterns

ALPHA = 0.9  # the better of the paper's two values
MIN_SUPPORT = 0.1  # the paper's, as a share of the trees with the same root and target tags
PATH_TOP, PATH_BOTTOM = 2, 3
SVM_C = 0.3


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
    """STEP 0: for each pair of root and target tags, its closed frequent patterns, the best supported first."""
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
    """Targets are the positive examples, and the candidates before them the negative ones.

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
    """Prec(P, r): of the wrapper's outputs that a pattern matches, the share that is right."""
    output: Counter[Pattern] = Counter()
    positive: Counter[Pattern] = Counter()
    for one in instances:
        described = ((match, one.terms(match.node)) for match in one.candidates(wrapper.patterns))
        if chosen := f_dec(Output(match, wrapper.classifier.margin(terms)) for match, terms in described if terms):
            output.update(chosen.match.patterns)
            positive.update(chosen.match.patterns if one.is_right(chosen.match.node) else ())
    return {pattern: positive[pattern] / count for pattern, count in output.items()}


def pattern_specification(instances: Sequence[Instance], background: Background, alpha: float = ALPHA) -> Wrapper:
    """The PS algorithm of the paper's figure 4. With ``alpha`` 0 it is the authors' earlier method."""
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
