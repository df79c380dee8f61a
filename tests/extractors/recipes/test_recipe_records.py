import json
from dataclasses import asdict

import pytest

from saguru.extractors import recipes
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.training import recipes as training

LINES = ["豆腐 1丁", "豚ひき肉 100g", "豆板醤 大さじ1", "ラー油 小さじ1"]
STEPS = ["豚ひき肉と豆板醤を炒める。", "豆腐を加えて5分ほど煮る。", "仕上げにラー油をかける。"]
SPICY = (
    "<h2>麻婆豆腐</h2><img src='/mabo.jpg' alt='麻婆豆腐'><dl><dt>調理時間<dd>約1時間10分</dl><h3>材料（2〜3人分）</h3>"
    "<ul><li>{}<li>{}</ul><p>たれ</p><ul><li>{}<li>{}</ul><h3>作り方</h3><ol><li>{}<li>{}<li>{}</ol>"
).format(*LINES, *STEPS)
SOUR = (
    "<h2>きゅうりの酢の物</h2><h3>材料</h3><ul><li>きゅうり 1本<li>酢 大さじ3<li>砂糖 大さじ1</ul>"
    "<h3>作り方</h3><ol><li>きゅうりを切る。<li>酢と砂糖で和える。</ol>"
)


def extract(html, **subject):
    return recipes.extract(Document(html, "https://example.com/a/"), Subject(**subject))


def script(**properties):
    return f'<script type="application/ld+json">{json.dumps({"@graph": [{"@type": "Recipe", **properties}]})}</script>'


def parts(recipe):
    return [found.text for found in recipe.ingredients], list(recipe.steps)


def test_details():
    [recipe] = extract(SPICY)
    assert (recipe.servings, recipe.total_minutes, recipe.image) == ("2〜3人分", 70, "https://example.com/mabo.jpg")


def test_markup_alone():
    sections = [
        {"@type": "HowToSection", "name": "炒める", "itemListElement": [{"text": f"<b>{s}</b>"} for s in STEPS]}
    ]
    given = {"cookTime": "PT1H5M", "recipeYield": [2, "2人分"], "image": {"url": "m.jpg"}}
    [recipe] = extract(script(name="麻婆豆腐", recipeIngredient=LINES, recipeInstructions=sections, **given))
    assert (recipe.title, *parts(recipe)) == ("麻婆豆腐", LINES, STEPS)
    assert (recipe.cook_minutes, recipe.servings, recipe.image) == (65, "2人分", "https://example.com/a/m.jpg")


def test_microdata():
    tags = [*(f'<meta itemprop="recipeIngredient" content="{line}">' for line in LINES)]
    tags += [f'<p itemprop="recipeInstructions">{step}</p>' for step in STEPS]
    [recipe] = extract(f'<div itemscope itemtype="https://schema.org/Recipe">{"".join(tags)}</div>')
    assert parts(recipe) == (LINES, STEPS)


@pytest.mark.parametrize(
    "markup",
    [
        pytest.param('<script type="application/ld+json">{"@type": "Recipe",</script>', id="broken"),
        pytest.param(script(name=7, recipeIngredient={"a": None}, recipeInstructions=[[None], True]), id="wrong types"),
        pytest.param(script(recipeIngredient=LINES), id="no steps"),
        pytest.param(script(recipeIngredient=LINES[:2], recipeInstructions=STEPS[:1]), id="cut short"),
        pytest.param(script(recipeIngredient=[x.split()[0] for x in LINES], recipeInstructions=STEPS), id="no amounts"),
        pytest.param(script(recipeIngredient="、".join(LINES), recipeInstructions="".join(STEPS)), id="run together"),
        pytest.param(script(recipeIngredient=["豆腐 2丁", *LINES[1:]], recipeInstructions=STEPS), id="stale amount"),
        pytest.param(
            script(name="プリン", recipeIngredient=["牛乳 1本"], recipeInstructions="牛乳を蒸す。"), id="another dish"
        ),
    ],
)
def test_bad_markup_does_no_harm(markup):
    [recipe] = extract(markup + SPICY)
    assert (recipe.title, *parts(recipe)) == ("麻婆豆腐", LINES, STEPS)


ENGLISH_LINES = ["2 carrots", "1 onion", "2 tbsp butter", "1 tsp mustard"]
ENGLISH_STEPS = [
    "Chop the carrots and the onion.",
    "Simmer them in water until tender.",
    "Stir in the butter and mustard.",
]
ENGLISH = (
    "<h1>Glazed carrots</h1><h2>Ingredients</h2><ul><li>{}<li>{}</ul><h3>For the glaze</h3><ul><li>{}<li>{}</ul>"
    "<h2>Method</h2><ol><li>{}<li>{}<li>{}</ol>"
).format(*ENGLISH_LINES, *ENGLISH_STEPS)


@pytest.mark.parametrize(
    ("lines", "steps"),
    [
        pytest.param(ENGLISH_LINES, ENGLISH_STEPS, id="whole"),
        pytest.param(ENGLISH_LINES, ["Chop the carrots"], id="cut short"),
        pytest.param(["3 carrots", *ENGLISH_LINES[1:]], ENGLISH_STEPS, id="stale amount"),
        pytest.param([*ENGLISH_LINES[:3], "1", "tsp mustard"], ENGLISH_STEPS, id="a line cut in two"),
    ],
)
def test_the_page_mends_english_markup_and_gives_its_groups(lines, steps):
    [recipe] = extract(script(recipeIngredient=lines, recipeInstructions=steps) + ENGLISH)
    assert parts(recipe) == (ENGLISH_LINES, ENGLISH_STEPS)
    assert [found.group for found in recipe.ingredients] == [None, None, "For the glaze", "For the glaze"]


@pytest.mark.parametrize(
    ("taste", "title"), [("辛い", "麻婆豆腐"), ("Spicy", "麻婆豆腐"), ("酸っぱい", "きゅうりの酢の物")]
)
def test_the_taste_filters(taste, title):
    assert [recipe.title for recipe in extract(SPICY + SOUR, options={"taste": taste})] == [title]


@pytest.mark.parametrize(
    ("title", "is_spicy"),
    [
        ("辛くない麻婆豆腐", False),
        ("辛さなし麻婆豆腐", False),
        ("Non-spicy mapo tofu", False),
        ("油のない麻婆豆腐", True),
    ],
)
def test_a_title_that_denies_a_taste_is_believed(title, is_spicy):
    found = recipes.tastes.tastes_of(recipes.tastes.model(), title, ["豆腐", "豆板醤", "ラー油", "唐辛子"], ["炒める"])
    assert ("辛い" in found) is is_spicy


def test_a_filtered_page_says_why():
    with pytest.raises(Rejected, match="not of the taste"):
        extract(SOUR, options={"taste": "こってり"})
    [loser] = recipes.explain(Document(SOUR), Subject(options={"taste": "こってり"}))
    assert loser.text == "きゅうりの酢の物"


@pytest.mark.parametrize("options", [{"taste": "甘い"}, {"taste_model": "absent.json"}, {"title_model": "absent"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError, match=r"甘い|absent"):
        recipes.check_options(options)


def test_the_model_never_sees_taste_words():
    plain = recipes.tastes.features(" 煮", ["鶏肉"], [" 煮る"])
    assert recipes.tastes.features("さっぱり煮", ["ピリ辛鶏肉"], ["こってり煮る"]) == plain


def test_the_keyword_picks_among_recipes_but_never_empties_a_page():
    assert [recipe.title for recipe in extract(SPICY + SOUR, keyword="キュウリ レシピ")] == ["きゅうりの酢の物"]
    [doubted], [plain] = extract(SPICY, keyword="マーボー"), extract(SPICY)
    assert doubted.score < plain.score


def test_the_keyword_finds_an_ingredient_in_any_spelling():
    assert [recipe.title for recipe in extract(SPICY + SOUR, keyword="胡瓜")] == ["きゅうりの酢の物"]


@pytest.mark.parametrize(
    ("time", "minutes"), [("1 1/2 hours", 90), ("1¼ hrs", 75), ("1/2 hour", 30), ("12 hours 5 min", 725)]
)
def test_a_fraction_of_an_hour(time, minutes):
    assert extract(f"<p>Cook time: {time}</p>{SOUR}")[0].cook_minutes == minutes


def test_row_and_export():
    record = json.loads(json.dumps(asdict(extract(SPICY)[0])))
    row = recipes.Recipe.row(record)
    assert row["ingredients"] == "豆腐 1丁\n豚ひき肉 100g\n[たれ]\n豆板醤 大さじ1\nラー油 小さじ1"
    assert row["foods"] == "豆腐、豚ひき肉、豆板醤、ラー油"
    assert row["steps"].startswith(f"1. {STEPS[0]}\n2. ")
    exported = recipes.as_schema_org(record)
    assert (exported["totalTime"], exported["recipeIngredient"][2]) == ("PT1H10M", "豆板醤 大さじ1 (たれ)")
    [again] = extract(f'<script type="application/ld+json">{json.dumps(exported)}</script>')
    assert (again.title, list(again.steps), again.total_minutes) == ("麻婆豆腐", STEPS, 70)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_a_user_trains_tastes_from_a_spreadsheet(tmp_path, encoding):
    rows = [f'料理{n},"豆腐 1丁\n豆板醤 少々",こってり\nさっぱり和え{n},きゅうり,' for n in range(8)]
    (tmp_path / "mine.csv").write_text("\n".join(["わが家の味", "title,ingredients,taste", *rows]), encoding=encoding)
    training.main(["--tastes", str(tmp_path / "mine.csv"), "--out", str(tmp_path)])
    assert extract(SPICY, options={"taste_model": str(tmp_path / "recipe-tastes.json.gz")})[0].tastes == ("こってり",)


def test_a_user_trains_titles(tmp_path):
    (tmp_path / "page.html").write_text("<p>台所日記</p><p>九月の献立</p>" + SPICY, encoding="utf-8")
    cases = [{"file": "page.html", "site": site, "recipes": [{"title": "台所日記"}]} for site in "abcdefgh"]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    training.main(["--titles", str(tmp_path), "--out", str(tmp_path)])
    page = (tmp_path / "page.html").read_bytes()
    assert extract(page, options={"title_model": str(tmp_path / "recipe-title-lines.json")})[0].title == "台所日記"


def test_a_wrong_label_is_named_with_its_line(tmp_path, capsys):
    (tmp_path / "mine.jsonl").write_text(
        '{"ingredients": ["a"], "taste": "sour"}\n{"ingredients": ["a"], "taste": "x"}'
    )
    with pytest.raises(SystemExit):
        training.main(["--tastes", str(tmp_path / "mine.jsonl"), "--out", str(tmp_path)])
    assert "line 2: unknown taste 'x'" in capsys.readouterr().err
