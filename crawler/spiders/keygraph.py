import asyncio
import re
import sys
import time
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from saguru.crawler.arguments import Argument, existing_file, whole_number
from saguru.crawler.base_spider import BaseSpider
from saguru.crawler.sources.collections import Unavailable, path_of
from saguru.crawler.status.terminal import say
from saguru.extractors.text import decode
from saguru.pipelines.closing import check_open, stop_crawl
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Posts, split_list
from saguru.pipelines.keygraph import KeyGraphPipeline
from saguru.pipelines.ledger import Ledger

if TYPE_CHECKING:
    from saguru.pipelines.posts.run import StreamRun

POLL_SECONDS = 300
WAIT_SECONDS = 0.2


def _word_list(text: str) -> str:
    return decode(Path(existing_file(text)).read_bytes()) if text.lower().endswith(".txt") else text


_OPTIONS = {
    "interval": "seconds between summaries, or a span such as 10m or 1d (fitted to a file or feed; else 10m)",
    "time_field": "the time's column or key, such as snippet.publishedAt, if its name does not show it",
    "text_field": "the text's, likewise",
    "timezone": "of times that state none, and of midnight: Asia/Tokyo, UTC, -05:00… (+09:00 for Japanese, else UTC)",
    "date_order": "mdy, dmy or ymd, where dates such as 1/5/26 do not show it",
    "stop_words": "words to leave out, separated by commas, or a .txt file of them",
    "keep_words": "words to keep whole, likewise",
    "synonyms": "groups such as 三笘=三苫=みとま, likewise; the first word stands for the others",
    "keywords": "keywords per summary (30)",
    "foundations": "the paper's M (20)",
    "roofs": "the paper's R (20)",
    "decay": "the share of the graph's counts that is left after each interval (0.5)",
    "new_cluster": "the mean PMI below which a foundation word opens a cluster (0.5)",
    "counter": "space_saving (the default), lossy or exact",
    "capacity": "the paper's K, or 1/ε for lossy (1050)",
}
_WORD_LISTS = ("stop_words", "keep_words", "synonyms")


class KeyGraphSpider(BaseSpider):
    """The topics of a stream of posts, interval by interval."""

    name = "keygraph"
    example = "-a source=posts.jsonl.gz -a interval=10m -O topics.jsonl -O topics.svg"
    kinds = ("summary",)
    is_stream = True
    arguments: ClassVar[dict[str, Argument]] = {
        "source": Argument("a JSON, CSV, XLSX or text file, a folder or ZIP; - for a pipe; feeds' URLs; or jetstream"),
        "keyword": Argument("for jetstream: only posts with one of these words, separated by commas"),
        "language": Argument("for jetstream: leave out posts tagged with another language than this, such as ja"),
        "poll": Argument(f"for feeds: seconds between polls, or 0 to read them once ({POLL_SECONDS})", whole_number(0)),
        **{name: Argument(text, _word_list if name in _WORD_LISTS else str) for name, text in _OPTIONS.items()},
    }

    def __init__(self, **given: Any) -> None:
        from saguru.extractors.keygraph.options import Options

        super().__init__(**given)
        self.keygraph_options = {name: value for name, value in self.given.items() if name in _OPTIONS}
        try:
            Options.of(self.keygraph_options)
        except ValueError as error:
            raise CannotRun(f"Bad argument {error}") from None
        self._source: str = self.given.get("source", "")
        self._is_jetstream = self._source == "jetstream" or self._source.startswith(("ws://", "wss://"))
        self._is_feed = self._source.startswith(("http://", "https://"))
        self._notes: Counter[str] = Counter()
        if not self._source:
            raise CannotRun("source is needed: a file of posts, - for standard input, a feed's URL, or jetstream.")
        if not (self._is_jetstream or self._is_feed or self._source == "-" or path_of(self._source).exists()):
            raise CannotRun(f"Bad argument source={self._source}: no such file")
        for name, applies in (
            ("keyword", self._is_jetstream),
            ("language", self._is_jetstream),
            ("poll", self._is_feed),
        ):
            if name in self.given and not applies:
                raise CannotRun(f"{name} does not apply to this source: see `saguru crawl keygraph --help`.")

    @property
    def input_files(self) -> list[Path]:
        redirected = Path("/dev/stdin")
        return [redirected] if self._source == "-" and redirected.is_file() else super().input_files

    async def _work(self) -> None:
        pipeline = self.crawler.get_item_pipeline(KeyGraphPipeline)
        assert pipeline
        ledger = Ledger.of(self.crawler)
        try:
            pipeline.run.tell = partial(say, self.crawler)
            async with aclosing(self._batches(pipeline.run)) as batches:
                async for posts in batches:
                    if posts.timed or posts.untimed or posts.position:
                        await self.submit(posts)
                    await asyncio.sleep(0)
                    check_open(self.crawler)
        except CannotRun as error:
            self._notes.clear()
            stop_crawl(self.crawler, str(error))
        finally:
            for name, number in (+self._notes).items():
                ledger.count(f"posts/{name}", number)

    def _batches(self, run: "StreamRun") -> AsyncGenerator[Posts, None]:
        if self._is_jetstream:
            from saguru.crawler.streams.jetstream import PUBLIC_URL, Jetstream

            url = self.settings.get("SAGURU_JETSTREAM_URL", PUBLIC_URL) if self._source == "jetstream" else self._source
            keywords = split_list(self.given.get("keyword"))
            stream = Jetstream(url, keywords, self.given.get("language", ""), run.stream.position, self._notes)
            return stream.batches(self.settings.getfloat("DOWNLOAD_TIMEOUT"))
        return self._polled(run) if self._is_feed else self._read(run)

    async def _read(self, run: "StreamRun") -> AsyncGenerator[Posts, None]:
        from saguru.crawler.streams import pipe
        from saguru.crawler.streams.folders import PostSource
        from saguru.pipelines.posts.backlog import BATCH_POSTS, Backlog

        path, source = path_of(self._source), PostSource(run.options, self._notes, self.is_own_feed)
        if self._source == "-" or not (path.is_file() or path.is_dir()):
            name = "standard input" if self._source == "-" else self._source
            try:
                file = open(sys.stdin.fileno() if self._source == "-" else path, "rb", 0, closefd=self._source != "-")  # noqa: SIM115
            except OSError as error:
                raise CannotRun(f"Cannot read {name}: {error.strerror}") from error
            posts = source.of_file(file, name, is_pipe=not file.seekable())
            if not file.seekable():
                async for come in pipe.follow(posts):
                    yield come
                return
        else:
            posts = source.of_path(path)
        backlog = Backlog()
        while batch := list(islice(posts, BATCH_POSTS)):
            backlog.add([post for post in batch if isinstance(post, tuple)])
            yield Posts(untimed=[post for post in batch if isinstance(post, str)])
        run.introduce(backlog)
        for timed in backlog.in_order():
            yield Posts(timed=timed)

    async def _polled(self, run: "StreamRun") -> AsyncGenerator[Posts, None]:
        from saguru.crawler.net.fetcher import Fetcher
        from saguru.crawler.streams import rss

        polls, seconds = rss.Polls(run.stream, self._notes), self.given.get("poll", POLL_SECONDS)
        has_answered = False
        while True:
            again, found, problem = time.monotonic() + seconds, [], ""
            fetcher = Fetcher(self.crawler)  # A new one remembers no page.
            for url in re.split(r"[,\s]+(?=https?://)", self._source):
                try:
                    async with fetcher.from_web(url, language="ja", typed=True) as fetched:
                        found += rss.entries(decode(fetched.body), url, run.options)
                    has_answered = True
                except (Unavailable, CannotRun) as error:
                    problem = f"Cannot read {url}: {error}" if isinstance(error, Unavailable) else str(error)
                    Ledger.of(self.crawler).note_failure(None, problem.rstrip("."), passing=True)
            if not has_answered:
                raise CannotRun(problem)
            news = polls.news(found, time.time())
            run.fit([post[0] for post in news.timed])
            yield news
            if not seconds:
                return
            while time.monotonic() < again:
                await asyncio.sleep(WAIT_SECONDS)
                yield Posts(until=time.time(), position=news.position)
