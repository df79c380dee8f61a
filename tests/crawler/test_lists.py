"""The lists spider: next pages, detail pages, searches, schedules, and its feed as seeds."""

import csv
import signal
import sys

import pytest
from browsing import chromium, visiting  # noqa: F401
from loopback import Reply, searxng
from running import crawl_command, run, start

STORE = {"SAGURU_STORE": "store.db"}
ONLY_NEW = STORE | {"SAGURU_ONLY_NEW": True, "SAGURU_REPORT_GONE": True}


def name_of(number):
    return f"{['青葉', '若松', '港', '緑', '朝日'][number % 5]}商店{number}号店"


def phone_of(number):
    return f"0388-01-{number:04}"


def listing(entries, pager="", title="加盟店一覧"):
    cards = "".join(
        f"<li><h2><a href={link}>{name}</a></h2>{''.join(f'<p>{f}</p>' for f in facts)}"
        for name, link, *facts in entries
    )
    return f"<meta charset=utf-8><title>{title}</title><h1>{title}</h1><ul>{cards}</ul><div>{pager}</div>"


class Directory(dict):
    """Routes of shops whose phone numbers are on their own pages only."""

    def __init__(self, count, per_page=5):
        self.numbers, self.per_page, self.prices = list(range(1, count + 1)), per_page, {}
        super().__init__({"/": self.page, "/shop": self.shop})

    def page(self, seen):
        number = int(seen.params.get("p", 1))
        rest = self.numbers[(number - 1) * self.per_page :]
        entries = [
            (name_of(n), f"/shop?id={n}", f"海辺県港川市本町{n}-1", f"予算：{self.prices.get(n, 1000)}円")
            for n in rest[: self.per_page]
        ]
        return listing(entries, f"<a href=/?p={number + 1}>次へ</a>" * (len(rest) > self.per_page))

    def shop(self, seen):
        number = int(seen.params["id"])
        phone = f"<tr><th>電話<td>{phone_of(number)}" * (number != 3)
        table = f"<table><tr><th>住所<td>海辺県港川市本町{number}-1{phone}<tr><th>定休日<td>水曜日</table>"
        office = "<div><p>港川商店会</p><p>TEL：0388-00-0001</p></div>"
        return (
            f"<meta charset=utf-8><title>{name_of(number)}</title><div><h1>{name_of(number)}</h1>{table}</div>{office}"
        )


def cells(record):
    return {field["attribute"]: field["value"] for field in record["attributes"]}


def rows(run, *columns):
    return [(record["name"], *map(cells(record).get, columns)) for record in run.records]


def expected(count):
    return [(name_of(n), None if n == 3 else phone_of(n)) for n in range(1, count + 1)]


@pytest.mark.parametrize("workers", [0, 2])
def test_next_pages_and_the_detail_pages_of_what_is_blank(crawl, serve, workers):
    site = serve(Directory(11))
    run = crawl("lists", source=site.url, attributes="電話番号", settings={"SAGURU_WORKERS": workers})
    assert (run.code, run.summary["cut_lists"], rows(run, "電話番号")) == (0, 0, expected(11))
    assert (run.records[0]["sources"], cells(run.records[0])["定休日"]) == ([f"{site.url}/shop?id=1"], "水曜日")


def test_no_detail_page_is_read_for_what_the_list_shows(crawl, serve):
    site = serve(Directory(11))
    assert len(crawl("lists", source=site.url, attributes="住所").records) == 11
    assert site.paths == ["/"] * 3


@pytest.mark.parametrize(("follow", "count", "said"), [(1, 10, "after 2 pages"), (4, 11, "9 detail pages not read")])
def test_rows_come_before_cells_and_a_limit_is_told(crawl, serve, follow, count, said):
    run = crawl("lists", source=serve(Directory(11)).url, attributes="電話番号", follow=follow)
    assert (run.code, len(run.records)) == (0, count)
    assert said in run.stderr
    assert "1 list cut short" in run.stderr


def test_a_next_page_that_fails_is_told_by_the_exit_code_and_the_rows_are_kept(crawl, serve):
    directory = Directory(11)
    site = serve({"/": lambda seen: Reply(status=403) if seen.params else directory.page(seen)})
    run = crawl("lists", source=site.url)
    assert (run.code, len(run.records)) == (3, 5)
    assert "its page 2 could not be read" in run.stderr


def test_an_endless_pager_and_a_pinned_entry(crawl, serve):
    def page(seen):
        number = int(seen.params.get("p", 1))
        shops = (99, *range(3 * min(number, 2), 3 * min(number, 2) + 3))
        return listing([(name_of(n), f"/{n}", phone_of(n)) for n in shops], f"<a href=?p={number + 1}>{number + 1}</a>")

    site = serve({"/": page})
    assert rows(crawl("lists", source=site.url)) == [(name_of(n),) for n in (99, *range(3, 9))]
    assert len(site.paths) == 3


def test_a_saved_page_says_that_the_list_goes_on(crawl, write):
    write(
        "a.html",
        listing([(name_of(n), f"/{n}", phone_of(n)) for n in range(4)], "<a href=https://a.example/2>次へ</a>"),
    )
    run = crawl("lists", source="a.html")
    assert (run.code, len(run.records)) == (0, 4)
    assert "is not among the saved pages" in run.stderr


def test_a_folder_gives_each_entry_once_with_its_details(crawl, write):
    entries = [(name_of(n), f"{n}.html", f"海辺県港川市本町{n}-1") for n in range(4)]
    write("site/a.html", listing(entries[:3], "<a href=b.html>次へ</a>"))
    write("site/b.html", listing(entries[3:]))
    for n in range(4):
        write(f"site/{n}.html", f"<h1>{name_of(n)}</h1><dl><dt>電話<dd>{phone_of(n)}<dt>定休日<dd>水曜日</dl>")
    assert rows(crawl("lists", source="site", attributes="TEL"), "TEL") == [(name_of(n), phone_of(n)) for n in range(4)]


def test_killed_and_run_again_it_gives_the_same(crawl, serve, tmp_path, wait_until):
    site = serve(Directory(60))
    site.routes["/shop"] = lambda seen, shop=site.routes["/shop"]: Reply(shop(seen), delay=0.05)
    process = start(crawl_command("lists", source=site.url, attributes="電話番号", settings=STORE), tmp_path)
    wait_until(lambda: site.paths.count("/shop") > 20)
    process.send_signal(signal.SIGKILL)
    process.wait()
    run = crawl("lists", source=site.url, attributes="電話番号", settings=STORE)
    assert (run.summary["resumed_records"] > 0, rows(run, "電話番号")) == (True, expected(60))


def test_a_schedule_tells_what_is_new_changed_and_gone(crawl, serve):
    directory = Directory(11)
    site = serve(directory)

    def night():
        run = crawl("lists", source=site.url, settings=ONLY_NEW)
        return [(record["name"], record["change"]) for record in run.records]

    assert len(night()) == 11
    directory.numbers.insert(0, 50)  # Every page changes.
    directory.prices[7] = 1500
    assert night() == [(name_of(50), "new"), (name_of(7), "changed")]
    site.routes["/"] = lambda seen: Reply(status=403) if seen.params else directory.page(seen)
    assert night() == []
    site.routes["/"] = directory.page
    del directory.numbers[-2:]  # And their page with them.
    assert night() == [(name_of(10), "gone"), (name_of(11), "gone")]


def test_a_search_keeps_the_place_and_merges_sites(crawl, serve):
    first = [
        ("青葉荘", "/1", "山並県青葉市湯元1-1", "0399-00-0100"),
        ("松風館", "/2", "山並県青葉市湯元2-14", "0399-00-0510"),
        ("ホテルみなと", "/3", "海辺県港川市浜町1-1", "0388-00-0900"),
    ]
    second = [
        ("旅館 青葉荘", "/a", "青葉市湯元1丁目1番", "0399-00-0100", "客室数：18室"),
        ("松風館", "/b", "青葉市山手9-9", "0399-00-0777", "客室数：5室"),
    ]
    sites = [serve({"/": listing(entries, title="青葉市の旅館一覧")}) for entries in (first, second)]
    engine = serve(searxng(lambda query: [f"{site.url}/" for site in sites]))
    settings = {"SAGURU_SEARXNG_URL": engine.url, "SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"}
    run = crawl("lists", keyword="青葉市", hypernym="旅館", search="searxng", settings=settings)
    assert rows(run, "客室数") == [("青葉荘", "18室"), ("松風館", None), ("松風館", "5室")]
    assert run.records[0]["sources"] == [f"{sites[1].url}/"]
    assert len({record["key"] for record in run.records}) == 3


@pytest.mark.parametrize("feed", ["shops.jsonl", "shops.csv", "shops.xlsx"])
def test_the_feed_is_a_seed_file(crawl, serve, feed):
    directory = Directory(2)
    own = serve({"/": lambda seen: directory.shop(type(seen)("", "", {"id": 2}, None, 0))})
    entries = [(name_of(n), link, f"海辺県港川市本町{n}-1") for n, link in ((1, "/shop?id=1"), (2, own.url))]
    site = serve(directory | {"/": listing(entries)})
    crawl("lists", "-O", feed, source=site.url, hypernym="店")
    run = crawl("profiles", seeds=feed, attributes="電話番号", search="none")
    profiles = sorted(run.records, key=lambda record: record["seed_number"])
    assert [(one["keyword"], one["attributes"][0]["values"][0]["value"]) for one in profiles] == expected(2)
    assert [one["given"].get("url") for one in profiles] == [None, own.url]


def test_a_sheet_has_a_column_for_each_field(crawl, serve, tmp_path):
    crawl("lists", "-O", "out.csv", source=serve(Directory(4)).url, attributes="電話番号")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        first, *_ = csv.DictReader(file)
    assert list(first)[:4] == ["keyword", "name", "link", "電話番号"]
    assert (first["住所"], first["予算_normalized"]) == ("海辺県港川市本町1-1", "1000")


@pytest.mark.needs("chromium")
def test_the_report_shows_a_changed_cell_as_text(chromium, crawl, serve, tmp_path):  # noqa: F811
    directory = Directory(3)
    site = serve(directory)
    for price in (1000, "&lt;b&gt;1500"):
        directory.prices[2] = price
        crawl("lists", "-O", "out.html", source=site.url, settings=ONLY_NEW)
    with visiting(chromium, tmp_path / "out.html") as page:
        page.click("#tabs a[href='#lists']")
        page.wait_for_selector("main td")
        name, _, price, *_ = page.locator("main td").all_inner_texts()
    assert (name, price) == (f"{name_of(2)} changed", "<b>1500円\nwas 1000円")


def test_a_users_own_spider_gets_entities(serve, write, tmp_path):
    write(
        "own.py",
        "import saguru, scrapy\n"
        "class Own(scrapy.Spider):\n"
        f"    name, start_urls = 'own', [{serve(Directory(3)).url!r}]\n"
        "    def parse(self, response):\n"
        "        yield saguru.Page.from_response(response, extract='lists')\n",
    )
    settings = ['ADDONS={"saguru.Addon": 0}', "TELNETCONSOLE_ENABLED=0", "REMOTE_CONTROL_ENABLED=0"]
    options = [word for setting in settings for word in ("-s", setting)]
    done = run([sys.executable, "-m", "scrapy", "runspider", "own.py", "-O", "out.jsonl", *options], tmp_path)
    assert rows(done) == [(name_of(n),) for n in (1, 2, 3)]
