"""KeyGraph in one crawl: posts are cut into words by workers, counted here in order, and summed up on time."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call, is_asyncio_available
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import DeferredLock

from saguru.extractors.keygraph.findings import Summary
from saguru.extractors.keygraph.intervals import PAPERS_LENGTH, spelled
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Stream
from saguru.extractors.keygraph.summariser import UntimedPosts
from saguru.extractors.keygraph.words import Bag, read_all
from saguru.extractors.values.times import AmbiguousTime
from saguru.pipelines.closing import stop_crawl
from saguru.pipelines.emit import EmitPipeline
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Batch, Posts
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.posts.arrivals import Arrivals
from saguru.pipelines.posts.backlog import BATCH_POSTS, Backlog
from saguru.pipelines.posts.fields import PostReader
from saguru.pipelines.records import make_records
from saguru.pipelines.seed import Seed, digest
from saguru.pipelines.store import Store
from saguru.pipelines.workers import WorkerLost, Workers, worker_count

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
CHECKPOINT_SECONDS = 60
POSTS_BEFORE_WORKERS = 8000  # They take about as long as starting a worker.
MOST_WORKERS = 4  # Counting, which is done here, keeps up with no more.
WORKER_SECONDS = 300


class StreamRun:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        assert crawler.spider
        self._crawler = crawler
        self._ledger = Ledger.of(crawler)
        self.tell: Callable[[str], None] = logger.info
        self._store = crawler.get_extension(Store)
        self._job = getattr(crawler.spider, "job", crawler.spider.name)
        # Earlier releases named a checkpoint after the paper's interval when none was given.
        if not options.interval and self._checkpoint_of(papers := replace(options, interval=PAPERS_LENGTH)):
            options = papers
        self.options = options
        self.stream = Stream(options, resumable=self._store is not None)
        self._restore()
        self._text = UntimedPosts(options)
        self._untimed: list[str] = []
        self._reader = PostReader(options, self.stream.notes)
        self._arrivals = Arrivals(self.stream.interval, self.introduce)
        self._name = self._name_of(options)
        self._seed = Seed(keyword=getattr(crawler.spider, "given", {}).get("keyword", ""), id=digest(self._name))
        self._saved_at = time.monotonic()
        self._worker_count = min(worker_count(crawler.settings), MOST_WORKERS) if is_asyncio_available() else 0
        self._workers = Workers(self._worker_count) if self._worker_count else None
        self._posts_to_go_alone = POSTS_BEFORE_WORKERS if crawler.settings.get("SAGURU_WORKERS") is None else 0
        self._in_work: deque[tuple[Posts, asyncio.Future[list[Bag]] | None]] = deque()
        self._lock = DeferredLock()  # asyncio's would not work under a project's other reactor
        self._ran_out = self._finished = False
        self._ticker = create_looping_call(self._start_tick)
        self._ticker.start(TICK_SECONDS, now=False)
        crawler.signals.connect(self._note_idle, signals.spider_idle)

    def _name_of(self, options: Options) -> str:
        """Counts made under other options are no use, so these are part of the checkpoint's name."""
        return f"{self._job}-{digest(repr(options))}"

    def _checkpoint_of(self, options: Options) -> bytes | None:
        query = "SELECT state FROM checkpoints WHERE name = ?"
        row = self._store and self._store.db.execute(query, (self._name_of(options),)).fetchone()
        return row[0] if row else None

    def _restore(self) -> None:
        if self._store and (checkpoint := self._checkpoint_of(self.options)):
            try:
                self.stream.restore(checkpoint)
            except ValueError as error:
                where = f"KeyGraph's checkpoint in {self._store.path}"
                raise CannotRun(f"Cannot go on from {where}: {error}. Give SAGURU_STORE another path.") from None

    def introduce(self, backlog: Backlog) -> None:
        """For a source that has all its posts before the first is counted."""
        if backlog.posts > 2 * POSTS_BEFORE_WORKERS:
            self._posts_to_go_alone = 0
        if backlog.introduce(self.stream):
            self._tell_interval()

    def fit(self, times: Sequence[float]) -> None:
        if self.stream.fit(times, len(times)):
            self._tell_interval()

    def _tell_interval(self) -> None:
        self.tell(f"Using interval={spelled(self.stream.interval)}, which suits the times of these posts.")

    def _note_idle(self) -> None:
        self._ran_out = True

    async def take_one(self, when: Any, text: Any, *, timed: bool) -> None:
        self._ledger.count("posts/read")
        try:
            if timed:
                self._arrivals.pending += filter(None, [self._reader.timed(when, text)])
            else:
                self._untimed += filter(None, [self._reader.text(text)])
        except AmbiguousTime as error:
            stop_crawl(self._crawler, f"A post's time cannot be read: {error} in SAGURU_KEYGRAPH.")
        if len(self._arrivals.pending) + len(self._untimed) >= BATCH_POSTS:
            await self._tick()

    async def take(self, posts: Posts) -> None:
        self._ledger.count("posts/read", len(posts.timed) + len(posts.untimed))
        async with self._turn():
            if posts.ordered:
                await self._queue(posts)
            else:
                self._arrivals.is_pipe = True
                self._arrivals.pending += posts.timed
                await self._queue_arrivals()

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        await maybe_deferred_to_future(self._lock.acquire())
        try:
            yield
        finally:
            self._lock.release()
            for name, number in (+self.stream.notes).items():
                self._ledger.count(f"posts/{name}", number)
            self.stream.notes.clear()

    def _start_tick(self) -> None:
        if not self._lock.locked:
            deferred_from_coro(self._tick())

    async def _tick(self) -> None:
        async with self._turn():
            if self._finished:
                return
            await self._queue_arrivals()
            now = self._arrivals.clock(self.stream.latest)
            while self._in_work and (now is not None or (bags := self._in_work[0][1]) is None or bags.done()):
                await self._count_next()
            if (now := self._arrivals.clock(self.stream.latest)) is not None:
                await self._export(self.stream.advance(now))

    async def _queue_arrivals(self, *, closing: bool = False) -> None:
        if self._untimed:
            untimed, self._untimed = self._untimed, []
            await self._queue(Posts(untimed=untimed))
        for timed in self._arrivals.due(closing=closing):
            await self._queue(Posts(timed=timed))

    async def _queue(self, posts: Posts) -> None:
        """Keeps every worker supplied, and no more."""
        timed = self.stream.placed(posts.timed)
        posts = replace(posts, timed=list(self.stream.unseen(timed)) if posts.position is None else timed)
        texts = _texts(posts)
        self._posts_to_go_alone -= len(texts)
        shared = self._workers and self._posts_to_go_alone < 0 and len(texts) >= BATCH_POSTS // 10
        self._in_work.append((posts, asyncio.ensure_future(self._read_in_worker(texts)) if shared else None))
        while len(self._in_work) > (2 * self._worker_count if shared else 0):
            await self._count_next()

    async def _read_in_worker(self, texts: list[str]) -> list[Bag]:
        assert self._workers
        try:
            return await self._workers.call(read_all, texts, self.options, seconds=WORKER_SECONDS)
        except WorkerLost as error:
            logger.warning("A worker was lost (%s), so its posts are read again", error)
            return read_all(texts, self.options)

    async def _count_next(self) -> None:
        posts, reading = self._in_work.popleft()
        bags = await reading if reading else read_all(_texts(posts), self.options)
        self._text.add(posts.untimed, bags[len(posts.timed) :])
        summaries = self.stream.add(posts.timed, bags[: len(posts.timed)], trusted=posts.position is not None)
        if posts.position is not None:
            self.stream.position = posts.position
        await self._export(summaries + (self.stream.advance(posts.until) if posts.until is not None else []))

    async def _export(self, summaries: Sequence[Summary]) -> None:
        if summaries or (self._store and time.monotonic() - self._saved_at > CHECKPOINT_SECONDS):
            await self._send(summaries, self._checkpoint())

    def _checkpoint(self, *, finishing: bool = False) -> tuple[str, bytes] | None:
        self._saved_at = time.monotonic()
        return (self._name, self.stream.checkpoint(finishing=finishing)) if self._store else None

    async def _send(self, summaries: Sequence[Summary], checkpoint: tuple[str, bytes] | None) -> None:
        batch = Batch(make_records(summaries, self._seed), checkpoint=checkpoint)
        await self._crawler.engine.scraper.start_itemproc_async(batch, response=None)

    async def finish(self) -> None:
        """Exports all that is left. The checkpoint keeps the last interval open, for the next run to complete."""
        async with self._turn():
            if self._finished:
                return
            self._finished = True
            self._ticker.stop()
            try:
                await self._queue_arrivals(closing=True)
                while self._in_work:
                    await self._count_next()
            finally:
                if self._workers:
                    self._workers.close()
            checkpoint = self._checkpoint(finishing=self._ran_out)
            last = self.stream.finish() + self._text.finish()
            await self._send(last if self._ran_out else [], checkpoint)
            # A broken-off run's records come again in the next one's feed, where half an interval has no place.
            if not self._ran_out and (emitter := self._crawler.get_item_pipeline(EmitPipeline)):
                await emitter.emit(make_records(last, self._seed))


def _texts(posts: Posts) -> list[str]:
    return [post[1] for post in posts.timed] + posts.untimed
