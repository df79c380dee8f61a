"""Scrapy's own settings, on spiders whose requests skip its scheduler."""

import sys

import pytest
from loopback import Reply, in_turn, redirect, shop
from running import crawl_command, run

OWN_COMPONENTS = {
    "DOWNLOADER_MIDDLEWARES": {"plugins.Stamp": 5},
    "ITEM_PIPELINES": {"plugins.Stamp": 500},
    "EXTENSIONS": {"plugins.Stamp": 0},
    "DOWNLOAD_HANDLERS": {"ftp": None},
}


@pytest.mark.parametrize("where", ["command line", "project"])
def test_components_of_your_own_are_added_to_ours_and_replace_none(where, crawl, serve, write, tmp_path):
    private = serve({"*": shop("奥の店")})
    site = serve({"/a": shop("あ店"), "/away": redirect(private.url)})
    seeds = write("seeds.txt", f"{site.url}/a\n{site.url}/away\n")
    if where == "project":
        lines = [f"{name} = {table!r}" for name, table in OWN_COMPONENTS.items()]
        write("mine.py", "\n".join(["from saguru import SPIDER_MODULES", *lines]))
        command = [sys.executable, "-m", "scrapy", *crawl_command(seeds=seeds)[3:]]
        done = run(command, tmp_path, {"SCRAPY_SETTINGS_MODULE": "mine"})
    else:
        done = crawl(seeds=seeds, settings=OWN_COMPONENTS)
    assert [record["stamp"] for record in done.records] == ["mine"] * 3
    assert ({seen.headers["X-Stamp"] for seen in site.log}, private.log) == ({"mine"}, [])
    assert done.summary["failures"] == {"private address (see SAGURU_ALLOWED_NETWORKS)": 1}


def test_jobdir_resumes(crawl, serve, write, tmp_path):
    site = serve({"/a": shop("あ店"), "/b": in_turn(Reply(delay=100), shop("い店", "03-5550-0200"))})
    seeds = write("seeds.txt", f"{site.url}/a\n{site.url}/b\n")
    first = crawl(seeds=seeds, settings={"JOBDIR": "job", "CLOSESPIDER_ITEMCOUNT": 1, "DOWNLOAD_TIMEOUT": 2})
    assert first.values() == ["03-5550-0100"]
    assert crawl(seeds=seeds, settings={"JOBDIR": "job"}).values() == ["03-5550-0100", "03-5550-0200"]
    assert (site.paths.count("/a"), (tmp_path / "job/saguru.db").exists()) == (1, True)


def test_what_cannot_take_effect_is_named(crawl, write):
    middlewares = {"plugins.Watcher": 500, "scrapy.spidermiddlewares.depth.DepthMiddleware": None}
    settings = {"DEPTH_LIMIT": 2, "HTTPERROR_ALLOWED_CODES": 404, "SPIDER_MIDDLEWARES": middlewares}
    done = crawl(source=write("a.html", shop("店")), settings=settings | {"JOBDIR": "job", "DEPTH_STATS_VERBOSE": 0})
    named = [line.split("WARNING: ")[1].partition(" has no effect")[0] for line in done.stderr.splitlines()[:-2]]
    assert named == ["DEPTH_LIMIT", "HTTPERROR_ALLOWED_CODES", "The spider middleware plugins.Watcher"]
    assert done.values() == ["03-5550-0100"]
