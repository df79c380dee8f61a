"""An interval's summary and its parts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from saguru.extractors.base import Finding


@dataclass(frozen=True, slots=True, kw_only=True)
class Keyword:
    word: str
    score: float  # 1 for the interval's first
    posts: int
    burst: float  # how many times as frequent as usual
    new: bool
    topic: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Roof:
    word: str
    score: float  # key(w)


@dataclass(frozen=True, slots=True, kw_only=True)
class Edge:
    source: str
    target: str
    weight: float  # the posts that have both words; for links and columns, with the decayed past
    kind: str  # link (two foundations), column (a roof and a foundation) or topic (two keywords)


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    id: int  # the same for as long as the topic lasts
    words: tuple[str, ...]
    new: bool
    post: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary(Finding):
    kind: ClassVar[str] = "summary"

    start: str | None  # None for a text without times
    end: str | None
    posts: int
    keywords: tuple[Keyword, ...]
    new: tuple[str, ...]
    topics: tuple[Topic, ...]
    roofs: tuple[Roof, ...]
    clusters: tuple[tuple[str, ...], ...]  # of foundation words
    edges: tuple[Edge, ...]
    stop_words: tuple[str, ...]  # those that TFIG has found
    complete: bool  # False if the stream ended first
    sample: tuple[str, ...] = ()  # its posts, or if they are many, some that show its keywords

    def about(self) -> str:
        return f"{self.start} {self.end}"

    def content(self) -> str:
        return " ".join([str(self.posts), str(self.complete), *(keyword.word.lower() for keyword in self.keywords)])

    def respelled(self, forms: Mapping[str, str]) -> Self:
        """With each word in the form that is given for it."""
        if all(word == form for word, form in forms.items()):
            return self

        def each(words: Iterable[str]) -> tuple[str, ...]:
            return tuple(forms[word] for word in words)

        return replace(
            self,
            keywords=tuple(replace(keyword, word=forms[keyword.word]) for keyword in self.keywords),
            new=each(self.new),
            topics=tuple(replace(topic, words=each(topic.words)) for topic in self.topics),
            roofs=tuple(replace(roof, word=forms[roof.word]) for roof in self.roofs),
            clusters=tuple(map(each, self.clusters)),
            edges=tuple(replace(e, source=forms[e.source], target=forms[e.target]) for e in self.edges),
        )

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        shown = {
            "keywords": ", ".join(keyword["word"] for keyword in record["keywords"]),
            "new": ", ".join(record["new"]),
            "topics": [f"{t['id']}: {', '.join(t['words'])} | {t['post'] or ''}" for t in record["topics"]],
            "roofs": ", ".join(roof["word"] for roof in record["roofs"]),
            "clusters": [", ".join(cluster) for cluster in record["clusters"]],
            "edges": ", ".join(f"{edge['source']}–{edge['target']}" for edge in record["edges"]),
            "stop_words": ", ".join(record["stop_words"]),
        }
        return {name: shown.get(name, value) for name, value in record.items() if name != "sample"}
