import pytest

from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.words import read_all


def words(text, **options):
    return set(read_all([text], Options.of(options))[0][0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("消費税を減らす", {"消費税"}),
        ("台風13号と震度7", {"台風13号", "震度7"}),
        ("ドスランポスきた", {"ドスランポス"}),
        ("田中さんと鈴木選手", {"田中", "鈴木"}),
        ("ｺﾞｰｰｰｰﾙ！ゴール", {"ゴール"}),
        ("サッカーーーー", {"サッカー"}),
        ("ブラジルーーー", {"ブラジル"}),
        ("ＹｏｕＴｕｂｅとyoutubeｗｗｗ", {"youtube"}),
        ("İstanbul", {"istanbul"}),
        ("審判www", {"審判"}),
        ("＿花火＿と屋台", {"花火", "屋台"}),
        ("審判w", {"審判"}),
        ("モンストモンストモンストモンストモンスト", {"モンスト"}),
        ("美味しかった。美味しい", {"美味しい"}),
        ("#青葉港まつり ＃Ｍ１グランプリ", {"#青葉港まつり", "#m1グランプリ"}),
        ("👨‍👩‍👧👍🏽👍🇯🇵", {"👨‍👩‍👧", "👍", "🇯🇵"}),
        ("RT @aoba_1: https://a.example/花 www.b.example me@c.example d.ly/x1 :party_face:", set()),
        ("123 4.5 1,000 8月18日の19時", set()),
        ("8月3日、3日の会見から41年。2026年、令和8年", {"会見", "41年"}),
        ("iPhone17を買う", {"iphone17"}),
        ("That's Paquetá's GOOOOAL, hahaha &amp; I don't care", {"paqueta", "goal", "care"}),
        ("花火\x00大会\ud83d", {"花火", "大会"}),
        ("", set()),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_terms_are_the_stretches_that_could_be_words():
    [(_, japanese), (_, english)] = read_all(["台風13号の消費税減税", "a red card, ref"], Options())
    assert set(japanese) == {"台風", "台風13号", "13号", "消費", "消費税", "消費税減税", "減税"}
    assert set(english) == {"red", "card", "red card", "ref"}


def test_an_article_is_its_opening_and_what_it_repeats():
    filler = [f"{a}{b}x" for a in "bcdfg" for b in "abcdefghijklmnopqrst"]
    found = words(". ".join(["harbour", *filler, "once", "passing", *["fireworks"] * 4]))
    assert {"harbour", "fireworks"} <= found and "passing" not in found


def test_a_users_lists():
    assert words("花火と屋台", stop_words="屋台") == {"花火"}
    assert words("すゑひろがりずが優勝", keep_words=["すゑひろがりず"]) == {"すゑひろがりず", "優勝"}
    assert words("みとまと三苫", synonyms="三笘=三苫=みとま") == {"三笘"}
    assert words("Man Utd studs", synonyms={"United": ["man utd", "stud"]}) == {"united", "studs"}


@pytest.mark.parametrize("unit", ["あ", "ア", "ー", "a", "a.", "#", ":a", "@", "<a", "東京", "1", "😀‍"])
def test_a_huge_post_gives_few_words(unit):
    assert 1 <= len(words(f"花火 @x {unit * 500_000}")) <= 200
