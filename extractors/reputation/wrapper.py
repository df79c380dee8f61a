"""The wrapper of Hasegawa, Kudo and Nakamura: f = f_dec(f_con(f_pat)), and the priority of its output.

Patterns propose nodes (section 3.2), an SVM over content words tells reviews from other text (3.3), the first positive
candidate is chosen (3.1), and results are ranked by margin and by nearness to the keyword (5).

Departures: MeCab with UniDic stands in for ChaSen; text without Japanese is split into words of three letters or more;
and only the start of a long node, and the first candidates of a page, are classified, so that cost stays linear.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.reputation.patterns import TEXT, Match, Node, Pattern, matches
from saguru.extractors.text import has_japanese
from saguru.models.kernel_svm import KernelSvm

# The paper's nouns, verbs, adjectives and adverbs. UniDic's 形状詞 are nouns to ChaSen.
CONTENT_WORDS = frozenset({"名詞", "動詞", "形容詞", "形状詞", "副詞"})
MAX_CANDIDATES = 40
MAX_CLASSIFIED_CHARACTERS = 400  # 1,500 gives no better F1 on the corpus

_WORD = re.compile(r"[^\W\d_]{3,}")


class Output(NamedTuple):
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
        """The SVM's margin, whose sign is the paper's label."""
        terms = index_terms(document, texts)
        return self.classifier.margin(terms) if terms else -1.0

    def f(self, document: Document, keyword_texts: frozenset[str]) -> Output | None:
        candidates = self.f_pat(document, keyword_texts)
        return f_dec(Output(match, self.f_con(document, node_texts(document, match.node))) for match in candidates)


def f_dec(outputs: Iterable[Output]) -> Output | None:
    """The positive candidate with the smallest id. Candidates come in that order."""
    return next((output for output in outputs if output.margin > 0), None)


def priority(margin: float, distance: int, greatest_distance: int) -> float:
    """Priority(o) = m + (1 - r / r_max), with m capped at 1.

    >>> priority(1.7, 5, 20), priority(0.25, 20, 20)
    (1.75, 0.25)
    """
    return min(margin, 1.0) + 1 - min(distance / greatest_distance, 1.0)


def priorities(outputs: Sequence[Output]) -> list[float]:
    """The priority of each of one keyword's outputs, from all of its pages."""
    greatest = max((output.match.distance for output in outputs), default=1)
    return [priority(output.margin, output.match.distance, greatest) for output in outputs]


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
