"""The interval that a time falls in, and the length of interval that suits a stream."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from itertools import islice

from saguru.extractors.keygraph.times import DAY, local

PAPERS_LENGTH = 600  # T_output and T_reduce, in seconds
MONTH, YEAR = 2_629_746, 31_556_952  # their mean lengths, which stand for the calendar's own
UNITS = {"y": YEAR, "mo": MONTH, "d": DAY, "h": 3600, "m": 60, "s": 1}
# There is none between an hour and a day: it would show the rhythm of the day rather than events.
LENGTHS = (60, 300, PAPERS_LENGTH, 3600, DAY, 7 * DAY, MONTH, YEAR)
FEWEST_POSTS = 15  # Below this, hardly a word comes twice.
READABLE_INTERVALS = 40  # a month of days, with room for uneven ones
NEARLY_ALL = 0.9  # A pinned post or a stray date must not stretch the interval until that is in it too.
SAMPLED_TIMES = 50_000


def interval_around(time: float, length: int, zone: tzinfo) -> tuple[float, float]:
    """Intervals start at multiples of their length since the epoch; days and months by the zone's calendar."""
    if not length % MONTH:
        moment, months = local(time, zone), length // MONTH
        opening = (12 * moment.year + moment.month - 1) // months * months
        start, end = (datetime(n // 12, n % 12 + 1, 1, tzinfo=zone).timestamp() for n in (opening, opening + months))
        return start, end
    if length % DAY:
        start = time // length * length
        return start, start + length
    epoch = datetime(1970, 1, 1, tzinfo=zone)
    days = (local(time, zone).date() - epoch.date()).days
    first = epoch + timedelta(days - days % (length // DAY))
    return first.timestamp(), (first + timedelta(length // DAY)).timestamp()


def fitting_length(times: Iterable[float], posts: int) -> int:
    """The shortest at which most posts are in a well-filled interval that has a neighbour. ``times`` are in order.

    Well filled is by the square-root rule for histograms: more posts make both more intervals and fuller ones.

    >>> fitting_length(range(0, 7200), 7200), fitting_length(range(0, 30 * DAY, 600), 4320)
    (300, 86400)
    """
    sample = list(islice(times, 0, None, 1 + posts // SAMPLED_TIMES))
    enough = max(FEWEST_POSTS, min(posts / READABLE_INTERVALS, 2 * math.sqrt(posts))) / max(posts, 1) * len(sample)
    for length in LENGTHS:
        sizes = Counter(time // length for time in sample)
        well_placed = sum(size for n, size in sizes.items() if size >= enough and (n - 1 in sizes or n + 1 in sizes))
        is_all_in_one = max(sizes.values(), default=0) >= NEARLY_ALL * len(sample)
        if 2 * well_placed > len(sample) or (is_all_in_one and length >= PAPERS_LENGTH):
            break
    return length


def spelled(length: int) -> str:
    """As the option ``interval`` takes it.

    >>> spelled(600), spelled(7 * DAY)
    ('10m', '7d')
    """
    return next(f"{length // size}{unit}" for unit, size in UNITS.items() if not length % size)
