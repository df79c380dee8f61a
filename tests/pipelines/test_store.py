import random
import resource
import shutil
import sqlite3
import time
import zlib
from contextlib import closing

import openpyxl
import pytest
from loopback import Reply, redirect, searxng, shop
from running import crawl_command, read_lines, run, start

from saguru.pipelines.store import FORMAT_VERSION, Store

NIGHTLY = {"SAGURU_STORE": "store.db", "SAGURU_ONLY_NEW": True}


@pytest.fixture
def shops(serve, write):
    """Serves some shops, with validators, and writes their seed file."""

    def make(count, delay=0):
        phones = {number: f"03-5550-{number:04}" for number in range(count)}

        def page(seen):
            number = int(seen.path[1:])
            if seen.headers["If-None-Match"] == phones[number]:
                site.spared += 1
                return Reply(status=304)
            return Reply(shop(f"店{number}号館", phones[number]), headers={"ETag": phones[number]}, delay=delay)

        site = serve({"*": page})
        site.phones, site.spared = phones, 0
        write("seeds.csv", "keyword,source\n" + "".join(f"店{n}号館,{site.url}/{n}\n" for n in range(count)))
        return site

    return make


def ids_in(path):
    if path.suffix == ".jsonl":
        return sorted(record["id"] for record in read_lines(path))
    header, *rows = openpyxl.load_workbook(path, read_only=True).active.values
    return sorted(row[header.index("id")] for row in rows)


def test_a_later_run_exports_only_what_changed(crawl, shops):
    site = shops(3)
    assert [record["change"] for record in crawl(seeds="seeds.csv", settings=NIGHTLY).records] == ["new"] * 9
    unchanged = crawl(seeds="seeds.csv", settings=NIGHTLY)
    assert (unchanged.code, unchanged.records, site.spared) == (0, [], 3)
    site.phones[1] = "03-5550-9999"
    (changed,) = crawl(seeds="seeds.csv", settings=NIGHTLY).records
    assert (changed["change"], changed["previous"], changed["value"]) == ("changed", "03-5550-0001", "03-5550-9999")
    site.phones[1] = "03-5550-0001"
    assert crawl(seeds="seeds.csv", settings=NIGHTLY).values() == ["03-5550-0001"]


def test_a_review_that_moves_to_the_next_page_is_not_new(crawl, serve):
    old = "喫茶こもれびのプリンは固めで本当に美味しかった。店員さんも親切で、また行きたいと思います。"
    new = "喫茶こもれびに行きましたが、コーヒーがぬるくて残念でした。待ち時間も長く、もう行かないと思う。"
    head = '<meta charset="utf-8"><title>喫茶こもれびの口コミ</title><h1>喫茶こもれびの口コミ</h1><p>'
    site = serve({"/1": head + old})
    arguments = {"keyword": "喫茶こもれび", "source": f"{site.url}/1", "follow": 1, "settings": NIGHTLY}
    assert [record["text"] for record in crawl("reputation", **arguments).records] == [old]
    site.routes |= {"/1": f'{head}{new}</p><a rel="next" href="/2">次へ</a>', "/2": head + old}
    assert [record["text"] for record in crawl("reputation", **arguments).records] == [new]
    assert "/2" in site.paths


def test_a_site_that_is_down_is_a_failure_and_not_a_change(crawl, shops):
    site = shops(2)
    crawl(seeds="seeds.csv", settings=NIGHTLY)
    site.routes["/1"] = Reply(status=503)
    down = crawl(seeds="seeds.csv", settings=NIGHTLY)
    assert (down.code, down.records) == (3, [])
    del site.routes["/1"]
    assert crawl(seeds="seeds.csv", settings=NIGHTLY).records == []


@pytest.mark.parametrize(("option", "name"), [("-O", "out.jsonl"), ("-O", "out.xlsx"), ("-o", "out.jsonl")])
def test_killed_runs_lose_nothing_and_repeat_no_finished_seed(crawl, shops, tmp_path, wait_until, option, name):
    site = shops(120, delay=0.005)
    crawl("attributes", "-O", "whole.jsonl", seeds="seeds.csv")
    site.log.clear()
    command = crawl_command("attributes", option, name, seeds="seeds.csv", settings=NIGHTLY)
    chance = random.Random(name)
    for _ in range(3):
        process, moment = start(command, tmp_path), len(site.paths) + chance.randint(5, 30)
        wait_until(lambda moment=moment: len(site.paths) >= moment)
        process.kill()
        process.wait()
    last = run(command, tmp_path)
    assert (last.code, ids_in(tmp_path / name)) == (0, ids_in(tmp_path / "whole.jsonl"))
    assert last.summary["seeds"]["resumed"] > 0
    assert len(site.paths) <= 120 + 120 - last.summary["seeds"]["resumed"]
    assert not list(tmp_path.glob("*.partial"))


def test_a_run_that_was_closed_early_is_finished_by_the_next(crawl, shops):
    shops(60, delay=0.01)
    command = {"seeds": "seeds.csv", "settings": NIGHTLY}
    part = crawl(seeds="seeds.csv", settings=NIGHTLY | {"CLOSESPIDER_ITEMCOUNT": 6}).records
    assert 6 <= len(part) < 180
    assert len({record["id"] for record in crawl(**command).records}) == 180
    assert crawl(**command).records == []


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_records_are_not_seen_until_their_feed_is_written(crawl, shops, tmp_path, name):
    site = shops(20)
    (tmp_path / name).symlink_to("/dev/full")
    full = crawl("attributes", "-O", name, seeds="seeds.csv", settings=NIGHTLY)
    assert full.code == 1
    assert "No space left on device" in full.stderr
    (tmp_path / name).unlink()
    site.log.clear()
    again = crawl("attributes", "-O", name, seeds="seeds.csv", settings=NIGHTLY)
    assert (again.code, len(ids_in(tmp_path / name))) == (0, 60)
    assert len(site.paths) == 20 - again.summary["seeds"]["resumed"] < 20


def test_a_store_that_cannot_grow_stops_the_run_and_loses_nothing(crawl, shops, tmp_path):
    shops(100)
    command = crawl_command(seeds="seeds.csv", settings=NIGHTLY)
    cramped = run(command, tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)))
    assert cramped.code != 0
    assert "Cannot write to the store" in cramped.stderr
    assert "Traceback" not in cramped.stderr
    assert len(set(ids_in(run(command, tmp_path).folder / "out.jsonl"))) == 300


def test_overlapping_runs_export_each_record_once(crawl, shops, tmp_path, wait_until):
    site = shops(60, delay=0.05)
    shutil.copy(tmp_path / "seeds.csv", tmp_path / "again.csv")
    answer = site.routes["*"]
    hold = [True]
    site.routes["/59"] = lambda seen: (wait_until(lambda: not hold), answer)[1]
    first = start(crawl_command("attributes", "-O", "a.jsonl", seeds="seeds.csv", settings=NIGHTLY), tmp_path)
    other = start(crawl_command("attributes", "-O", "b.jsonl", seeds="again.csv", settings=NIGHTLY), tmp_path)
    wait_until(lambda: site.paths.count("/59") == 2)
    same = crawl("attributes", "-O", "c.jsonl", seeds="seeds.csv", settings=NIGHTLY)
    hold.clear()
    assert (first.wait(60), other.wait(60), same.code) == (0, 0, 1)
    assert "still running" in same.stderr
    ids = ids_in(tmp_path / "a.jsonl") + ids_in(tmp_path / "b.jsonl")
    assert len(ids) == len(set(ids)) == 180


def test_a_run_with_no_feed_uses_up_no_record(command, crawl, write):
    write("a.html", shop("喫茶こもれび"))
    command("crawl", "attributes", "-a", "source=a.html", "-s", "SAGURU_STORE=store.db", "-s", "SAGURU_ONLY_NEW=1")
    assert len(crawl(source="a.html", settings=NIGHTLY).records) == 3


def test_a_second_run_cannot_write_into_a_feed_that_is_being_written(crawl, shops, write, tmp_path, wait_until):
    site, hold = shops(2), [True]
    answer = site.routes["*"]
    site.routes["/1"] = lambda seen: (wait_until(lambda: not hold), answer)[1]
    first = start(crawl_command("attributes", "-o", "out.jsonl", seeds="seeds.csv", settings=NIGHTLY), tmp_path)
    wait_until((tmp_path / "out.jsonl.partial").exists)
    other = {"source": write("a.html", shop("喫茶こもれび")), "settings": NIGHTLY}
    assert "another run is writing" in crawl("attributes", "-o", "out.jsonl", **other).stderr
    hold.clear()
    assert (first.wait(60), len(crawl("attributes", "-o", "out.jsonl", **other).records)) == (0, 9)


def newer_store(path):
    store = Store(path)
    store.db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    store.close()


def foreign_database(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE customers (name)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer_store, "from a newer saguru"),
        (foreign_database, "another program's database"),
        (lambda path: path.write_text("keyword\n" * 100), "is not a saguru store"),
    ],
)
def test_what_is_not_our_store_is_refused_untouched(crawl, write, tmp_path, make, cause):
    make(tmp_path / "store.db")
    before = (tmp_path / "store.db").read_bytes()
    refused = crawl(source=write("a.html", shop("喫茶こもれび")), settings=NIGHTLY)
    assert (refused.code, (tmp_path / "store.db").read_bytes()) == (1, before)
    assert cause in refused.stderr
    assert refused.summary["status"] == "could_not_run"


def test_pruning_forgets_only_what_no_run_has_met_lately(crawl, command, shops, tmp_path, write):
    shops(2)
    crawl(seeds="seeds.csv", settings=NIGHTLY)
    with closing(sqlite3.connect(tmp_path / "store.db")) as db, db:
        for table in ("seen", "pages"):
            db.execute(f"UPDATE {table} SET used = ?", (time.time() - 100 * 86400,))
    crawl(seeds=write("one.csv", "\n".join((tmp_path / "seeds.csv").read_text().split("\n")[:2])), settings=NIGHTLY)
    assert command("prune", "store.db", "--days=-90").code == 2
    assert command("prune", "store.db", "--days", 90).stdout == "Forgot 3 records and 1 page.\n"
    assert crawl(seeds="seeds.csv", settings=NIGHTLY).values() == ["03-5550-0001"]


def test_what_cells_share_is_stored_once_and_pruning_erases_it(crawl, command, write, tmp_path):
    def table(rows):
        title = "".join(random.Random(1).choices("青葉市の地区別にみた世帯と人口の推移", k=80))
        write("a.csv", f"{title}\n地区,世帯,人口\n" + "".join(f"第{n}区,{n + 7},{n * 3}\n" for n in rows))
        return crawl("tables", source="a.csv", settings=NIGHTLY | {"SAGURU_REPORT_GONE": True}).summary["records"]

    assert table(range(2000)) == 4000
    assert (tmp_path / "store.db").stat().st_size < 4000 * 250
    assert table(n for n in range(2000) if n != 1234) == 2
    command("prune", "store.db", "--days", 90)
    with closing(sqlite3.connect(tmp_path / "store.db")) as db:
        kept = b"".join(zlib.decompress(block) for (block,) in db.execute("SELECT records FROM blocks")).decode()
    assert ("第1233区" in kept, "第1234区" in kept) == (True, False)


class TestProfiles:
    @pytest.fixture
    def site(self, serve, write):
        site = serve({"*": lambda seen: shop(f"店{seen.path[1]}号館")})
        site.routes |= searxng(lambda text: [f"{site.url}/{text[2]}"]) | {"/2": redirect("/2/")}
        write("seeds.txt", "店1号館\n店2号館\n")
        return site

    @pytest.fixture
    def profiles(self, crawl, site):
        settings = NIGHTLY | {"SAGURU_SEARXNG_URL": site.url}
        return lambda **more: crawl(
            "profiles", seeds="seeds.txt", search="searxng", results=1, settings=settings, **more
        )

    @pytest.mark.parametrize("path", ["/search", "/1", "/2"])
    def test_an_engine_or_site_that_is_down_changes_no_profile(self, site, profiles, path):
        assert len(profiles().records) == 2
        site.routes[path] = Reply(status=503)
        assert profiles().summary["records"] == 0

    def test_a_run_stopped_by_its_budget_is_finished_with_one_profile_per_seed(self, profiles):
        assert [record["status"] for record in profiles(max_queries=1).records] == ["failed", "failed"]
        assert [record["status"] for record in profiles().records] == ["found", "found"]
