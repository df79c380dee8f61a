import json
import random
from dataclasses import replace

import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from saguru.models import linear


def examples(classes):
    chance = random.Random(0)
    labels = [chance.choice(classes) for _ in range(90)]
    return [{f"cue {label}": chance.random(), f"noise {chance.randrange(9)}": 1.0} for label in labels], labels


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_agrees_with_scikit_learn(classes):
    rows, labels = examples(classes)
    matrix = DictVectorizer(sparse=False).fit_transform(rows)
    logistic, svm = (linear.fit(rows, labels, task="t", learner=learner) for learner in ("logistic", "svm"))
    for row, expected in zip(rows, LogisticRegression().fit(matrix, labels).predict_proba(matrix), strict=True):
        assert list(logistic.probabilities(row).values()) == pytest.approx(expected, abs=1e-3)
    assert [svm.predict(row) for row in rows] == list(LinearSVC().fit(matrix, labels).predict(matrix))


@pytest.mark.parametrize("name", ["model.json", "model.json.gz"])
def test_a_saved_model_loads_the_same(tmp_path, name):
    model = replace(linear.fit(*examples("abc"), task="t"), held_out={"accuracy": 0.9}, credit="誰か")
    model.save(tmp_path / name)
    assert linear.load(tmp_path / name, "t") == model


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a saguru model"),
        ({"version": 99}, "newer saguru"),
        ({"task": "polarity"}, "is a polarity model"),
        ({"weights": {"cue": [1, 2]}}, "damaged"),
        ({"weights": {"cue": ["1"]}}, "damaged"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, change, message):
    path = tmp_path / "model.json"
    linear.fit(*examples("ab"), task="t").save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(linear.ModelError, match=message):
        linear.load(path, "t")


@pytest.mark.parametrize("body", [None, b"", b"[1]", b"\x1f\x8b\x08cut short", b"\x80\x04pickle"])
def test_an_unreadable_file_is_named(tmp_path, body):
    if body is not None:
        (tmp_path / "mine.json").write_bytes(body)
    with pytest.raises(linear.ModelError, match=r"mine\.json"):
        linear.load(tmp_path / "mine.json", "t")


def test_one_class_cannot_be_learned():
    with pytest.raises(ValueError, match="two classes"):
        linear.fit([["a"], ["b"]], ["x", "x"], task="t")
