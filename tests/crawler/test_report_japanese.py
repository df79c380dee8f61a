"""The catalogue, saguru/report/assets/ja.txt, against the source. A failure lists the lines to add or to delete."""

import re
from collections import Counter

import pytest
import wording
from browsing import chromium  # noqa: F401

from saguru.report.pages import asset, catalogue, script_of

# ruff: noqa: F811
GAP = r"\{(?:n|text|phrases?)?\}"
LATIN = re.compile("[A-Za-z]{2,}")


@pytest.fixture(scope="module")
def in_japanese(chromium):
    page = chromium.new_page(locale="ja-JP")
    return lambda *texts: page.evaluate(f"texts => {{ {script_of()}; return texts.map(translated) }}", texts)


def test_every_label_has_japanese():
    labels, known = wording.labels(), catalogue()
    assert {"Overview", "{} review(s)", "blank", "Search every record", "turned down"} <= labels.keys()
    missing = [f"{label}\t<- {place}" for label, place in labels.items() if label not in known]
    assert not missing, "\n".join(["Add to ja.txt:", *missing])


@pytest.mark.needs("chromium")
@pytest.mark.parametrize(
    ("listed", "example"),
    [(wording.reasons, "forbidden by robots.txt"), (wording.features, "in markup"), (wording.vocabulary, "nil")],
    ids=["reasons", "features", "vocabulary"],
)
def test_every_fixed_text_has_japanese(in_japanese, listed, example):
    texts = listed()
    assert example in texts
    names = set(LATIN.findall(" ".join(catalogue().values())))  # PDF, robots.txt and the like
    translations = zip(texts.items(), in_japanese(*texts), strict=True)
    missing = [
        f"{text}\t<- {place}"
        for (text, place), japanese in translations
        if not names.issuperset(LATIN.findall(japanese)) or (japanese == text and LATIN.search(text))
    ]
    assert not missing, "\n".join([f"Add to ja.txt, with a gap for each {wording.ANY}:", *missing])


def test_every_entry_is_used_and_well_formed():
    keys = [line.partition("\t")[0] for line in asset("ja.txt").splitlines() if "\t" in line]
    assert [key for key, count in Counter(keys).items() if count > 1] == []
    source, unused = wording.all_source(), []
    for english, japanese in catalogue().items():
        pieces = re.split(rf"{GAP}|\(s\)|\d+| in (?=page|table)|(?<=more)[ ;]", english)
        if not all(piece.strip(" .:;") in source for piece in pieces):
            unused.append(english)
        gaps, places = len(re.findall(GAP, english)), re.findall(r"\{(\d?)\}", japanese)
        assert places == [""] * gaps or sorted(places) == list("123456789"[:gaps]), english
    assert not unused, "\n".join(["Delete from ja.txt:", *unused])


@pytest.mark.needs("chromium")
@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        ("HTTP 500 ×2; no table", "サイトがエラーを返しました（HTTP 500） ×2／表がありません"),
        ("page too large (over 1,000 tags); no rows", "ページが大きすぎます（タグが1,000個を超過）／行がありません"),
        ("damaged PDF (pages 2, 5-7: it cannot be loaded)", "PDF が壊れています（2, 5-7ページ目：読み込めません）"),
        ("For: inside a card; zero. Against: long.", "有利な点：商品カードの欄の中にある／0である。不利な点：長い。"),
        ("no document in price", "price に文書がありません"),
        ("extraction failed (KeyError('{1}'))", "抽出中にエラーが起きました（KeyError('{1}')）"),
        ("a plug-in's reason (one of two): new to us", "a plug-in's reason (one of two): new to us"),
        ("(" * 900, "(" * 900),
    ],
    ids=lambda text: text[:12],
)
def test_a_reason_is_translated_part_by_part_and_the_unknown_stays_english(in_japanese, english, japanese):
    assert in_japanese(english) == [japanese]
