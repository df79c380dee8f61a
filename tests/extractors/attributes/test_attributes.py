import json
import random
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
from lxml import etree

from saguru.extractors import attributes
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.text import squash

LAYOUTS, UNLABELLED = (
    tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("layouts.toml", "unlabelled.toml")
)
CASES = LAYOUTS | {name: case | {"unlabelled": True} for name, case in UNLABELLED.items()}


def ask(case):
    words = tuple(case.get("attributes", ()))
    options = {"unlabelled": "yes"} if case.get("unlabelled") else {}
    subject = Subject(
        keyword=case.get("keyword", ""), hypernym=case.get("hypernym", ""), attributes=words, options=options
    )
    return Document(case["html"]), subject


def found(document, subject, **options):
    try:
        return attributes.extract(document, subject, **options)
    except Rejected:
        return []


def pairs(findings):
    return [f"{one.attribute}={one.value}" for one in findings]


@pytest.mark.parametrize("name", CASES)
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


def test_explains_what_lost():
    losers = attributes.explain(*ask(CASES["subsidiary_beside"]))
    assert ("資本金: 100万円", "the block names something else") in [(one.text, one.reason) for one in losers]


def test_the_papers_method_takes_blocks_after_the_name_until_a_repeat():
    document = Document(
        "<p>料金：100円<h2>山の話</h2><p>監督：青葉<br>挿入歌：風<h2>海の話</h2><p>監督：若葉<br>脚本：紅葉"
    )
    subject = Subject(keyword="山の話", hypernym="映画")
    assert pairs(found(document, subject, paper_only=True)) == ["監督=青葉", "挿入歌=風"]
