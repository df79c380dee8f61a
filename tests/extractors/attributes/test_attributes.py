import json
import random
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
from lxml import etree

from saguru.extractors import attributes
from saguru.extractors.attributes import choose
from saguru.extractors.attributes.question import Question
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.text import squash

LAYOUTS, UNLABELLED = (
    tomllib.loads((Path(__file__).parents[3] / "datasets/written" / name).read_text(encoding="utf-8"))
    for name in ("layouts.toml", "unlabelled.toml")
)
CASES = LAYOUTS | {name: case | {"unlabelled": True} for name, case in UNLABELLED.items()}
KNOWN_MISSES = [
    "facts_before_the_name_in_a_card",
    "feature_cards_with_two_known_words",
    "phone_of_a_contact",
    "columns_made_of_spaces",
    "fees_for_services_named_like_attributes",
    "head_offices_number_before_its_fax",
]


def ask(case):
    words = tuple(case.get("attributes", ()))
    options = {"unlabelled": "yes"} if case.get("unlabelled") else {}
    subject = Subject(
        keyword=case.get("keyword", ""), hypernym=case.get("hypernym", ""), attributes=words, options=options
    )
    return Document(case["html"]), subject


def found(document, subject):
    try:
        return attributes.extract(document, subject)
    except Rejected:
        return []


def pairs(findings):
    return [f"{one.attribute}={one.value}" for one in findings]


MISSED = pytest.mark.xfail(reason="a known miss of the shipped model")


@pytest.mark.parametrize("name", [pytest.param(name, marks=[MISSED] * (name in KNOWN_MISSES)) for name in CASES])
def test_layout(name):
    assert pairs(found(*ask(CASES[name]))) == CASES[name]["pairs"]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["pairs"] and not case.get("rewritten")])
def test_place_holds_the_value_and_the_page_is_unchanged(name):
    document, subject = ask(CASES[name])
    before = etree.tostring(document.tree)
    findings = found(document, subject)
    for one in findings:
        (element,) = document.tree.xpath(one.xpath)
        assert all(squash(line) in squash(document.text_of(element)) for line in one.value.split("\n"))
    assert len({one.about() for one in findings}) == len(findings)
    assert etree.tostring(document.tree) == before


@pytest.mark.parametrize(
    "card",
    [
        "<h3>{}</h3><p>{}",
        "<div class=shop><div class=name>{}</div><div>{}</div></div>",
        "<p><strong>{}</strong><br>{}</p>",
        "<table><tr><td>{}<td>{}</table>",
    ],
)
def test_each_entry_of_a_list_gets_only_its_own_facts(card):
    chance = random.Random(1)
    for _ in range(15):
        shops = {
            f"喫茶{name}": [f"{label}=その{number}" for label in chance.sample(["住所", "定休日", "駐車場", "席数"], 2)]
            for number, name in enumerate(chance.sample(["いちご", "ふたば", "みつば", "よつば"], 4))
        }
        html = "".join(card.format(name, "<br>".join(facts).replace("=", "：")) for name, facts in shops.items())
        for name, facts in shops.items():
            assert pairs(found(Document(html), Subject(keyword=name))) == facts, html


def test_of_too_many_candidates_those_near_the_name_are_judged(monkeypatch):
    monkeypatch.setattr(choose, "MAX_CANDIDATES", 60)
    html = "".join(f"<div class=shop><h3>喫茶{n}号</h3><p>住所：北町{n}<br>定休日：水曜</div>" for n in range(200))
    asked = Document(html), Subject(keyword="喫茶150号")
    assert len(choose.all_candidates(Question(*asked))) == 60
    assert pairs(found(*asked)) == ["住所=北町150", "定休日=水曜"]


def test_asking_for_another_attribute_changes_no_score():
    document = Document(
        "<title>ご案内 | 喫茶ふたば</title><p>ようこそ。<footer>TEL：03-5550-0100<br>© 喫茶ふたば</footer>"
    )
    plain, asked = (found(document, Subject(keyword="喫茶ふたば", attributes=words)) for words in ((), ("看板猫",)))
    assert pairs(plain) == ["TEL=03-5550-0100"]
    assert asked == plain


def test_facts_without_a_label_are_read_only_on_request():
    assert found(*ask(UNLABELLED["own_footer_without_labels"])) == []


def test_typed_value_in_a_record_and_a_row():
    capital = found(*ask(CASES["table_with_unknown_labels"]))[1]
    record = json.loads(json.dumps(asdict(capital)))
    assert record["normalized"] == {"type": "money", "value": 10_000_000, "unit": "JPY"}
    assert list(capital.row(record).values())[:5] == ["資本金", "1,000万円", 10_000_000, "JPY", "money"]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("", "the page does not mention the keyword"),
        ("<p>月見荘に泊まった。", "no labelled facts on the page"),
        ("<p>月見荘に泊まった。<h2>青葉城</h2><p>住所：北町2", "the page's facts are about something else"),
    ],
)
def test_says_why_there_is_nothing(html, reason):
    with pytest.raises(Rejected, match=reason):
        attributes.extract(Document(html), Subject(keyword="月見荘"))


def test_explains_what_lost_and_what_won():
    asked = ask(CASES["subsidiary_beside"])
    (lost,) = [one for one in attributes.explain(*asked) if one.text == "資本金: 100万円"]
    assert lost.reason.startswith("not likely to be the entity's")
    assert "another block has the name more exactly" in lost.grounds.partition("Against:")[2]
    assert [text[:4] for text in attributes.grounds(*asked).values()] == ["For:"] * len(found(*asked))


def test_explains_why_an_asked_attribute_is_blank():
    html = "<h1>月見荘</h1><p>住所：北町1-2<br>客室：8室<h2>周辺の観光</h2><h3>青葉城</h3><p>入場料：500円"
    subject = Subject(keyword="月見荘", attributes=("所在地", "入場料", "泉質"))
    blank = {one.text: one.grounds for one in attributes.explain(Document(html), subject) if not one.place}
    assert list(blank) == ["入場料", "泉質"]
    assert "500円" in blank["入場料"] and "not likely to be the entity's" in blank["入場料"]
    assert blank["泉質"].startswith("No label on the page")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<p>料金：100円<h2>山の話</h2><p>監督：青葉<br>挿入歌：風<h2>海の話</h2><p>監督：若葉<br>脚本：紅葉",
            ["監督=青葉", "挿入歌=風"],
        ),
        ("<h2>山の話</h2><dl><dt>監督<dd>青葉<dt>挿入歌<dd>風</dl>", ["監督=青葉", "挿入歌=風"]),
        ("<h2>山の話</h2><p>【監督】青葉<br>【挿入歌】風<br>注：なし", ["監督=青葉", "挿入歌=風\n注：なし"]),
        ("<table><tr><th>題<th>監督<tr><td>海の話<td>若葉<tr><td>山の話<td>青葉</table>", ["題=山の話", "監督=青葉"]),
        ("<p>監督：青葉<h2>山の話</h2><p>挿入歌：風", []),
    ],
)
def test_the_papers_method(html, expected):
    subject = Subject(keyword="山の話", attributes=("監督",), options={"method": "paper"})
    assert pairs(found(Document(html), subject)) == expected


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="learned or paper"):
        attributes.check_options({"method": "rules"})


def marked_up(name, **properties):
    thing = {"@type": "Hotel", "name": name, "telephone": "03-5550-0100", **properties}
    html = f"<title>{name}</title><script type='application/ld+json'>{json.dumps(thing)}</script><h1>{name}</h1>"
    return {one.attribute: one.value for one in found(Document(html), Subject(keyword=name))}


@pytest.mark.parametrize(
    ("rating", "shown"),
    [
        ({"ratingValue": 8.4, "bestRating": "10"}, "8.4/10"),
        ({"ratingValue": "4.5"}, "4.5/5"),
        ({"ratingValue": 87}, "87"),
    ],
)
def test_a_rating_in_markup_has_its_scale_where_that_is_known(rating, shown):
    assert marked_up("月見荘", aggregateRating=rating)["aggregateRating"] == shown


@pytest.mark.parametrize(
    ("name", "shown"), [("月見荘", "月・火 09:00-17:00"), ("Tern Inn", "Monday, Tuesday 09:00-17:00")]
)
def test_hours_in_markup_are_in_the_pages_language_and_have_not_lapsed(name, shown):
    hours = [
        {"dayOfWeek": ["https://schema.org/Monday", "Tuesday"], "opens": "09:00", "closes": "17:00"},
        {"dayOfWeek": "Monday", "opens": "10:00", "closes": "12:00", "validThrough": "2020-05-31"},
    ]
    assert marked_up(name, openingHoursSpecification=hours)["openingHoursSpecification"] == shown
