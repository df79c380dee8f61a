"""Stores that released versions wrote must open, whole, in every later one.

Running this file, with tests/support on PYTHONPATH, writes the present format's store.
"""

import io
import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from loopback import Site, shop
from running import crawl_command, run
from warcio.warcwriter import WARCWriter

from saguru.pipelines.migrations import MIGRATIONS
from saguru.pipelines.store import APPLICATION_ID, FORMAT_VERSION

STORES = Path(__file__).with_name("stores")
NIGHTLY = {"SAGURU_STORE": "store.db", "SAGURU_ONLY_NEW": True}
POSTS = [
    f'{{"time": "2026-04-01T09:{minute:02}:00+09:00", "text": "青葉駅の桜が満開 {minute}分咲きの公園"}}\n'
    for minute in range(30)
]


def crawl(folder, spider="attributes", *options, **arguments):
    done = run(crawl_command(spider, *options, settings=NIGHTLY, **arguments), folder)
    assert "Traceback" not in done.stderr
    return done


def save_page(folder, name, phone):
    """As a WARC, since a plain file's URL, and so its records' keys, would depend on the folder."""
    with (folder / f"{name}.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        body = io.BytesIO(shop("喫茶こもれび", phone).encode())
        writer.write_record(writer.create_warc_record(f"https://{name}.example/", "resource", body))


def write_store(folder):
    save_page(folder, "seen", "03-5550-0100")
    crawl(folder, source="seen.warc")
    crawl(folder, "attribute_words", hypernym="釣堀", source="seen.warc")
    crawl(folder, source=Site({"/": shop("あおば旅館", "0555-50-0100")}).url)
    crawl(folder, keyword="あおば旅館", search="local")
    (folder / "posts.jsonl").write_text("".join(POSTS[:20]), encoding="utf-8")
    crawl(folder, "keygraph", source="posts.jsonl", interval=600)
    save_page(folder, "unpublished", "03-5550-0200")
    crawl(folder, "attributes", "-O", "/dev/full:xlsx", source="unpublished.warc")
    with closing(sqlite3.connect(folder / "store.db")) as db:
        db.execute("VACUUM INTO ?", (str(STORES / f"format-{FORMAT_VERSION}.db"),))


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request, tmp_path):
    shutil.copy(STORES / f"format-{request.param}.db", tmp_path / "store.db")
    return tmp_path


def test_seen_records_keep_their_keys_ids_and_values(folder):
    save_page(folder, "seen", "03-5550-0199")
    assert [(r["change"], r["previous"]) for r in crawl(folder, source="seen.warc").records] == [
        ("changed", "03-5550-0100")
    ]


def test_an_unchanged_page_shows_no_change(folder):
    save_page(folder, "seen", "03-5550-0100")
    assert crawl(folder, source="seen.warc").summary["unchanged"] == 3


def test_format_2_still_knows_what_its_pages_showed_and_what_was_about_to_go(tmp_path):
    def changes():
        command = crawl_command(source="a.html", settings=NIGHTLY | {"SAGURU_REPORT_GONE": True})
        return run(command, tmp_path).records

    page = tmp_path / "a.html"
    page.write_text(whole := shop("喫茶こもれび"), encoding="utf-8")
    address, phone, holiday = changes()
    job = next(tmp_path.glob("store.db.*.lock")).name.split(".")[2]
    (tmp_path / "store.db").unlink()
    with closing(sqlite3.connect(tmp_path / "store.db")) as db, db:
        for migrate in MIGRATIONS[:2]:
            migrate(db)
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 2")
        db.executemany("INSERT INTO seen VALUES (:key, :id, '{}', 1)", [address, phone, holiday])
        for record in (phone, holiday):
            row = (job, record["seed_id"], record["key"], json.dumps(record))
            db.execute("INSERT INTO shown VALUES (?, ?, ?, ?, 1)", row)
        row = (job, address["key"], address["id"], json.dumps(address | {"change": "gone"}))
        db.execute("INSERT INTO spool VALUES (?, ?, ?, ?)", row)
    page.write_text(whole.replace("<tr><th>定休日</th><td>水曜日</td></tr>", ""), encoding="utf-8")
    assert [(r["change"], r["value"]) for r in changes()] == [("gone", address["value"]), ("gone", "水曜日")]
    page.write_text(whole, encoding="utf-8")
    assert [(r["change"], r["attribute"]) for r in changes()] == [("new", "住所"), ("new", "定休日")]


def test_an_unfinished_run_resumes(folder):
    done = crawl(folder, source="unpublished.warc")
    assert (done.values(), done.summary["seeds"]["resumed"]) == (["03-5550-0200"], 1)


def test_pages_their_index_and_learned_words_are_used(folder):
    done = crawl(folder, keyword="あおば旅館", hypernym="釣堀", search="local")
    assert (done.values(), done.summary["queries"]) == (["0555-50-0100"], 3)


def test_a_stream_goes_on_from_its_checkpoint(folder):
    (folder / "posts.jsonl").write_text("".join(POSTS), encoding="utf-8")
    done = crawl(folder, "keygraph", source="posts.jsonl", interval=600)
    assert [(r["start"][11:16], r["change"]) for r in done.records] == [("09:10", "changed"), ("09:20", "new")]
    assert [count for name, count in done.summary["posts"].items() if "earlier" in name] == [20]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(write_store(Path(name)))
