import json
from pathlib import Path

import pytest

from saguru.extractors.recipes.tagger import Tag
from saguru.training.datasets import RecipeCase, digest, page_letters, read_recipes
from saguru.training.markdown import rendered
from saguru.training.recipes import shipped, tagging
from saguru.training.recipes.generating import made_up
from saguru.training.recipes.teaching import example_of

DATASET = Path(__file__).parents[3] / "datasets/recipes"
POST = "---\ntitle: 浅漬け\n---\n## 材料\n\n|名|量|\n|-|-|\n|かぶ|3個|\n|塩|少々|\n\n1. かぶを切る。\n2. 塩でもむ。\n"
LABELS = {"title": [3, 6], "groups": [], "ingredients": [[10, 14], [14, 17]], "steps": [[17, 22], [22, 26]]}


def example(site="a"):
    page = rendered(POST.encode())
    return example_of(RecipeCase("a", site, "train", "ja", (), page, page_letters(page), [LABELS]))


def test_positions_become_tags():
    one = example()
    assert [(segment.text, tag) for segment, tag in zip(one.reading.segments, one.tags, strict=True) if tag] == [
        ("かぶ", Tag.FIRST_INGREDIENT),
        ("3個", Tag.MORE_INGREDIENT),
        ("塩", Tag.INGREDIENT),
        ("少々", Tag.MORE_INGREDIENT),
        ("かぶを切る。", Tag.FIRST_STEP),
        ("塩でもむ。", Tag.STEP),
    ]


def test_markdown_is_rendered_before_its_labels_are_read(tmp_path):
    (tmp_path / "a.md").write_text(POST, encoding="utf-8")
    row = {"id": "a", "repo": "a/b", "corpus": "a.md", "site": "a", "split": "train", "lang": "ja"}
    row |= {"traits": ["markdown"], "digest": digest(example().case.text), "recipes": [LABELS]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    [case] = read_recipes([tmp_path / "a.jsonl"], tmp_path, tmp_path).cases
    assert [case.at(positions) for positions in case.recipes[0]["steps"]] == ["かぶを切る", "塩でもむ"]


def test_a_tagger_learns_from_made_up_pages(monkeypatch):
    monkeypatch.setitem(tagging.NETWORK, "units", 24)
    real = [example(site) for site in "abcdefgh"]
    pages = list(made_up(real, shipped.read_toml(DATASET / "made-up.toml"), 80))
    assert all(page.text == page_letters(page.page) for page in pages)
    fitted = tagging.fit_tagger([*real, *map(example_of, pages)], members=1)
    assert tagging.cross_validated(fitted, real) == {"ja": {"pages": 8, "f1": 1.0}}


def test_the_written_pages_are_as_they_were_labelled(tmp_path):
    assert len(list(shipped.written_cases(DATASET))) > 70
    (tmp_path / "written.toml").write_text('[a]\nhtml = "<p>changed"')
    (tmp_path / "written.jsonl").write_text('{"id": "a", "digest": "0", "recipes": []}')
    with pytest.raises(ValueError, match="differs from what was labelled"):
        list(shipped.written_cases(tmp_path))


def test_no_sealed_site_is_trained_on():
    rows = [json.loads(line) for path in DATASET.glob("[0-9]*.jsonl") for line in path.read_bytes().splitlines()]
    sites = [{row["site"] for row in rows if row["split"] == split} for split in ("train", "check")]
    assert all(sites) and sites[0].isdisjoint(sites[1])
