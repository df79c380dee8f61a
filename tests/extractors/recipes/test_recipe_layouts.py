import random
import tomllib
from pathlib import Path

import pytest
from lxml import etree

from saguru.extractors import recipes
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document

DATASET = Path(__file__).parents[3] / "datasets/recipes"
CASES = tomllib.loads((DATASET / "written.toml").read_text(encoding="utf-8"))


def found_in(html, **options):
    try:
        return recipes.extract(Document(html), Subject(options=options))
    except Rejected:
        return []


def summary(recipe):
    names = [f"{found.group}>{found.name}" if found.group else found.name for found in recipe.ingredients]
    return {"title": recipe.title, "ingredients": names, "steps": list(recipe.steps)}


MISSES = {"steps_under_subheadings_of_their_own": [pytest.mark.xfail(reason="takes ゆでる for a step", strict=True)]}


@pytest.mark.parametrize("name", [pytest.param(name, marks=MISSES.get(name, ())) for name in CASES])
def test_layout(name):
    assert [summary(recipe) for recipe in found_in(CASES[name]["html"])] == CASES[name].get("recipes", [])


@pytest.mark.parametrize("name", [name for name in CASES if "recipes" in CASES[name]])
def test_the_place_holds_the_recipe_and_the_page_is_unchanged(name):
    document = Document(CASES[name]["html"])
    before = etree.tostring(document.tree)
    assert recipes.relevant(document, Subject())
    for recipe in recipes.extract(document, Subject()):
        [element] = document.tree.xpath(recipe.xpath)
        assert recipe.ingredients[0].name in document.text_of(element)
        assert recipe.steps[-1][-4:] in document.text_of(element)
        assert 0 < recipe.score <= 1
    assert etree.tostring(document.tree) == before


LIST = "<ul><li>りんご 2個<li>砂糖 100g</ul>"
STEPS = ["りんごを切る。", "砂糖で煮れば完成。"]


@pytest.mark.parametrize(
    "method",
    [
        pytest.param("<p>1.{}<br>2.{}<br>1.瓶を洗う。</p>", id="next part"),
        pytest.param("<table><tr><td>(1)<td>{}<tr><td>(2)<td>{}</table><p>秋の味覚です。</p>", id="other tags"),
        pytest.param("<p>1.{}<br>2.{}<br><br>秋の味覚です。</p>", id="separator"),
        pytest.param("<p>1.{}<br>＊＊＊<br>2.{}<br>＊＊＊<br>秋の味覚です。</p>", id="closing word"),
    ],
)
def test_the_papers_rules_end_the_last_step(method):
    [recipe] = found_in(LIST + method.format(*STEPS), method="paper")
    assert list(recipe.steps) == STEPS


def test_parts_far_apart_pair_only_beyond_the_paper():
    listed = "<h2>材料</h2><ul><li>りんご 2個<li>砂糖 100g<li>レモン汁 大さじ1<li>水 50ml</ul>"
    steps = ["りんごの皮をむく。", "鍋に入れ、レモン汁と水を加える。", "砂糖を加えて煮れば完成。"]
    html = listed + "<h2>お知らせ</h2>" + "<p>お知らせ</p>" * 40 + "<h2>作り方</h2><ol><li>" + "<li>".join(steps)
    assert [list(recipe.steps) for recipe in found_in(html)] == [steps]
    assert found_in(html, method="paper") == []


def test_shuffled_pieces_of_pages_give_whole_recipes_or_none():
    chance = random.Random(0)
    pieces = ["<" + piece for case in CASES.values() for piece in case["html"].split("<")]
    found = []
    for _ in range(100):
        starts = [chance.randrange(len(pieces)) for _ in range(6)]
        html = "".join(piece for start in starts for piece in pieces[start : start + chance.randrange(25)])
        found += found_in(html) + found_in(html, method="paper")
    assert found
    assert all(recipe.ingredients and recipe.steps and all(recipe.steps) for recipe in found)
    assert all(ingredient.name for recipe in found for ingredient in recipe.ingredients)


@pytest.mark.parametrize(
    ("table", "wanted"),
    [
        ("<tr><th>食品名<th>分量（g）<tr><td>りんご<td>200<tr><td>砂糖<td>大さじ1", [(200, "g"), (1, "大さじ")]),
        ("<tr><td>りんご(個)<td>2<tr><td>砂糖(g)<td>100", [(2, "個"), (100, "g")]),
        ("<tr><td>りんご(紅玉)<td>2<tr><td>砂糖<td>100g", [(2, None), (100, "g")]),
    ],
)
def test_a_bare_number_has_the_unit_of_its_name_or_column(table, wanted):
    [recipe] = found_in(f"<h2>材料</h2><table>{table}</table><h2>作り方</h2><ol><li>{STEPS[0]}<li>{STEPS[1]}</ol>")
    assert [(found.quantity, found.unit) for found in recipe.ingredients] == wanted


def test_a_blank_line_ends_a_group():
    lines = "りんご 2個<br>【シロップ】<br>砂糖 大さじ2<br>水 100ml<br><br>バター 10g"
    [recipe] = found_in(f"<h2>材料</h2><p>{lines}</p><h2>作り方</h2><ol><li>{STEPS[0]}<li>{STEPS[1]}</ol>")
    assert [found.group for found in recipe.ingredients] == [None, "シロップ", "シロップ", None]
