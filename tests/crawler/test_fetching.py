import gzip
import random
import signal
import subprocess
from itertools import pairwise

import openpyxl
import pytest
from loopback import Reply, free_port, gzip_of_a_gigabyte, in_turn, redirect, searxng, shop
from running import crawl_command, start

from saguru.crawler.net.addresses import AddressGuard

PAGE = shop("喫茶こもれび")
LOOPBACK = {"SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"}


@pytest.fixture
def seeds_for(write):
    return lambda urls: write("seeds.csv", "keyword,source\n" + "".join(f"喫茶こもれび,{url}\n" for url in urls))


@pytest.fixture
def search_for(serve, crawl):
    def go(urls, settings=None, env=None):
        env = {"SAGURU_SEARXNG_URL": serve(searxng(lambda text: urls)).url, **(env or {})}
        return crawl(keyword="喫茶こもれび", search="searxng", results=50, settings=settings, env=env)

    return go


def gaps(site):
    return [later.time - earlier.time for earlier, later in pairwise(site.log)]


class TestPoliteness:
    def test_requests_that_race_robots_txt_obey_it(self, crawl, serve, seeds_for):
        site = serve({"/robots.txt": Reply("User-agent: saguru\nDisallow: /private", delay=0.3), "*": PAGE})
        urls = [f"{site.url}/private/{number}" for number in range(6)] + [f"{site.url}/open", f"{site.url}/moved"]
        site.routes["/moved"] = redirect("/private/7")
        run = crawl(seeds=seeds_for(urls), settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 8})
        assert sorted(seen.path for seen in site.log) == ["/moved", "/open", "/robots.txt"]
        assert run.summary["failures"] == {"forbidden by robots.txt": 7}
        assert all(seen.headers["User-Agent"].startswith("saguru/") for seen in site.log)
        assert site.log[-1].headers["Accept-Language"].startswith("ja")

    def test_an_unreadable_robots_txt_is_not_permission(self, crawl, serve):
        site = serve({"/robots.txt": Reply(status=500), "*": PAGE})
        run = crawl(source=site.url)
        assert (run.code, site.paths) == (1, [])
        assert "robots.txt could not be read" in run.stderr

    @pytest.mark.parametrize(
        "robots", [redirect("/robots.txt"), "User-agent: *\nCrawl-delay: 600"], ids=["loop", "slow"]
    )
    def test_an_odd_robots_txt_does_not_shut_the_site_for_good(self, crawl, serve, robots):
        assert len(crawl(source=serve({"/robots.txt": robots, "/": PAGE}).url).values()) == 1

    def test_crawl_delay_is_kept(self, crawl, serve, seeds_for):
        site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.5", "*": PAGE})
        crawl(seeds=seeds_for(f"{site.url}/{number}" for number in range(3)))
        assert len(site.log) == 4
        assert site.log[-1].time - site.log[0].time >= 1.5

    def test_retry_after_is_kept_and_a_long_one_postpones_the_page(self, crawl, serve, seeds_for):
        brief = serve({"/": in_turn(Reply(status=429, headers={"Retry-After": "1"}), PAGE)})
        long = serve({"/": Reply(status=503, headers={"Retry-After": "86400"})})
        run = crawl(seeds=seeds_for([brief.url, long.url]))
        assert gaps(brief)[-1] >= 1
        assert (len(run.values()), long.paths, run.summary["seeds"]["failed"]) == (1, ["/"], 1)

    def test_a_slow_host_does_not_hold_up_the_others(self, crawl, serve, seeds_for, wait_until):
        quick = serve({"*": PAGE})

        def only_after_the_quick_host(seen):
            wait_until(lambda: len(quick.paths) == 40, seconds=20)
            return PAGE

        slow = serve({"*": only_after_the_quick_host})
        urls = [f"{site.url}/{number}" for site in (slow, quick) for number in range(40)]
        assert len(crawl(seeds=seeds_for(urls), settings={"RETRY_TIMES": 0}).values()) == 80

    def test_a_host_that_keeps_timing_out_is_given_up(self, crawl, serve, seeds_for):
        site = serve({"*": Reply(delay=30)})
        settings = {"DOWNLOAD_TIMEOUT": 0.3, "RETRY_TIMES": 0}
        run = crawl(seeds=seeds_for(f"{site.url}/{n}" for n in range(60)), settings=settings)
        assert run.summary["seeds"]["failed"] == 60
        assert len(site.paths) <= 10


class TestUntrustedUrls:
    def test_results_may_not_reach_private_addresses_or_other_schemes(self, search_for, serve, write):
        site = serve({"*": PAGE})
        port = site.server_port
        private = [site.url, f"http://localhost:{port}/", f"http://2130706433:{port}/n", f"http://[::1]:{port}/"]
        run = search_for([*private, write("a.html", PAGE).as_uri(), f"ftp://127.0.0.1:{port}/", "data:,x"])
        assert (run.records, site.log) == ([], [])
        assert run.summary["failures"] == {"private address (see SAGURU_ALLOWED_NETWORKS)": 4, "not an http(s) URL": 3}

    def test_a_listed_network_may_be_reached(self, search_for, serve):
        site = serve({"*": PAGE})
        assert search_for([site.url], {"SAGURU_ALLOWED_NETWORKS": "127.0.0.2/32"}).records == []
        assert len(search_for([site.url], {"SAGURU_ALLOWED_NETWORKS": "127.0.0.2/32,127.0.0.1"}).values()) == 1

    def test_a_typed_address_does_not_vouch_for_its_redirects(self, crawl, serve, seeds_for):
        inner = serve({"*": PAGE})
        refresh = f'<meta http-equiv="refresh" content="0; url={inner.url}">'
        site = serve({"/out": redirect(inner.url), "/meta": refresh, "/in": redirect("/page"), "/page": PAGE})
        run = crawl(seeds=seeds_for(site.url + path for path in ("/out", "/meta", "/in")))
        assert (len(run.values()), inner.log) == (1, [])

    def test_the_address_that_is_connected_to_is_judged(self, search_for, serve):
        site = serve({"*": PAGE})
        settings = {"SAGURU_ALLOWED_NETWORKS": "127.0.0.2/32", "TWISTED_DNS_RESOLVER": "plugins.FickleResolver"}
        run = search_for([f"http://localhost:{site.server_port}/"], settings | {"ROBOTSTXT_OBEY": False})
        assert (list(run.summary["failures"]), site.log) == (["private address (see SAGURU_ALLOWED_NETWORKS)"], [])

    @pytest.mark.parametrize("address", ["127.0.0.9", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"])
    def test_loopback_in_any_dress_is_private(self, address):
        assert not AddressGuard([]).permits("host", 80, address)
        assert AddressGuard(["127.0.0.0/8", "::1"]).permits("host", 80, address)

    def test_a_proxy_on_a_private_address_works_and_the_guard_still_holds(self, search_for, serve):
        proxy = serve({"*": PAGE})
        env = {"http_proxy": proxy.url, "no_proxy": "127.0.0.1"}
        run = search_for(["http://127.0.0.2/a", "http://127.0.0.3/b"], {"SAGURU_ALLOWED_NETWORKS": "127.0.0.2"}, env)
        assert len(run.values()) == 1
        assert [seen.target for seen in proxy.log] == ["http://127.0.0.2/robots.txt", "http://127.0.0.2/a"]


def test_a_page_is_judged_for_each_seed_and_counts_once_under_two_urls(crawl, serve, write):
    body = shop("喫茶こもれび") + shop("あおば旅館", "0555-50-0100").partition("</title>")[2]
    site = serve({"/list": body, "/list/index.html": body, "/old": redirect("/list")})
    urls = [site.url + path for path in ("/list", "/list?utm_source=x", "/old", "/list/index.html", "/list#top")]
    env = {"SAGURU_SEARXNG_URL": serve(searxng(lambda text: urls)).url}
    run = crawl(seeds=write("s.txt", "喫茶こもれび\nあおば旅館\n"), search="searxng", settings=LOOPBACK, env=env)
    assert sorted(run.values()) == ["03-5550-0100", "0555-50-0100"]
    assert {record["url"] for record in run.records} == {urls[0]}


def test_pages_that_stand_in_for_the_real_one_are_counted_as_what_they_are(search_for, serve):
    footer = "<footer>喫茶こもれび TEL: 03-5550-0100</footer>"
    routes = {
        "/wait": "<title>Just a moment...</title><p>Checking your browser</p>",
        "/refused": Reply("<title>Attention Required!</title><p>Verify you are human</p>", 403),
        "/login": '<title>会員ページ</title><p>ログインしてください</p><input type="password">',
        "/gone": f"<title>ページが見つかりません | 喫茶こもれび</title>{footer}",
        "/app": '<title>App</title><div id="root"></div><script src="app.js"></script>',
        "/misnamed": b"\x89PNG",
        "/photo": Reply(b"\x89PNG", headers={"Content-Type": "image/png"}),
    }
    site = serve(routes)
    run = search_for([site.url + path for path in [*routes, "/a.png"]], LOOPBACK)
    assert run.summary["gave_nothing"] == {
        **{"challenge page": 1, "login wall": 1, '"not found" page': 1, "needs JavaScript": 1},
        **{"image skipped": 3},
    }
    assert (run.summary["failures"], run.records) == ({"challenge page": 1}, [])
    assert "/a.png" not in site.paths


def test_outsize_pages_are_refused_by_name_and_the_crawl_goes_on(crawl, serve, seeds_for):
    title = "<title>喫茶こもれび</title><h1>喫茶こもれび</h1>"
    site = serve(
        {
            "/deep": title + "<div>" * 200_000 + "住所：東京",
            "/spans": title + "<table>" + '<tr><th rowspan="65534" colspan="1000">住所<td colspan="1000">x' * 300,
            "/line": title + "住所：あ1 " * 250_000,
            "/packed": Reply(gzip_of_a_gigabyte(), headers={"Content-Encoding": "gzip"}),
            "/good": Reply(gzip.compress(PAGE.encode()), headers={"Content-Encoding": "gzip"}),
        }
    )
    run = crawl(seeds=seeds_for(site.url + path for path in ("/deep", "/spans", "/line", "/packed", "/good")))
    assert run.values() == ["03-5550-0100"]
    assert f"Refused {site.url}/deep: page nested too deeply" in run.stderr
    assert f"Refused {site.url}/packed: over 64 MiB" in run.stderr


def test_every_seed_ends_and_every_reachable_fact_arrives_on_a_faulty_web(crawl, serve, write):
    faults = [
        Reply(status=500),
        Reply(reset=True),
        Reply(delay=10),
        lambda seen: redirect(seen.target),
        Reply(status=404),
    ]
    chance = random.Random(1)
    sites = [serve({"/robots.txt": "User-agent: *\nDisallow: /private"}) for _ in range(8)]
    urls, reachable = {}, set()
    for number in range(150):
        name, site = f"店{number}号館", sites[number % len(sites)]
        page, fate = shop(name, f"03-5550-{number:04}"), chance.random()
        site.routes[f"/{number}"] = (
            chance.choice(faults) if fate < 0.1 else in_turn(chance.choice(faults[:3]), page) if fate < 0.3 else page
        )
        urls[f'"{name}"'] = [f"{site.url}/private/{number}", f"{site.url}/{number}"]
        reachable |= {f"03-5550-{number:04}"} if fate >= 0.1 else set()
    env = {"SAGURU_SEARXNG_URL": serve(searxng(urls.get)).url}
    seeds = write("seeds.txt", "\n".join(urls))
    run = crawl(seeds=seeds, search="searxng", results=2, settings=LOOPBACK | {"DOWNLOAD_TIMEOUT": 1}, env=env)
    assert set(run.values()) == reachable
    assert (run.code, run.summary["seeds"]["failed"]) == (3, 150 - len(reachable))
    assert all(";" in entry["why"] for entry in run.summary["seeds_without_records"])
    assert not [path for site in sites for path in site.paths if path.startswith("/private")]


def test_a_run_that_fetches_nothing_fails_and_spares_the_last_feed(crawl, write):
    feed = write("out.jsonl", "last night's\n")
    run = crawl(source=f"http://127.0.0.1:{free_port()}/")
    assert (run.code, feed.read_text()) == (1, "last night's\n")
    assert "connection refused" in run.stderr


def test_ctrl_c_leaves_valid_feeds(serve, seeds_for, tmp_path, wait_until):
    site = serve({"*": lambda seen: PAGE if int(seen.path[1:]) < 5 else Reply(delay=100)})
    seeds = seeds_for(f"{site.url}/{number}" for number in range(50))
    process = start(
        crawl_command("attributes", "-O", "out.xlsx", "-O", "out.jsonl", seeds=seeds), tmp_path, stderr=subprocess.PIPE
    )
    wait_until(lambda: (tmp_path / "out.jsonl").exists() and (tmp_path / "out.jsonl").read_bytes().count(b"\n") == 15)
    process.send_signal(signal.SIGINT)
    stderr = process.communicate(timeout=20)[1].decode()
    assert (process.returncode, "Traceback" in stderr) == (130, False), stderr
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active.max_row == 16


def test_closespider_settings_end_the_run(crawl, serve, seeds_for):
    site = serve({"*": Reply(PAGE, delay=0.02)})
    run = crawl(seeds=seeds_for(f"{site.url}/{n}" for n in range(500)), settings={"CLOSESPIDER_ITEMCOUNT": 6})
    assert 6 <= len(run.records) < 60
    assert (run.code, "closespider_itemcount" in run.summary["stopped"]) == (3, True)


def test_progress_comes_as_plain_lines_off_a_terminal(crawl, serve):
    run = crawl(source=serve({"/": Reply(PAGE, delay=0.5)}).url, settings={"LOGSTATS_INTERVAL": 0.1})
    assert "0/1 seed, 0 pages, 0 records\n" in run.stderr
