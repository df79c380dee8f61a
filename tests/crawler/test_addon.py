"""saguru inside other people's projects."""

import json
import sys
from pathlib import Path

import openpyxl
import pytest
from loopback import shop
from running import read_lines, run

EXAMPLES = Path(__file__).parents[2] / "examples"
QUIET = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0", "-s", "DOWNLOAD_DELAY=0", "-L", "WARNING"]

SETTINGS = """
import saguru
SPIDER_MODULES = ["crawler.spiders"]
ADDONS = {"saguru.Addon": 0}
FEED_EXPORTERS = saguru.FEED_EXPORTERS
ITEM_PIPELINES = {"crawler.pipelines.Stamp": 300}
USER_AGENT = "their-agent"
SAGURU_WORKERS = 1
"""
MODELS = """
import dataclasses, attrs, scrapy

@dataclasses.dataclass
class Plain:
    own: str

@attrs.define
class Slotted:
    own: str

class Classic(scrapy.Item):
    own = scrapy.Field()
"""
PIPELINES = """
class Stamp:
    def process_item(self, item):
        assert not type(item).__module__.startswith("saguru")
        return {**item, "stamped": True} if isinstance(item, dict) else item
"""
SPIDERS = """
import saguru
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider
from crawler.models import Classic, Plain, Slotted

def items(response):
    yield saguru.Page.from_response(response, keyword=response.css("h1::text").get(), columns={"shelf": 7})
    yield from ({"own": "dict"}, Plain("dataclass"), Slotted("attrs"), Classic(own="item"))

class Links(CrawlSpider):
    name = "links"
    rules = [Rule(LinkExtractor(), callback="parse_shop")]

    def __init__(self, site):
        super().__init__(start_urls=[site])

    def parse_shop(self, response):
        return items(response)

class Map(SitemapSpider):
    name = "map"

    def __init__(self, site):
        super().__init__(sitemap_urls=[site + "/sitemap.xml"])

    def parse(self, response):
        return items(response)
"""


@pytest.fixture
def site(serve):
    site = serve({"/": '<meta charset="utf-8"><li><a href="/shop">喫茶こもれび</a>', "/shop": shop("喫茶こもれび")})
    site.routes["/sitemap.xml"] = f"<urlset><url><loc>{site.url}/shop</loc></url></urlset>"
    return site


@pytest.fixture
def scrapy(tmp_path):
    def go(*words):
        done = run([sys.executable, "-m", "scrapy", *map(str, words), *QUIET, "-O", "out.jsonl"], tmp_path)
        assert (done.code, "Traceback" in done.stderr, "Dropped" in done.stderr) == (0, False, False), done.stderr
        return done

    return go


@pytest.mark.parametrize("spider", ["links", "map"])
def test_in_a_project_called_crawler_with_its_own_models_and_pipelines(site, scrapy, write, tmp_path, spider):
    write("scrapy.cfg", "[settings]\ndefault = crawler.settings\n")
    for name, text in {
        "__init__": "",
        "settings": SETTINGS,
        "models": MODELS,
        "pipelines": PIPELINES,
        "spiders": SPIDERS,
    }.items():
        write(f"crawler/{name}.py", text)
    done = scrapy("crawl", spider, "-a", f"site={site.url}", "-O", "out.xlsx", "-O", "%(kind)s.jsonl")
    assert len(read_lines(tmp_path / "attribute.jsonl")) == 3
    assert sorted(record["own"] for record in done.records if "own" in record) == ["attrs", "dataclass", "dict", "item"]
    assert [(r["shelf"], r["stamped"]) for r in done.records if r.get("kind") == "attribute"] == [(7, True)] * 3
    assert {(seen.headers["User-Agent"], seen.path == "/robots.txt") for seen in site.log} == {("their-agent", False)}
    assert sorted(openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames) == ["attribute", "items"]


def test_a_script_with_no_main_guard_and_many_pages_from_start(write, tmp_path):
    script = f"""
import scrapy, saguru
from scrapy.crawler import CrawlerProcess

BODY = {shop("喫茶こもれび")!r}.encode()

class Saved(scrapy.Spider):
    name = "saved"
    most = 0

    async def start(self):
        for number in range(400):
            yield saguru.Page(url=f"https://a.example/{{number}}", body=BODY, extract=["attributes"])
            Saved.most = max(Saved.most, self.crawler.engine.scraper.slot.itemproc_size)

process = CrawlerProcess({{"ADDONS": {{"saguru.Addon": 0}}, "FEEDS": {{"out.jsonl": {{"format": "jsonl"}}}},
    "SAGURU_WORKERS": 2, "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "LOG_LEVEL": "ERROR"}})
crawler = process.create_crawler(Saved)
process.crawl(crawler)
process.start()
print(Saved.most, crawler.stats.get_value("item_dropped_count"), crawler.stats.get_value("item_scraped_count"))
"""
    done = run([sys.executable, write("script.py", script)], tmp_path)
    most, dropped, scraped = map(int, done.stdout.split())
    assert (len(done.records), scraped, dropped) == (1200, 1200, 0)
    assert most <= 64


def test_the_example_spider(site, scrapy):
    assert scrapy("runspider", EXAMPLES / "shops_spider.py", "-a", f"start={site.url}").values() == ["03-5550-0100"]


@pytest.mark.parametrize("workers", [0, 1])
def test_the_example_extractor_and_search_spider(scrapy, write, workers):
    write("web/index.html", '<meta charset="utf-8"><h1>喫茶こもれび</h1><a href="menu.html">メニュー</a>')
    write("web/menu.html", '<meta charset="utf-8"><h1>喫茶こもれび</h1><p>プリン 480円<p>ナポリタン 1,100円')
    settings = ["-s", "SAGURU_LOCAL_PATH=web", "-s", f"SAGURU_WORKERS={workers}"]
    done = scrapy("runspider", EXAMPLES / "prices.py", "-a", "keyword=喫茶こもれび", "-a", "search=local", *settings)
    assert [(r["kind"], r["item"], r["value"]) for r in done.records] == [
        ("price", "プリン", 480),
        ("price", "ナポリタン", 1100),
    ]


@pytest.mark.needs("chromium")
def test_the_javascript_example(serve, scrapy):
    script = f"document.body.innerHTML = {json.dumps(shop('喫茶こもれび'))}"
    site = serve({"/": f'<meta charset="Shift_JIS"><body><script>{script}</script>'})
    done = scrapy(
        "runspider", EXAMPLES / "javascript_spider.py", "-a", f"start={site.url}", "-a", "keyword=喫茶こもれび"
    )
    assert done.values() == ["03-5550-0100"]


def test_a_projects_own_attribute_words_go_into_the_query(crawl, write):
    write("web/a.html", shop("青葉池", extra="<p>釣堀"))
    settings = {"SAGURU_LOCAL_PATH": "web", "SAGURU_ATTRIBUTE_WORDS": {"釣堀": ["魚種", "定休日"]}}
    done = crawl(keyword="青葉池", hypernym="釣堀", search="local", settings=settings)
    assert {record["query"] for record in done.records} == {'"青葉池" 釣堀 魚種 OR 定休日'}


def test_a_cp932_console_and_an_ascii_locale(command, write, tmp_path):
    write("a.html", shop("Café 😀", extra="<p>한국어"))
    write("seeds.csv", "keyword,source\nCafé,a.html\n𠮷野家 😀,a.html\n")
    env = {"PYTHONIOENCODING": "cp932", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert command("crawl", "profiles", "-a", "seeds=seeds.csv", "-O", "out.jsonl", "-O", "out.csv", env=env).code == 0
    assert sorted(record["keyword"] for record in read_lines(tmp_path / "out.jsonl")) == ["Café", "𠮷野家 😀"]


def test_help_version_and_list_work_in_any_folder(command):
    assert "saguru crawl attributes -a" in command("--help").stdout
    assert command("--version").stdout.startswith("saguru 0.")
    spiders = command("list").stdout.split()
    assert {"attributes", "profiles", "recipes", "reputation"} <= set(spiders)
    for spider in spiders:
        assert f"saguru crawl {spider} -a" in command("crawl", spider, "--help").stdout


def test_a_missing_extra_names_its_install_command(monkeypatch):
    from saguru.crawler.extras import require
    from saguru.pipelines.errors import CannotRun

    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(CannotRun, match=r'pip install "\.\[parquet\]"'):
        require("pyarrow", "parquet", "A Parquet feed")
