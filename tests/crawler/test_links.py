"""What a page leads to: its frames and its links."""

import gzip
import io
import zipfile

import pytest
from loopback import Reply, shop

from saguru.extractors.document import Document

FACTS = "<table><tr><th>住所<td>東京都架空区本町1-2-3<tr><th>電話番号<td>03-5550-0100<tr><th>定休日<td>水曜日</table>"
HEAD = "<title>喫茶こもれび</title>"
FRAMESET = f'{HEAD}<frameset><frame src="parts/menu.html"><frame src="parts/a-inner.html"></frameset>'
PARTS = {
    "parts/menu.html": '<a href="more.html" target="main">店舗情報</a>',
    "parts/a-inner.html": '<frameset><frame src="a-facts.html"><frame src="../index.html"></frameset>',
    "parts/a-facts.html": f'<meta charset="shift_jis"><title>無題</title>{FACTS}'.encode("cp932"),
    "parts/more.html": shop("喫茶こもれび", "03-5550-0200"),
}


class TestFrames:
    def test_they_are_read_as_part_of_their_page(self, crawl, serve, write):
        other = serve({"*": FACTS.replace("0100", "0999")})
        inline = f'{HEAD}<h1>喫茶こもれび</h1><iframe src="{other.url}/ad"></iframe><iframe src="{{}}"></iframe>'
        pages = {"/index.html": FRAMESET, "/inline": inline.format("parts/a-facts.html")}
        pages["/srcdoc"] = f'{HEAD}<iframe src="/gone"></iframe><iframe srcdoc="{FACTS}"></iframe>'
        site = serve(pages | {f"/{name}": body for name, body in PARTS.items()})
        site.routes["/gone"] = "<h1>404 Not Found</h1>"
        for name, body in (PARTS | {"index.html": FRAMESET}).items():
            write(f"saved/{name}", body)
        sources = [*(site.url + path for path in pages), "saved/index.html"]
        run = crawl(seeds=write("s.csv", "keyword,source\n" + "".join(f"喫茶こもれび,{one}\n" for one in sources)))
        assert (run.values(), run.summary["pages"], other.log) == (["03-5550-0100"] * 4, 4, [])
        assert not any("parts" in record["url"] for record in run.records)

    def test_a_link_in_a_frame_starts_at_the_frame(self, crawl, serve):
        site = serve({"/index.html": FRAMESET} | {f"/{name}": body for name, body in PARTS.items()})
        run = crawl(keyword="喫茶こもれび", source=f"{site.url}/index.html", follow=1)
        assert run.values() == ["03-5550-0100", "03-5550-0200"]
        assert len(site.paths) == len(set(site.paths))

    def test_in_a_folder_a_frame_counts_once(self, crawl, write):
        write("saved/a-frame.html", shop("喫茶こもれび"))
        for number in range(70):
            write(f"saved/b{number}.html", "<p>別の話")
        write("saved/c-hidden.html", shop("喫茶こもれび", "03-5550-0200"))
        write("saved/page.html", f'{HEAD}<iframe src="a-frame.html"></iframe><!-- <iframe src="c-hidden.html"> -->')
        for arguments in ({"source": "saved"}, {"search": "local", "settings": {"SAGURU_LOCAL_PATH": "saved"}}):
            assert sorted(crawl(keyword="喫茶こもれび", **arguments).values()) == ["03-5550-0100", "03-5550-0200"]

    def test_a_saved_page_cannot_show_a_file_outside_its_folder(self, crawl, write):
        write("private.html", FACTS)
        page = write("saved/page.html", f'{HEAD}<iframe src="../private.html"></iframe>')
        assert crawl(keyword="喫茶こもれび", source=page).records == []

    def test_endless_frames_end(self, crawl, serve):
        site = serve({"*": lambda seen: FACTS + "".join(f'<iframe src="{seen.path}{n}"></iframe>' for n in range(3))})
        assert crawl(source=site.url + "/").code == 0
        assert len(site.paths) == 1 + 10

    def test_the_facts_of_a_frame_that_is_down_have_not_gone(self, crawl, serve):
        page = shop("喫茶こもれび", extra='<iframe src="/hours"></iframe>')
        site = serve({"/": page, "/hours": "<table><tr><th>営業時間<td>9:00〜18:00<tr><th>席数<td>20席</table>"})
        settings = {"SAGURU_STORE": "s.db", "SAGURU_ONLY_NEW": 1, "SAGURU_REPORT_GONE": 1, "RETRY_TIMES": 0}
        assert crawl(source=site.url, settings=settings).values("席数") == ["20席"]
        for status in (503, 403):
            site.routes["/hours"] = Reply(status=status)
            assert crawl(source=site.url, settings=settings).records == []


@pytest.mark.parametrize(
    ("charset", "codec", "query"),
    [
        ("Shift_JIS", "cp932", "q=%93%8C%8B%9E&r=%E3"),
        ("EUC-JP", "euc-jp", "q=%C5%EC%B5%FE&r=%E3"),
        ("utf-8", "utf-8", "q=東京&r=%E3"),
        ("utf-16", "utf-16", "q=東京&r=%E3"),
        ("iso-8859-1", "latin-1", "q=%26%2326481%3B%26%2320140%3B&r=%E3"),
    ],
)
def test_a_links_query_is_in_its_pages_encoding_and_its_path_is_not(charset, codec, query):
    document = Document(f'<meta charset="{charset}"><p>a'.encode(codec), "http://a.example/")
    assert document.absolute("店?q=東京&r=%E3#京") == f"http://a.example/店?{query}#京"


def test_a_followed_link_has_its_query_and_its_referer_as_a_browser_sends_them(crawl, serve):
    front = '<meta charset="shift_jis"><title>喫茶こもれび</title><a href="/p?n=概要">会社概要</a>'.encode("cp932")
    site = serve({"/top": front, "/p": shop("喫茶こもれび")})
    for enabled in (1, 0):
        crawl(keyword="喫茶こもれび", source=f"{site.url}/top", follow=1, settings={"REFERER_ENABLED": enabled})
    sent = [(seen.target, seen.headers["Referer"]) for seen in site.log if seen.path != "/robots.txt"]
    assert sent == [("/top", None), ("/p?n=%8AT%97v", f"{site.url}/top"), ("/top", None), ("/p?n=%8AT%97v", None)]


def test_tables_follows_links_to_archives(crawl, serve):
    table = "地区,世帯,人口\n東区,1200,3400\n西区,560,780\n".encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", table)
    links = "".join(f'<a href="{name}">2024年</a>' for name in ("a.ZIP", "b.csv.gz", "c.tar.gz", "d.tsv"))
    files = {"/a.ZIP": packed.getvalue(), "/b.csv.gz": gzip.compress(table), "/d.tsv": table.replace(b",", b"\t")}
    site = serve({"/": links} | files)
    run = crawl("tables", source=site.url, follow=5)
    assert (len(run.records), sorted(site.paths)) == (12, ["/", *files])
