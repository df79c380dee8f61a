import math
import random

import pytest

from saguru.extractors.keygraph import batch
from saguru.extractors.keygraph.continuous import ContinuousKeyGraph
from saguru.extractors.keygraph.history import History
from saguru.extractors.keygraph.options import Options


def random_posts(rng, number, shift=0):
    """Words come in themes of five."""
    themes = (int(rng.expovariate(0.5)) + shift for _ in range(number))
    return [
        sorted({f"w{rng.choice([t, t, t, rng.randrange(12)])}.{rng.randrange(5)}" for _ in range(4)}) for t in themes
    ]


def plain_continuous(posts, clusters, size):
    """Equations 6 to 9, straight from all the posts."""

    def f(*words):
        return sum(all(word in post for word in words) for post in posts)

    def pmi(a, b):
        return math.log2(f(a, b) * len(posts) / (f(a) * f(b))) if f(a, b) else -math.inf

    vocabulary = sorted({word for post in posts for word in post})
    base = sorted(vocabulary, key=lambda word: -f(word))[:size]
    clusters = [kept for cluster in clusters if (kept := [word for word in cluster if word in base])]
    for word in base:
        if not any(word in cluster for cluster in clusters):
            means = [sum(pmi(word, other) for other in cluster) / len(cluster) for cluster in clusters]
            if means and max(means) >= 0.5:
                clusters[means.index(max(means))].append(word)
            else:
                clusters.append([word])
    gf = [{w: sum(f(w, other) for other in g if other != w) / len(g) for w in vocabulary} for g in clusters]
    keys = {w: 1 - math.prod(1 - g[w] / sum(g.values()) for g in gf if g[w]) for w in vocabulary}
    return clusters, {word: key for word, key in keys.items() if key}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("counter", ["exact", "space_saving", "lossy"])
def test_with_room_and_no_decay_it_equals_the_plain_reference(counter, seed):
    rng = random.Random(seed)
    keygraph = ContinuousKeyGraph(Options(counter=counter, capacity=10**6, foundations=8, roofs=1000))
    seen, clusters = [], []
    for shift in range(3):
        for size in (1, 25, 40):
            seen += (posts := random_posts(rng, size, shift))
            keygraph.add(posts)
        clusters, keys = plain_continuous(seen, clusters, 8)
        graph = keygraph.graph()
        assert graph.clusters == clusters
        assert graph.roofs == pytest.approx(keys)
    assert 1 < len(clusters) < 8


def test_batch_keeps_only_links_in_cycles():
    sentences = [list(s) for s in ("abc", "abc", "abc", "cd", "cd", "ax", "bx", "dy", "e", "e")]
    graph = batch.keygraph(sentences, foundations=5, roofs=9)
    assert graph.clusters == [["c", "a", "b"], ["d"], ["e"]]
    assert set(graph.links) == {("a", "b"), ("a", "c"), ("b", "c")}
    # Neighbors is 18 + 2 + 2 for the triangle and 2 + 1 for d.
    assert graph.roofs["x"] == pytest.approx(2 / 22)
    assert graph.roofs["c"] == pytest.approx(1 - (1 - 6 / 22) * (1 - 2 / 3))


def test_batch_counts_repeats_and_weights():
    graph = batch.keygraph([list("aaxxx"), list("ay")], [1, 0.5], foundations=2, roofs=9)
    assert graph.roofs["y"] == pytest.approx(0.5 / 6.5)


def test_decay_lets_new_words_take_over_and_pairs_leave_with_their_words():
    keygraph = ContinuousKeyGraph(Options(capacity=4, foundations=2))
    keygraph.add([["tea", "cake"]] * 100)
    keygraph.decay(0.5**6)
    keygraph.add([["rain", "wind"]] * 9 + [["hail", "snow"]] * 3)
    assert keygraph.graph().clusters == [["rain", "wind"]]
    assert set(keygraph.pairs) == {("rain", "wind"), ("hail", "snow")}


def test_tfig_finds_even_words_and_frees_one_that_bursts():
    history = History()
    for turn in range(8):
        history.add({"even": 20 + turn % 2, "bursty": 60 if turn == 5 else 5, "rare": 1}, 200)
    assert history.stop_words() == {"even"}
    history.add({"even": 120}, 200)
    assert not history.stop_words()
