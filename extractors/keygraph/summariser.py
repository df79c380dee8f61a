"""Counts an interval's posts and sums it up, one interval after another. It knows nothing of clocks."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, product
from typing import Any

from saguru.extractors.keygraph import batch, keywords
from saguru.extractors.keygraph.continuous import ContinuousKeyGraph
from saguru.extractors.keygraph.findings import Edge, Keyword, Roof, Summary
from saguru.extractors.keygraph.graph import Graph
from saguru.extractors.keygraph.history import History
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.spelling import LetterCase, whole_names
from saguru.extractors.keygraph.topics import TopicTracker
from saguru.extractors.keygraph.words import Bag, one_width
from saguru.models.counters import SpaceSaving

BLOCK_POSTS = 2000
SAMPLE_POSTS = 4000
SAMPLE_CHARACTERS = 280
INTERVAL_TERMS = 1200  # four times the candidates for keywords
REMEMBERED_POSTS = 20_000  # in which to notice copies
SHORT_POST_WORDS = 2
QUOTED_POSTS, QUOTES_PER_TERM = 200, 3


class Interval:
    """What is kept of the open interval's posts."""

    def __init__(self) -> None:
        self.posts = 0
        self.counted = 0  # those that had words and were not copies
        self.terms = SpaceSaving(INTERVAL_TERMS)
        self.block: list[Bag] = []
        self.sample: list[tuple[str, Bag]] = []  # every stride-th counted post
        self.stride = 1
        self.copies: dict[str, int] = {}

    def counts_again(self, words: tuple[str, ...]) -> bool:
        """Of n posts with the same words, log n count; √n if they are so short that many people would write them."""
        key = "\t".join(words)
        self.copies[key] = copy = self.copies.get(key, 0) + 1
        if copy == 1:
            if len(self.copies) > REMEMBERED_POSTS:
                self.copies = dict(Counter(self.copies).most_common(REMEMBERED_POSTS // 4))
            return True
        return math.isqrt(copy) ** 2 == copy if len(words) <= SHORT_POST_WORDS else copy.bit_count() == 1

    def keep(self, text: str, bag: Bag) -> None:
        self.block.append(bag)
        if not self.counted % self.stride:
            self.sample.append((text if len(text) <= SAMPLE_CHARACTERS else f"{text[:SAMPLE_CHARACTERS]}…", bag))
            if len(self.sample) == SAMPLE_POSTS:
                del self.sample[1::2]
                self.stride *= 2
        self.counted += 1

    def holders(self, terms: Iterable[str]) -> dict[str, set[int]]:
        """The places in the sample of each term's posts."""
        holders: dict[str, set[int]] = {term: set() for term in terms}
        among = set(holders).intersection
        for number, (_, (_, own)) in enumerate(self.sample):
            for term in among(own):
                holders[term].add(number)
        return holders

    def quotations(self, terms: Iterable[str]) -> tuple[str, ...]:
        """Of many posts, each term in turn gets one before any gets a second. Those with many terms go furthest."""
        holders = self.holders(terms)
        chosen = set(range(len(self.sample)) if len(self.sample) <= QUOTED_POSTS else ())
        fullness = Counter(chain.from_iterable(holders.values()))
        for wanted, places in product(range(1, QUOTES_PER_TERM + 1), holders.values()):
            if len(chosen) < QUOTED_POSTS and len(places & chosen) < min(wanted, len(places)):
                chosen.add(max(sorted(places - chosen), key=fullness.__getitem__))
        return tuple(dict.fromkeys(" ".join(self.sample[place][0].split()) for place in sorted(chosen)))

    def state(self) -> dict[str, Any]:
        return vars(self) | {"terms": self.terms.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.terms.restore(state["terms"])
        vars(self).update(state, terms=self.terms)


class Summariser:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.keygraph = ContinuousKeyGraph(options)
        self.interval = Interval()
        self._history = History()
        self._topics = TopicTracker()
        self._case = LetterCase()
        typed = (*options.keep_words, *(group[0] for group in options.synonyms))
        self._users_forms = {form.lower(): form for form in map(one_width, typed) if not form.islower()}
        self._listed: list[str] = []  # the last interval's keywords

    def add(self, text: str, bag: Bag) -> bool:
        """False for a copy that was left out."""
        interval = self.interval
        interval.posts += 1
        if not bag[1]:
            return True
        if not interval.counts_again(bag[0]):
            return False
        interval.keep(text, bag)
        if len(interval.block) == BLOCK_POSTS:
            self._count_block()
        return True

    def _count_block(self) -> None:
        if block := self.interval.block:
            words, terms = zip(*block, strict=True)
            self.keygraph.add(words)
            self.interval.terms.update(Counter(chain.from_iterable(terms)))
            block.clear()

    def close(self, start: str | None, end: str | None, *, complete: bool, graph: Graph | None = None) -> Summary:
        """``graph`` stands in for the continuous one."""
        self._count_block()
        interval, self.interval = self.interval, Interval()
        counts = interval.terms.counts
        candidates = interval.terms.top(keywords.CANDIDATES_PER_KEYWORD * self._options.keywords)
        expected = {term: self._history.share(term) * interval.counted for term in candidates}
        self._history.add(counts, interval.counted)
        stop_words = self._history.stop_words() - {word.lower() for word in self._options.keep_words}
        graph = graph or self.keygraph.graph(stop_words)
        eligible = {term: counts[term] for term in candidates if term not in stop_words}
        ranked = keywords.rank(eligible, expected, graph, self._options.keywords)
        sample, holders = [text for text, _ in interval.sample], interval.holders(entry.term for entry in ranked)
        names = whole_names(holders, sample)
        ranked = keywords.without_parts(ranked, names)
        topics, edges = self._topics.find({entry.term: entry.score for entry in ranked}, holders, sample)
        topic_of = {word: topic.id for topic in topics for word in topic.words}
        listed = tuple(self._keyword(entry, ranked[0].score, topic_of[entry.term]) for entry in ranked)
        self._listed = [keyword.word for keyword in listed]
        summary = Summary(
            start=start,
            end=end,
            posts=interval.posts,
            keywords=listed,
            new=tuple(keyword.word for keyword in listed if keyword.new),
            topics=tuple(topics),
            roofs=tuple(Roof(word=word, score=round(key, 4)) for word, key in graph.roofs.items()),
            clusters=tuple(map(tuple, graph.clusters)),
            edges=(*_edges(graph), *edges),
            stop_words=tuple(sorted(stop_words)),
            complete=complete,
            sample=interval.quotations(chain(holders, candidates)),
        )
        whole = {word: names.get(word, word) for word in chain(self._listed, graph.roofs, *graph.clusters)}
        cased = self._case.usual(dict.fromkeys(whole.values()), sample) | self._users_forms
        return summary.respelled({word: cased.get(name, name) for word, name in whole.items()})

    def _keyword(self, entry: keywords.Ranked, best: float, topic: int) -> Keyword:
        """In the first interval there is nothing to be new against."""
        return Keyword(
            word=entry.term,
            score=round(entry.score / best, 4),
            posts=round(entry.posts),
            burst=round(entry.burst, 2),
            new=self._history.intervals > 1 and entry.burst >= keywords.NEW_BURST and entry.term not in self._listed,
            topic=topic,
        )

    def state(self) -> list[Any]:
        parts = (self.keygraph, self.interval, self._history, self._topics)
        return [self._listed, *(part.state() for part in parts), self._case.votes]

    def restore(self, state: list[Any]) -> None:
        self._listed = state[0]
        self.keygraph.restore(state[1])
        self.interval.restore(state[2])
        self._history.restore(state[3])
        self._topics.restore(state[4])
        self._case.votes = state[5] if len(state) > 5 else {}


class UntimedPosts:
    """Posts without times, summed up once by batch KeyGraph. Past ``BATCH_POSTS`` the continuous form takes over."""

    BATCH_POSTS = 50_000

    def __init__(self, options: Options) -> None:
        self._options = options
        self._summariser = Summariser(options)
        self._sentences: list[tuple[str, ...]] = []

    def add(self, texts: Iterable[str], bags: Iterable[Bag]) -> None:
        for text, bag in zip(texts, bags, strict=True):
            if self._summariser.add(text, bag) and len(self._sentences) <= self.BATCH_POSTS:
                self._sentences.append(bag[0])

    def finish(self) -> list[Summary]:
        if not self._sentences:
            return []
        graph = None
        if len(self._sentences) <= self.BATCH_POSTS:
            graph = batch.keygraph(self._sentences, foundations=self._options.foundations, roofs=self._options.roofs)
        return [self._summariser.close(None, None, complete=True, graph=graph)]


def _edges(graph: Graph) -> list[Edge]:
    edges: dict[frozenset[str], Edge] = {}
    for kind, pairs in (("link", graph.links), ("column", graph.columns)):
        for (a, b), weight in pairs.items():
            edges.setdefault(frozenset((a, b)), Edge(source=a, target=b, weight=round(weight, 2), kind=kind))
    return list(edges.values())
