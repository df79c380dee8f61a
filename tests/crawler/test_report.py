import base64
import gzip
import json
import re
import time
from functools import partial
from pathlib import Path

import pytest
from browsing import chromium, overflows, visiting  # noqa: F401
from loopback import shop
from reporting import RECORDS, TABS, URL, cell, record, review, search, show, unfold, write_report

from saguru.pipelines.errors import CannotRun
from saguru.report.reader import Feed
from saguru.report.writer import HtmlExporter

# ruff: noqa: F811
in_browser = pytest.mark.needs("chromium")
HOSTILE = "</script><img src=x.png onerror=window.ran=1><script>window.ran=1</script><!--\"'"


@pytest.fixture
def report(tmp_path):
    return partial(write_report, tmp_path)


@in_browser
def test_records_that_have_gone_count_in_no_total(chromium, report):
    reviews = [review("プリンが絶品", "positive", change="new"), review("待たされた", "negative", change="gone")]
    with visiting(chromium, report(reviews)) as page:
        assert page.locator(".alerts button").all_inner_texts() == ["1 new review", "1 gone record"]
        show(page, "gone")
        assert "待たされた" in page.inner_text("main table")


def records_in(path):
    chunks = re.findall(r'class="records">([^<]*)<', Path(path).read_text(encoding="utf-8"))
    return [each for chunk in chunks for each in json.loads(gzip.decompress(base64.b64decode(chunk)))]


LINES = '{"a": "一"}\n{"a": "二\u2028"}\n'
ARRAY = '[\n{"a": "一"},\n{"a": "二\u2028"}\n]'


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        ARRAY,
        ARRAY[:-1],
        json.dumps(json.loads(ARRAY), indent=2),
        gzip.compress(LINES.encode()),
        gzip.compress(ARRAY.encode()),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
    ],
    ids=["lines", "array", "unclosed", "indented", "gzip", "gzip-array", "windows", "utf-16"],
)
def test_feeds_are_read_however_they_were_saved(content, write):
    feed = Feed(write("feed", content))
    assert (list(feed), feed.warnings) == ([{"a": "一"}, {"a": "二\u2028"}], [])


def test_a_cut_gzip_gives_what_it_has(write):
    packed = gzip.compress("".join(f'{{"n": {n}}}\n' for n in range(50_000)).encode())
    feed = Feed(write("feed.gz", packed[: len(packed) // 2]))
    assert 10_000 < len(list(feed)) < 50_000
    assert "cut short" in feed.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("名前,住所\nA,B\n", "not JSON"), (b"PK\x03\x04", "workbook"), ("<html>", "HTML"), (b"\x1f\x8bx", "damaged")],
)
def test_other_files_are_named_for_what_they_are(content, cause, write):
    with pytest.raises(CannotRun, match=cause):
        list(Feed(write("feed", content)))


def test_the_command_joins_feeds_and_a_bad_line_costs_only_itself(command, write, tmp_path):
    first, second = (json.dumps(record("price", yen=yen, id=str(yen))) for yen in (1, 2))
    done = command("report", write("a.jsonl", f'{first}\n{{"cut\n7\n{second}\n'), write("b.json", f"[{first}]"))
    assert done.code == 0
    assert "a.jsonl: no record on line 2, 3" in done.stderr
    assert [each["yen"] for each in records_in(tmp_path / "report.html")] == [1, 2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["feed", "missing.jsonl"], "Cannot read missing.jsonl: No such file"),
        (["feed", "-o", "feed"], "is the input"),
        (["feed", "-o", "other.jsonl"], "named like a feed"),
    ],
)
def test_a_failure_leaves_every_file_as_it_was(words, message, command, write, tmp_path):
    files = {"feed": LINES, "other.jsonl": LINES, "report.html": "last night's"}
    for name, content in files.items():
        write(name, content)
    done = command("report", *words)
    assert (done.code, message in done.stderr) == (1, True), done.stderr
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == files


def test_a_value_that_changed_back_is_not_a_duplicate(report):
    nights = [("a", None), ("b", "a"), ("a", "b")]
    assert len(records_in(report(record("attribute", id=now, value=now, previous=old) for now, old in nights))) == 3


def test_a_users_items_and_numbers_beyond_javascript_survive(tmp_path):
    with (tmp_path / "out.html").open("wb") as file:
        exporter = HtmlExporter(file)
        exporter.start_exporting()
        exporter.export_item({"id": 2**63, "ratio": float("nan"), "tags": {"a"}, "path": Path("b"), "n": 7})
        exporter.finish_exporting()
    assert records_in(file.name) == [{"id": str(2**63), "ratio": "NaN", "tags": ["a"], "path": "b", "n": 7}]


@in_browser
def test_a_crawl_writes_the_report_with_its_changes(chromium, crawl, write, tmp_path):
    settings = {"SAGURU_STORE": "store.db", "SAGURU_ONLY_NEW": 1}
    for phone in ("03-5550-0100", "03-5550-0199"):
        source = write("shop.html", shop("喫茶こもれび", phone))
        assert crawl("profiles", "-O", "out.html", keyword="喫茶こもれび", source=source, settings=settings).code == 0
    with visiting(chromium, tmp_path / "out.html") as page:
        assert page.inner_text(".alerts") == "1 changed profile"
        assert page.locator("del").all_inner_texts() == ["03-5550-0100"]
        assert page.get_attribute("dd:has(del) a", "href") == f"{source.as_uri()}#:~:text=03%2D5550%2D0199"


@in_browser
def test_every_section_shows_its_records(chromium, report):
    with visiting(chromium, report(RECORDS)) as page:
        assert page.locator(".tile").count() == len(TABS)
        main = show(page, "profiles")
        assert main.locator(".conflict .value").all_inner_texts() == [
            "緑町1\n2 sites agree\na.example\nb.example",
            "本町8\nconflicts\nc.example",
        ]
        assert main.get_by_text("露天 · 雪").get_attribute("title") == "露天から雪が見えた。"
        assert main.locator(".rank").all_inner_texts() == ["#2", "#1"]
        assert "ambiguous" in main.locator("article", has_text="港川市").inner_text()
        assert "水曜\nchanged\nwas 火曜" in show(page, "attributes").inner_text()
        assert "4 sites" in show(page, "words").inner_text()
        assert show(page, "reviews").locator(".meters button").all_inner_texts() == ["wait", "taste"]
        assert show(page, "recipes").locator("li").all_inner_texts() == ["たれ", "酢\n大さじ1", "塩でもむ。"]
        assert "プリン\t480" in show(page, "others").inner_text()
        for tab in set(TABS) - {"words", "topics"}:
            assert show(page, tab).locator(f"a.source[href^='{URL}']").count(), tab


@in_browser
def test_a_table_is_redrawn_under_its_headers(chromium, report):
    next_table = cell("B9", ["港川市"], ["面積"], 12)
    with visiting(chromium, report([*RECORDS, next_table])) as page:
        first, second = show(page, "tables").locator("table").all()
        rows = first.evaluate("t => [...t.rows].map(r => [...r.cells].map(c => [c.innerText, c.colSpan, c.rowSpan]))")
        assert rows[:2] == [[["", 1, 2], ["2020年", 2, 1], ["世帯", 1, 2]], [["男", 1, 1], ["女", 1, 1]]]
        assert [[text for text, *_ in row] for row in rows[2:]] == [
            ["青葉市", ""],
            ["緑町", "1,200", "1,300", "900"],
            ["本町", "", "70\nwas 60", ""],
        ]
        assert "港川市" in second.inner_text()
        unfold(page)
        assert page.locator(".tree .tree li").all_inner_texts() == ["緑町", "本町", "男", "女"]


@in_browser
def test_the_timeline_tells_what_happened_when_and_leads_to_the_graph(chromium, report):
    with visiting(chromium, report(RECORDS)) as page:
        main = show(page, "topics")
        assert main.locator(".moment").all_inner_texts() == [
            "10:00\n屋台 · 行列\n屋台、行列だ",
            "10:30\n花火 · 中止\n花火、中止だ",
        ]
        assert [bar.is_enabled() for bar in main.locator(".timeline button").all()] == [True, False, False, True]
        main.locator(".moment").last.click()
        assert main.locator(".interval h2").all_inner_texts() == ["2026-04-01 10:30"]
        assert main.locator(".graph").evaluate("async image => (await image.decode(), image.naturalWidth)") > 0


@in_browser
def test_search_filters_and_order(chromium, report):
    with visiting(chromium, report(RECORDS)) as page:
        reviews = page.locator(".review .text")
        page.click("text=1 negative review")
        assert reviews.all_inner_texts() == ["待たされた"]
        page.click("text=Show all")
        page.select_option("[aria-label=Order]", "Lowest rating")
        assert reviews.all_inner_texts() == ["待たされた", "プリンが絶品", "苦いが早い"]
        page.select_option("[aria-label=Aspect]", "taste (2)")
        assert reviews.all_inner_texts() == ["プリンが絶品", "苦いが早い"]
        for words, found in {"ｶﾌｪ": ["Attributes1"], "ぷりん 絶品": ["Reviews1"], "1,300": ["Tables1"]}.items():
            search(page, words)
            assert [tab for tab in page.locator("#tabs a").all_inner_texts()[1:] if tab[-1] != "0"] == found


@in_browser
def test_every_section_fits_a_phone_in_the_dark(chromium, report):
    long = [record("attribute", attribute="x" * 300, value="y" * 300), review("z" * 900, "neutral", keyword="k" * 200)]
    with visiting(chromium, report(RECORDS + long), width=360, color_scheme="dark") as page:
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(19, 22, 28)"
        for tab in ["overview", *TABS]:
            show(page, tab)
            unfold(page)
            assert not overflows(page), tab


def poisoned(data, name=""):
    if isinstance(data, dict):
        return {key: poisoned(each, key) for key, each in data.items()}
    if isinstance(data, list):
        return [poisoned(each, name) for each in data]
    if isinstance(data, str) and name not in ("kind", "cell", "start", "end", "change"):
        return "javascript:window.ran=1//https://" if name in ("url", "urls") else data + HOSTILE
    return data


@in_browser
@pytest.mark.parametrize("bypass_csp", [False, True], ids=["with the policy", "without it"])
def test_hostile_text_stays_text(chromium, report, bypass_csp):
    records = [*poisoned(RECORDS), {HOSTILE: {"innerHTML": HOSTILE}, "kind": HOSTILE, "url": "data:text/html,x"}]
    with visiting(chromium, report(records, title=HOSTILE), bypass_csp=bypass_csp) as page:
        assert page.inner_text("#title") == HOSTILE
        for tab in ["overview", *TABS]:
            main = show(page, tab)
            unfold(page)
            assert HOSTILE in main.text_content(), tab
            assert not main.locator("script, img:not(.graph), a:not([href^='#']), p.notice:has-text('shape')").count()


@in_browser
def test_the_policy_stops_requests(chromium, report, serve):
    site = serve({"*": "answer"})
    with chromium.new_page() as page:
        page.goto(report(RECORDS).as_uri())
        page.evaluate(
            """url => Promise.allSettled([fetch(url), Object.assign(new Image(), {src: url}).decode(), import(url)])""",
            site.url,
        )
    assert site.log == []


@in_browser
def test_malformed_records_cost_only_themselves(chromium, report):
    odd = [{"kind": each["kind"], "note": "odd"} for each in RECORDS]
    broken = record("recipe", ingredients=[None], steps=[], tastes=[])
    with visiting(chromium, report([*odd, broken, *RECORDS])) as page:
        assert show(page, "others").locator("td", has_text="odd").count() == len(odd)
        assert show(page, "recipes").locator(".recipe h2").all_inner_texts() == ["酢の物"]
    with visiting(chromium, report([])) as page:
        assert "no records" in page.inner_text("main")


def many_records():
    for n in range(50_000):
        yield cell(f"{'BCDEFGHIJK'[n % 10]}{n // 10 + 2}", [f"県{n // 1000}", f"町{n // 10}"], [f"列{n % 10}"], n)
    for n in range(25_000):
        seed = {"keyword": f"店{n // 10}", "seed_id": str(n // 10), "seed_number": n // 10}
        yield record("attribute", attribute=f"項目{n % 10}", value=f"架空県青葉市緑町{n}番地", **seed)
        yield review(f"{n}回目の訪問です。" + "固めのプリンが本当においしかったです。" * 5, "positive", "taste", **seed)


@in_browser
def test_a_hundred_thousand_records_are_drawn_a_page_at_a_time(chromium, report):
    """With ``pytest -s`` this prints the figures in docs/report.md."""
    times = [time.perf_counter()]

    def lap(step):
        times.append(time.perf_counter())
        print(f"{step}: {times[-1] - times[-2]:.2f} s")

    path = report(many_records())
    lap(f"write {path.stat().st_size / 1e6:.1f} MB")
    with visiting(chromium, path) as page:
        lap("open")
        assert page.inner_text("#run").startswith("100,000 records")
        for tab in ("attributes", "reviews", "tables"):
            assert show(page, tab).locator("*").count() < 3000
            lap(tab)
        page.click("tbody .more")
        assert page.locator("tbody tr:has(td.number)").count() == 60
        lap("show more")
        for town in (4999, 2500):
            search(page, f"県 町{town} 列9 人口")
            lap("search")
            assert page.locator("td.number").all_inner_texts() == [f"{town * 10 + 9:,}"]


@in_browser
def test_times_of_day_past_midnight_show_no_date(chromium, crawl, write, tmp_path):
    rows = "".join(f"{time},花火がきれい、屋台も\n" for time in ("23:50", "23:55", "0:05", "0:12"))
    crawl("keygraph", "-O", "r.html", source=write("posts.csv", f"time,text\n{rows}"), interval="10m")
    with visiting(chromium, tmp_path / "r.html") as page:
        text = page.inner_text("main")
    assert ("23:50" in text, "00:20" in text, "1970" in text, "01-0" in text) == (True, True, False, False)
