import json
from pathlib import Path

import pytest

from saguru.extractors.opinions.choose import best_opinions
from saguru.extractors.opinions.features import describe
from saguru.extractors.opinions.model import load
from saguru.training.datasets import digest
from saguru.training.opinions.examples import LabelledText, labels, read_passages
from saguru.training.opinions.fitting import Examples
from saguru.training.opinions.words import commonest_spellings

WRITTEN = Path(__file__).parents[2] / "datasets/opinions/written.txt"


@pytest.fixture
def gathered(write, tmp_path):
    text = "部屋が狭い。"
    cases = [{"site": split, "split": split, "text": text, "opinions": []} for split in ("train", "check")]
    row = {"site": "survey", "start": 3, "end": 9, "digest": digest(text), "opinions": [[0, 2, "negative"]]}
    here = row | {"corpus": "answers.jsonl", "line": 1}
    rows = [here, here | {"start": 2}, row | {"repo": "a/b", "commit": "0", "path": "c", "encoding": "utf-8"}]
    write("corpus/opinions/cases.jsonl", "\n".join(map(json.dumps, cases)))
    write("corpus/answers.jsonl", json.dumps({"text": f"感想。{text}"}))
    write("labels/rows.jsonl", "\n".join(map(json.dumps, rows)))
    write("labels/written.txt", WRITTEN.read_bytes())
    return read_passages(tmp_path / "labels", tmp_path / "clones", tmp_path / "corpus")


def test_passages_come_from_positions_and_never_from_the_check_split(gathered):
    passages, problems = gathered
    real = [one for one in passages if one.site != "written"]
    assert real == [("train", "部屋が狭い。", []), ("survey", "部屋が狭い。", [("部屋", "negative")])]
    assert "differs" in problems[0]
    assert "a/b: no clone" in problems[1]


def test_of_several_mentions_the_judged_one_is_labelled():
    passage = LabelledText("", "部屋に入った。駅で待つ。部屋は最悪だ。", [("部屋", "negative")])
    assert labels(passage, [one for found in describe(passage.text) for one in found])[:3] == [None, 0, -1]


def test_a_fitted_model_finds_an_opinion_in_a_new_sentence(gathered):
    passages = gathered[0] * 8  # enough steps for the network
    model = Examples(passages, load().vectors).fit(range(len(passages)))
    found = best_opinions(model.judge(list(describe("ロビーが汚いです。"))), {})
    assert [(one.target, one.polarity) for one in found] == [("ロビー", "negative")]


def test_the_commonest_spelling_stands_for_a_noun():
    assert list(commonest_spellings(["天ぷらを食べた", "てんぷらを食べた", "天ぷらと部屋"]).values()) == ["天ぷら"]
