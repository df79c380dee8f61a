import json

import pytest

from saguru.extractors.recipes import tastes
from saguru.models.linear import LinearModel
from saguru.training.recipes.tastes import read_tastes, score_tastes


@pytest.mark.parametrize(
    ("title", "names", "wanted"),
    [
        ("小あじの南蛮漬け", "小あじ 片栗粉 揚げ油 玉ねぎ 酢 砂糖 しょうゆ", {"さっぱり", "すっぱい"}),
        ("たことわかめの酢の物", "たこ わかめ 酢 砂糖", {"さっぱり", "すっぱい"}),
        ("豚の冷しゃぶ", "豚ロース肉 レタス 大根 ポン酢", {"さっぱり"}),
        ("母の小鉢", "きゅうり みょうが 大葉 ポン酢", {"さっぱり"}),
        ("豚の角煮と大根", "豚バラ肉 大根 しょうが しょうゆ みりん", {"こってり"}),
        ("マカロニサラダ", "マカロニ きゅうり ハム マヨネーズ", {"こってり"}),
        ("麻婆なす", "なす 豚ひき肉 豆板醤 甜麺醤", {"辛い", "こってり"}),
        ("さっぱり唐揚げ", "鶏もも肉 片栗粉 揚げ油", {"さっぱり"}),
        ("バター不使用の蒸しパン", "薄力粉 砂糖 卵 ベーキングパウダー", set()),
        ("筑前煮", "鶏肉 ごぼう にんじん しょうゆ みりん", set()),
        ("Macaroni gratin", "macaroni butter milk cheddar", {"こってり"}),
    ],
)
def test_the_tastes_of_well_known_dishes(title, names, wanted):
    assert set(tastes.tastes_of(tastes.model(), title, names.split(), [])) == wanted


def test_a_tastes_chance_is_that_of_all_the_classes_that_hold_it():
    classes = ("none", "さっぱり", "さっぱり、すっぱい")
    model = LinearModel(task=tastes.TASK, classes=classes, bias=(0.2, 0, 0), weights={})
    assert tastes.tastes_of(model, "", ["酢"], []) == ("さっぱり",)


def examples_of(tmp_path, *rows):
    recipes = [{"title": title, "ingredients": names.split(), "tastes": taste} for title, names, taste in rows]
    (tmp_path / "a.json").write_text(json.dumps(recipes))
    return read_tastes(tmp_path / "a.json")


def test_a_recipe_may_be_labelled_with_several_tastes(tmp_path):
    examples = examples_of(
        tmp_path, ("甲", "酢", "sour, light"), ("乙", "肉", ["こってり", "辛い"]), ("丙", "米", "None")
    )
    assert [one.taste for one in examples] == ["さっぱり、すっぱい", "辛い、こってり", "none"]


def test_titles_label_recipes_unless_the_ingredients_disagree_and_are_never_scored(tmp_path):
    rows = [
        ("あっさりグラタン", "豆乳"),
        ("大根サラダ", "大根"),
        ("卵のサラダ", "マヨネーズ"),
        ("炒め物", "豆板醤"),
        ("煮物", "芋"),
    ]
    examples = examples_of(tmp_path, *((title, names, "") for title, names in rows))
    assert {one.title: one.taste for one in examples} == {
        "あっさりグラタン": "さっぱり",
        "大根サラダ": "さっぱり",
        "煮物": "none",
    }
    assert score_tastes(examples) == {"recipes": 3, "labelled": 0}
