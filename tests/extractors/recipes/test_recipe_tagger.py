import numpy as np
import pytest

from saguru.extractors import recipes
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.recipes import tagger
from saguru.extractors.recipes.reading import RecipePage
from saguru.extractors.recipes.tagger import INGREDIENTS, STEPS, Tag, decode

LIST = "<h2>材料</h2><ul><li>かぶ 3個<li>塩 小さじ1<li>昆布 5cm</ul>"
METHOD = "<h2>作り方</h2><ol><li>かぶを薄く切る。<li>塩と昆布を加えてもみ、1時間おく。</ol>"
LETTERS = dict(zip(".gIi+Ss,", Tag, strict=True))


def decoded(tags):
    chances = np.eye(len(Tag))[[LETTERS[letter] for letter in tags]] * 0.99 + 0.01 / len(Tag)
    return [[index for index, _ in recipe] for recipe in decode(chances)]


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [
        pytest.param(".Ii.Ss.", [[1, 2, 4, 5]], id="ingredients first"),
        pytest.param("Ss.Ii.Ss.Ii", [[0, 1, 3, 4], [6, 7, 9, 10]], id="steps first"),
        pytest.param("IiSs.iiss", [[0, 1, 2, 3, 5, 6, 7, 8]], id="a second part"),
        pytest.param("IiSs" + "." * 20 + "s", [[0, 1, 2, 3]], id="a stray step"),
        pytest.param("....", [], id="nothing"),
    ],
)
def test_decoding(tags, wanted):
    assert decoded(tags) == wanted


def test_whatever_the_chances_a_recipe_has_both_parts_and_none_overlap():
    chance = np.random.default_rng(0)
    found = [decode(chance.dirichlet([0.15] * len(Tag), 30)) for _ in range(100)]
    assert any(found)
    for page in found:
        indices = [index for recipe in page for index, _ in recipe]
        assert indices == sorted(set(indices))
        assert all({INGREDIENTS[0], STEPS[0]} <= {tag for _, tag in recipe} for recipe in page)


def test_the_shipped_model_was_trained_on_todays_features():
    assert list(tagger.shipped().first.names) == RecipePage(Document(LIST + METHOD)).described.names


def test_explain_names_features():
    [(title, grounds)] = recipes.grounds(Document("<h1>かぶの浅漬け</h1>" + LIST + METHOD), Subject()).items()
    assert title == "かぶの浅漬け"
    assert grounds.startswith("Ingredients. For: it ")
    assert any(name in grounds for name in tagger.shipped().first.names)


def test_explain_says_why_a_list_is_no_recipe():
    [loser] = recipes.explain(Document(LIST), Subject())
    assert (loser.text, loser.reason) == ("かぶ 3個 / 塩 小さじ1 / 昆布 5cm", "no steps go with these ingredients")
    assert loser.grounds.startswith("For: it ")


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="learned or paper"):
        recipes.check_options({"method": "rules"})
