"""Posts that come one by one, from a spider or a pipe: are they an archive in any order, or a live stream?"""

import math
import time
from collections.abc import Callable, Iterator
from operator import itemgetter

from saguru.extractors.keygraph.stream import JAPAN_OFFSET, Timed
from saguru.extractors.keygraph.times import FLOATING
from saguru.pipelines.posts.backlog import Backlog

PIPE_SECONDS = 1.0  # A file pours through a pipe without a pause,
POURING_POSTS = 500  # and at many more posts a second than this.
CRAWL_SECONDS = 30.0  # A crawl waits between its pages.
FRESH_SECONDS = 60.0
GRACE_SECONDS = 2.0  # for a post that is on its way when its interval ends


class Arrivals:
    """Holds posts back, to sort them, until the stream proves to be live or the crawl ends.

    It is live once it has gone on for a while without stepping back in time, and either trickles through a pipe or has
    brought a post of the present. If it ends first, ``introduce`` is given all its posts.
    """

    def __init__(self, interval: int, introduce: Callable[[Backlog], object]) -> None:
        self.pending: list[Timed] = []
        self.is_pipe = False
        self._interval = interval
        self._introduce = introduce
        self._backlog: Backlog | None = Backlog()
        self._newest = math.inf  # since the last step back, which the first post counts as
        self._has_fresh = False
        self._orderly_since = time.monotonic()
        self._anchor = (-math.inf, 0.0)  # the stream's latest time, and when that was noticed

    def due(self, *, closing: bool = False) -> Iterator[list[Timed]]:
        """The posts that can be counted now, in order."""
        posts, self.pending = self.pending, []
        self._observe(posts)
        if self._backlog is None:
            if posts:
                yield sorted(posts, key=itemgetter(0, 1))
            return
        self._backlog.add(posts)
        patience = PIPE_SECONDS if self.is_pipe else min(self._interval, CRAWL_SECONDS)
        waited = time.monotonic() - self._orderly_since
        trickles = self.is_pipe and self._backlog.posts < POURING_POSTS * waited
        if closing or ((trickles or self._has_fresh) and waited >= patience):
            backlog, self._backlog = self._backlog, None
            if closing:
                self._introduce(backlog)
            yield from backlog.in_order()

    def _observe(self, posts: list[Timed]) -> None:
        if not posts:
            return
        for moment, _, _ in posts:
            if moment < self._newest - FRESH_SECONDS:
                self._orderly_since, self._newest = time.monotonic(), moment
            self._newest = max(self._newest, moment)
        offsets = (0, JAPAN_OFFSET) if posts[-1][2] == FLOATING else (0,)
        self._has_fresh |= any(abs(posts[-1][0] - offset - time.time()) <= FRESH_SECONDS for offset in offsets)

    def clock(self, latest: float) -> float | None:
        """The stream's time: that of its latest post, running on through silence. None while posts are held."""
        if self._backlog:
            return None
        if latest != self._anchor[0]:
            self._anchor = (latest, time.monotonic())
        running = latest + time.monotonic() - self._anchor[1]
        return (max(running, time.time()) if self._has_fresh else running) - GRACE_SECONDS
