import json
import random
import subprocess
import sys
import zlib
from datetime import datetime
from importlib.resources import files

import jsonschema
import networkx
import pandas
import pytest
from lxml import etree

import saguru
from saguru.extractors.keygraph import graphml, summariser
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.picture import as_svg
from saguru.extractors.keygraph.stream import BYGONE, EARLIER, LATE, Stream
from saguru.extractors.keygraph.words import read_all
from saguru.pipelines.posts.backlog import Backlog
from saguru.pipelines.records import make_records, plain

FESTIVAL = files("saguru.demo") / "posts.jsonl"
POSTS = [(post["time"], post["text"]) for post in map(json.loads, FESTIVAL.read_text("utf-8").splitlines())]
NOON = 1_767_582_000  # 2026-01-05 in Japan


def top(summary, number=5):
    return [keyword.word for keyword in summary.keywords[:number]]


def test_events_are_named_and_marked_new():
    before, rain, show = saguru.KeyGraph().read(FESTIVAL)
    assert (rain.start, rain.end, rain.posts) == ("2026-08-01T19:10:00+09:00", "2026-08-01T19:20:00+09:00", 17)
    assert {"夕立", "雨宿り", "延期"} <= set(top(rain)) & set(rain.new)
    assert {"スターマイン", "ドローンショー"} <= set(top(show))
    assert not before.new
    assert [summary.complete for summary in (before, rain, show)] == [True, True, False]
    [drones] = [topic for topic in show.topics if "ドローンショー" in topic.words]
    assert "クジラ" in drones.words and "スターマイン" not in drones.words
    assert "クジラ" in drones.post


def test_a_busy_intervals_sample_is_small_and_shows_every_keyword():
    [summary] = saguru.KeyGraph().read((NOON, f"{text}、屋台{n}号") for n in range(9) for _, text in POSTS)
    assert 10 <= len(summary.sample) <= summariser.QUOTED_POSTS
    assert all(any(word in post for post in summary.sample) for word in top(summary, 10))


def test_a_topic_keeps_its_id():
    texts = [["tea and cake", "cake with tea", "rain, wind"], ["bus strike", "tea, cake, scones", "more cake, tea"]]
    first, second = saguru.KeyGraph(interval=600).read(
        (NOON + 600 * n, text) for n, row in enumerate(texts) for text in row
    )
    ids = [{word: topic.id for topic in summary.topics for word in topic.words} for summary in (first, second)]
    assert ids[0]["tea"] == ids[1]["tea"] == ids[1]["scones"]
    assert ids[1]["bus strike"] not in ids[0].values()


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        (range(0, 7200), 300),  # a chat
        (range(0, 30 * 86400, 600), 86400),  # a month of news
        ([day * 86400 for day in range(20) for _ in range(50)], 86400),  # dates without times
        ([-n * 30 * 86400 for n in range(1, 40)] + list(range(0, 4 * 86400, 1500)), 86400),  # a few old ones
        (range(0, 700 * 86400, 40_000), 31 * 86400),  # December
        ([0, 100], 600),
        ([-400 * 86400, *range(0, 3000, 150)], 3600),  # a feed with a pinned entry
    ],
)
def test_the_interval_suits_the_posts(times, seconds):
    last = saguru.KeyGraph().read((NOON + time, "tea") for time in times)[-1]
    assert (datetime.fromisoformat(last.end) - datetime.fromisoformat(last.start)).total_seconds() == seconds


@pytest.mark.parametrize(
    ("texts", "shown"),
    [
        (["NHKの中継", "ＮＨＫで見た", "nhkが速い"], {"NHK"}),
        (["Rain in Oslo", "Rain again", "more rain, wind, says @oslo", "so cold in Oslo"], {"rain", "Oslo"}),
        (["きょうは終戦の日", "終戦の日に黙とう", "81回目の終戦の日です", "終戦から81年"], {"終戦の日"}),
        (["青木このみ！", "え、青木このみが登場", "主題歌は青木このみさん"], {"青木このみ"}),
        (["青木うまい！", "え、青木うまいな", "今日の青木うまい", "青木がんばれ"], {"青木"}),
        (["夕立の中で花火", "夕立の中で花火 1位", "夕立の中で花火 中止"], {"夕立"}),
        (["I saw Blue Lake Park", "Blue Lake Park is shut", "to Blue Lake Park, now"], {"Blue Lake Park"}),
    ],
)
def test_words_are_shown_as_they_are_written(texts, shown):
    [summary] = saguru.KeyGraph().read(texts)
    assert set(top(summary, len(shown))) == shown
    assert {word for topic in summary.topics for word in topic.words} == set(top(summary, 99))


def test_a_plural_or_a_hashtag_is_not_listed_again():
    [summary] = saguru.KeyGraph().read(["flight, bag", "flight, gate", "flight, crew", "flights, fog", "#flight"])
    assert [word for word in top(summary, 99) if "flight" in word] == ["flight"]


def test_order_does_not_matter():
    posts = [(time[:16], text) for time, text in POSTS]
    shuffled = saguru.KeyGraph().read(random.Random(1).sample(posts, len(posts)))
    assert len(shuffled) == 3
    assert shuffled == saguru.KeyGraph().read(posts)


def test_a_flood_does_not_take_over():
    spam = [f"格安チケットは通販サイトへ https://spam.example/{n}" for n in range(500)]
    talk = [f"花火と{word}" for word in (f"屋台{n}号" for n in range(16))]
    keygraph = saguru.KeyGraph()
    [summary] = keygraph.read((NOON, text) for text in spam + talk)
    assert set(top(summary, 2)) == {"花火", "屋台"}
    assert keygraph.notes["copies left out"] >= 491


@pytest.mark.parametrize("absurd", [0, "2099-01-01", "1900-01-01"])
def test_one_absurd_time_is_left_out(absurd):
    keygraph = saguru.KeyGraph()
    assert keygraph.read([*POSTS, (absurd, "時計の故障")]) == saguru.KeyGraph().read(POSTS)
    assert keygraph.notes["absurd time"] == 1


def test_late_posts_leaps_and_gaps_in_a_live_stream():
    keygraph = saguru.KeyGraph(interval=60)
    times = [0, 10, 9_000_000, 20, 70, 50, -500, 6000, 6001]
    summaries = [s for t in times for s in keygraph.add(saguru.Post(time=NOON + t, text="花火"))] + keygraph.finish()
    assert [(s.start[11:16], s.posts) for s in summaries] == [("12:00", 3), ("12:01", 2), ("13:40", 2)]
    notes = {"absurd time": 1, "late, added to the next interval": 1, "too late": 1, "empty intervals": 98}
    assert notes.items() <= keygraph.notes.items()


@pytest.mark.parametrize(
    ("time", "options", "start"),
    [
        ("2026-01-05T23:30:00-05:00", {}, "2026-01-05T00:00:00-05:00"),
        ("2026-01-05T23:30:00Z", {"timezone": "Asia/Tokyo"}, "2026-01-06T00:00:00+09:00"),
        ("2026-01-05T23:30:00Z", {}, "2026-01-06T00:00:00+09:00"),
        (NOON, {}, "2026-01-05T00:00:00+09:00"),
    ],
)
def test_days_start_at_the_streams_midnight(time, options, start):
    assert saguru.KeyGraph(interval="1d", **options).read([(time, "花火")])[0].start == start


@pytest.mark.parametrize(
    ("texts", "options", "offset"),
    [
        (["fireworks tonight"] * 20 + ["nice ¯\\_(ツ)_/¯"], {}, "+00:00"),
        (["nice", "8888", "wow", "花火"], {}, "+09:00"),
        (["8888", "www"], {}, "+09:00"),
        (["fireworks"], {"timezone": "-05:00"}, "-05:00"),
    ],
)
def test_times_with_no_zone_go_by_the_language(texts, options, offset):
    [summary] = saguru.KeyGraph(interval="1h", **options).read(("2026/1/5 9:03", text) for text in texts)
    assert summary.start == f"2026-01-05T09:00:00{offset}"


def rerun(checkpoint, posts, options):
    """One stored run over a whole source."""
    stream, backlog = Stream(options), Backlog()
    if checkpoint:
        stream.restore(checkpoint)
    backlog.add(posts)
    backlog.introduce(stream)
    fresh = stream.unseen([post for batch in backlog.in_order() for post in batch])
    summaries = stream.add(fresh, read_all([post[1] for post in fresh], options))
    return stream.checkpoint(finishing=True), summaries + stream.finish(), stream.notes


@pytest.mark.parametrize("seed", range(40))
def test_posts_that_join_a_source_in_any_order_are_each_counted_once(seed):
    rng, options = random.Random(seed), Options(interval=60)
    posts = [(NOON + 20 * rng.choice([*range(12), 50, 90]), rng.choice(POSTS)[1], None) for _ in range(30)]
    posts.insert(rng.randrange(15, 30), (rng.choice([0, 4e9]), "時計の故障", None))
    checkpoint, latest = None, {}
    for cut in [*sorted(rng.sample(range(1, 15), 2)), *sorted(rng.sample(range(15, 31), 4)), 31]:
        checkpoint, summaries, _ = rerun(checkpoint, posts[:cut], options)
        latest |= {summary.start: summary.posts for summary in summaries}
    assert latest == {summary.start: summary.posts for summary in rerun(None, posts, options)[1]}
    assert rerun(checkpoint, posts, options)[1] == []


def test_late_posts_in_a_source_that_has_dropped_the_old_ones():
    options = Options(interval=60)
    checkpoint, _, _ = rerun(None, [(NOON + 10 * n, "花火", None) for n in range(30)], options)
    times = {"again": 280, "open": 245, "just closed": 185, "long closed": 5}
    _, [summary], notes = rerun(checkpoint, [(NOON + time, "花火", None) for time in times.values()], options)
    assert summary.posts == 6 + 2
    assert (notes[EARLIER], notes[LATE], notes[BYGONE]) == (1, 1, 1)


@pytest.mark.parametrize("seed", range(6))
def test_a_checkpoint_anywhere_gives_the_same_summaries(seed, monkeypatch):
    for name, size in (("BLOCK_POSTS", 7), ("SAMPLE_POSTS", 8), ("REMEMBERED_POSTS", 12), ("INTERVAL_TERMS", 30)):
        monkeypatch.setattr(summariser, name, size)
    rng, options = random.Random(seed), Options(interval=60, capacity=30, foundations=5)
    posts = sorted(
        (NOON + 20 * rng.choice([*range(24), 90, 91]), rng.choice(POSTS)[1] + rng.choice(["", " NHK", " nhk"]), None)
        for _ in range(300)
    )

    def feed(stream, some):
        some = stream.unseen(some)
        return stream.add(some, read_all([post[1] for post in some], options))

    unbroken, stream, summaries = Stream(options), Stream(options), []
    for cut in [1, *sorted(rng.sample(range(2, 300), 8)), 300]:
        summaries += feed(stream, posts[:cut])
        checkpoint, stream = stream.checkpoint(), Stream(options)
        stream.restore(checkpoint)
    assert summaries + stream.finish() == feed(unbroken, posts) + unbroken.finish()


def test_a_checkpoint_of_another_version_is_refused():
    with pytest.raises(ValueError, match="format 99"):
        Stream(Options()).restore(zlib.compress(b'{"version": 99}'))


def test_sources_and_dataframes():
    expected = saguru.KeyGraph().read(POSTS)
    frame = pandas.DataFrame(POSTS, columns=["created_at", "body"])
    parsed = frame.assign(created_at=pandas.to_datetime(frame.created_at))
    for source in (str(FESTIVAL), FESTIVAL.read_bytes(), FESTIVAL.read_text("utf-8"), frame, parsed):
        assert saguru.KeyGraph().read(source) == expected
    assert list(pandas.DataFrame(expected).posts) == [15, 17, 20]
    assert "花火" in list(pandas.DataFrame(expected[2].keywords).word)


def test_a_text_without_times_gets_one_summary():
    [summary] = saguru.KeyGraph().read("\n".join(text for _, text in POSTS))
    assert (summary.start, summary.posts, top(summary, 1)) == (None, 52, ["花火"])
    assert summary.roofs and summary.clusters


def test_no_scrapy_is_loaded():
    code = (
        "import sys, saguru; assert saguru.KeyGraph().read([saguru.Post(text='tea')]); print('scrapy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize("options", [{"intervall": 5}, {"interval": 0}, {"decay": 2}, {"timezone": "Mars"}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        saguru.KeyGraph(**options)


def test_records_fit_their_schema():
    records = make_records(saguru.KeyGraph().read(POSTS), saguru.Seed())
    assert any(record["keywords"] for record in records)
    for record in records:
        jsonschema.validate(record, saguru.schema("summary"))


def test_pictures_keep_text_as_text_and_words_apart():
    posts = [*POSTS, *((POSTS[-1][0], f"R&D <1 \x01 ]]> 花火 {n}号") for n in range(9))]
    for summary in plain(saguru.KeyGraph(keep_words=["R&D", "<1"]).read(posts)):
        svg = etree.fromstring(as_svg(summary))
        labels = {text.text: text for text in svg.iter("{*}text") if text.get("text-anchor")}
        boxes = [
            [float(labels[keyword["word"]].getprevious().get(name)) for name in ("x", "y", "width", "height")]
            for keyword in summary["keywords"]
        ]
        for place, (x, y, width, height) in enumerate(boxes):
            assert 0 <= x <= float(svg.get("width")) - width
            assert not any(x < a + w and a < x + width and y < b + h and b < y + height for a, b, w, h in boxes[:place])
        assert len(svg.findall("{*}circle")) == len(summary["new"]) + 1
        graph = networkx.parse_graphml(graphml.OPENING + graphml.elements(summary, 1) + graphml.CLOSING)
        assert {k["word"] for k in summary["keywords"]} <= {label for _, label in graph.nodes("label")}
        assert graph.edges
    assert {"R&D", "<1"} <= labels.keys()
