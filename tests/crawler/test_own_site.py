"""The company sheet: names and home pages in, facts out."""

import gzip

import pytest
from loopback import Reply, redirect, searxng, shop

NAME = "青葉精機"
ADDRESS, PHONE = "東京都架空区本町1-2-3", "03-5550-0100"


def page(title="", *links, **facts):
    rows = "".join(f"<tr><th>{label}<td>{value}" for label, value in facts.items())
    menu = "".join(f'<a href="{url}">{text}</a> ' for url, text in links)
    head = f"<title>{title}{'｜' * bool(title)}{NAME}</title>"
    return f"{head}<nav>{menu}</nav><h1>{title or NAME}</h1><table>{rows}</table>"


OUTLINE = page("会社概要", 会社名=NAME, 住所=ADDRESS, 電話番号=PHONE, 設立="1980年4月", 資本金="1,000万円")
MENU = [
    ("index.html", "会社案内トップ"),
    ("/news/1.html", "会社概要を更新しました"),
    ("p1", "製品"),
    ("p2", "お問い合わせ"),
    ("p3", "事業所一覧"),
    ("p4", "医師紹介"),
    ("p5", "会社概要"),
    ("p5.pdf", "会社案内"),
    ("p6", "泉質と効能"),
    ("p7", "お客様の声"),
]


def cells(record):
    return {fact["attribute"]: fact["values"][0]["value"] for fact in record["attributes"] if fact["values"]}


@pytest.fixture
def fill(crawl, serve):
    """The asked cells, and the paths that were fetched after the home page."""

    def go(asked, routes, home="/", **arguments):
        site = serve(routes(lambda: site.url) if callable(routes) else routes)
        run = crawl("profiles", keyword=NAME, url=site.url + home, attributes=asked, search="none", **arguments)
        assert (run.code, run.summary["queries"], run.summary["failures"]) == (0, 0, {})
        return [cells(run.records[0]).get(word) for word in asked.split(",")], site.paths[1:]

    return go


@pytest.mark.parametrize(
    ("asked", "value", "paths"),
    [
        ("資本金", "1,000万円", ["/p5"]),
        ("代表者", "山田 一郎", ["/p5", "/p4"]),
        ("FAX", "03-5550-0109", ["/p5", "/p3"]),
        ("泉質", "単純温泉", ["/p5", "/p6"]),
    ],
)
def test_links_are_opened_for_what_is_blank_until_it_is_filled(fill, asked, value, paths):
    routes = {
        "/": page("", *MENU),
        "/p3": page("事業所一覧", 会社名=NAME, 住所=ADDRESS, 電話番号=PHONE, FAX="03-5550-0109"),
        "/p4": page("医師紹介", 名称=NAME, 代表者="山田 一郎", 住所=ADDRESS),
        "/p5": OUTLINE,
        "/p6": page("温泉", 名称=NAME, 泉質="単純温泉", 住所=ADDRESS),
    }
    assert fill(asked, routes) == ([value], paths)


def test_nothing_more_is_fetched_once_all_is_filled(fill):
    assert fill("住所,都道府県", {"/": shop(NAME, extra='<a href="p">会社概要</a>')}) == ([ADDRESS, "東京都"], [])


@pytest.mark.parametrize(
    ("asked", "top", "value"),
    [
        ("設立", page("", 会社名=NAME, 創業="1950年", 住所=ADDRESS), "1980年4月"),
        ("住所", f"{page()}<footer>{NAME}<br>大阪府架空市北町4-5-6</footer>", ADDRESS),
    ],
    ids=["a stand-in", "no label"],
)
def test_a_doubtful_value_is_checked_on_the_company_page_only(fill, asked, top, value):
    links = '<a href="p">会社概要</a><a href="q">沿革</a><a href="r">アクセス</a>'
    assert fill(asked, {"/": top + links, "/p": OUTLINE}) == ([value], ["/p"])


def test_the_company_page_is_found_through_a_hub_a_path_or_a_bare_picture(fill):
    hub = {"/": page("", ("a", "企業情報")), "/a": page("企業情報", ("b", "理念"), ("c", "会社概要")), "/c": OUTLINE}
    assert fill("資本金", hub) == (["1,000万円"], ["/a", "/c"])
    named = {"/": page("", ("a", ""), ("gaiyou.html", "")), "/gaiyou.html": OUTLINE}
    assert fill("資本金", named) == (["1,000万円"], ["/gaiyou.html"])
    bare = {"/": shop(NAME, extra='<a href="a">製品</a><a href="b"><img src="b.gif"></a>'), "/b": OUTLINE}
    assert fill("資本金", bare) == (["1,000万円"], ["/sitemap.xml", "/b"])


def test_a_site_whose_menu_needs_a_script_is_read_by_its_sitemap(fill):
    def listing(kind, url, *paths):
        entries = "".join(f"<{kind}><loc>{url}{path}</loc></{kind}>" for path in paths)
        root = "urlset" if kind == "url" else "sitemapindex"
        return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'

    def routes(url):
        return {
            "/": page(),
            "/robots.txt": lambda seen: f"Sitemap: {url()}/maps.xml",
            "/maps.xml": lambda seen: listing("sitemap", url(), "/posts.xml", "/pages.xml.gz"),
            "/pages.xml.gz": lambda seen: gzip.compress(
                listing("url", url(), "/", "/en/company/", "/company/").encode()
            ),
            "/company/": OUTLINE,
        }

    assert fill("資本金", routes) == (["1,000万円"], ["/maps.xml", "/pages.xml.gz", "/company/"])


@pytest.mark.parametrize(
    "sitemap", ["", "<p>ありません", b"\x1f\x8bcut", "<urlset><url><loc>http://[</loc></url></urlset>"]
)
def test_a_bad_sitemap_is_no_failure(fill, sitemap):
    assert fill("住所,資本金", {"/": shop(NAME), "/sitemap.xml": sitemap}) == ([ADDRESS, None], ["/sitemap.xml"])


def test_the_seeds_folder_comes_before_the_rest_of_its_host(fill):
    routes = {
        "/aoba": redirect("/aoba/"),
        "/aoba/": page("", ("/about", "会社概要"), ("p", "会社案内")),
        "/aoba/p": OUTLINE,
    }
    assert fill("資本金,定休日", routes, "/aoba") == (["1,000万円", None], ["/aoba/", "/aoba/p"])


def test_follow_bounds_the_links_and_with_no_attribute_named_reviews_are_read_too(crawl, serve, fill):
    routes = {"/": page("", *MENU), "*": OUTLINE}
    assert [fill("定休日", routes, follow=n)[1] for n in (0, 2)] == [[], ["/p5", "/p3"]]
    site = serve(routes)
    crawl("profiles", keyword=NAME, url=site.url, search="none", follow=2)
    assert site.paths == ["/", "/p5", "/p7"]


def test_without_a_search_a_row_with_no_url_is_empty_and_a_sheet_with_none_is_refused(crawl, serve, write):
    site = serve({"/": shop(NAME)})
    seeds = write("s.csv", f"keyword,hypernym,url\n{NAME},新種の店,{site.url}\n無名商店,,\n")
    run = crawl("profiles", seeds=seeds, search="none")
    rows = sorted((row["seed_number"], row["status"], row["note"]) for row in run.records)
    assert (run.code, rows) == (0, [(1, "found", None), (2, "empty", "no url, and no search")])
    assert crawl(seeds=seeds, search="none").values() == [PHONE]
    refused = crawl("profiles", keyword=NAME, search="none")
    assert (refused.code, "no seed has one" in refused.stderr) == (1, True)


def test_the_default_searches_as_well(crawl, serve):
    site, other = serve({"/": page("", ("p", "会社概要")), "/p": OUTLINE}), serve({"/": shop(NAME)})
    env = {"SAGURU_SEARXNG_URL": serve(searxng(lambda text: [other.url])).url}
    settings = {"SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"}
    run = crawl("profiles", keyword=NAME, url=site.url, search="searxng", env=env, settings=settings)
    assert cells(run.records[0]).items() >= {"資本金": "1,000万円", "定休日": "水曜日"}.items()


def test_a_local_search_fetches_the_own_site_too(crawl, serve, write):
    write("saved/a.html", shop(NAME))
    site = serve({"/": OUTLINE})
    run = crawl("profiles", keyword=NAME, url=site.url, search="local", settings={"SAGURU_LOCAL_PATH": "saved"})
    assert cells(run.records[0]).items() >= {"資本金": "1,000万円", "定休日": "水曜日"}.items()


@pytest.mark.parametrize("budget", [{}, {"max_queries": 0}], ids=["blocked", "spent"])
def test_a_search_that_has_stopped_costs_no_row_its_own_site(crawl, serve, write, budget):
    site, engine = serve({"*": shop(NAME)}), serve({"/search": Reply(status=429)})
    rows = "".join(f"{NAME},新種の店{n},{site.url}/{n}/\n" for n in range(12))
    write("out.jsonl", "last night's\n")
    seeds, env = write("s.csv", f"keyword,hypernym,url\n{rows}"), {"SAGURU_SEARXNG_URL": engine.url}
    run = crawl("profiles", seeds=seeds, search="searxng", env=env, **budget)
    assert [(cells(row)["住所"], row["status"]) for row in run.records] == [(ADDRESS, "failed")] * 12
    assert (run.code, len(engine.paths)) == (3, 0 if budget else 6)
