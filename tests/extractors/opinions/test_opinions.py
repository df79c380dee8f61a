"""Opinions in a text. No sentence here is among the training passages."""

import random

import pytest

import saguru
from saguru.extractors import progress
from saguru.extractors.opinions.model import load
from saguru.models.linear import ModelError


def said(text):
    return " ".join(one.target + ("+" if one.polarity == "positive" else "-") for one in saguru.opinions(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("景色は最高でしたが、朝食はまずかったです。", "景色+ 朝食-"),
        ("スタッフの対応がとても丁寧でした。", "スタッフの対応+"),
        ("お刺身は新鮮ではなかった。", "お刺身-"),
        ("立地は悪くないです。", "立地+"),
        ("温泉、料理、接客どれも素晴らしかったです。", "温泉+ 料理+ 接客+"),
        ("部屋に加湿器があればよかった。", "加湿器-"),
        ("ロッカーをもう少し増やしてほしい。", "ロッカー-"),
        ("エアコンが壊れていた。", "エアコン-"),
        ("香ばしいクロワッサンに感動しました。", "クロワッサン+"),
        ("先週の土曜日に家族で行きました。", ""),
        ("The picture quality is excellent, but the menus are confusing.", "picture quality+ menus-"),
        ("The staff were rude and the rooms were not clean.", "staff- rooms-"),
        ("We went there on Tuesday.", ""),
        ("料理最高。接客最悪。", "料理+ 接客-"),
        ("The café was lovely, and so was the crème brûlée.", "café+"),
        ("Das Zimmer war super, aber das Restaurant war teuer.", ""),
        ("La habitación era horrible y el servicio terrible.", ""),
        ("房间很干净，位置也很便利。", ""),
        ("객실이 깨끗하고 service good 좋았어요", ""),
        ("", ""),
        pytest.param(
            "布団から出たら床に虫が三匹いた。", "虫-", marks=pytest.mark.xfail(strict=True, reason="a bare fact")
        ),
    ],
)
def test_targets_and_their_own_polarities(text, expected):
    assert said(text) == expected


def test_an_opinion_has_its_words_aspect_and_sentence():
    first, second = saguru.opinions("三月に泊まりました。露天風呂はとても気持ちよかったが、料金は高すぎる。")
    assert (first.words, first.aspect) == ("とても気持ちよかった", "bath")
    assert (second.words, second.aspect) == ("高すぎる", "price")
    assert first.sentence == "露天風呂はとても気持ちよかったが、料金は高すぎる。"


@pytest.mark.parametrize(
    ("template", "spellings", "name"),
    [
        ("{}がとても良かったです。", ["部屋", "お部屋", "本館の部屋"], "部屋"),
        ("{}がとても親切でした。", ["スタッフ", "スタッフさん", "スタッフの方", "ｽﾀｯﾌ"], "スタッフ"),
        ("{}がとても美味しかったです。", ["ご飯", "ごはん", "御飯"], "ご飯"),
        ("{}が最高でした。", ["コスパ"], "コスパ"),
        ("The {} looked great.", ["battery", "Batteries"], "battery"),
    ],
)
def test_spellings_share_a_name(template, spellings, name):
    found = [one for spelling in spellings for one in saguru.opinions(template.format(spelling))]
    assert [(one.target, one.name) for one in found] == [(spelling, name) for spelling in spellings]


def test_what_is_said_twice_counts_once():
    assert [one.name for one in saguru.opinions("部屋がきれいでした。お部屋は本当に快適です。")] == ["部屋"]


def test_whatever_the_text_every_quotation_is_in_it():
    pieces = [
        "部屋",
        "の",
        "が",
        "お",
        "良い",
        "ない",
        "気",
        "に",
        "、",
        "。",
        "\n",
        " ",
        "\0",
        "\ud83d",
        "😀",
        "good",
        ".",
    ]
    chance, count = random.Random(0), 0
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randrange(25)))
        for one in saguru.opinions(text):
            count += 1
            assert one.target and one.target in one.sentence and one.words in one.sentence and one.sentence in text
    assert count


def test_only_text_is_taken():
    with pytest.raises(TypeError, match="text of one review, not list"):
        saguru.opinions(["部屋が広い"])


def test_a_saved_model_loads_and_a_damaged_one_says_so(tmp_path):
    load().save(tmp_path / "same.json.gz")
    assert load(tmp_path / "same.json.gz").praise.cues == load().praise.cues
    (tmp_path / "bad.json.gz").write_bytes(b"{}")
    with pytest.raises(ModelError, match="damaged"):
        load(tmp_path / "bad.json.gz")


def test_the_models_held_out_score():
    assert load().held_out["Japanese"]["f1"] >= 0.63


def test_a_long_text_notes_its_progress_and_is_judged_like_its_parts(monkeypatch):
    notes = []
    monkeypatch.setattr(progress, "watchers", [lambda: notes.append(1)])
    found = saguru.opinions("お部屋は快適でした。" * 120 + "夕食はまずかったです。")
    assert [(one.target, one.polarity) for one in found] == [("お部屋", "positive"), ("夕食", "negative")]
    assert len(notes) == 3
