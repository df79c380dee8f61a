from dataclasses import fields

import pytest

import saguru
from saguru.extractors.reputation.findings import Review
from saguru.pipelines.accounts import Account
from saguru.pipelines.reviews import ReviewMerger


def keys(date, *urls):
    review = dict.fromkeys(field.name for field in fields(Review)) | {"text": "美味しい", "date": date, "score": 1}
    merger = ReviewMerger()
    for url in urls:
        merger.add([review | {"kind": "review", "seed_id": "s", "site": "a.example", "url": url}])
    return [record["key"] for record in merger.finish(Account(saguru.Seed(), merger))]


@pytest.mark.parametrize(
    ("date", "second", "count"), [("2026-04-01", "/2", 1), ("2026-04-01", "/1", 2), (None, "/2", 2)]
)
def test_the_same_few_words_are_one_review_only_if_dated_alike_on_another_page(date, second, count):
    found = keys(date, "/1", second)
    assert (len(found), len(set(found)), found[:1]) == (count, count, keys(date, "/1"))
