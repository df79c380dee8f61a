import random
from collections import Counter

import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from saguru.models import kernel_svm


def test_margins_agree_with_scikit_learns_cubic_kernel():
    generator = random.Random(0)
    texts = [Counter(generator.choices(words, k=6)) for words in ["abcde"] * 30 + ["cdefg"] * 20 + ["abcdefgz"] * 10]
    matrix = normalize(DictVectorizer(sparse=False).fit_transform(texts))
    reference = SVC(kernel="poly", degree=3, gamma=1, coef0=1, class_weight="balanced")
    reference.fit(matrix[:50], [1] * 30 + [-1] * 20)
    machine = kernel_svm.fit(texts[:30], texts[30:50])
    assert [machine.margin(text) for text in texts] == pytest.approx(reference.decision_function(matrix), abs=0.01)


def test_one_class_is_not_enough():
    with pytest.raises(ValueError, match="needs passages"):
        kernel_svm.fit([{"a": 1}], [])
