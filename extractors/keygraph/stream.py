"""Posts in order of time → summaries: intervals, gaps, late and absurd times, and the checkpoint."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, timedelta, timezone, tzinfo
from typing import Any

from saguru.extractors.keygraph.findings import Summary
from saguru.extractors.keygraph.intervals import PAPERS_LENGTH, fitting_length, interval_around
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.summariser import Summariser
from saguru.extractors.keygraph.times import DAY, local, zone_named
from saguru.extractors.keygraph.words import Bag
from saguru.extractors.text import has_japanese

# Seconds since the epoch, the text, and the offset from UTC if the time stated one.
Timed = tuple[float, str, int | None]

CHECKPOINT_VERSION = 1
ABSURD_GAP = 5 * 365 * DAY  # between the first or last post and all the others
POSTS_TO_JUDGE = 10

COPIES = "copies left out"
LATE = "late, added to the next interval"
TOO_LATE = "too late"
ABSURD = "absurd time"
GAPS = "empty intervals"
EARLIER = "counted in an earlier run"


class Stream:
    """A post that leaps ahead waits for the next one, which shows whether time has really moved on."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._summariser = Summariser(options)
        self.interval = options.interval or PAPERS_LENGTH
        self.notes: Counter[str] = Counter()
        self.position: Any = None  # a source's own place, kept in the checkpoint
        self._offset: int | None = None
        self._is_dateless = False  # Such times are in no zone.
        self._bounds: tuple[float, float] | None = None  # of the open interval
        self._waiting: tuple[Timed, Bag] | None = None
        self._total = 0
        self._latest = float("-inf")
        self._at_latest: list[int] = []  # checksums of the texts of that moment
        self._resumed_at = float("-inf")
        self._counted: Counter[tuple[float, int]] = Counter()
        self._reported = False  # whether an earlier run's last summary covers all that is in the open interval

    @property
    def zone(self) -> tzinfo:
        if self._is_dateless:
            return UTC
        if self._options.timezone or self._offset is None:
            return zone_named(self._options.timezone)
        return timezone(timedelta(seconds=self._offset))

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

    def unseen(self, posts: Sequence[Timed]) -> Sequence[Timed]:
        """Without the posts that were counted before the checkpoint, for sources that start again from the top."""
        if self._resumed_at == float("-inf") and not self._counted:
            return posts
        fresh = []
        for post in posts:
            if post[0] >= self._resumed_at:
                if self._counted[mark := (post[0], _checksum(post[1]))]:
                    self._counted[mark] -= 1
                else:
                    fresh.append(post)
        self.notes[EARLIER] += len(posts) - len(fresh)
        return fresh

    def add(self, posts: Sequence[Timed], bags: Iterable[Bag], *, trusted: bool = False) -> list[Summary]:
        """The summaries of the intervals that these posts end. ``trusted`` times are a server's, never absurd."""
        summaries: list[Summary] = []
        if posts and not self._bounds:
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
        self._offset = None if offset == 0 and is_japanese else offset
        self._is_dateless = abs(time) < DAY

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
            return []
        return self._enter(post, bag)

    def _enter(self, post: Timed, bag: Bag) -> list[Summary]:
        summaries = self._move_to(post[0])
        self._count(post, bag)
        return summaries

    def _move_to(self, time: float) -> list[Summary]:
        summaries = self._summary(complete=True)
        before, self._bounds = self._bounds, interval_around(time, self.interval, self.zone)
        if before:
            steps = round((self._bounds[0] - before[0]) / self.interval)
            self._summariser.keygraph.decay(self._options.decay**steps)
            self.notes[GAPS] += steps - len(summaries)
        return summaries

    def _count(self, post: Timed, bag: Bag) -> None:
        time, text, _ = post
        if time > self._latest:
            self._latest, self._at_latest = time, []
        if time == self._latest:
            self._at_latest.append(_checksum(text))
        self._total += 1
        if not self._summariser.add(text, bag):
            self.notes[COPIES] += 1

    def _summary(self, *, complete: bool) -> list[Summary]:
        if not self._bounds or not self._summariser.interval.posts:
            return []
        start, end = (local(time, self.zone).isoformat() for time in self._bounds)
        return [self._summariser.close(start, end, complete=complete)]

    def checkpoint(self, *, finishing: bool = False) -> bytes:
        """Compressed JSON. ``finishing`` says that what ``finish`` gives is exported along with it."""
        clock = [self._offset, self._bounds, self._waiting, self._total, self._latest, self._at_latest]
        state = {"version": CHECKPOINT_VERSION, "clock": clock, "reported": finishing, "position": self.position}
        state |= {"interval": self.interval, "dateless": self._is_dateless, "counts": self._summariser.state()}
        return zlib.compress(json.dumps(state).encode(), 1)

    def restore(self, checkpoint: bytes) -> None:
        """Raises ValueError for a checkpoint that this version cannot go on from."""
        try:
            state = json.loads(zlib.decompress(checkpoint))
        except zlib.error:
            raise ValueError("it is damaged") from None
        if state["version"] != CHECKPOINT_VERSION:
            raise ValueError(f"it has format {state['version']}, and this saguru reads format {CHECKPOINT_VERSION}")
        self._offset, self._bounds, self._waiting, self._total, self._latest, self._at_latest = state["clock"]
        self._reported, self.position = state["reported"], state["position"]
        self.interval, self._is_dateless = state.get("interval", self.interval), state.get("dateless", False)
        self._summariser.restore(state["counts"])
        self._resumed_at = self._latest
        self._counted = Counter((self._latest, checksum) for checksum in self._at_latest)
        if self._waiting:
            self._counted[self._waiting[0][0], _checksum(self._waiting[0][1])] += 1


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
