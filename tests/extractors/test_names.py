import random

import pytest

from saguru.extractors.names import Name, bare

SAME = [
    ("こもれび商会", "株式会社こもれび商会"),
    ("株式会社こもれび商会", "こもれび商会㈱"),
    ("(株)こもれび商会", "（株） コモレビ商会"),
    ("カフェ・ド・ミモザ", "ｶﾌｪ ﾄﾞ ﾐﾓｻﾞ"),
    ("山田太郎", "山田　太郎（やまだ たろう）"),
    ("茶寮（さりょう）青葉", "茶寮青葉"),
    ("茶寮青葉", "茶寮(さりょう)青葉"),
    ("青葉庵（あおばあん）", "あおばあん"),
    ("青葉庵", "青葉庵 (Aoba-an)"),
    ("高崎屋", "髙﨑屋"),
    ("緑ヶ丘医院", "緑ケ丘医院"),
    ("Acme Inc.", "ACME Co., Ltd."),
    ("Acme", "Ａｃｍｅ, L.L.C."),
    ("Cafe Luna", "Café  Luna"),
    ("Salt & Stone", "Salt and Stone"),
    ("The Quiet Harbour", "Quiet Harbour"),
    ("Quiet Harbour", "The Quiet Harbour"),
    ("Joe's Diner", "Joe’s Diner"),
    ("The Limited", "THE LIMITED"),
    ("株式会社", "株式会社"),
]
MENTIONED = [
    ("ミモザ", "昨日はミモザに行った"),
    ("はな", "昨日ははなに行った"),
    ("ムーンバックス", "ムーンバックスコーヒー"),
    ("melt", "サロンmeltの予約"),
    ("蔵", "居酒屋「蔵」です"),
    ("青葉庵", "青葉庵（渋谷店）"),
]
OTHER = [
    ("ミモザ", "ミモザリア"),
    ("ロッテ", "みんなそろって"),
    ("はな", "はなしを聞く"),
    ("蔵", "冷蔵庫"),
    ("melt", "smelting"),
    ("AB-13", "AB-130"),
    ("13型パレット", "113型パレット"),
    ("C++", "C"),
    ("山田花", "山田。花が咲く"),
    ("青葉庵（渋谷店）", "青葉庵（新宿店）"),
    ("", "anything"),
    (" ", "a b"),
]


@pytest.mark.parametrize(("keyword", "text"), SAME)
def test_spellings_of_one_name(keyword, text):
    assert Name(keyword).equals(text)
    assert Name(keyword).found_in(f"「{text}」のご案内")


@pytest.mark.parametrize(("keyword", "text"), MENTIONED)
def test_mention_is_not_the_name_alone(keyword, text):
    assert Name(keyword).found_in(text)
    assert not Name(keyword).equals(text)


@pytest.mark.parametrize(("keyword", "text"), OTHER)
def test_other_names(keyword, text):
    assert not Name(keyword).found_in(text)
    assert not Name(keyword).equals(text)


def test_legal_form_inside_a_name_stays():
    assert bare("Blue Co Op Market") == "blue co op market"


def test_any_keyword_is_found_in_itself():
    chance = random.Random(1)
    for _ in range(500):
        keyword = "".join(chance.choices("aZ9é あアー蔵髙・&+(（)）[\\^-.", k=chance.randint(1, 8)))
        assert Name(keyword).found_in(keyword) or not keyword.strip(), keyword
