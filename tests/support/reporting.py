"""Records of every kind, and the steps of a reader of their report."""

from saguru.report.writer import Report

URL = "https://komorebi.example/info"


def record(kind, **fields):
    envelope = {"site": "komorebi.example", "url": URL, "kind": kind, "seed_number": 1, "seed_id": "s"}
    return {"keyword": "こもれび", "score": 1.0, **envelope, **fields}


def value(text, *sites):
    sources = [{"attribute": "住所", "value": text, "site": site, "url": f"https://{site}/"} for site in sites]
    return {"value": text, "sites": len(sites), "own_site": False, "sources": sources}


def profile(name, score, facts=(), **fields):
    passage = {"text": "また行きたい", "polarity": "positive", "site": "a.example", "url": "https://a.example/r"}
    reviews = {"count": 1, "polarities": {"positive": 1}, "aspects": {}, "score": score, "passages": [passage]}
    attributes = [{"attribute": label, "values": values} for label, values in facts]
    return record("profile", keyword=name, attributes=attributes, reviews=reviews, status="found", sites=2, **fields)


def review(text, polarity, *aspects, **fields):
    return record("review", text=text, polarity=polarity, aspects=list(aspects), **fields)


def cell(address, rows, columns, figure, **fields):
    place = {"title": "人口", "sheet": "表1", "cell": address}
    return record("cell", row_path=rows, column_path=columns, value=figure, unit="人", **place, **fields)


def summary(minute, topic, words, burst):
    start, end = (f"2026-04-01T10:{each:02}:00+09:00" for each in (minute, minute + 10))
    return record(
        "summary",
        start=start,
        end=end,
        posts=40,
        keywords=[{"word": w, "score": 1, "posts": 9, "burst": burst, "new": True, "topic": topic} for w in words],
        topics=[{"id": topic, "words": words, "new": True, "post": "、".join(words) + "だ"}],
        sample=["、".join(words) + "だ"],
        roofs=[],
        clusters=[],
        edges=[{"source": words[0], "target": words[1], "weight": 3, "kind": "topic"}],
    )


RECORDS = [
    profile("こもれび", 0.2, [("住所", [value("緑町1", "a.example", "b.example"), value("本町8", "c.example")])]),
    profile("青葉荘", 0.7, ambiguous=True, namesakes=[{"address": "港川市", "urls": [URL]}], seed_number=2)
    | {"topics": [{"words": ["露天", "雪"], "sentence": "露天から雪が見えた。"}]},
    profile("松風館", None, seed_number=3)
    | {"status": "empty", "note": "no table", "reasons": [{"url": URL, "reason": "no table"}]}
    | {"attributes": [{"attribute": "住所", "values": [], "requested": True}]},
    record("attribute", attribute="定休日", value="水曜", change="changed", previous="火曜"),
    record("attribute", attribute="業態", value="カフェ", change="new", previous=None),
    record("attribute_word", word="席数", sites=4),
    review("プリンが絶品", "positive", "taste", rating=5),
    review("待たされた", "negative", "wait", rating=1),
    review("苦いが早い", "mixed", "taste", "wait"),
    record(
        "recipe",
        title="酢の物",
        ingredients=[{"text": "酢…大さじ1", "name": "酢", "amount": "大さじ1", "group": "たれ"}],
        steps=["塩でもむ。"],
        tastes=["すっぱい"],
        image="https://komorebi.example/a.jpg",
    ),
    cell("B3", ["青葉市", "緑町"], ["2020年", "男"], 1200),
    cell("C3", ["青葉市", "緑町"], ["2020年", "女"], 1300),
    cell("D3", ["青葉市", "緑町"], ["世帯"], 900),
    cell("C4", ["青葉市", "本町"], ["2020年", "女"], 70, change="changed", previous=60),
    summary(30, 2, ["花火", "中止"], 9),
    summary(0, 1, ["屋台", "行列"], 2),
    record("price", item="プリン", yen=480),
]
TABS = ["profiles", "attributes", "words", "reviews", "recipes", "tables", "topics", "others"]


def write_report(folder, records, **options):
    with (folder / "report.html").open("wb") as file:
        page = Report(file, **options)
        for each in records:
            page.add(each)
        page.finish()
    return folder / "report.html"


def show(page, tab):
    page.click(f"#tabs a[href='#{tab}']")
    page.wait_for_selector(f"#tabs a[href='#{tab}'][aria-current]")
    return page.locator("main")


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.wait_for_function("() => [...document.querySelectorAll('details')].every(each => each.children.length > 1)")


def search(page, words):
    page.evaluate("document.querySelector('main').ariaBusy = 'true'")
    page.fill("#search", words)
    page.wait_for_selector("main[aria-busy=false]")
