"""Scrapy's own settings, on spiders whose requests skip its scheduler."""

from loopback import Reply, in_turn, shop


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
    run = crawl(source=write("a.html", shop("店")), settings=settings | {"JOBDIR": "job", "DEPTH_STATS_VERBOSE": 0})
    named = [line.split("WARNING: ")[1].partition(" has no effect")[0] for line in run.stderr.splitlines()[:-2]]
    assert named == ["DEPTH_LIMIT", "HTTPERROR_ALLOWED_CODES", "The spider middleware plugins.Watcher"]
    assert run.values() == ["03-5550-0100"]
