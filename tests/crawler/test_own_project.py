"""saguru's spiders among the pipelines, middlewares and settings that Scrapy projects have."""

import sys
from itertools import pairwise

import pytest
from loopback import Reply, in_turn, searxng, shop
from running import crawl_command, run

PARTS = """
import os
import saguru
from scrapy.exceptions import DropItem, IgnoreRequest

class PhonesOnly:
    def process_item(self, item):
        if item["attribute"] != "電話番号":
            raise DropItem("no phone")
        return item

class Insert:
    def process_item(self, item):
        if item.pop("key") and item["attribute"] == "電話番号" and os.path.exists("down"):
            raise OSError("the database is down")
        return item

class Broken:
    def process_item(self, item):
        raise OSError("the database is down")

class Commit:
    def process_item(self, item):
        return item

    def close_spider(self):
        if os.path.exists("down"):
            raise OSError("the database is down")

class BlockList:
    def process_request(self, request):
        raise IgnoreRequest

class Addon:
    def update_settings(self, settings):
        settings.set("ITEM_PIPELINES", {PhonesOnly: 300}, "addon")

class Shops(saguru.SearchSpider):
    name = "shops"
    extract = ("attributes",)
    allowed_domains = ["shop.example"]
"""
TWO_CRAWLS = """
from scrapy.crawler import CrawlerProcess
from scrapy.utils.project import get_project_settings

process = CrawlerProcess(get_project_settings())
for path in "ab":
    process.crawl("attributes", source="{url}/" + path)
process.start()
"""


@pytest.fixture(autouse=True)
def parts(write):
    write("parts.py", PARTS)


@pytest.fixture
def site(serve):
    return serve({"*": shop("あ店")})


@pytest.fixture
def project(tmp_path):
    """Runs Python in a project as ``scrapy startproject`` makes it."""
    assert run([sys.executable, "-m", "scrapy", "startproject", "shopbot", "."], tmp_path).code == 0
    with (tmp_path / "shopbot/settings.py").open("a") as settings:
        settings.write("import saguru\nSPIDER_MODULES += saguru.SPIDER_MODULES\nSAGURU_SUMMARY = 'summary.json'\n")
    return lambda *words: run([sys.executable, *map(str, words)], tmp_path)


def test_two_crawls_in_a_script_share_a_hosts_pace(project, site, write):
    done = project(write("script.py", TWO_CRAWLS.format(url=site.url)))
    assert (done.code, sorted(site.paths)) == (0, ["/a", "/b"])
    assert min(later.time - earlier.time for earlier, later in pairwise(site.log)) > 0.3


def test_a_crawl_that_cannot_start_under_scrapy_leaves_no_stale_summary(project, write, tmp_path):
    words = ["-m", "scrapy", "crawl", "attributes", "-a", f"source={write('a.html', shop('あ店'))}"]
    assert project(*words).summary["status"] == "done"
    assert project(*words, "-s", "SAGURU_ONLY_NEW=1").summary["status"] == "could_not_run"
    with (tmp_path / "shopbot/settings.py").open("a") as settings:
        settings.write("COMMANDS_MODULE = saguru.COMMANDS_MODULE\n")
    done = project(*words, "-a", "folow=1")
    assert (done.code, "Traceback" in done.stderr, "Did you mean" in done.summary["stopped"]) == (1, False, True)


def test_explaining_a_page_leaves_the_last_crawls_summary_alone(project, site, tmp_path):
    with (tmp_path / "shopbot/settings.py").open("a") as settings:
        settings.write("COMMANDS_MODULE = saguru.COMMANDS_MODULE\n")
    project("-m", "scrapy", "crawl", "attributes", "-a", f"source={site.url}")
    done = project("-m", "scrapy", "explain", site.url, "-a", "extract=attributes")
    assert ("3 found" in done.stdout, done.summary["status"]) == (True, "done")


@pytest.mark.parametrize("settings", [{"ITEM_PIPELINES": {"parts.PhonesOnly": 1}}, {"ADDONS": {"parts.Addon": 0}}])
def test_a_pipeline_sees_only_records_and_its_drops_are_counted(crawl, site, settings):
    done = crawl(source=site.url, settings=settings)
    assert (done.code, len(done.records), done.summary["records"], done.summary["dropped"]) == (0, 1, 1, 2)


@pytest.mark.parametrize(("pipeline", "code", "again"), [("Insert", 3, 1), ("Commit", 1, 3)])
def test_records_that_a_pipeline_fails_on_come_again(command, site, write, pipeline, code, again):
    settings = ["SAGURU_STORE=s.db", "SAGURU_ONLY_NEW=1", "SAGURU_SUMMARY=summary.json", "DOWNLOAD_DELAY=0"]
    settings.append(f'ITEM_PIPELINES={{"parts.{pipeline}": 300}}')
    words = ["crawl", "attributes", "-a", f"source={site.url}", *(word for one in settings for word in ("-s", one))]
    down = write("down", "")
    assert command(*words).code == code
    down.unlink()
    second = command(*words)
    assert (second.code, second.summary["records"], "nothing was saved" in second.stderr) == (0, again, False)
    assert command(*words).summary["records"] == 0


def test_a_pipeline_that_fails_on_every_record_keeps_the_last_feed(crawl, command, site):
    crawl(source=site.url)
    done = command(*crawl_command(source=site.url, settings={"ITEM_PIPELINES": {"parts.Broken": 300}})[3:])
    assert (done.code, len(done.records), done.summary["pipeline_errors"]) == (1, 3, 3)


def test_a_time_limit_before_any_answer_keeps_the_last_feed(crawl, serve):
    site = serve({"/": in_turn(shop("あ店"), Reply(shop("あ店"), delay=1))})
    crawl(source=site.url)
    done = crawl(source=site.url, settings={"CLOSESPIDER_TIMEOUT": 0.2})
    assert (done.code, len(done.records), "closespider_timeout" in done.stderr) == (1, 3, True)


def test_robots_rules_for_your_user_agent_and_your_language_hold(crawl, site, write):
    site.routes["/robots.txt"] = "User-agent: shopbot\nDisallow: /b\n"
    settings = {"USER_AGENT": "shopbot/1.0", "DEFAULT_REQUEST_HEADERS": {"Accept-Language": "de"}}
    crawl(seeds=write("seeds.txt", f"{site.url}/a\n{site.url}/b\n"), language="en", settings=settings)
    assert (site.paths, {seen.headers["Accept-Language"] for seen in site.log}) == (["/a"], {"de"})


def test_allowed_domains_and_autothrottle_leave_the_search_alone(crawl, serve, site):
    engine = serve(searxng(lambda text: [site.url]))
    settings = {"SPIDER_MODULES": "parts", "SAGURU_SEARXNG_URL": engine.url, "LOG_LEVEL": "INFO"}
    settings |= {"AUTOTHROTTLE_ENABLED": 1, "AUTOTHROTTLE_DEBUG": 1}
    done = crawl("shops", keyword="あ店", search="searxng", settings=settings)
    assert (list(done.summary["failures"]), "slot: search" in done.stderr) == (["outside allowed_domains"], False)


def test_a_request_that_your_middleware_ignores_is_named_so(crawl, site):
    done = crawl(source=site.url, settings={"DOWNLOADER_MIDDLEWARES": {"parts.BlockList": 543}})
    assert done.summary["failures"] == {"ignored by a downloader middleware": 1}


def test_scrapys_cache_keeps_no_failure_and_no_old_copy_from_the_store(crawl, serve):
    cut = Reply("<html>" + shop("あ店")[:-70], ending="reset")
    site = serve({"/": in_turn(shop("あ店"), Reply(status=503), cut, shop("あ店", "03-5550-0200"))})
    crawl(source=site.url, settings={"SAGURU_STORE": "s.db"})
    for _ in range(2):
        done = crawl(source=site.url, settings={"SAGURU_STORE": "s.db", "HTTPCACHE_ENABLED": 1})
        assert (done.values(), len(site.paths)) == (["03-5550-0200"], 4)


@pytest.mark.parametrize(
    "settings", [{"TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor"}, {"TWISTED_REACTOR_ENABLED": 0}]
)
def test_another_reactor_is_refused(crawl, site, settings):
    done = crawl(source=site.url, settings=settings)
    assert (done.code, "default reactor" in done.stderr, site.log) == (1, True, [])


def test_a_download_handler_of_your_own_is_named(crawl, site):
    handlers = {"http": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"}
    done = crawl(source=site.url, settings={"DOWNLOAD_HANDLERS": handlers})
    assert (done.values(), "replaces saguru's http handler" in done.stderr) == (["03-5550-0100"], True)
