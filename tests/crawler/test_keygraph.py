"""KeyGraph through Scrapy: files, pipes, feeds, Jetstream, users' spiders, and runs that are broken off."""

import json
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import zlib
from contextlib import closing
from email.utils import formatdate
from importlib.resources import files
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import networkx
import pytest
from loopback import Reply, free_port, in_turn
from lxml import etree
from running import crawl_command, read_lines, run, start
from websockets.sync.server import serve as serve_sockets

import saguru
from saguru.pipelines.records import plain

FESTIVAL = files("saguru.demo") / "posts.jsonl"
LINES = FESTIVAL.read_text("utf-8").splitlines(keepends=True)
STORE = {"SAGURU_STORE": "store.db"}
IMPATIENT = {"DOWNLOAD_TIMEOUT": 1}
NOON = 1_767_582_000


def own(records):
    return [{name: record[name] for name in plain(saguru.KeyGraph().read(["tea"])[0])} for record in records]


def expected(source=FESTIVAL, **options):
    return plain(saguru.KeyGraph(**options).read(source))


def whole_lines(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def long_stream(number):
    rng, texts = random.Random(0), [json.loads(line)["text"] for line in LINES]
    posts = ({"time": NOON + n // 3, "text": " ".join(rng.sample(texts, 2))} for n in range(number))
    return "".join(json.dumps(post) + "\n" for post in posts)


@pytest.fixture
def running(tmp_path):
    processes = []

    def begin(*words, stdin=None, **arguments):
        processes.append(start(crawl_command("keygraph", *words, **arguments), tmp_path, stdin=stdin))
        return processes[-1]

    yield begin
    for process in processes:
        process.kill()
        process.communicate()


def test_a_file_newest_first_into_every_feed(crawl, write, tmp_path):
    feeds = [word for suffix in ("jsonl", "svg", "graphml", "csv") for word in ("-O", f"out.{suffix}")]
    result = crawl("keygraph", *feeds, source=write("posts.jsonl", "".join(reversed(LINES)) + "oops\n"))
    assert (result.code, own(result.records)) == (0, expected())
    assert {"read": 52, "unreadable line": 1}.items() <= result.summary["posts"].items()
    assert len(etree.parse(tmp_path / "out.svg").findall("{*}g")) == 3
    assert len({when for _, when in networkx.read_graphml(tmp_path / "out.graphml").nodes("start")}) == 3
    assert "夕立, " in (tmp_path / "out.csv").read_text("utf-8")


def test_workers_change_nothing(crawl, write):
    path = write("posts.jsonl", long_stream(5000))
    assert own(crawl("keygraph", source=path, settings={"SAGURU_WORKERS": 2}).records) == expected(path)


def test_word_lists_from_files(crawl, write):
    write("stop.txt", "屋台\r\n浴衣\r\n".encode("cp932"))
    result = crawl("keygraph", source=FESTIVAL, stop_words="stop.txt", synonyms="雨=夕立", interval="1h")
    assert own(result.records) == expected(stop_words=["屋台", "浴衣"], synonyms={"雨": "夕立"}, interval=3600)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "source is needed"),
        ({"source": "none.csv"}, "no such file"),
        ({"source": FESTIVAL, "interval": "soon"}, "whole seconds"),
        ({"source": FESTIVAL, "text_field": "said"}, "text_field: time, text"),
    ],
)
def test_refusals(crawl, arguments, message):
    result = crawl("keygraph", **arguments)
    assert (result.code, message in result.stderr) == (1, True)


def test_a_file_through_a_pipe_in_any_order(tmp_path):
    result = run(crawl_command("keygraph", source="-"), tmp_path, input="".join(reversed(LINES)).encode())
    assert own(result.records) == expected()


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_feed_does_not_replace_the_file_on_standard_input(write, tmp_path):
    path = write("out.jsonl", FESTIVAL.read_bytes())
    with path.open("rb") as posts:
        done = run(crawl_command("keygraph", source="-"), tmp_path, stdin=posts)
    assert (done.code, "is the input" in done.stderr, path.read_bytes()) == (1, True, FESTIVAL.read_bytes())


def test_a_silent_pipe_still_gets_its_summary_and_ctrl_c_the_last(running, tmp_path, wait_until):
    process = running(source="-", interval=1, stdin=subprocess.PIPE)
    process.stdin.write("花火が上がった\n".encode())
    process.stdin.flush()
    wait_until(lambda: whole_lines(tmp_path / "out.jsonl"))
    process.stdin.write("夕立が来た\n".encode())
    process.stdin.flush()
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert [record["keywords"][0]["word"] for record in read_lines(tmp_path / "out.jsonl")] == ["花火", "夕立"]


def test_scheduled_runs_on_a_growing_file(crawl, write):
    for count in (20, 20, 52):
        write("posts.jsonl", "".join(LINES[:count]))
        result = crawl("keygraph", "-o", "out.jsonl", source="posts.jsonl", interval=600, settings=STORE)
    assert [(r["posts"], r["complete"]) for r in result.records] == [(15, True), (5, False), (17, True), (20, False)]
    assert own(result.records[:1] + result.records[2:]) == expected()
    assert result.summary["posts"]["counted in an earlier run"] == 20


def test_a_late_file_in_a_stored_folder(crawl, write):
    def add(name, *times):
        write(f"posts/{name}.csv", "time,text\n" + "".join(f"2026/1/{time},花火{name}\n" for time in times))
        result = crawl("keygraph", source="posts", interval="1d", settings=STORE)
        return [(record["start"][8:10], record["posts"]) for record in result.records]

    assert add("a", "3 9:00", "4 9:00", "5 9:00", "6 9:00", "6 21:00") == [("03", 1), ("04", 1), ("05", 1), ("06", 2)]
    assert add("b", "6 12:00", "6 13:00") == [("06", 4)]
    assert add("c", "4 12:00") == [("04", 2), ("05", 1), ("06", 4)]
    assert add("d") == []


def test_a_released_checkpoint_keeps_its_zone_and_takes_late_posts(crawl, write, tmp_path):
    """It was made from Japanese posts at each minute from 9:00 to 9:19."""
    shutil.copy(Path(__file__).parents[1] / "pipelines/stores/format-2.db", tmp_path / "store.db")
    old = [{"time": f"2026-04-01T09:{n:02}:00+09:00", "text": f"青葉駅の桜が満開 {n}分咲きの公園"} for n in range(20)]
    late = [{"time": "2026-04-01 09:12:30", "text": f"blossom {n}"} for n in range(400)]
    write("posts.jsonl", "".join(json.dumps(post) + "\n" for post in old + late))
    result = crawl("keygraph", source="posts.jsonl", interval=600, settings=STORE)
    assert [(r["start"], r["posts"]) for r in result.records] == [("2026-04-01T09:10:00+09:00", 410)]


def test_a_chosen_interval_is_told_and_kept(crawl, write):
    write("posts.jsonl", "".join(LINES))
    assert "interval=10m" in crawl("keygraph", source="posts.jsonl", settings=STORE).stderr
    later = [json.dumps({"time": 1_785_600_000 + 900 * n, "text": "花火"}) + "\n" for n in range(300)]
    assert saguru.KeyGraph().read(write("posts.jsonl", "".join(LINES + later)))[0].end.endswith("00:00:00+09:00")
    result = crawl("keygraph", source="posts.jsonl", settings=STORE)
    assert (len(result.records), "interval=" in result.stderr) == (301, False)


def test_a_checkpoint_from_before_intervals_were_chosen(tmp_path):
    """It has the name that interval=600 gives, and neither that number nor any letter case."""
    store = {"SAGURU_STORE": "store.db"}
    run_spider(tmp_path, "saguru.Post(**post)", SAGURU_KEYGRAPH={"interval": 600}, **store)
    with closing(sqlite3.connect(tmp_path / "store.db")) as db, db:
        [(packed,)] = db.execute("SELECT state FROM checkpoints")
        state = json.loads(zlib.decompress(packed))
        del state["interval"], state["counts"][5]
        db.execute("UPDATE checkpoints SET state = ?", [zlib.compress(json.dumps(state).encode())])
    assert run_spider(tmp_path, "saguru.Post(**post)", **store)[1] == []


@pytest.mark.parametrize(("flag", "how"), [("-o", "SIGKILL"), ("-O", "SIGKILL"), ("-O", "SIGINT")])
def test_a_broken_off_run_goes_on(flag, how, running, crawl, write, tmp_path, wait_until):
    path, feed = write("posts.jsonl", long_stream(12_000)), tmp_path / "out.jsonl"
    process = running(flag, feed, source=path, settings=STORE)
    wait_until(lambda: whole_lines(feed))
    process.send_signal(getattr(signal, how))
    assert process.wait(30)
    with feed.open("ab") as file:
        file.write(b'{"torn": ')
    result = crawl("keygraph", flag, feed, source=path, settings=STORE)
    assert own(result.records) == expected(path)
    assert 0 < result.summary["posts"]["counted in an earlier run"] < 12_000


def rss(*titles, age=0):
    date = formatdate(time.time() - age, usegmt=True)
    items = "".join(f"<item><title>{t}</title><guid>{t}</guid><pubDate>{date}</pubDate></item>" for t in titles)
    return f'<?xml version="1.0" encoding="Shift_JIS"?><rss version="2.0"><channel>{items}</channel></rss>'.encode(
        "cp932"
    )


def test_polled_feeds_count_each_entry_once(serve, running, tmp_path, wait_until):
    site = serve({"/rss": in_turn(rss("①花火の日程"), Reply(status=404), rss("①花火の日程", "夕立の予報", age=9000))})
    process = running(source=f"{site.url}/rss", poll=1, interval=1)
    wait_until(lambda: whole_lines(tmp_path / "out.jsonl") == 2 and len(site.paths) > 3)
    process.send_signal(signal.SIGINT)
    process.wait(30)
    words = [({k["word"] for k in r["keywords"]}, r["posts"]) for r in read_lines(tmp_path / "out.jsonl")]
    assert words == [({"花火", "日程"}, 1), ({"夕立", "予報"}, 1)]


def test_scheduled_polls_of_two_feeds(serve, crawl):
    atom = '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>harbour festival</title></entry></feed>'
    site = serve({"/rss": in_turn(rss("花火"), rss("花火", "夕立")), "/atom": atom, "/page": "<p>no feed"})
    arguments = {"source": f"{site.url}/rss,{site.url}/atom", "poll": 0, "interval": "3000d", "settings": STORE}
    assert [crawl("keygraph", **arguments).records[-1]["posts"] for _ in range(2)] == [2, 3]
    assert "not an RSS or Atom feed" in crawl("keygraph", source=f"{site.url}/page").stderr


def event(number, text, operation="create"):
    commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": str(number)}
    record = {"record": {"text": text, "createdAt": "1999-01-01T00:00:00Z"}} if operation == "create" else {}
    return {"did": "did:plc:a", "time_us": (NOON + number // 2) * 10**6, "kind": "commit", "commit": commit | record}


@pytest.fixture
def jetstream():
    """Replays from the cursor, and hangs up after every 30 events."""
    events = [event(n, ["花火が上がった", "晩ご飯", "ＨＡＮＡＢＩ tonight", "hanabiya"][n % 4]) for n in range(120)]
    events[1], events[3] = event(1, "", "delete"), {"time_us": (NOON + 1) * 10**6, "kind": "identity"}
    cursors = []

    def answer(socket):
        cursors.append(int(parse_qs(urlsplit(socket.request.path).query).get("cursor", [0])[0]))
        left = [event for event in events if event["time_us"] >= cursors[-1]]
        for message in ["not JSON", " " * 2**21, *map(json.dumps, left[:30])]:
            socket.send(message)
        if len(left) <= 30:
            list(socket)

    with serve_sockets(answer, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/subscribe", cursors


def test_jetstream_has_no_gap_and_no_repeat(jetstream, running, tmp_path, wait_until):
    url, cursors = jetstream
    feed = tmp_path / "out.jsonl"
    for summaries in (1, 3):  # The last interval ends in silence.
        process = running("-o", feed, source=url, keyword="花火,hanabi", interval=20, settings=STORE | IMPATIENT)
        wait_until(lambda: whole_lines(feed) >= summaries)  # noqa: B023
        process.kill()
        process.wait()
    assert [(record["start"][11:19], record["posts"]) for record in read_lines(feed)] == [
        (f"12:00:{second:02}", 20) for second in (0, 20, 40)
    ]
    assert len(cursors) > 4 and all(cursors[1:])


def test_a_stalled_jetstream_is_left_and_its_silence_ends_no_interval(running, tmp_path, wait_until):
    events, connections = [event(n, "花火") for n in (34, 36, 38, 39, 39.5, 50)], []

    def answer(socket):
        connections.append(socket)
        for one in {1: events[:3], 2: [], 3: []}.get(len(connections), events):
            socket.send(json.dumps(one))
        list(socket)

    with serve_sockets(answer, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        running(source=f"ws://127.0.0.1:{server.socket.getsockname()[1]}/", interval=20, settings=IMPATIENT)
        wait_until(lambda: whole_lines(tmp_path / "out.jsonl"))
    assert read_lines(tmp_path / "out.jsonl")[0]["posts"] == 5


def test_jetstream_out_of_reach(crawl):
    result = crawl("keygraph", source=f"ws://127.0.0.1:{free_port()}/subscribe")
    assert (result.code, "Cannot connect to Jetstream" in result.stderr) == (1, True)


SPIDER = """
import dataclasses, json, sys, scrapy, saguru

@dataclasses.dataclass
class Comment:
    said: str
    at: dict

class Log:
    def open_spider(self):
        self.file = open("log.jsonl", "w")
    def process_item(self, item):
        print(json.dumps(item if isinstance(item, dict) else vars(item)), file=self.file)
        return item
    def close_spider(self):
        self.file.close()

class Own(scrapy.Spider):
    name = "own"
    custom_settings = {{"ADDONS": {{"saguru.Addon": 0}}, "ITEM_PIPELINES": {{Log: 300}}, **{settings}}}
    async def start(self):
        for post in map(json.loads, reversed({lines})):
            yield {item}
    def closed(self, reason):
        print("saguru.extractors.keygraph" in sys.modules)
"""


def run_spider(tmp_path, item, **settings):
    settings |= {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    (tmp_path / "own.py").write_text(SPIDER.format(item=item, settings=settings, lines=LINES), "utf-8")
    result = run([sys.executable, "-m", "scrapy", "runspider", "own.py", "-L", "WARNING"], tmp_path)
    assert (result.code, result.stderr) == (0, "")
    return result, read_lines(tmp_path / "log.jsonl")


@pytest.mark.parametrize("reactor", ["asyncioreactor.AsyncioSelectorReactor", "selectreactor.SelectReactor"])
def test_any_spiders_posts_reach_its_pipelines_before_they_close(tmp_path, reactor):
    settings = {"TWISTED_REACTOR": f"twisted.internet.{reactor}"}
    if "select" in reactor:
        (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = theirs\n")
        (tmp_path / "theirs.py").write_text("FORCE_CRAWLER_PROCESS = True\n")
    assert own(run_spider(tmp_path, "saguru.Post(**post)", **settings)[1]) == expected()


def test_a_users_items_feed_it_and_pass_on(tmp_path):
    fields = {"text_field": "said", "time_field": "at.time"}
    _, items = run_spider(tmp_path, 'Comment(post["text"], post)', SAGURU_KEYGRAPH=fields)
    assert [item["at"] for item in items[:52]] == [json.loads(line) for line in reversed(LINES)]
    assert own(items[52:]) == expected()


def test_closespider_keeps_the_last_summary(crawl, write):
    path = write("posts.jsonl", long_stream(12_000))
    result = crawl("keygraph", source=path, settings={"CLOSESPIDER_ITEMCOUNT": 1})
    assert sum(record["posts"] for record in result.records) == result.summary["posts"]["read"] < 12_000


def test_a_crawl_without_posts_loads_nothing(tmp_path):
    result, items = run_spider(tmp_path, "post")
    assert (result.stdout.strip(), len(items)) == ("False", 52)
