import pytest

from saguru.extractors.recipes.ingredients import parse_ingredient, parse_list

LINES = """
しょうゆ 大さじ1と1/2|しょうゆ|1.5|大さじ
塩…小さじ½|塩|0.5|小さじ
砂糖大さじ１・１／３|砂糖|1.333|大さじ
酒 大さじ11/2|酒|1.5|大さじ
玉ねぎ 1/2個(100g)|玉ねぎ|0.5|個
にんじん（細切り）：2〜3本|にんじん|2|本
こしょう 少々|こしょう||
大根...100g ※皮ごと|大根|100|g
水 1,000ml|水|1000|ml
三つ葉 二本|三つ葉|2|本
八角 1個|八角|1|個
豆腐 半丁|豆腐|0.5|丁
りんご 1個半|りんご|1.5|個
レモン 4分の1個|レモン|0.25|個
塩ひとつまみ|塩|1|つまみ
みりん 大1|みりん|1|大
じゃがいも 大1個|じゃがいも|1|個
食パン6枚切り 2枚|食パン6枚切り|2|枚
卵（2個）|卵|2|個
(A)酢 50cc|酢|50|cc
大さじ1 砂糖|砂糖|1|大さじ
お好みで ねぎ 少々|お好みで ねぎ||
黒こしょう|黒こしょう||
卵…Mサイズ2個|卵|2|個
1 ½ cups of flour, sifted|flour|1.5|cups
1-1/2 tsp. salt|salt|1.5|tsp
2 to 3 large eggs|large eggs|2|
1 (14 oz) can tomatoes|tomatoes|1|can
200g/7oz butter|butter|200|g
1 lb boneless, skinless thighs|boneless, skinless thighs|1|lb
A pinch of saffron|saffron|1|pinch
Two lemons|lemons|2|
Pepper, to taste|Pepper||
Sugar: 50 g|Sugar|50|g
1,5 kg Kartoffeln|Kartoffeln|1.5|kg
ごぼう 2、3本|ごぼう|2|本
酒 大さじ1、2|酒|1|大さじ
♥バター 大さじ2+大さじ3(60g)|バター|5|大さじ
水 1カップ＋大さじ2|水|1|カップ
1 4 lb. goose|goose|1|
2 cups plus 1 tbsp milk|milk|2|cups
2 dozen oysters|oysters|24|
A dozen eggs|eggs|12|
4 cloves|cloves|4|
4 cloves garlic|garlic|4|cloves
1/0 cup nonsense|nonsense||cup
"""


@pytest.mark.parametrize("line", LINES.strip().splitlines())
def test_line(line):
    text, name, quantity, unit = line.split("|")
    found = parse_ingredient(text)
    assert (found.name, found.quantity, found.unit) == (name, float(quantity) if quantity else None, unit or None)
    assert found.text == text


def test_the_amount_stays_as_written():
    found = parse_ingredient("ねぎ（小口切り）　２〜３本（約50g）")
    assert (found.amount, found.quantity_max, found.note) == ("２〜３本", 3, "小口切り; 約50g")


def test_ditto_and_each():
    each, ditto = parse_list([("酒・みりん 各大さじ2", None), ("しょうゆ 〃", None)])
    assert (each.name, each.quantity, each.each) == ("酒・みりん", 2, True)
    assert (ditto.name, ditto.amount, ditto.quantity, ditto.unit) == ("しょうゆ", "〃", 2, "大さじ")


def test_a_mark_on_every_line_is_no_group():
    assert [(found.text, found.group) for found in parse_list([("●卵 1個", None), ("●塩 少々", None)])] == [
        ("卵 1個", None),
        ("塩 少々", None),
    ]


def test_an_alternative_is_not_a_second_ingredient():
    assert len(parse_list([("バター 10g または油 大さじ1", None)])) == 1


@pytest.mark.parametrize("line", ["♥バター 大さじ2+大さじ3(60g)", "牛乳 100ml + 50ml", "ごぼう 2、3本"])
def test_an_amount_in_two_parts_is_one_ingredients(line):
    assert len(parse_list([(line, None)])) == 1


@pytest.mark.parametrize(
    ("names", "foods"),
    [
        ("にんじん|ニンジン|人参|ﾆﾝｼﾞﾝ|人参(小)|人参のみじん切り", ("にんじん",)),
        ("醤油|しょうゆ|薄口しょう油|★お醤油", ("しょうゆ",)),
        ("バター|無塩バター|バター（食塩不使用）|溶かしバター", ("バター",)),
        ("塩コショウ|塩・胡椒|塩、こしょう", ("塩", "こしょう")),
        ("ピーナッツバター", ("ピーナッツバター",)),
        ("生クリーム", ("生クリーム",)),
        ("ゴマ油|胡麻油", ("ごま油",)),
        ("パルミジャーノ・レッジャーノ", ("パルミジャーノ・レッジャーノ",)),
        ("Carrots|large carrot", ("carrot",)),
        ("butter|unsalted butter", ("butter",)),
        ("molasses", ("molasses",)),
    ],
)
def test_the_spellings_of_a_food_have_one_name(names, foods):
    assert {parse_ingredient(name).foods for name in names.split("|")} == {foods}


@pytest.mark.parametrize(
    ("line", "names"),
    [("卵 2個 水 30g サラダ油", ["卵", "水", "サラダ油"]), ("鶏肉 300g もも肉", ["鶏肉"]), ("3.ごま油", ["ごま油"])],
)
def test_the_ingredients_of_a_line(line, names):
    assert [found.name for found in parse_list([(line, None)])] == names
