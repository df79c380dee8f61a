"""Posts in order of time → summaries: intervals, gaps, late and absurd times, and the checkpoint."""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, timedelta, timezone, tzinfo
from itertools import islice
from typing import Any

from saguru.extractors.keygraph.findings import Summary
from saguru.extractors.keygraph.intervals import PAPERS_LENGTH, fitting_length, interval_around
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.summariser import Summariser
from saguru.extractors.keygraph.tally import Marks, Tally
from saguru.extractors.keygraph.times import DAY, FLOATING, local, zone_named
from saguru.extractors.keygraph.words import Bag
from saguru.extractors.text import has_japanese

# Seconds since the epoch, the text, and the offset from UTC if the time stated one (or FLOATING).
Timed = tuple[float, str, int | None]

CHECKPOINT_VERSION = 2
ABSURD_GAP = 5 * 365 * DAY  # between the first or last post and all the others
POSTS_TO_JUDGE = 10
DATELESS_SPAN = 31 * DAY  # Times without a date start at the epoch.
JAPAN_OFFSET = 9 * 3600
JAPANESE_SHARE = 0.1  # of posts. Below it they are emoticons and quotations.
POSTS_TO_SHOW_LANGUAGE = 2000
_WORDED = re.compile(r"[^\W\d_wWｗ]")  # Japanese chats are full of 8888 and www.

COPIES = "copies left out"
LATE = "late, added to the next interval"
TOO_LATE = "too late"
ABSURD = "absurd time"
GAPS = "empty intervals"
EARLIER = "counted in an earlier run"
BYGONE = "too late, unless counted in an earlier run"


class Stream:
    """A post that leaps ahead waits for the next one, which shows whether time has really moved on."""

    def __init__(self, options: Options, *, resumable: bool = True) -> None:
        self._options = options
        self._resumable = self._is_tallied = resumable
        self.interval = options.interval or PAPERS_LENGTH
        self.notes: Counter[str] = Counter()
        self.position: Any = None  # a source's own place, kept in the checkpoint
        self._home: int | None = None  # the offset of times that state none, without the option timezone
        self._offset: int | None = None
        self._is_dateless = False  # Such times are in no zone.
        self._exported_until = -math.inf  # when counting again
        self._begin()

    def _begin(self) -> None:
        self._summariser = Summariser(self._options)
        self._tally = Tally()
        self._bounds: tuple[float, float] | None = None  # of the open interval
        self._waiting: tuple[Timed, Bag] | None = None
        self._total = 0
        self._latest = -math.inf
        self._reported = False  # whether an earlier run's last summary covers all that is in the open interval
        self._counted: Marks | None = None  # before the checkpoint
        self._counted_waiting: tuple[float, str] | None = None
        self._horizon = -math.inf
        self._bygone = BYGONE

    @property
    def zone(self) -> tzinfo:
        if self._is_dateless:
            return UTC
        offset = self._home if self._offset is None else self._offset
        return zone_named(self._options.timezone) or timezone(timedelta(seconds=offset or 0))

    def home_offset(self, texts: Iterable[str]) -> int:
        """Of times that state no zone: Japan's for Japanese posts, and else UTC's. The first answer holds for good."""
        if self._home is None:
            worded = list(filter(_WORDED.search, islice(texts, POSTS_TO_SHOW_LANGUAGE)))
            self._home = JAPAN_OFFSET * (sum(map(has_japanese, worded)) >= JAPANESE_SHARE * len(worded))
        return self._home

    def placed(self, posts: list[Timed]) -> list[Timed]:
        """With their FLOATING times fixed."""
        home = self.home_offset(post[1] for post in posts) if posts else 0
        return [(post[0] - home, post[1], None) if post[2] == FLOATING else post for post in posts]

    @property
    def latest(self) -> float:
        """The time of the newest post that can be believed."""
        return self._waiting[0][0] if self._waiting and not self._bounds else self._latest

    def fit(self, times: Iterable[float], posts: int) -> bool:
        """Chooses the interval from all the posts' times, in order. False if it was given, or counting has begun."""
        if self._options.interval or self._bounds or self._waiting or not posts:
            return False
        self.interval = fitting_length(times, posts)
        return True

    def review(self, posts_until: Callable[[float], Iterable[tuple[float, str]]]) -> list[Timed]:
        """Compares a whole source with the checkpoint, before ``unseen``. Gives the posts to add to the source.

        If an interval that was summed up has gained posts, and the source still has all the others, counting starts
        again from the top. Summaries then come from that interval on.
        """
        if self._counted is None:
            return []
        has_all, first_grown = self._tally.compare(posts_until(self._latest))
        if has_all:
            self._bygone = EARLIER
        is_known_by_post = (
            self._bounds and first_grown is not None and first_grown >= max(self._bounds[0], self._horizon)
        )
        waiting, missing = self._waiting and self._waiting[0], []
        recount = has_all and first_grown is not None and not is_known_by_post
        if waiting:
            after = Counter(post == waiting[:2] for post in posts_until(waiting[0]) if post[0] > self._latest)
            if recount or after[False]:  # It no longer leaps ahead: it takes its place among the new posts.
                self._waiting = self._counted_waiting = None
                missing = [] if after[True] else [waiting]
        if recount and first_grown is not None:
            self.notes[EARLIER] += self._total
            self._exported_until = first_grown
            self._begin()
        return missing

    def unseen(self, posts: Sequence[Timed]) -> Sequence[Timed]:
        """Without the posts that were counted before the checkpoint, for sources that start again from the top."""
        if self._counted is None:
            return posts
        fresh = []
        for post in posts:
            if self._counted.take(post[0], post[1]):
                self.notes[EARLIER] += 1
            elif post[:2] == self._counted_waiting:
                self.notes[EARLIER] += 1
                self._counted_waiting = None
            elif post[0] < self._horizon:
                self.notes[self._bygone] += 1
            else:
                fresh.append(post)
        return fresh

    def add(self, posts: Sequence[Timed], bags: Iterable[Bag], *, trusted: bool = False) -> list[Summary]:
        """The summaries of the intervals that these posts end. ``trusted`` times are a server's, never absurd."""
        summaries: list[Summary] = []
        self._is_tallied = self._resumable and not trusted  # A source with a position repeats nothing.
        if posts and not self._bounds and self._exported_until == -math.inf:
            self._take_zone([self._waiting[0], *posts] if self._waiting else posts)
        for post, bag in zip(posts, bags, strict=True):
            self._reported = False
            if self._waiting:
                summaries += self._settle(post[0])
            if self._bounds and post[0] < self._bounds[0]:
                too_late = not trusted and post[0] < self._bounds[0] - self.interval
                self.notes[TOO_LATE if too_late else LATE] += 1
                if not too_late:
                    self._count(post, bag)
            elif self._bounds and post[0] < self._bounds[1]:
                self._count(post, bag)
            elif trusted or (self._bounds and post[0] < self._bounds[1] + self.interval):
                summaries += self._enter(post, bag)
            else:
                self._waiting = post, bag
        return summaries

    def _take_zone(self, posts: Sequence[Timed]) -> None:
        """Services store times in UTC wherever people write, so for Japanese posts that states nothing."""
        first = posts[:POSTS_TO_JUDGE]
        time, _, offset = first[len(first) // 2]
        is_japanese = 2 * sum(has_japanese(post[1]) for post in first) >= len(first)
        self._offset = JAPAN_OFFSET if offset == 0 and is_japanese else offset
        self._is_dateless = abs(time) < DATELESS_SPAN

    def advance(self, time: float) -> list[Summary]:
        """Time has passed, with or without posts."""
        summaries = self._settle(time) if self._waiting and self._waiting[0][0] <= time else []
        return summaries + self._move_to(time) if self._bounds and time >= self._bounds[1] else summaries

    def finish(self) -> list[Summary]:
        """The rest, with the open interval as far as it got. Take the checkpoint first."""
        if self._reported:
            return []
        summaries = self._settle(None) if self._waiting else []
        return summaries + self._summary(complete=False)

    def _settle(self, following: float | None) -> list[Summary]:
        assert self._waiting
        (post, bag), self._waiting = self._waiting, None
        if following is None:
            absurd = self._total >= POSTS_TO_JUDGE and post[0] - self._latest > ABSURD_GAP
        elif self._bounds:
            absurd = following < min(post[0] - self.interval, (self._bounds[1] + post[0]) / 2)
        else:
            absurd = abs(following - post[0]) > ABSURD_GAP
        if absurd:
            self.notes[ABSURD] += 1
            if self._is_tallied and following is not None and post[0] < following:
                self._tally.add(post[0], post[1])  # Or each run would find it new, and count again.
            return []
        return self._enter(post, bag)

    def _enter(self, post: Timed, bag: Bag) -> list[Summary]:
        summaries = self._move_to(post[0])
        self._count(post, bag)
        return summaries

    def _move_to(self, time: float) -> list[Summary]:
        had_posts = self._summariser.interval.posts > 0
        summaries = self._summary(complete=True)
        before, self._bounds = self._bounds, interval_around(time, self.interval, self.zone)
        if self._is_tallied:
            self._tally.open(self._bounds[0])
        if before:
            steps = round((self._bounds[0] - before[0]) / self.interval)
            self._summariser.keygraph.decay(self._options.decay**steps)
            self.notes[GAPS] += steps - had_posts
        return summaries

    def _count(self, post: Timed, bag: Bag) -> None:
        time, text, _ = post
        if time > self._latest:
            self._latest = time
        if self._is_tallied:
            self._tally.add(time, text)
        self._total += 1
        if not self._summariser.add(text, bag):
            self.notes[COPIES] += 1

    def _summary(self, *, complete: bool) -> list[Summary]:
        if not self._bounds or not self._summariser.interval.posts:
            return []
        start, end = (local(time, self.zone).isoformat() for time in self._bounds)
        summary = self._summariser.close(start, end, complete=complete)
        return [summary] if self._bounds[1] > self._exported_until else []

    def checkpoint(self, *, finishing: bool = False) -> bytes:
        """Compressed JSON. ``finishing`` says that what ``finish`` gives is exported along with it."""
        clock = [self._offset, self._bounds, self._waiting, self._total, self._latest]
        state = {"version": CHECKPOINT_VERSION, "clock": clock, "reported": finishing, "position": self.position}
        state |= {"interval": self.interval, "dateless": self._is_dateless, "counts": self._summariser.state()}
        state |= {"home": self._home, "tally": self._tally.state(), "exported_until": self._exported_until}
        return zlib.compress(json.dumps(state).encode(), 1)

    def restore(self, checkpoint: bytes) -> None:
        """Raises ValueError for a checkpoint that this version cannot go on from."""
        try:
            state = json.loads(zlib.decompress(checkpoint))
        except zlib.error:
            raise ValueError("it is damaged") from None
        if (version := state["version"]) not in range(1, CHECKPOINT_VERSION + 1):
            raise ValueError(f"it has format {version}, and this saguru reads formats up to {CHECKPOINT_VERSION}")
        self._offset, self._bounds, waiting, self._total, self._latest = state["clock"][:5]
        self._waiting = waiting and (tuple(waiting[0]), waiting[1])
        self._reported, self.position = state["reported"], state["position"]
        self.interval, self._is_dateless = state.get("interval", self.interval), state.get("dateless", False)
        self._summariser.restore(state["counts"])
        if version == 1:
            self._home = JAPAN_OFFSET
            open_from, in_open = self._bounds[0] if self._bounds else 0, self._summariser.interval.posts
            self._tally = Tally.of_totals(self._total, open_from, in_open, self._latest, state["clock"][5])
        else:
            self._home, self._exported_until = state["home"], state["exported_until"]
            self._tally.restore(state["tally"])
        self._counted, self._horizon = self._tally.marks(), self._tally.horizon
        self._counted_waiting = self._waiting[0][:2] if self._waiting else None
