"""A run replaces nothing that it reads, reads nothing that a run wrote, and spares a good feed."""

import openpyxl
import pytest
from loopback import shop
from running import crawl_command, read_lines, start

from saguru.pipelines.own_output import Head

TABLE = "地区,世帯,人口\n東区,1200,3400\n西区,560,780\n"
POST = '{"time": "2026-04-01T09:00:00+09:00", "text": "青葉駅の桜が満開"}\n'
INPUTS = {"data/a.csv": TABLE, "data/1.csv": TABLE, "posts/day1.jsonl": POST, "seeds.csv": "source\ndata/a.csv\n"}
INPUTS |= {"words.txt": "桜\n"}


@pytest.mark.parametrize(
    ("spider", "feed", "arguments"),
    [
        ("tables", "data/a.csv", {"source": "data"}),
        ("tables", "link/a.csv", {"source": "data"}),
        ("tables", "data/%(batch_id)d.csv", {"source": "data"}),
        ("tables", "data/%(keyword)s.csv", {"source": "data", "keyword": "a"}),
        ("tables", "data/a.csv", {"source": "data/1.csv", "follow": 1}),
        ("tables", "data/a.csv", {"seeds": "seeds.csv"}),
        ("tables", "data/a.csv", {"keyword": "人口", "search": "local", "settings": {"SAGURU_LOCAL_PATH": "data"}}),
        ("tables", "out.csv", {"seeds": "seeds.csv", "settings": {"SAGURU_SUMMARY": "seeds.csv"}}),
        ("tables", "out.csv", {"seeds": "seeds.csv", "settings": {"SAGURU_FAILED_SEEDS": "seeds.csv"}}),
        ("tables", "out.csv", {"source": "data", "settings": {"SAGURU_STORE": "./out.csv"}}),
        ("tables", "out.json", {"source": "data", "settings": {"SAGURU_SUMMARY": "out.json"}}),
        ("keygraph", "posts/day1.jsonl", {"source": "posts"}),
        ("keygraph", "words.txt:csv", {"source": "posts", "stop_words": "words.txt"}),
    ],
)
def test_an_output_that_would_replace_an_input_is_refused(crawl, write, tmp_path, spider, feed, arguments):
    paths = {write(name, text): text for name, text in INPUTS.items()}
    (tmp_path / "link").symlink_to("data")
    done = crawl(spider, "-O", feed, **arguments)
    assert (done.code, "another name" in done.stderr, list(tmp_path.glob("out.*"))) == (1, True, [])
    assert {path: path.read_text(encoding="utf-8") for path in paths} == paths


def test_a_log_that_is_named_like_an_input_is_refused(crawl, write):
    path = write("a.csv", TABLE)
    done = crawl("tables", "--logfile", "./a.csv", source="a.csv", settings={"LOG_FILE_APPEND": 0})
    assert (done.code, "another name" in done.stderr, path.read_text(encoding="utf-8")) == (2, True, TABLE)


def test_earlier_output_is_known_by_its_content_and_may_be_replaced(crawl, write, tmp_path):
    write("a.csv", TABLE)
    packed = {"format": "csv", "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
    feeds = {f"cells.{kind}": {"format": kind} for kind in ("csv", "xlsx", "xml", "html", "json", "jsonl", "parquet")}
    feeds |= {"cells.csv.gz": packed, "bare.csv": {"format": "csv", "item_export_kwargs": {"include_headers_line": 0}}}
    some = {f"some.{kind}": {"format": kind, "fields": {"value": "値", "cell": "cell"}} for kind in ("csv", "xlsx")}
    feeds = {name: options | {"overwrite": True} for name, options in (feeds | some).items()}
    settings = {"FEEDS": feeds, "SAGURU_STORE": "store.sqlite", "SAGURU_SUMMARY": "last.txt"}
    assert ["4 records" in crawl("tables", source=".", settings=settings).stderr for _ in range(2)] == [True, True]
    for name in some:
        (tmp_path / name).unlink()
    openpyxl.load_workbook(tmp_path / "cells.xlsx").save(tmp_path / "saved again.xlsx")
    text = (tmp_path / "cells.csv").read_text(encoding="utf-8-sig")
    write("saved again.csv", f"メモ\n{text}".replace(",", ";").encode("cp932"))
    write("saved again.txt", text.replace(",", "\t").encode("utf-16"))
    done = crawl("tables", source=".")
    assert (done.code, done.summary["pages"], len(done.records)) == (0, 1, 4)
    assert crawl("tables", keyword="人口", search="local", settings={"SAGURU_LOCAL_PATH": "."}).summary["pages"] == 1
    assert crawl("tables", source="cells.csv").records


def test_a_table_that_only_shares_our_column_names_is_a_document(write):
    assert not Head.of(write("plants.csv", "kind,seed_number,seed_id\nrice,12,A-1\n")).is_ours


def test_failed_seeds_can_be_tried_again_into_the_same_feed(crawl, write):
    write("a.html", shop("喫茶こもれび"))
    crawl(seeds=write("seeds.csv", "source\na.html\nb.html\nc.html\n"))
    write("b.html", shop("あおば旅館"))
    done = crawl("attributes", "-o", "out.jsonl", seeds="out.jsonl.failed.jsonl")
    assert (len(done.records), len(read_lines(done.folder / "out.jsonl.failed.jsonl"))) == (6, 1)


@pytest.mark.parametrize("option", ["-O", "-o"])
def test_two_runs_cannot_write_one_json_lines_feed(crawl, serve, write, tmp_path, wait_until, option):
    hold = [True]
    site = serve({"/1": shop("一号館"), "/2": lambda _: (wait_until(lambda: not hold), shop("二号館"))[1]})
    seeds = write("seeds.txt", f"{site.url}/1\n{site.url}/2\n")
    first = start(crawl_command("attributes", option, "out.jsonl", seeds=seeds), tmp_path)
    wait_until((tmp_path / "out.jsonl").exists)
    second = crawl("attributes", option, "out.jsonl", source=write("a.html", shop("喫茶こもれび")))
    hold.clear()
    assert (first.wait(60), second.code, "another run is writing" in second.stderr) == (0, 1, True)
    assert [record["url"][-1] for record in second.records] == list("111222")
    assert not list(tmp_path.glob("*.lock"))


def test_a_record_is_not_added_to_an_unfinished_line(crawl, write):
    write("out.jsonl", '{"memo": 1}')
    assert len(crawl("attributes", "-o", "out.jsonl", source=write("a.html", shop("店"))).records) == 4


def test_a_source_that_has_nothing_today_leaves_the_last_feed(crawl, serve, tmp_path):
    site = serve({"/": shop("喫茶こもれび")})
    (tmp_path / "empty").mkdir()
    good = crawl(source=f"{site.url}/").records
    assert len(good) == 3
    footer = "<table><tr><th>電話番号</th><td>03-5550-0999</td></tr><tr><th>定休日</th><td>日曜日</td></tr></table>"
    for page, cause in [
        (f"<meta charset=utf-8><h1>ただいまメンテナンス中です</h1>{footer}", "maintenance page"),
        ("<title>Komorebi</title><p>We are down for maintenance.</p>", "maintenance page"),
        ("<title>Komorebi</title><p>Polishing the cups. Come back at noon!</p>", "gave records before"),
    ]:
        site.routes["/"] = page
        done = crawl(source=f"{site.url}/")
        assert (done.code, done.records, cause in done.stderr) == (1, good, True)
    stored = {"source": f"{site.url}/", "settings": {"SAGURU_STORE": "store.db"}}
    assert [crawl(**stored).records for _ in range(2)] == [good, good]  # The second run does not count it as done.
    done = crawl(source="empty")
    assert (done.code, done.records, "no document in" in done.stderr) == (1, good, True)
    site.routes["/"] = shop("喫茶こもれび", extra="<p>テラス席はメンテナンス中です。</p>")
    assert crawl(source=f"{site.url}/").code == 0
