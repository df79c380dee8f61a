"""``saguru.crawl``, as scripts, notebooks and servers call it."""

import asyncio
import json
import socket
import sys

import pandas as pd
import pytest
from loopback import Reply, free_port, shop
from running import run, start

import saguru

QUICK = {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0}
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def site(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return serve({"/": shop("喫茶こもれび"), "/inn": shop("青葉荘", "03-5550-0200")})


def phones(profiles):
    return [profile["attributes"][0]["values"][0]["value"] for profile in profiles]


def test_it_gives_plain_records_and_the_summary_twice_in_a_process(site, tmp_path):
    for keyword, path, phone in (("喫茶こもれび", "/", "03-5550-0100"), ("青葉荘", "/inn", "03-5550-0200")):
        records = saguru.crawl(
            "profiles", keyword=keyword, url=site.url + path, search="none", attributes=["電話番号"], settings=QUICK
        )
        assert phones(json.loads(json.dumps(records))) == [phone]
        assert (records.summary["seeds"]["found"], records.summary["feeds"]) == (1, [])
    assert not list(tmp_path.iterdir())


def test_seeds_may_be_a_dataframe_or_dicts_and_their_columns_come_through(site):
    rows = [
        {"会社名": "喫茶こもれび", "source": site.url, "顧客番号": 1234567890123},
        {"会社名": "青葉荘", "source": f"{site.url}/inn", "顧客番号": None},
    ]
    for seeds in (rows, pd.DataFrame(rows).set_index("会社名")):
        records = saguru.crawl("profiles", seeds=seeds, attributes="電話番号", settings=QUICK)
        records.sort(key=lambda record: record["seed_number"])
        assert phones(records) == ["03-5550-0100", "03-5550-0200"]
        assert [repr(record["顧客番号"]) for record in records] == ["1234567890123", "None"]


@pytest.mark.parametrize(
    ("spider", "arguments", "reason"),
    [
        ("profile", {}, "Did you mean 'profiles'"),
        ("attributes", {"keywrod": "a"}, "Did you mean 'keyword'"),
        ("attributes", {"source": f"http://127.0.0.1:{free_port()}/"}, "connection refused"),
        ("attributes", {"seeds": []}, "no usable seed"),
    ],
)
def test_a_run_that_fails_raises_with_the_reason(spider, arguments, reason):
    with pytest.raises(saguru.CrawlFailed, match=reason) as raised:
        saguru.crawl(spider, settings=QUICK, **arguments)
    assert raised.value.summary["exit_code"] == 1


def test_a_run_that_partly_fails_gives_the_rest_and_warns(site, tmp_path):
    with pytest.warns(RuntimeWarning, match="/gone: HTTP 404"):
        records = saguru.crawl("attributes", seeds=[{"source": site.url + p} for p in ("/", "/gone")], settings=QUICK)
    assert (len(records), records.summary["failed_seeds_file"], list(tmp_path.iterdir())) == (3, None, [])


def test_the_users_feeds_and_spider_class_work(site, write, tmp_path, monkeypatch):
    write("mine.py", "import saguru\nclass Mine(saguru.SearchSpider):\n  name = 'mine'\n  extract = ('attributes',)")
    monkeypatch.syspath_prepend(tmp_path)
    settings = QUICK | {"FEEDS": {tmp_path / "out.csv": {"format": "csv"}}}
    records = saguru.crawl(__import__("mine").Mine, source=site.url, settings=settings)
    assert (len(records), records.summary["feeds"]) == (3, [str(tmp_path / "out.csv")])
    assert "03-5550-0100" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_awaited_runs_go_on_side_by_side_and_end_when_cancelled(site):
    site.routes["/slow"] = Reply(shop("青葉荘"), delay=600)

    async def main():
        slow = asyncio.create_task(saguru.crawl_async("attributes", source=f"{site.url}/slow", settings=QUICK))
        records = await saguru.crawl_async("attributes", source=site.url, settings=QUICK)
        slow.cancel()
        await asyncio.wait([slow])
        return records, slow.cancelled(), await saguru.crawl("attributes", source=site.url, settings=QUICK)

    records, is_cancelled, again = asyncio.run(main())
    assert (len(records), is_cancelled, len(again)) == (3, True, 3)


def test_the_run_ends_when_its_caller_is_killed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import saguru; saguru.crawl('attributes', source='http://127.0.0.1:{server.getsockname()[1]}/')"
        caller = start([sys.executable, "-c", code], tmp_path, {"TMPDIR": str(tmp_path)})
        server.settimeout(60)
        with server.accept()[0] as connection:
            connection.recv(4096)
            caller.kill()
            caller.wait()
            connection.settimeout(20)  # The download's own limit is longer.
            assert connection.recv(1) == b""


def test_it_works_in_a_notebooks_kernel(site, tmp_path):
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    call = f"('attributes', source={site.url!r}, settings={QUICK!r})"
    cells = ["import saguru", *(f"print(len({how}{call}))" for how in ("saguru.crawl", "await saguru.crawl_async"))]
    notebook = NotebookClient(new_notebook(cells=list(map(new_code_cell, cells))), kernel_name="python3").execute()
    assert [output.text for cell in notebook.cells for output in cell.outputs] == ["3\n", "3\n"]


def test_the_plain_functions_load_no_extra(tmp_path):
    code = """
import dataclasses, sys, saguru
for read in (saguru.attributes, saguru.reputation, saguru.recipes, saguru.tables, saguru.lists, saguru.opinions):
    read("<h1>青葉荘</h1><p>創業：明治42年<script>a()</script>").to_json()
saguru.extract("<p>創業：明治42年", dataclasses.make_dataclass("Inn", [("創業", int)]))
print([name for name in ("mcp", "playwright", "pydantic", "pandas", "scrapy") if name in sys.modules])"""
    assert run([sys.executable, "-c", code], tmp_path).stdout == "[]\n"


def test_findings_turn_into_json():
    found = saguru.attributes("<h1>青葉荘</h1><p>創業：明治42年<br>客室数：18室")
    assert json.loads(found.to_json())[0]["normalized"] == {"type": "date", "value": "1909", "unit": None}
    assert "明治42年" in found.to_json()
    assert json.loads(saguru.KeyGraph().read(["台風が接近", "台風で欠航"]).to_json())[0]["posts"] == 2


def test_a_string_is_a_path_only_if_it_names_a_file(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("saved", shop("青葉荘"))
    assert len(saguru.attributes("saved")) == 3
    for missing in ("page.html", "my pages/店 1.HTM", "book.wk1"):
        with pytest.raises(FileNotFoundError):
            saguru.attributes(missing)
    assert [one.value for one in saguru.attributes("電話：03-5550-0100")] == ["03-5550-0100"]
    for text in ("メール：info@aoba.example", "Nice room.", "Version 1.5", "～です" * 999, "~nobody", "...", ""):
        assert isinstance(saguru.attributes(text), list)
