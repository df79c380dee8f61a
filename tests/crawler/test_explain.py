import io
import re
from pathlib import Path

import lxml.html
import openpyxl
import pytest
from browsing import chromium, overflows, visiting  # noqa: F401
from loopback import Reply, redirect, shop
from printing import SCAN, pdf, table

from saguru.extractors.base import Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.pipelines.registry import EXTRACTORS, load_extractor
from saguru.report.explanation import as_page, as_text
from saguru.report.verdicts import judge

# ruff: noqa: F811
WEB = Path(__file__).parents[2] / "saguru/demo/web"
NAME = "喫茶こもれび"
QUICK = ("-s", "DOWNLOAD_DELAY=0")


def explained(body, keyword="", extractors=None):
    document, subject = Document(body, "https://a.example/"), Subject(keyword=keyword)
    extractors = extractors or {name: load_extractor(path) for name, path in EXTRACTORS.items()}
    verdicts = judge(document, subject, extractors)
    return lxml.html.fromstring(as_page(document, subject, verdicts)), as_text(document, verdicts)


def texts(page, selector):
    return [element.text_content() for element in page.cssselect(f".document {selector}")]


def test_only_the_values_are_marked_even_within_a_line():
    page, text = explained(f"<h1>{NAME}</h1><p>【定休日】水曜<br>【住所】緑町 <b>1-2</b></p><p>水曜は雨", NAME)
    assert texts(page, "mark.taken") == ["水曜", "緑町", "1-2"]
    assert "  + 住所: 緑町 1-2" in text


def test_a_neighbours_facts_are_marked_as_lost_with_the_reason():
    entries = ((NAME, "水曜"), ("喫茶あおぞら", "金曜"))
    body = "".join(f"<h2>{name}</h2><dl><dt>定休日<dd>{day}<dt>席数<dd>{day}20席</dl>" for name, day in entries)
    page, text = explained(body, NAME)
    assert "水曜" in texts(page, "mark.taken")
    assert "金曜" in texts(page, "mark.lost")
    reason = page.xpath("//details[contains(., '定休日: 金曜')]/summary/span")[0].text
    assert f"  - {reason}" in text


@pytest.mark.parametrize(
    ("file", "keyword", "words"),
    [("tabi-koe.example/aobaso.html", "青葉荘", "部屋が寒く"), ("daidokoro.example/reishabu.html", "", "大根")],
)
def test_reviews_and_recipes_are_marked(file, keyword, words):
    page, _ = explained((WEB / file).read_bytes(), keyword)
    assert any(words in text for text in texts(page, "mark.taken"))


@pytest.mark.parametrize("file", sorted(WEB.rglob("*.html")), ids=lambda file: f"{file.parent.name}/{file.name}")
def test_the_whole_text_is_shown_and_every_number_leads_somewhere(file):
    page, _ = explained(file.read_bytes(), NAME)
    assert {link[1:] for link in page.xpath("//a/@href[starts-with(., '#')]")} <= set(page.xpath("//@id"))
    for added in page.cssselect(".pin, .picture"):
        added.drop_tree()
    shown = page.cssselect(".document")[0].text_content()
    assert "".join(shown.split()) == "".join(Document(file.read_bytes()).text.split())


def test_the_highest_scoring_losers_come_first():
    class Picky:
        def extract(self, document, subject):
            raise Rejected("nothing is good enough")

        def explain(self, document, subject):
            return [Loser(f"passage {n}", f"too dull (score 0.{n:02})", "/not an xpath[") for n in range(40)]

    page, text = explained("<p>text", extractors={"picky": Picky()})
    assert text == "picky: nothing: nothing is good enough\n  - too dull ×40: passage 39"
    assert "28 more" in page.body.text_content()


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "表紙"
    book.active["A1"] = "<b>統計書</b>"
    sheet = book.create_sheet("人口")
    for row in (["町別の人口"], ["町", "男", "女"], ["緑町", 120, 130], ["本町", 60, 70]):
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "body", [workbook(), "町,男,女\n緑町,120,130\n本町,60,70\n".encode("cp932")], ids=["xlsx", "csv"]
)
def test_a_sheet_is_drawn_with_its_values_and_labels(body):
    page, _ = explained(body)
    assert texts(page, "td.taken") == ["120", "130", "60", "70"]
    assert texts(page, "td.label") == ["男", "女", "緑町", "本町"]
    assert page.cssselect("td.taken")[3].get("title").startswith("本町 × 女 = 70")


def test_a_grid_keeps_its_indents():
    page, _ = explained(pdf(table([["地区", "男", "女"], ["東区", "900", "940"], ["　北町", "70", "75"]])))
    assert texts(page, "td.label") == ["男", "女", "東区", "\u2002\u2002北町"]


def test_unread_pages_are_named_once():
    readable = table([["地区", "男", "女"], ["駅前", "900", "940"], ["港", "70", "75"]])
    for body in (pdf(readable, SCAN), pdf(SCAN)):
        page, text = explained(body)
        assert (text.count("run OCR first"), page.cssselect("aside")[0].text_content().count("run OCR first")) == (1, 1)


UNLABELLED = f"""<meta charset=utf-8><title>{NAME}</title><h1>{NAME}</h1>
    <dl><dt>定休日<dd>水曜日<dt>営業時間<dd>9:00～18:00</dl>
    <footer><p>{NAME}<p>〒100-0001 東京都千代田区千代田1-2-3<p>03-5550-0100<p>© {NAME}</footer>"""


@pytest.mark.parametrize(
    "arguments",
    [{"keyword": NAME, "hypernym": "喫茶店", "attributes": "所在地,都道府県,休み,席数"}, {}],
    ids=["asked", "bare"],
)
def test_a_profile_is_explained_as_a_crawl_makes_it(arguments, command, crawl, write, tmp_path):
    (profile,) = crawl("profiles", source=write("a.html", UNLABELLED), **arguments).records
    facts = [f"  + {fact['attribute']}: {one['value']}" for fact in profile["attributes"] for one in fact["values"]]
    done = command(
        "explain", "a.html", *(f"-a{name}={value}" for name, value in arguments.items()), "-aextract=profiles"
    )
    assert [line for line in done.stdout.splitlines() if line.startswith("  +")] == facts
    assert re.findall("asked for, and blank.*", done.stdout) == ["asked for, and blank: 席数"] * bool(arguments)
    assert "千代田1-2-3" in "".join(texts(lxml.html.parse(tmp_path / "explain.html").getroot(), "mark.taken"))


@pytest.mark.needs("chromium")
def test_what_only_a_profile_takes_is_marked_and_our_words_alone_are_translated(chromium, command, write, tmp_path):
    write("a.html", UNLABELLED.replace("<footer>", "<p class=ours aria-label=price>price</p><footer>"))
    done = command("explain", "a.html", "-a", f"keyword={NAME}")
    assert done.stdout.partition("\nprofiles: ")[2].splitlines()[1:] == [
        "  + 住所: 〒100-0001 東京都千代田区千代田1-2-3",
        "  + 電話: 03-5550-0100",
    ]
    with visiting(chromium, tmp_path / "explain.html", locale="ja-JP") as page:
        assert "03-5550-0100" in page.locator(".document mark.taken").all_inner_texts()
        assert "price" in page.inner_text(".document")
        own = " ".join(page.locator("aside :is(h2, h3, summary, .badge, .reason, .quiet)").all_text_contents())
        assert (page.get_attribute("html", "lang"), "有利な点：" in own, re.findall("[a-z]+", own)) == ("ja", True, [])
        page.click("#language")
        page.reload()
        assert (page.get_attribute("html", "lang"), page.inner_text("aside h2")) == ("en", "attributes")


def test_a_sheet_without_a_table_says_so():
    page, text = explained(workbook())
    assert "  - no table: 表紙" in text
    assert "<b>統計書</b>" in texts(page, "td")


def test_a_pdf_is_drawn_as_its_tables_or_else_as_its_text():
    page, _ = explained(pdf(table([["地区", "男", "女"], ["駅前", "900", "940"], ["港", "70", "75"]])))
    assert texts(page, "td.taken") == ["900", "940", "70", "75"]
    page, _ = explained(pdf(table([["店名", NAME], ["定休日", "水曜"], ["住所", "緑町1-2"]], widths=(90,))), NAME)
    assert "水曜" in texts(page, "mark.taken")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"%PDF-1.7", "damaged PDF"),
        (b"PK\x03\x04 cut", "tables: nothing: "),
        (b"<div>" * 600, "nested too deeply"),
        (b"<title>App</title><div id=app></div><script src=app.js></script>", "needs JavaScript"),
        (b"<title>404 Not Found</title>", '"not found" page'),
        (b"", "nothing"),
    ],
    ids=["pdf", "broken workbook", "deep", "script", "404", "empty"],
)
def test_a_document_that_gives_nothing_says_why(body, cause):
    page, text = explained(body)
    assert cause in text
    assert cause.split(": ")[0] in page.body.text_content()


def test_a_url_is_fetched_politely_and_nothing_else_is(command, serve, tmp_path):
    body = shop(NAME, extra="<img src=/a.png><a href=/access>アクセス</a>").replace("utf-8", "x").encode("euc-jp")
    site = serve({"/": redirect("/shop"), "/shop": Reply(body, headers={"Content-Type": "text/html; charset=euc-jp"})})
    done = command("explain", site.url, "-a", f"keyword={NAME}", "-a", "extract=attributes", *QUICK)
    assert (done.code, done.stderr) == (0, "Page: explain.html\n")
    assert done.stdout.startswith("attributes: 3 found\n  + 住所: 東京都架空区本町1-2-3\n")
    assert [seen.path for seen in site.log] == ["/robots.txt", "/", "/shop"]
    assert site.log[-1].headers["User-Agent"].startswith("saguru/")
    assert [path.name for path in tmp_path.iterdir()] == ["explain.html"]


def test_a_page_that_hangs_an_extractor_is_stopped(command, write):
    write("a.html", "<title>hang</title><p>text")
    settings = ("-s", 'SAGURU_EXTRACTORS={"fragile": "plugins:Fragile"}', "-s", "SAGURU_PAGE_TIMEOUT=1")
    done = command("explain", "a.html", "-a", "extract=fragile", *settings)
    assert (done.code, "took too long to read" in done.stderr) == (1, True), done.stderr


def test_robots_and_the_address_guard_hold(command, serve):
    inner = serve({"*": shop(NAME)})
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/away": redirect(inner.url)})
    for path, cause in (("/private", "robots.txt"), ("/away", "private")):
        done = command("explain", site.url + path, *QUICK)
        assert (done.code, cause in done.stderr.rpartition(": ")[2]) == (1, True), done.stderr
    assert (site.paths, inner.log) == (["/away"], [])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.html"], "No such file"),
        (["."], "name one file"),
        (["a.html", "-a", "keywrod=x"], "Did you mean 'keyword'?"),
        (["a.html", "-a", "extract=recipe"], "Did you mean 'recipes'?"),
        (["a.html", "-s", 'SAGURU_OPTIONS={"polarity_model": "a.html"}'], "a.html"),
        (["a.html", "-s", "SAGURU_PAGE_TIMEOUT=soon"], "expected a number of seconds"),
        (["a.html", "keyword=x"], "-a NAME=VALUE"),
        (["a.html", "-o", "a.html"], "is the input"),
    ],
)
def test_mistakes_get_one_line(words, message, command, write):
    page = write("a.html", shop(NAME))
    done = command("explain", *words)
    assert (done.code, message in done.stderr, done.stderr.count("\n")) == (1, True, 1), done.stderr
    assert page.read_text(encoding="utf-8") == shop(NAME)


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("bypass_csp", [False, True], ids=["with the policy", "without it"])
def test_nothing_of_a_hostile_page_runs_or_loads(chromium, serve, write, bypass_csp):
    site = serve({"*": "answer"})
    url, run = site.url, "window.ran=1"
    extra = f"""<base href="{url}"><meta http-equiv=refresh content="0;{url}"><link rel=stylesheet href="{url}">
        <style>@import "{url}";</style><script>{run}</script><img src="{url}" onerror="{run}" alt='"><img src=x>'>
        <p style="background:url({url})" onclick="{run}"><a href="javascript:{run}">a</a><iframe src="{url}"></iframe>
        <form action="{url}"><input autofocus onfocus="{run}"><button>send</button></form><object data="{url}"></object>
        <video poster="{url}"></video><svg onload="{run}"></svg><noscript><p title="</noscript><img src=x>"></noscript>
        <table background="{url}"><td colspan='2" onclick="{run}'>cell</table><textarea></article><img src=x></textarea>
        <xmp><script>{run}</script></xmp>"""
    text = f"<img src=x onerror={run}>"
    document = Document(shop(NAME, extra=extra).replace("水曜日", text.replace("<", "&lt;")), f'{url}/"><img src=x>')
    subject = Subject(keyword=NAME)
    verdicts = judge(document, subject, {"attributes": load_extractor(EXTRACTORS["attributes"])})
    path = write("explain.html", as_page(document, subject, verdicts))
    with visiting(chromium, path, width=360, bypass_csp=bypass_csp) as page:
        assert text in page.locator(".document mark.taken").all_inner_texts()
        assert page.locator("script, img, iframe, form, input, button, object, video, svg, base").count() == 2
        assert page.locator("head > script, .masthead button").count() == 2
        names = page.evaluate(
            "[...document.querySelectorAll('.document :not(.pin)')].flatMap(e => e.getAttributeNames())"
        )
        assert set(names) == {"class"}
        page.click("#part2")
        assert page.inner_text(".pin:target + mark") == "03-5550-0100"
        assert not overflows(page)
    assert site.log == []
