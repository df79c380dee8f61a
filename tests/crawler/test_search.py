"""One contract for every back end, each against a loopback server that answers as its service does."""

import random
from itertools import pairwise
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from loopback import Reply, in_turn, redirect, searxng, shop
from running import read_lines
from scrapy.settings import Settings

from saguru.crawler.defaults import user_agent
from saguru.crawler.search.brave import Brave
from saguru.crawler.search.budget import budget_of
from saguru.crawler.search.query import Query, Syntax, site_name
from saguru.crawler.search.web import Web
from saguru.crawler.search.wikipedia import Wikipedia

KEY = "secret-key-123"
NO_RESULTS = (
    '<div id="links"><div class="result result--no-result"><div class="result__body">No results.</div></div></div>'
)


def duckduckgo(urls, more):
    results = "".join(f'<div class="result__body"><h2>title</h2><a href="{url}">text</a></div>' for url in urls)
    end = int(urls[-1][-1]) + 1 if urls and more else 0
    offsets = {"Previous": end - 6, "Next": end}
    forms = "".join(
        f'<form><input type="submit" value="{label}"><input type="hidden" name="s" value="{offset}">'
        '<input type="hidden" name="vqd" value="4-token"></form>'
        for label, offset in offsets.items()
        if end and offset >= 0
    )
    return f"<html><body>{results or NO_RESULTS}{forms}</body></html>"


def wikipedia(urls, more):
    titles = [{"title": url.rpartition("/")[2]} for url in urls]
    return {"query": {"search": titles}, **({"continue": {"sroffset": 20}} if more else {})}


def brave(urls, more):
    return {
        "query": {"more_results_available": more},
        **({"web": {"results": [{"url": u} for u in urls]}} if urls else {}),
    }


def listing(name, member):
    return lambda urls, more: {name: [{member: url} for url in urls]}


class Service(NamedTuple):
    name: str
    reply: object
    page: object
    text: str
    japanese: tuple


SERVICES = [
    Service("web", duckduckgo, lambda p: int(p.get("s", 0)) // 3 + 1, "q", ("kl", "jp-jp")),
    Service("searxng", listing("results", "url"), lambda p: int(p["pageno"]), "q", ("language", "ja")),
    Service("brave", brave, lambda p: int(p["offset"]) + 1, "q", ("search_lang", "jp")),
    Service("wikipedia", wikipedia, lambda p: int(p["sroffset"]) // 20 + 1, "srsearch", ("list", "search")),
    Service("stand_ins.Own", listing("hits", "link"), lambda p: int(p["page"]), "q", ("lang", "ja")),
]  # fmt: skip


class Engine:
    """Serves three results a page, and the result pages too."""

    def __init__(self, service, serve, crawl):
        self.service, self._crawl = service, crawl
        self.site = serve({"*": lambda seen: shop("喫茶こもれび", extra=f"<p>{seen.target}</p>")})
        self.urls = [f"{self.site.url}/wiki/{number}" for number in range(7)]
        self.answer(self.normal)

    def normal(self, seen):
        page = self.service.page(seen.params)
        return self.service.reply(self.urls[3 * page - 3 : 3 * page], 3 * page < len(self.urls))

    def answer(self, *replies):
        self.site.routes["/search"] = self.site.routes["/w/api.php"] = in_turn(*replies)

    @property
    def requests(self):
        return [seen for seen in self.site.log if seen.path in ("/search", "/w/api.php")]

    def crawl(self, *options, settings=None, **arguments):
        env = {"STAND_IN": self.site.url, "SAGURU_SEARXNG_URL": self.site.url, "SAGURU_BRAVE_API_KEY": KEY}
        settings = {"SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8", **(settings or {})}
        arguments = arguments if "seeds" in arguments else {"keyword": "喫茶こもれび", **arguments}
        return self._crawl("attributes", *options, search=self.service.name, env=env, settings=settings, **arguments)


@pytest.fixture(params=SERVICES, ids=lambda service: service.name)
def engine(request, serve, crawl):
    return Engine(request.param, serve, crawl)


@pytest.fixture
def engine_of(serve, crawl):
    return lambda name: Engine(next(service for service in SERVICES if service.name == name), serve, crawl)


def ranks(run):
    return sorted({(record["rank"], record["url"].rpartition("/")[2]) for record in run.records})


class TestContract:
    def test_it_pages_until_enough_in_the_seeds_language(self, engine):
        run = engine.crawl(results=5)
        assert ranks(run) == [(number + 1, str(number)) for number in range(5)]
        assert [engine.service.page(seen.params) for seen in engine.requests] == [1, 2]
        assert engine.service.japanese in engine.requests[0].params.items()
        assert {record["query"] for record in run.records} == {engine.requests[0].params[engine.service.text]}

    def test_it_pages_until_the_end(self, engine):
        assert len(ranks(engine.crawl(results=50))) == 7
        assert len(engine.requests) <= 4

    def test_an_empty_reply_is_no_results(self, engine):
        engine.answer(engine.service.reply([], False))
        run = engine.crawl()
        assert (run.code, run.summary["seeds"]["empty"]) == (0, 1)
        assert "no search results" in run.stderr

    def test_it_waits_out_a_429(self, engine):
        engine.answer(Reply(status=429, headers={"Retry-After": "1"}), engine.normal)
        assert len(ranks(engine.crawl(results=3))) == 3
        assert engine.requests[1].time - engine.requests[0].time >= 1

    @pytest.mark.parametrize(
        ("reply", "reason"),
        [(Reply(status=502), "HTTP 502"), ("<p>{nonsense", "malformed"), (Reply(delay=5), "timed out")],
        ids=["5xx", "malformed", "time-out"],
    )
    def test_a_failed_search_is_not_no_results(self, engine, reply, reason):
        engine.answer(reply)
        run = engine.crawl(settings={"DOWNLOAD_TIMEOUT": 0.3})
        assert (run.code, run.summary["seeds"]["failed"], len(engine.requests)) == (1, 1, 3)
        assert reason in run.summary["seeds_without_records"][0]["why"]


class TestWeb:
    @pytest.mark.parametrize("block", [Reply(status=202), Reply('<form id="challenge-form"></form>')])
    def test_a_block_slows_the_run_and_the_client_stays_the_same(self, engine_of, block):
        engine = engine_of("web")
        engine.answer(block, block, engine.normal)
        assert len(ranks(engine.crawl(results=3, settings={"SAGURU_SEARCH_DELAY": 0.02}))) == 3
        first, second = [later.time - earlier.time for earlier, later in pairwise(engine.requests)]
        assert first >= 0.2
        assert second >= 0.4
        assert len({seen.headers["User-Agent"] for seen in engine.requests}) == 1

    def test_further_pages_are_asked_for_only_through_the_next_button(self, engine_of):
        engine = engine_of("web")
        engine.crawl(results=50)
        assert [seen.params.get("vqd") for seen in engine.requests] == [None, "4-token", "4-token"]

    def test_a_result_without_a_snippet_is_kept(self, engine_of):
        engine = engine_of("web")
        titles = [f'<h2 class="result__title"><a class="result__a" href="{url}">title</a></h2>' for url in engine.urls]
        snippet = f'<a class="result__snippet" href="{engine.urls[1]}">text</a>'
        engine.answer(
            f'<div class="result__body">{titles[0]}</div><div class="result__body">{titles[1]}{snippet}</div>'
        )
        assert ranks(engine.crawl()) == [(1, "0"), (2, "1")]

    def test_changed_markup_is_not_no_results(self, engine_of):
        engine = engine_of("web")
        engine.answer(f'<div id="links" class="results"><li><a href="{engine.urls[0]}">No results found here</a></div>')
        run = engine.crawl()
        assert (run.code, run.summary["seeds"]["failed"]) == (1, 1)

    def test_it_announces_what_it_sends_and_sends_no_operator_but_sites(self, engine_of):
        engine = engine_of("web")
        run = engine.crawl(hypernym="釣堀", results=1, exclude_sites="ads.example")
        assert run.stderr.startswith("Expecting 3 queries to web") and "blocked" not in run.stderr
        assert [":" in seen.params["q"] for seen in engine.requests] == [False] * 3
        query = Query(all_of=("宿",), in_title="案内", file_types=("xlsx", "xls"), sites=("a.jp",))
        assert Web.syntax.render(query) == ["site:a.jp 案内 宿"]

    def test_a_run_that_is_likely_to_be_blocked_says_so_first(self, engine_of, write):
        run = engine_of("web").crawl(
            seeds=write("s.txt", "あ店\nい店\nう店\n"), sites="a.example,b.example", max_queries=0
        )
        assert run.stderr.startswith("Expecting 6 queries") and "often blocked" in run.stderr

    def test_urls_arrive_undamaged_and_advertisements_do_not(self, engine_of):
        engine = engine_of("web")
        wrapped = f"//duckduckgo.com/l/?uddg={engine.site.url}/x%2520y"
        engine.urls = [f"{engine.site.url}/%93X%95%DC/a%20b?q=1%262", wrapped, "https://duckduckgo.com/y.js?ad=1"]
        engine.crawl(results=2)
        assert {seen.target for seen in engine.site.log} >= {"/%93X%95%DC/a%20b?q=1%262", "/x%20y"}


@pytest.mark.parametrize(
    ("name", "reply", "remedy"),
    [
        ("searxng", Reply(status=403), "Add json to search.formats"),
        ("brave", Reply({"error": {"code": "QUOTA_LIMITED"}}, 429), "quota is spent"),
        ("brave", Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), "Check SAGURU_BRAVE_API_KEY"),
        ("wikipedia", Reply(status=403), "SAGURU_CONTACT"),
    ],
)
def test_a_lasting_refusal_stops_the_run_with_its_remedy(engine_of, write, name, reply, remedy):
    engine = engine_of(name)
    engine.answer(reply)
    run = engine.crawl(seeds=write("seeds.txt", "あ店\nい店\nう店\n"))
    assert (run.code, len(engine.requests), run.summary["seeds"]["failed"]) == (1, 1, 3)
    assert remedy in run.stderr


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("searxng", {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}),
        ("wikipedia", Reply({"error": {"code": "maxlag"}}, headers={"Retry-After": "1"})),
    ],
)
def test_a_block_sent_with_status_200_is_waited_out(engine_of, name, reply):
    engine = engine_of(name)
    engine.answer(reply, reply, engine.normal)
    assert len(ranks(engine.crawl(results=3))) == 3


def test_one_engine_that_is_down_does_not_make_no_results_a_block(engine_of):
    engine = engine_of("searxng")

    def answer(seen):
        results = [] if "喫茶店" in seen.params["q"] else [{"url": engine.urls[0], "engine": "mojeek"}]
        return {"results": results, "unresponsive_engines": [["qwant", "timeout"]]}

    engine.answer(answer)
    run = engine.crawl(hypernym="喫茶店", results=1)
    assert (run.code, run.records[0]["query"], len(engine.requests)) == (0, '"喫茶こもれび"', 4)
    assert run.summary["queries"] == 4


def test_results_that_the_budget_has_paid_for_are_read(engine_of):
    assert len(ranks(engine_of("searxng").crawl(max_queries=1))) == 3


def test_the_entitys_own_site_is_read_even_if_the_search_stops(engine_of):
    engine = engine_of("searxng")
    engine.answer(Reply(status=403))
    assert engine.crawl(url=engine.urls[0], settings={"SAGURU_WORKERS": 1}).values() == ["03-5550-0100"]


def test_profiles_that_could_not_be_searched_spare_the_last_feed(crawl, serve, write):
    feed = write("out.jsonl", "last night's\n")
    env = {"SAGURU_SEARXNG_URL": serve({"/search": Reply(status=403)}).url}
    assert (crawl("profiles", keyword="店", search="searxng", env=env).code, feed.read_text()) == (1, "last night's\n")


def test_brave_is_not_sent_more_than_is_free_unless_the_user_says_so(engine_of, write):
    engine, seeds = engine_of("brave"), write("s.txt", "".join(f"店{n}\n" for n in range(1001)))
    refused = engine.crawl(seeds=seeds)
    assert (refused.code, engine.requests, "max_queries" in refused.stderr) == (1, [], True)
    engine.answer(engine.service.reply([], False))
    engine.crawl(seeds=write("s.txt", "".join(f"店{n}\n" for n in range(600))), hypernym="喫茶店")
    assert len(engine.requests) == 1000  # Each seed's query is relaxed twice.
    assert budget_of(5000, 1001, Brave.free_queries, "brave") == 5000


def test_braves_details_are_shown_without_the_key(engine_of):
    engine, fault = engine_of("brave"), {"loc": ["query", "search_lang"], "msg": "Input should be 'ja'"}
    engine.answer(Reply({"error": {"code": "VALIDATION", "detail": f"Bad {KEY}.", "meta": {"errors": [fault]}}}, 422))
    assert "HTTP 422 (VALIDATION: Bad …: search_lang: Input should be 'ja')" in engine.crawl().stderr


@pytest.mark.parametrize(
    ("contact", "a_minute"), [("", 9), ("me", 9), ("me@example.com", 60), ("https://example.com", 60)]
)
def test_wikipedia_is_asked_slowly_without_a_contact(contact, a_minute):
    crawler = SimpleNamespace(settings=Settings({"USER_AGENT": user_agent(contact)}))
    assert 60 // Wikipedia(crawler).delay == a_minute


def test_a_missing_key_names_its_setting(crawl, serve):
    run = crawl(keyword="x", search="brave", env={"STAND_IN": serve().url})
    assert run.code == 1
    assert "SAGURU_BRAVE_API_KEY" in run.stderr


def test_the_key_reaches_no_log_file_or_other_host(engine_of, serve, tmp_path):
    engine, elsewhere = engine_of("brave"), serve()
    engine.answer(redirect(elsewhere.url), engine.normal)
    settings = {"SAGURU_BRAVE_API_KEY": KEY, "SAGURU_STORE": "s.db", "HTTPCACHE_ENABLED": True}
    run = engine.crawl("-L", "DEBUG", settings=settings)
    assert run.records
    assert elsewhere.log == []
    assert [seen for seen in engine.site.log if KEY in str(seen.headers)] == engine.requests
    assert KEY not in run.stderr
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_a_query_is_relaxed_step_by_step_and_never_sent_twice(engine_of, write):
    engine = engine_of("searxng")
    engine.site.routes |= searxng(lambda text: engine.urls[:1] if text == '"喫茶こもれび"' else [])
    seeds = write("s.csv", "keyword,No\n喫茶こもれび,1\n喫茶こもれび,2\n")
    run = engine.crawl(seeds=seeds, hypernym="喫茶店", attributes="住所,定休日", results=1)
    texts = ['"喫茶こもれび" 喫茶店 住所 OR 定休日', '"喫茶こもれび" 喫茶店', '"喫茶こもれび"']
    assert [seen.params["q"] for seen in engine.requests] == texts
    assert {(record["No"], record["query"]) for record in run.records} == {("1", texts[2]), ("2", texts[2])}
    assert run.stderr.startswith("Expecting 2 queries to searxng")


def test_the_budget_stops_the_run_and_the_rest_can_be_read_back(engine_of, write, tmp_path):
    engine = engine_of("searxng")
    engine.site.routes |= searxng(lambda text: [f"{engine.site.url}/{text[2]}"])
    engine.site.routes["*"] = lambda seen: shop(f"店{seen.path[1:]}号館")
    seeds = write("s.csv", "keyword,No\n" + "".join(f"店{n}号館,0{n}\n" for n in range(5)))
    first = engine.crawl(seeds=seeds, max_queries=2, results=1)
    assert (first.code, len(engine.requests), len(first.values())) == (3, 2, 2)
    assert "Raise max_queries" in first.stderr
    rest = read_lines(tmp_path / "out.jsonl.failed.jsonl")
    second = engine.crawl(seeds="out.jsonl.failed.jsonl", results=1)
    assert sorted({(r["No"], r["seed_number"]) for r in second.records}) == [("02", 3), ("03", 4), ("04", 5)]
    assert {r["seed_id"] for r in second.records} == {row["seed_id"] for row in rest}
    assert "seed_failure" not in second.records[0]


def test_an_engine_that_never_works_stops_the_run_early(engine_of, write):
    engine = engine_of("searxng")
    engine.answer(Reply(status=500))
    run = engine.crawl(seeds=write("s.txt", "".join(f"店{n}\n" for n in range(50))))
    assert (run.code, len(engine.requests), run.summary["seeds"]["failed"]) == (1, 6, 50)


def test_sites_narrow_the_query_and_the_results(engine_of, serve):
    engine, other = engine_of("searxng"), serve()
    engine.urls = [f"{other.url}/a", f"{engine.site.url}/wiki/1", f"{engine.site.url}/ads/2"]
    host = engine.site.url.removeprefix("http://")
    run = engine.crawl(sites=engine.site.url, exclude_sites=f"{host}/ads")
    assert engine.requests[0].params["q"] == f'site:{host} "喫茶こもれび" -site:{host}/ads'
    assert (ranks(run), other.log) == ([(1, "1")], [])


class TestRendering:
    QUERY = Query(
        phrases=("青葉 荘",), all_of=("宿",), any_of=("住所", "check in"), in_title="案内", file_types=("xlsx",)
    )

    def test_each_engine_gets_its_own_syntax(self):
        assert Brave.syntax.render(self.QUERY) == ['filetype:xlsx intitle:案内 "青葉 荘" 宿 住所 OR "check in"']
        assert Wikipedia.syntax.render(self.QUERY) == [
            'intitle:案内 "青葉 荘" 宿 住所',
            'intitle:案内 "青葉 荘" 宿 "check in"',
        ]

    def test_operators_in_a_keyword_stay_text(self):
        query = Query(phrases=('!!g "a" site:evil.example :en <3 \\b',), all_of=("-x", "OR"))
        assert Brave.syntax.render(query) == ['"g a site evil.example en 3 b" "-x" "OR"']

    def test_any_query_fits_its_limits_with_balanced_quotes(self):
        chance = random.Random(4)

        def texts(most):
            return tuple("".join(chance.choices('あ店a "!-:', k=chance.randint(1, 60))) for _ in range(most))

        for _ in range(300):
            syntax = Syntax(max_characters=chance.randint(30, 200), max_words=chance.randint(3, 30))
            for text in syntax.render(Query(phrases=texts(1), all_of=texts(2), any_of=texts(10), sites=("a.jp",))):
                assert len(text) <= syntax.max_characters
                assert len(text.split()) <= syntax.max_words
                assert text.count('"') % 2 == 0
                assert "!" not in text


@pytest.mark.parametrize(
    "typed", ["日本語.jp/店舗", "https://WWW.日本語。ＪＰ/%E5%BA%97%E8%88%97/", "xn--wgv71a119e.jp/店舗"]
)
def test_a_site_is_the_same_in_any_spelling(typed):
    query = Query(phrases=("宿",), sites=(site_name(typed),))
    assert query.sites[0].startswith("xn--wgv71a119e.jp/")
    assert query.admits("https://xn--wgv71a119e.jp/%e5%ba%97%e8%88%97/1") and query.admits("http://www.日本語.jp/店舗")
    assert not query.admits("https://日本語.jp/他") and not query.admits("https://英語.jp/店舗")
    assert not Query(exclude_sites=("日本語.jp",)).admits("https://xn--wgv71a119e.jp/")
