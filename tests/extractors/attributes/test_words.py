import pytest

from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.attributes.wording import is_unlike_a_label
from saguru.extractors.attributes.words import (
    rank_words,
    shipped_words,
    title_phrases,
    word_candidates,
)
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.text import squash
from saguru.models.wordlists import rows

MENU = "<ul><li><a href=a>ホーム</a><li><a href=b>アクセス</a><li><a href=c>住所</a></ul><h2>ごあいさつ</h2><p>ようこそ"
SITES = {
    "a": "<table><tr><th>綿の種類<td>真綿<tr><th>縫　製<td>手縫い</table>",
    "b": "<p>【綿の種類】羊毛<br>【縫製】機械<br>【厚み】5cm",
    "c": "<p>■綿の種類：木綿</p><footer>TEL：03-0000-0001</footer>",
}


def test_words_are_learned_with_no_known_word_and_without_navigation():
    subject = Subject(hypernym="座布団")
    candidates = [
        (site, one.word)
        for site, html in SITES.items()
        for one in word_candidates.extract(Document(MENU + html), subject)
    ]
    ranked = rank_words(candidates, "座布団")
    assert [(one.word, one.sites) for one in ranked] == [("綿の種類", 3), ("縫製", 2), ("厚み", 1)]


def test_many_pages_of_one_site_count_once():
    ranked = rank_words([("a", "色")] * 9 + [("b", "幅"), ("c", "幅")], "机")
    assert [one.word for one in ranked] == ["幅", "色"]


def test_one_sites_words_go_when_enough_are_shared():
    shared = [(site, word) for site in "ab" for word in ("幅", "色", "奥行", "高さ", "素材")]
    assert {one.word for one in rank_words([*shared, ("a", "店長の一言")], "机")} == {word for _, word in shared}


def test_title_phrases():
    assert {"宿の一覧", "宿一覧", "宿について", "宿"} <= set(title_phrases("宿"))
    assert all(phrase.isascii() for phrase in title_phrases("hotel"))


@pytest.mark.parametrize(
    ("hypernym", "word"),
    [
        ("ビジネスホテル", "チェックイン"),
        ("石材店", "定休日"),
        ("Thai restaurants", "Cuisine"),
        ("Companies", "Founded"),
    ],
)
def test_shipped_words(hypernym, word):
    assert word in shipped_words(hypernym)[:10]


@pytest.mark.parametrize("hypernym", ["", "競走馬", "標本", "asteroid"])
def test_no_words_ship_for_unknown_hypernyms(hypernym):
    assert shipped_words(hypernym) == ()


def test_paraphrases():
    assert {canonical_attribute(label) for label in ("ＴＥＬ", "お電話", "Phone:", "telephone")} == {"phone"}
    assert canonical_attribute("FAX") != canonical_attribute("TEL")


def test_no_paraphrase_has_two_meanings():
    for row in rows("attributes/paraphrases"):
        assert {canonical_attribute(label) for label in row if squash(label)} == {row[0]}


@pytest.mark.parametrize(
    "text", ["2020年4月", "平成7年", "Q1", "STEP 2", "月～金", "Mon-Fri", "10:00", "お電話ください"]
)
def test_not_labels(text):
    assert is_unlike_a_label(text)
