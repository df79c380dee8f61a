"""KeyGraph for scripts and notebooks. Nothing here imports Scrapy."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from saguru.crawler.streams.files import RecordReader
from saguru.crawler.streams.folders import PostSource
from saguru.extractors.keygraph.findings import Summary
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Stream, Timed
from saguru.extractors.keygraph.summariser import UntimedPosts
from saguru.extractors.keygraph.words import read_all
from saguru.pipelines.direct import Findings, named_file
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Post
from saguru.pipelines.posts.backlog import BATCH_POSTS, Backlog
from saguru.pipelines.posts.fields import PostReader


class KeyGraph:
    """The topics of posts. The options are the spider's: ``interval``, ``stop_words``, ``timezone``…

    >>> [summary] = KeyGraph().read(["台風13号が沖縄に接近", "台風13号で欠航"])
    >>> summary.keywords[0].word
    '台風13号'
    """

    def __init__(self, **options: Any) -> None:
        self._options = Options.of(options)
        self.notes: Counter[str] = Counter()  # how many posts were late, copies, or unreadable
        self._begin()

    def _begin(self) -> None:
        self._stream, self._text = Stream(self._options, resumable=False), UntimedPosts(self._options)
        self._stream.notes = self.notes
        self._reader = PostReader(self._options, self.notes)

    def read(self, source: Any) -> Findings[Summary]:
        """All the summaries of a path, a file's bytes or text, a response, a DataFrame, or posts in any order.

        A post is a ``saguru.Post``, a (time, text) pair, a mapping or a string.
        """
        backlog = Backlog()
        try:
            posts = self._posts(source)
            while batch := list(islice(posts, BATCH_POSTS)):
                backlog.add(post for post in batch if isinstance(post, tuple))
                self._count([post for post in batch if isinstance(post, str)])
            backlog.introduce(self._stream)
            return Findings([one for timed in backlog.in_order() for one in self._count(timed)] + self.finish())
        except CannotRun as error:
            raise ValueError(str(error)) from None
        finally:
            backlog.close()

    def add(self, post: Post) -> list[Summary]:
        """For a live stream, in order of time. Gives the summary of an interval that this post has ended."""
        return self._count(list(self._posts([post])))

    def finish(self) -> list[Summary]:
        """The last interval, as far as it got. After this a new stream begins."""
        summaries = self._stream.finish() + self._text.finish()
        self._begin()
        return summaries

    def _count(self, posts: Iterable[Timed | str]) -> list[Summary]:
        timed, texts = [p for p in posts if isinstance(p, tuple)], [p for p in posts if isinstance(p, str)]
        self._text.add(texts, read_all(texts, self._options))
        return self._stream.add(self._stream.placed(timed), read_all([post[1] for post in timed], self._options))

    def _posts(self, source: Any) -> Iterator[Timed | str]:
        if path := named_file(source):
            path.stat()  # A missing file is the caller's FileNotFoundError.
            yield from PostSource(self._options, self.notes).of_path(path)
        elif hasattr(source, "to_dict"):
            yield from self._posts(source.to_dict("records") if hasattr(source, "columns") else list(source))
        elif isinstance(body := getattr(source, "body", source), bytes | str):
            data = body.encode(errors="ignore") if isinstance(body, str) else body
            yield from PostSource(self._options, self.notes).of_file(io.BytesIO(data), "the input")
        else:
            yield from filter(None, self._listed(iter(source)))

    def _listed(self, posts: Iterator[Any]) -> Iterator[Timed | str | None]:
        for post in posts:
            if isinstance(post, Mapping):
                records = enumerate(chain([post], posts), 1)
                yield from RecordReader("the posts", self._options, self.notes).posts(records)
            elif isinstance(post, tuple | list):
                time, text = post
                yield self._reader.timed(time, text)
            elif isinstance(post, Post):
                yield self._reader.text(post.text) if post.time is None else self._reader.timed(post.time, post.text)
            else:
                yield self._reader.text(post)
