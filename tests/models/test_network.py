import json
import random

import numpy as np
import pytest

from saguru.models import network

NAMES = ("a", "b", "noise")


@pytest.fixture(scope="module")
def data():
    chance = random.Random(0)
    rows = [{"a": chance.random() < 0.5, "b": chance.choice([0, 40]), "noise": chance.gauss(0, 9)} for _ in range(600)]
    return rows, np.array([row["a"] != bool(row["b"]) for row in rows])


def fit(data, members):
    rows, labels = data
    inputs = network.inputs_of(rows, NAMES)
    return network.fit(NAMES, inputs, labels, None, members=members, units=8, epochs=150, alpha=0.01)


def test_the_arrays_agree_with_scikit_learn(data):
    rows, labels = data
    inputs = network.inputs_of(rows, NAMES)
    scaled = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    peers = [network.fit_member(scaled, labels, None, seed, units=8, epochs=150, alpha=0.01) for seed in range(2)]
    chances = np.array([peer.predict_proba(scaled)[:, 1] for peer in peers])
    assert fit(data, 2).margins(rows) == pytest.approx(np.log(chances / (1 - chances)).mean(axis=0), abs=0.01)


def test_it_learns_what_no_linear_model_can_and_keeps_it_as_json(data):
    rows, labels = data
    model = network.Network.from_json(json.loads(json.dumps(fit(data, 2).to_json())))
    assert [margin > 0 for margin in model.margins(rows)] == labels.tolist()
    assert model.margins([]) == []


def test_effects_name_the_features_that_decided(data):
    effects = {name: (is_high, owed) for name, is_high, owed in fit(data, 2).effects({"a": 1, "b": 0, "noise": 3})}
    assert (effects["a"][0], effects["b"][0]) == (True, False)
    assert min(effects["a"][1], effects["b"][1]) > 3 * abs(effects["noise"][1])
