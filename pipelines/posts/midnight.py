"""Times of day with no date: in a file that is in order, 00:01 after 23:58 is on the next day."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.keygraph.times import DAY

ORDERLY = 0.8  # of the steps go one way
JITTER_SECONDS = 3600


def past_midnight(posts: Iterable[Timed]) -> Iterator[Timed]:
    """For posts that come oldest first."""
    days, last = 0, 0.0
    for time, text, offset in posts:
        if time < last - DAY / 2:
            days += 1
        elif days and time > last + DAY - JITTER_SECONDS:  # a straggler from just before midnight
            days -= 1
        last = time
        yield time + days * DAY, text, offset


def over_days(posts: list[Timed]) -> Iterable[Timed]:
    """For all of a file, which may be newest first. Times in no order are taken for one day's."""
    steps = [later[0] - earlier[0] for earlier, later in pairwise(posts) if later[0] != earlier[0]]
    if sum(step > 0 or step < -DAY / 2 for step in steps) >= ORDERLY * len(steps):
        return past_midnight(posts)
    if sum(step < 0 or step > DAY / 2 for step in steps) >= ORDERLY * len(steps):
        return past_midnight(reversed(posts))
    return posts
