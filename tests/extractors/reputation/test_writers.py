"""Whose words a passage is, and when they were written."""

import pytest

import saguru
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.profiles.opinions import originals
from saguru.extractors.reputation import extract

ALIKE = [
    ("2024/3/14", "はな", 5, "女将さんの対応がとても良かったです。また利用したいと思います。"),
    ("2024/2/2", "たろう", 1, "女将さんの対応がとても良かったですが、また利用したいとは思いません。"),
    ("2024/1/9", "けん", 5, "お料理がどれもとても美味しかったです。"),
    ("2023/12/1", "ゆき", 1, "お料理がどれもとても美味しかったです。ただ部屋が寒くて一睡もできませんでした。"),
    ("2023/11/1", "みき", 5, "とても良かったです。また利用したいと思います。"),
    ("2022/10/1", "そら", 3, "とても良かったです。また利用したいと思います。"),
]
DATED = "<span class=date>{0}</span> <span class=author>{1}</span> <span class=rating>{2}</span><p>{3}</p>"
SIGNED = "<span class=author>{1}</span><p>{3}</p>"
GREETING = (
    "<p>はじめまして。私は子どものころ体が弱く、近所の先生にとても親切にしていただいたのが嬉しかったです。"
    "<p>大学病院で十年働いて、話を聞くことが一番大事だと感じました。この町で開業できて本当に良かったと思っています。"
)


def listing(template, reviews):
    items = (template.format(date, name, "★" * stars + "☆" * (5 - stars), text) for date, name, stars, text in reviews)
    return "<title>青葉荘の口コミ</title><h2>口コミ</h2>" + "".join(f"<div class=review>{item}</div>" for item in items)


def texts(html, keyword="青葉荘"):
    return [review.text for review in saguru.reputation(html, keyword=keyword)]


@pytest.mark.parametrize("template", [DATED, SIGNED])
def test_different_writers_with_alike_words_all_count(template):
    assert texts(listing(template, ALIKE)) == [text for *_, text in ALIKE]


@pytest.mark.parametrize("template", [DATED, SIGNED])
def test_a_review_that_a_slider_repeats_counts_once(template):
    assert texts(listing(template, [*ALIKE, ALIKE[1], ALIKE[5]])) == [text for *_, text in ALIKE]


def test_across_pages_stock_phrases_are_different_reviews_and_a_reposted_story_is_one():
    def review(text, url, date, rating=None):
        return {"text": text, "url": url, "date": date, "rating": rating, "score": 1}

    phrase, story = ALIKE[4][3], GREETING.replace("<p>", "")
    distinct = [review(phrase, "a", "2024-01-05"), review(phrase, "b", "2024-02"), review(story, "a", "2024-01-05")]
    copies = [review(phrase, "c", "2024-02-07"), review(phrase, "d", None), review(story, "e", "2025-06-01")]
    assert originals(distinct + copies) == distinct


@pytest.mark.parametrize(
    "html",
    [
        f"<title>青葉医院</title><h1>青葉医院</h1><h2>院長ごあいさつ</h2>{GREETING}",
        f"<title>町の医院案内</title><h2>院長からのメッセージ</h2><h3>青葉医院</h3>{GREETING}",
        f"<title>青葉医院</title><h1>青葉医院</h1><h2>私の歩み</h2>{GREETING}<footer>© 青葉医院</footer>",
        f"<meta property=og:site_name content=青葉医院><title>青葉医院</title><h1>青葉医院</h1>{GREETING}",
        f"<title>青葉医院</title><h1>青葉医院</h1>{GREETING}当院に来て良かったと言われるのが嬉しかったです。",
    ],
)
def test_the_keywords_own_words_are_no_review(html):
    assert texts(html, "青葉医院") == []


def test_a_patients_words_on_the_clinics_own_site_are_a_review():
    told = "青葉医院に行ってきました。先生がとても親切で、説明もわかりやすかったです。待ち時間も短くて助かりました。"
    html = f"<title>青葉医院</title><h1>青葉医院</h1><h2>患者様の声</h2><p>{told}<footer>© 青葉医院</footer>"
    assert texts(html, "青葉医院") == [told]


SPECS = [
    "ディスプレイとオーディオの仕様、および対応する外部出力",
    "バッテリーと電源アダプタの仕様、および充電にかかる時間",
]
DISHES = [
    "地鶏の炭火焼きと季節の野菜の盛り合わせ、自家製の柚子胡椒添え",
    "朝どれ鮮魚のお造り五種盛り合わせ、土佐醤油と藻塩で",
]


@pytest.mark.parametrize("lines", [SPECS, DISHES])
@pytest.mark.parametrize(
    "template",
    [
        "<h2>レビュー</h2><div class=review><p>{0}</p></div><div class=review><p>{1}</p></div>",
        "<h2>口コミで人気</h2><ul><li><b>一</b><p>{0}</p><li><b>二</b><p>{1}</p></ul>",
        "<h2>レビュー</h2><div class=review-item><h3>{0}</h3></div><div class=review-item><h3>{1}</h3></div>",
    ],
)
def test_headings_and_menu_lines_in_a_reviews_layout_are_no_reviews(template, lines):
    assert texts("<title>青葉荘</title><h1>青葉荘</h1>" + template.format(*lines)) == []


@pytest.mark.parametrize(
    "dates",
    [
        "<p class=date>宿泊日：2024/1/5</p><p class=date>投稿日：2024/2/{0}</p>",
        "<p>宿泊日 2024年1月5日 / 投稿日 2024年2月{0}日</p>",
        "<p class=date>2024/1/5 訪問</p><p class=date>2024/2/{0}</p>",
        "<dl><dt>ご利用日<dd>2024/1/5<dt>投稿日<dd>2024/2/{0}</dl>",
        "<p>宿泊日 <time datetime=2024-01-05>1月5日</time></p><p>投稿日 <time datetime=2024-02-0{0}>2/{0}</time></p>",
        "<p class=date>Stayed on January 5, 2024</p><p class=date>Reviewed February {0}, 2024</p>",
    ],
)
def test_the_date_is_that_of_writing_and_not_of_the_stay(dates):
    reviews = [(day, *review[1:]) for day, review in enumerate(ALIKE[1:4], 1)]
    html = listing(dates + "<span class=author>{1}</span><span class=rating>{2}</span><p class=text>{3}</p>", reviews)
    assert [review.date for review in saguru.reputation(html)] == ["2024-02-01", "2024-02-02", "2024-02-03"]


def test_the_date_of_the_stay_serves_where_there_is_no_other():
    html = listing(DATED.replace("{0}", "宿泊日：{0}"), ALIKE[:2])
    assert [review.date for review in saguru.reputation(html)] == ["2024-03-14", "2024-02-02"]


def test_alike_reviews_in_a_plain_table_keep_their_mean_rating():
    rows = (
        f"<tr><td>{date}<td>{name}<td>{'★' * stars + '☆' * (5 - stars)}<td>{text}" for date, name, stars, text in ALIKE
    )
    reviews = saguru.reputation(f"<title>青葉荘</title><h2>口コミ</h2><table>{''.join(rows)}</table>", keyword="青葉荘")
    assert [review.rating for review in reviews] == [stars for _, _, stars, _ in ALIKE]


def test_a_greeting_beside_patients_voices_gives_only_the_voices():
    voices = "".join(f"<div><p>{text}</p><p>{name}様（40代）</p></div>" for _, name, _, text in ALIKE[2:5])
    html = f"<title>青葉医院</title><h1>青葉医院</h1><h2>院長ごあいさつ</h2>{GREETING}"
    html += f"<h2>患者様の声</h2><div>{voices}</div>"
    assert texts(html, "青葉医院") == [text for *_, text in ALIKE[2:5]]


def test_a_greeting_under_the_url_that_the_user_gave_is_no_review():
    document = Document(f"<title>青葉医院</title><h1>青葉医院</h1>{GREETING}", "https://aoba.example/about.html")
    with pytest.raises(Rejected):
        extract(document, Subject(keyword="青葉医院", url="https://aoba.example/"))
