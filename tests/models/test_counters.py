import random
from collections import Counter

import pytest

from saguru.models.counters import ExactCounter, LossyCounter, SpaceSaving


def blocks(seed):
    """A skewed stream whose favourites drift, in blocks of any size."""
    rng = random.Random(seed)
    for turn in range(80):
        yield Counter(str(int(rng.paretovariate(0.6)) + turn // 20) for _ in range(rng.choice([1, 1, 5, 40, 300])))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rate", [1, 0.7])
@pytest.mark.parametrize("make", [lambda: SpaceSaving(25), lambda: LossyCounter(1 / 25)])
def test_error_bounds(make, rate, seed):
    counter, true = make(), Counter()
    for block in blocks(seed):
        counter.decay(rate)
        counter.update(block)
        true = Counter({item: count * rate for item, count in true.items()}) + block
        assert counter.total == pytest.approx(true.total())
        assert max([counter.floor, *counter.errors.values()]) <= true.total() / 25 + 1e-9
        for item, count in true.items():
            least = counter.counts.get(item, 0)
            assert least - 1e-9 <= count <= least + counter.errors.get(item, counter.floor) + 1e-9
        assert len(counter.counts) <= getattr(counter, "capacity", len(true))
    assert len(counter.counts) < len(true) / 2


def test_exact_counts_and_ties_by_name():
    counter = ExactCounter()
    for block in ("cbb", "aac", "d"):
        counter.update(Counter(block))
    assert counter.counts == {"a": 2, "b": 2, "c": 2, "d": 1}
    assert counter.top(2) == ["a", "b"]


def test_lossy_counting_forgets_at_a_buckets_end():
    counter = LossyCounter(1 / 4)
    for item in "xyyzx":
        counter.update({item: 1})
    assert (counter.counts, counter.errors) == ({"y": 2, "x": 1}, {"y": 0, "x": 1})
