"""Ratings, dates, aspects and copies."""

import random

import pytest

from saguru.extractors.document import Document
from saguru.extractors.opinions.naming import listed_aspect
from saguru.extractors.reputation import Copies
from saguru.extractors.reputation.cues import is_marked_as_rating
from saguru.extractors.text import fold
from saguru.extractors.values.datelines import first_date
from saguru.extractors.values.ratings import rating_of


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("4.5 out of 5 stars", 4.5),
        ("4,0 von 5 Sternen", 4),
        ("8/10", 4),
        ("100点満点中 70", 3.5),
        ("総合評価：３．５", 3.5),
        ("★★★★☆", 4),
        ("<img alt='星3'>", 3),
        ("<b><i style='color:orange'>★★</i><i style='color:silver'>★★★</i></b>", 2),
        ("<b class='stars'>" + "<i class='fas fa-star'></i>" * 5 + "</b>", 5),
        ("<i data-rating='2'></i>", 2),
        ("<i class='rating rating-45'></i>", 4.5),
        ("<i class='stars' style='width: 60%'></i>", 3),
        ("<b class='stars'>" + "<i class='full'></i>" * 2 + "<i class='half'></i>" + "<i></i>" * 2 + "</b>", 2.5),
        ("<b class='score'>3</b><b class='score'>5</b>", None),
        ("<b class='stars'>" + "<i></i>" * 5 + "</b>", None),
        ("3 out of 5 people found this helpful", None),
        ("2020/4/5", None),
        ("評価 12件", None),
    ],
)
def test_ratings(html, expected):
    document = Document(f"<div>{html}</div>")
    rating = rating_of([document.tree], [fold(document.text)], is_marked_as_rating)
    assert (rating and rating.out_of_five()) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("投稿日：2024年1月5日", "2024-01-05"),
        ("2023/12 訪問", "2023-12"),
        ("8月 22, 2015", "2015-08-22"),
        ("12/25/2020", "2020-12-25"),
        ("25-12-2020", "2020-12-25"),
        ("vom 21. Dezember 2019", "2019-12-21"),
        ("05/10/2016", None),
        ("3か月前", None),
        ("2024/13/45", None),
    ],
)
def test_dates(text, expected):
    assert first_date([fold(text)]) == expected


def test_aspects_are_whole_words():
    assert listed_aspect("A ghost story in a mushroom. 興味が湧いた。") == "content"


def test_an_aspects_word_inside_another_word_does_not_count():
    assert listed_aspect("掃除が行き届いていた。") == "cleanliness"
    assert listed_aspect("翌日に届いた。") == "delivery"


TEXT = "煮干しの香りが強く、細麺によく絡む。スープは最後の一口まで熱々で、替え玉も頼んでしまった。"
OWN_WORDS = (
    "開店前から十人ほどが並んでいた。券売機は現金だけなので注意がいる。"
    "卓上の酢を少し垂らすと、後半も飽きずに食べられた。"
)


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (TEXT, True),
        (TEXT.replace("、", " ").replace("。", "！\n"), True),
        (TEXT[:25] + "…", True),
        (f"ある人はこう書いている。「{TEXT}」なるほど行ってみたくなる話だと思う。", True),
        (f"{TEXT}{OWN_WORDS}", True),
        (f"{OWN_WORDS}「{TEXT}」", False),
        (TEXT.replace("頼んで", "たのんで"), True),
        ("煮干しの香りが強く、私には少しくどかった。次はつけ麺のほうを試してみたい。", False),
    ],
)
def test_copies(other, is_copy):
    copies = Copies()
    assert [copies.add(text) for text in ("短い", TEXT, other)] == [None, None, 1 if is_copy else None]


def test_short_praise_is_never_a_copy():
    copies = Copies()
    assert [copies.add("とてもおいしかったです！") for _ in range(2)] == [None, None]


def test_only_the_repeats_among_random_texts_are_copies():
    generator = random.Random(0)
    texts = ["".join(generator.choices("あいうえおかきくけこさしすせそ", k=60)) for _ in range(200)]
    copies = Copies()
    assert [copies.add(text) for text in texts + texts] == [None] * 200 + list(range(200))
