"""Habits of large review, shopping and travel sites. All names and markup are made up."""

import json

import pytest

from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import extract

TITLES = ["また泊まりたい", "少し残念", "普通"]
BODIES = [
    "露天風呂からの眺めが最高でした。夕食も量が多く、どれもおいしかったです。",
    "部屋は広かったのですが、隣の音が気になって眠れませんでした。",
    "子どもへの対応が丁寧で助かりました。駐車場が少し遠いです。",
]
TITLED = [f"{title}\n{body}" for title, body in zip(TITLES, BODIES, strict=True)]
WRITER = "<div class=a><span>{name}さん</span></div><div class=b>2024/3/1{place}</div>"


def reviews_of(item, stars=(5, 2, 4), after=""):
    rows = zip(["はな", "たろう", "みけ"], TITLES, BODIES, stars, strict=True)
    items = (
        f"<li>{(WRITER + item).format(place=place, name=name, title=title, body=body, stars=star)}"
        for place, (name, title, body, star) in enumerate(rows)
    )
    html = f"<title>青葉荘の口コミ</title><h1>青葉荘の口コミ</h1><ul>{''.join(items)}</ul>{after}"
    return extract(Document(html), Subject(keyword="青葉荘"))


@pytest.mark.parametrize(
    ("item", "texts"),
    [
        pytest.param("<h4>{title}</h4><p>{body}</p>", TITLED, id="a title as short as a name"),
        pytest.param("<p class=x1a>{title}</p><p class=y>{body}</p>", TITLED, id="a title that no class names"),
        pytest.param("<p class=x>用途：{title}</p><p class=y>{body}</p>", BODIES, id="a label is no title"),
        pytest.param("<dl><dd class=answer>{body}</dl>", BODIES, id="an answer is no reply"),
    ],
)
def test_the_text(item, texts):
    assert [review.text for review in reviews_of(item)] == texts


@pytest.mark.parametrize(
    ("item", "stars", "ratings"),
    [
        pytest.param("<div class=n>{stars}</div><p>{body}</p>", (5, 2, 4), [5, 2, 4], id="bare"),
        pytest.param("<div class=n>{stars}</div><p>{body}</p>", (1, 2, 3), [None] * 3, id="places"),
        pytest.param("<div class=n>{stars}</div><p>{body}</p>", (3, 2, 1), [None] * 3, id="a countdown"),
        pytest.param("<dl><dt>利用人数<dd>{stars}</dl><p>{body}</p>", (2, 2, 1), [None] * 3, id="labelled"),
        pytest.param("<div class=helpful>{stars}</div><p>{body}</p>", (5, 2, 4), [None] * 3, id="votes"),
        pytest.param("<p>{body}</p><div class=n>{stars}</div>", (5, 2, 4), [None] * 3, id="a count below"),
        pytest.param("<div class=rating>{stars}</div><p>{body}</p>", (5, 0, 4), [5, None, 4], id="0 is none"),
        pytest.param(
            "<div class=stars>{stars}</div><p>{body}</p>",
            ["<i class=yellow></i>" * count + "<i class=gray></i>" * (5 - count) for count in (5, 2, 4)],
            [5, 2, 4],
            id="colours",
        ),
    ],
)
def test_the_rating(item, stars, ratings):
    assert [review.rating for review in reviews_of(item, stars)] == ratings


def test_markup_that_has_the_whole_of_a_shortened_review_is_no_second_review():
    marked = {
        "@type": "Review",
        "reviewBody": BODIES[0] + "翌朝は近くの神社まで散歩して、お土産に干物を買って帰りました。" * 4,
    }
    script = f'<script type="application/ld+json">{json.dumps(marked)}</script>'
    assert [review.text for review in reviews_of("<h4>{title}</h4><p>{body}</p>", after=script)] == TITLED


def test_a_lone_review_is_signed_beside_its_date():
    html = f"<h1>青葉荘</h1><div class=revBox><h5>はな さん 2017年8月20日</h5><p>{BODIES[0]}</p></div>"
    [review] = extract(Document(html), Subject(keyword="青葉荘"))
    assert (review.text, review.date) == (BODIES[0], "2017-08-20")


def test_titles_that_are_all_names_are_names():
    names = ["Ann Lee", "Bo Kim", "Cy Diaz", "Di Roy", "Ed Fox", "Flo Ng"]
    bodies = [f"We loved the {thing}, and I would come back." for thing in ("tea", "pie", "view", "soup", "cat", "jam")]
    items = (
        f"<div class=review><div class=title>{name}</div><time>2 days ago</time><p>{body}</p></div>"
        for name, body in zip(names, bodies, strict=True)
    )
    assert [review.text for review in extract(Document("".join(items)), Subject())] == bodies
