from types import SimpleNamespace

import pytest

from saguru.pipelines.posts import arrivals as module
from saguru.pipelines.posts.arrivals import Arrivals

NOW = 1_767_582_000


@pytest.fixture
def released(monkeypatch):
    """Lets a post arrive every quarter of a second, and says how many came out before the end."""
    clock = [0.0]
    stand_in = SimpleNamespace(monotonic=lambda: clock[0], time=lambda: NOW + clock[0])
    monkeypatch.setattr(module, "time", stand_in)

    def feed(time_of, *, is_pipe, at_once=1):
        arrivals, out = Arrivals(600, lambda backlog: None), []
        arrivals.is_pipe = is_pipe
        for number in range(200):
            clock[0] += 0.25
            arrivals.pending += [(time_of(number), "text", None)] * at_once
            out += [post for batch in arrivals.due() for post in batch]
        early = len(out)
        out += [post for batch in arrivals.due(closing=True) for post in batch]
        assert [post[0] for post in out] == sorted([*map(time_of, range(200))] * at_once)
        return early

    return feed


def test_an_archive_waits_to_be_sorted(released):
    assert released(lambda n: NOW - 25 * n, is_pipe=True) == 0
    assert released(lambda n: NOW - 25 * n, is_pipe=False) == 0
    assert released(lambda n: 1e9 + n, is_pipe=False) == 0
    assert released(lambda n: 1e9 + n, is_pipe=True, at_once=200) == 0


def test_a_live_stream_or_an_orderly_pipe_goes_through(released):
    assert released(lambda n: NOW + n / 4, is_pipe=False) == 200
    assert released(lambda n: 1e9 + n, is_pipe=True) == 200
