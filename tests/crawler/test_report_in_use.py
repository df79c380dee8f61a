"""What a reader does with a report, step by step, on the records of real crawls."""

import base64
import json
import random
import re

import openpyxl
import pypdfium2
import pytest
from browsing import Firefox, chromium, japanese_firefox, overflows, visiting  # noqa: F401
from loopback import Reply, Site, searxng, shop
from printing import pdf, table
from reporting import RECORDS, TABS, profile, record, search, show, unfold, value, write_report
from running import crawl_command, run

import saguru
from saguru.pipelines.records import plain

# ruff: noqa: F811
pytestmark = pytest.mark.needs("chromium")
COMPLAINTS = [
    "コーヒーがぬるくて残念でした。",
    "店員の態度が悪く、二度と行きません。",
    "料理が出るまで長く待たされて最悪でした。",
    "席が狭くて落ち着きませんでした。",
    "値段が高すぎて不満です。",
    "トイレが汚くてがっかりしました。",
]
THINGS = "花火屋台行列浴衣駅前渋滞電車公園夜景写真音楽太鼓神社金魚提灯迷子警備放送会場入口"
THINGS += "出口階段広場友達家族財布時計団扇風船射的切符帽子眼鏡地図看板舞台椅子弁当水筒荷物"
OF_NOTHING = "<meta charset=utf-8><title>お知らせ</title><p>本日は晴天です。みなさまお元気でお過ごしください。"
NO_MENTION = "the page does not mention the keyword"


def cafe(number):
    """The first has complaints, 11 to 25 lack a fact, 26 to 29 are about nothing, and the last is down."""
    name = f"喫茶こもれび{number}号店"
    page = shop(name, f"03-5550-01{number:02}")
    if number == 1:
        review = "<div class=review><span>客{0}さん</span><span>2026年4月{0}日</span><span>★1</span><p>{1}</div>"
        texts = (f"{name}に行きました。{text}" for text in COMPLAINTS)
        return page + "<h2>口コミ</h2>" + "".join(review.format(*each) for each in enumerate(texts, 1))
    if number > 25:
        return Reply(status=503) if number == 30 else OF_NOTHING
    return page.replace("<tr><th>定休日</th><td>水曜日</td></tr>", "") if number > 10 else page


@pytest.fixture(scope="module")
def cafes(tmp_path_factory):
    """The records of 30 profiles. The search gives each seed its page, and the 26th three more."""
    folder = tmp_path_factory.mktemp("cafes")
    site = Site({f"/{number}": cafe(number) for number in range(1, 31)} | {"/app": "<title>404 Not Found</title>"})

    def find(query):
        number = re.search(r"(\d+)号店", query)[1]
        return [f"{site.url}/{path}" for path in (number, *("27", "app", "gone") * (number == "26"))]

    engine = Site(searxng(find))
    (folder / "seeds.txt").write_text("".join(f"喫茶こもれび{n}号店\n" for n in range(1, 31)), encoding="utf-8")
    settings = {"RETRY_TIMES": 0, "SAGURU_SEARXNG_URL": engine.url, "SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"}
    arguments = {"seeds": "seeds.txt", "attributes": "住所,電話番号,定休日", "search": "searxng", "settings": settings}
    done = run(crawl_command("profiles", **arguments), folder)
    site.stop()
    engine.stop()
    assert len(done.records) == 30, done.stderr
    return done.records


@pytest.fixture(scope="module")
def everything(cafes, tmp_path_factory):
    others = [each for each in RECORDS if each["kind"] != "profile"]
    return write_report(tmp_path_factory.mktemp("report"), [*cafes, *others])


def status(page):
    return page.inner_text("[role=status]").removesuffix(" Show all")


def options(page, name):
    return page.locator(f"select[name='{name}'] option").all_inner_texts()[1:]


def test_blanks_are_marked_in_a_table_of_seeds_by_attributes_and_can_be_filtered(chromium, everything):
    with visiting(chromium, everything) as page:
        page.click("text=20 profiles with blanks")
        assert page.locator(".asked thead th").all_inner_texts() == ["Keyword", "住所", "電話番号", "定休日"]
        assert (page.locator(".asked tbody tr").count(), page.locator(".asked .blank").count()) == (20, 15 + 5 * 3)
        assert options(page, "Blank in") == ["定休日 (20)", "住所 (5)", "電話番号 (5)"]
        page.select_option("[name='Blank in']", "住所 (5)")
        page.click(".asked >> text=喫茶こもれび30号店")
        assert page.locator("article h2").all_inner_texts() == ["喫茶こもれび30号店"]


def test_doubtful_cells_say_why(chromium, tmp_path):
    def asked(name, *texts, **fields):
        fact = {"attribute": "住所", "values": [value(text, "a.example") for text in texts], "requested": True}
        return profile(name, None) | {"attributes": [fact], **fields}

    rows = [
        asked("甲", "緑町"),
        asked("乙", "緑町", "本町"),
        asked("丙", "港町", ambiguous=True),
        asked("丁", "旭町", score=0.4),
    ]
    with visiting(chromium, write_report(tmp_path, rows)) as page:
        assert page.locator(".doubtful").all_inner_texts() == [
            "緑町\n≠ 本町 conflicts",
            "港町 ambiguous",
            "旭町 weak match",
        ]
        page.click("text=3 profiles with doubtful answers")
        assert page.locator(".asked tbody th").all_inner_texts() == ["乙", "丙", "丁"]


def test_an_empty_row_gives_one_reason_for_each_page_with_its_link(chromium, everything):
    with visiting(chromium, everything, address="#profiles?Keyword=喫茶こもれび26号店") as page:
        lines = page.locator(".reasons li").all()
        found = {
            one.locator("a").get_attribute("href").split("/")[-1]: one.locator("span").inner_text() for one in lines
        }
        assert (len(lines), found) == (
            4,
            {"26": NO_MENTION, "27": NO_MENTION, "app": '"not found" page', "gone": "HTTP 404"},
        )
        page.click("#language")
        assert lines[0].locator("span").inner_text() == "ページにキーワードが出てきません"


def test_a_run_names_its_empty_and_failed_seeds_and_so_does_its_summary(
    chromium, crawl, command, serve, write, tmp_path
):
    site = serve({"/up": shop("青葉荘"), "/other": OF_NOTHING, "/down": Reply(status=503)})
    rows = f"青葉荘,{site.url}/up\n白波館,{site.url}/other\n松風館,{site.url}/down\n"
    seeds = write("seeds.csv", f"keyword,source\n{rows}")
    settings = {"RETRY_TIMES": 0, "SAGURU_SUMMARY": "run.json"}
    assert crawl("attributes", "-O", "out.html", "-O", "out.jsonl", seeds=seeds, settings=settings).code == 3
    assert command("report", "out.jsonl", "run.json", "-o", "later.html").code == 0
    for name in ("later.html", "out.html"):
        with visiting(chromium, tmp_path / name) as page:
            assert page.locator(".alerts button").all_inner_texts() == ["1 seed failed", "1 seed with nothing found"]
            assert "03-5550-0100" in page.inner_text(".tile")
            assert show(page, "unanswered").locator("h2, .reasons span").all_inner_texts() == [
                "松風館",
                "HTTP 503",
                "白波館",
                NO_MENTION,
            ]
            assert page.get_attribute(".reasons a", "href") == f"{site.url}/down"
            notices = page.locator(".notice").all_inner_texts()
    assert notices == ["1 of 3 seeds failed, so records may be missing."]


def test_a_profiles_complaints_are_counted_in_the_overview_and_can_all_be_read(chromium, everything):
    with visiting(chromium, everything) as page:
        page.click("text=6 negative reviews in 1 profile")
        shown = page.locator(".passage.negative .text:visible").all_inner_texts()
        assert sorted(text.partition("。")[2] for text in shown) == sorted(COMPLAINTS)


def test_an_ingredient_is_found_in_every_spelling_and_an_older_feed_by_its_own(chromium, tmp_path):
    def recipe(butter, sauce):
        lines = f"<h2>材料</h2><ul><li>しめじ 100g<li>{butter} 10g<li>{sauce} 小さじ1</ul>"
        steps = f"<h2>作り方</h2><ol><li>しめじを切る。<li>{butter}で炒め、{sauce}を加える。</ol>"
        return record("recipe", **plain(saguru.recipes(f"<h1>きのこ炒め</h1>{lines}{steps}")[0]))

    recipes = [recipe("バター", "醤油"), recipe("無塩バター", "しょうゆ"), recipe("溶かしバター", "塩")]
    (sauce,) = recipes[0]["ingredients"][2]["foods"]
    with visiting(chromium, write_report(tmp_path, recipes)) as page:
        assert options(page, "Ingredient") == ["しめじ (3)", "バター (3)", f"{sauce} (2)", "塩 (1)"]
        page.select_option("[name=Ingredient]", f"{sauce} (2)")
        assert page.locator(".recipe").count() == 2
    for each in (ingredient for one in recipes for ingredient in one["ingredients"]):
        del each["foods"]
    with visiting(chromium, write_report(tmp_path, recipes)) as page:
        assert "無塩バター (1)" in options(page, "Ingredient")


def cells_of(source):
    return [record("cell", **plain(cell)) for cell in saguru.tables(source)]


def test_tables_are_in_sheet_order_and_found_without_their_print_spacing(chromium, tmp_path):
    book = openpyxl.Workbook()
    for title, length in (("人 口", 2), ("世帯", 9), ("面積", 5)):
        sheet = book.create_sheet(title)
        names = ["北 海 道", "青　森　県", *(f"第{n}区" for n in range(7))]
        for row in ([title], ["地域", "男", "女"], *([name, 10 + n, 20 + n] for n, name in enumerate(names[:length]))):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    released = [{k: v for k, v in one.items() if not k.startswith("tidy")} for one in cells_of(tmp_path / "book.xlsx")]
    with visiting(chromium, write_report(tmp_path, released)) as page:
        assert page.locator("h2").all_inner_texts() == ["人口", "世帯", "面積"]
        assert options(page, "Table") == ["人口 (4)", "世帯 (18)", "面積 (10)"]
        search(page, "北海道")
        assert page.locator("tbody tr > *").all_inner_texts() == ["北海道", "10", "20"] * 3


def test_a_pdfs_figures_keep_their_zeros_and_only_totals_are_bold(chromium, tmp_path):
    rows = [
        ["地 区", "人 口", "前年比"],
        ["総 数", "3,000", "3.0"],
        ["東 区", "1,200", "2.50"],
        ["西 区", "1,800", "△1.0"],
    ]
    with visiting(chromium, write_report(tmp_path, cells_of(pdf(table(rows))))) as page:
        assert page.locator("th span").all_inner_texts() == ["人口", "前年比", "総数", "東区", "西区"]
        assert page.locator("td").all_inner_texts() == ["3,000", "3.0", "1,200", "2.50", "1,800", "-1.0"]
        assert page.locator("td.total").all_inner_texts() == ["3,000"]


def test_a_word_is_found_in_every_interval_with_its_posts_and_each_stream_is_named(
    chromium, crawl, command, write, tmp_path
):
    chance = random.Random(1)
    things = re.findall("..", THINGS)
    posts = [
        {
            "time": f"2026-08-01T{hour:02}:10:00+09:00",
            "text": "と".join([*chance.sample(things, 3), *["駐車場"] * (n < 4)]),
        }
        for hour in range(16)
        for n in range(250)
    ]
    for name, own in (("祭り", posts), ("前夜", posts[100:120])):
        source = write(f"{name}の投稿.jsonl", "\n".join(map(json.dumps, own)))
        assert crawl("keygraph", "-O", f"{name}.jsonl", "-O", "own.html", source=source, interval="1h").code == 0
    assert command("report", "祭り.jsonl", "前夜.jsonl").code == 0
    with visiting(chromium, tmp_path / "report.html") as page:
        assert page.locator(".stream h2").all_inner_texts() == ["祭り.jsonl", "前夜.jsonl"]
        search(page, "駐車場")
        assert status(page) == "16 of 17 intervals"
        quoted = [one.locator(".sought li").all_inner_texts() for one in page.locator(".interval").all()]
        assert all(len(texts) >= 3 and all("駐車場" in text for text in texts) for texts in quoted)
    with visiting(chromium, tmp_path / "own.html") as page:
        assert page.inner_text(".stream h2") == "前夜の投稿.jsonl"


def test_filters_and_search_follow_the_address(chromium, everything):
    with visiting(chromium, everything) as page:
        page.click("text=1 seed failed")
        assert status(page) == "1 of 30 profiles"
        page.go_back()
        page.wait_for_selector(".tile")
        search(page, "2号店")
        page.click("#tabs >> text=Profiles")
        page.select_option("[name=Order]", "Least sure")
        page.select_option("[name=State]", "blanks (2)")
        page.reload()
        assert (status(page), page.input_value("#search")) == ("2 of 30 profiles", "2号店")
        assert page.input_value("[name=Order]") == "Least sure"
        page.go_back()
        page.wait_for_selector("text=3 of 30 profiles")
        page.click("text=Show all")
        assert (status(page), page.input_value("#search")) == ("30 profiles", "")


@pytest.mark.parametrize(
    "address", ["#profiles?constructor=1&order=toString&State=", "#profiles?%E0=%&q", "#profiles?"]
)
def test_a_mistyped_address_shows_everything(chromium, everything, address):
    with visiting(chromium, everything, address=address) as page:
        assert status(page) == "30 profiles"


def test_the_keyboard_keeps_its_place(chromium, everything):
    with visiting(chromium, everything) as page:
        page.press("text=20 profiles with blanks", "Enter")
        assert page.inner_text(":focus").startswith("20 of 30")
        page.press("#tabs a[href='#profiles']", "Enter")
        page.wait_for_selector("[role=status]:text-is('30 profiles')")
        assert page.inner_text(":focus") == "Profiles30"
        page.press("[name=State]", "ArrowDown")
        assert (status(page), page.get_attribute(":focus", "name")) == ("25 of 30 profiles", "State")
        page.press(".more", "Enter")
        assert page.inner_text(":focus h2") == "喫茶こもれび21号店"


@pytest.mark.parametrize("locale", ["en-US", "ja-JP"])
def test_every_tab_is_in_sight_on_a_phone(chromium, everything, locale):
    with visiting(chromium, everything, width=390, locale=locale) as page:
        boxes = [tab.bounding_box() for tab in page.locator("#tabs a").all()]
        assert (len(boxes), max(box["x"] + box["width"] for box in boxes) <= 390) == (len(TABS) + 1, True)
        show(page, "profiles")
        assert not overflows(page)


def text_in(content):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))


def test_every_row_and_column_is_printed(chromium, everything, tmp_path):
    with visiting(chromium, everything, address="#profiles") as page:
        printed = text_in(page.pdf())
        assert [printed.count(f"03-5550-01{number:02}") for number in range(1, 26)] == [2] * 25
        assert all(f"2026-04-0{day}" in printed for day in range(1, 7))
        assert page.locator("article").count() == 20
    rows = [
        ["area", *(f"c{n}" for n in range(45))],
        *([f"r{r}", *(f"{r}.{c:02}1" for c in range(45))] for r in range(70)),
    ]
    with visiting(chromium, write_report(tmp_path, cells_of("\n".join(map(",".join, rows)).encode()))) as page:
        assert set(re.findall(r"\d+\.\d{3}", text_in(page.pdf()))) == {text for row in rows[1:] for text in row[1:]}


def test_nothing_is_searched_until_a_composition_is_confirmed(chromium, everything):
    with visiting(chromium, everything, locale="ja-JP", address="#profiles") as page:
        page.clock.install()
        ime, steps = page.context.new_cdp_session(page), page.evaluate("history.length")
        page.type("#search", "2")
        for text in ("g", "ごうてん", "号店"):
            ime.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
            page.clock.run_for(1000)
            assert (page.input_value("#search"), "%" in page.url, "g" in page.url.partition("#")[2]) == (
                f"2{text}",
                False,
                False,
            )
        ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
        ime.send("Input.insertText", {"text": "号店"})
        ime.send("Input.dispatchKeyEvent", {"type": "keyUp", "key": "Enter", "windowsVirtualKeyCode": 13})
        page.clock.run_for(1000)
        assert page.evaluate("decodeURI(location.hash)") == "#profiles?q=2号店"
        assert (page.locator("article").count(), page.get_attribute(":focus", "id")) == (3, "search")
        assert page.evaluate("history.length") == steps + 1


@pytest.mark.parametrize(("locale", "first", "second"), [("ja-JP", "ja", "en"), ("de-DE", "en", "ja")])
def test_the_language_is_the_browsers_until_it_is_switched(chromium, everything, locale, first, second):
    words = {"ja": ("ja", "概要", "すべてのデータを検索"), "en": ("en", "Overview", "Search every record")}

    def seen():
        return (
            page.get_attribute("html", "lang"),
            page.inner_text("#tabs a"),
            page.get_attribute("#search", "placeholder"),
        )

    with visiting(chromium, everything, locale=locale) as page:
        assert seen() == words[first]
        page.click("#language")
        assert seen() == words[second]
        page.reload()
        assert seen() == words[second]


OWN_WORDS = """[...document.querySelectorAll('body :not(script, #language, .source)')].flatMap(one => [
    ...[...one.childNodes].map(node => node.data), one.title, one.ariaLabel, one.alt,
    one.src && decodeURIComponent(one.src).replace(/^[^<]*|<[^>]*>/g, ' ')]).join(' ')"""


def test_no_english_is_left_in_japanese(chromium, cafes, tmp_path):
    gone = record("attribute", attribute="席数", value="20", change="gone")
    path = write_report(tmp_path, [*cafes, *RECORDS[:-1], gone])
    with visiting(chromium, path, locale="ja-JP") as page:
        for tab in ["overview", *TABS[:-1], "gone"]:
            show(page, tab)
            unfold(page)
            text = re.sub(r"\w+\.example", "", page.evaluate(OWN_WORDS))
            assert set(re.findall("[A-Za-z]{2,}", text)) <= {"saguru", "HTTP", "UTC"}, tab


@pytest.mark.needs("firefox-esr")
def test_firefox_does_the_same(everything, tmp_path):
    with japanese_firefox(tmp_path) as firefox:
        firefox.open(everything.as_uri(), width=390)
        assert firefox.texts("#tabs a")[0] == "概要"
        for tab in TABS:
            firefox.type(f"#tabs a[href='#{tab}']", Firefox.ENTER)
            firefox.wait_for(f"document.activeElement.matches('[aria-current][href$={tab}]')")
            assert firefox.texts(".card") and not firefox.texts(".notice"), tab
            assert firefox.evaluate("document.documentElement.scrollWidth <= innerWidth"), tab
        firefox.open(everything.as_uri())
        firefox.type("[name='profiles blanks']", Firefox.ENTER)
        assert firefox.evaluate("document.activeElement.innerText") == "30件のプロフィールのうち20件 すべて表示"
        firefox.do("traverseHistory", delta=-1)
        firefox.wait_for("document.querySelector('.tile')")
        firefox.type("#search", "2号店")
        firefox.wait_for("decodeURI(location.hash) === '#overview?q=2号店'")
        firefox.type("#language", Firefox.ENTER)
        firefox.do("reload", wait="complete")
        firefox.wait_for("document.querySelector('.tile')")
        assert firefox.texts("#tabs a")[:2] == ["Overview", "Profiles3"]
        firefox.open(f"{everything.as_uri()}#profiles")
        printed = text_in(base64.b64decode(firefox.do("print")["data"]))
        assert printed.count("03-5550-0125") == 2
        assert firefox.faults == []
