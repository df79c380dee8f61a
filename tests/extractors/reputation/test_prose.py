"""Blog posts, round-ups and diaries, and the pages that only look like them."""

import pytest

from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import explain, extract, relevant
from saguru.extractors.reputation.model import load

RAMEN = "煮干しのスープがとてもおいしかったです。麺もちょっと硬めで好みでした。"
AGAIN = "店員さんも親切だったので、また行きたいと思います。"
CURRY = "カレーは正直いまいちでした。値段も高かったので残念です。"
SIDEBAR = "<aside><h3>人気記事</h3><p>喫茶しおさいのプリンは最高でした。また食べたいと思います。</p></aside>"


def page(title, body):
    return Document(f"<title>{title} | 食べ歩き帳</title><article><h1>{title}</h1>{body}</article>{SIDEBAR}")


def texts(document, keyword="麺屋こもれび"):
    return [review.text for review in extract(document, Subject(keyword=keyword))]


def test_a_post_about_one_shop_is_one_record():
    body = f"""<p>2024年5月3日</p><p>By Hanako</p><p>{RAMEN}</p><h2>感想</h2><p>{AGAIN}</p><p>評価：★★★★☆</p>
    <h2>店舗情報</h2><p>住所：架空市本町1-2-3</p><p>TEL 011-000-0000</p>
    <h2>関連記事</h2><p>{CURRY}</p>"""
    (review,) = extract(page("麺屋こもれびに行ってきた", body), Subject(keyword="麺屋こもれび"))
    assert (review.text, review.polarity) == (f"{RAMEN}\n{AGAIN}", "positive")
    assert (review.rating, review.date, review.aspects) == (4, "2024-05-03", ("taste", "service"))
    assert 0.5 < review.score <= 1


@pytest.mark.parametrize(
    "section",
    [
        "<h2>{}</h2><p>{}</p>",
        "<section><header><h3>{}</h3></header><div><p>{}</p></div></section>",
        "<p><b>{}</b></p><p>{}</p>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "■{}<br>{}<br><br>",
        "<table><tr><th>{}</th><td>{}</td></tr></table>",
    ],
)
def test_in_a_round_up_each_keyword_owns_its_section(section):
    shops = {"麺屋こもれび": RAMEN, "カレーのやまびこ": CURRY, "食堂あおば": AGAIN}
    document = page("今年食べたものまとめ", "".join(section.format(*pair) for pair in shops.items()))
    assert {shop: texts(document, shop) for shop in shops} == {shop: [text] for shop, text in shops.items()}


def test_a_comparison_in_anothers_section_is_not_ours():
    body = f"<h2>麺屋こもれび</h2><p>{RAMEN}</p><h2>やまびこ</h2><p>麺屋こもれびは近所ですが、ここの{CURRY}</p>"
    assert texts(page("今年食べたものまとめ", body)) == [RAMEN]


@pytest.mark.parametrize(
    "title", ["麺屋こもれびなど人気店を食べ歩いた", "名店2選！麺屋こもれびも", "やまびこ vs 麺屋こもれび"]
)
def test_a_title_that_names_the_keyword_among_others_does_not_give_it_the_page(title):
    assert texts(page(title, f"<h2>麺屋こもれび</h2><p>{RAMEN}</p><h2>やまびこ</h2><p>{CURRY}</p>")) == [RAMEN]


def test_stars_are_counted_on_the_pages_own_scale():
    body = f"<h2>麺屋こもれび ★★★</h2><p>{RAMEN}</p><h2>やまびこ ★☆☆</h2><p>{CURRY}</p>"
    assert extract(page("まとめ", body), Subject(keyword="麺屋こもれび"))[0].rating == 5


def test_a_diary_entry_has_its_own_date():
    body = f"<h2>2023/04/02</h2><p>一日じゅう雨だった。</p><h2>2023/04/01</h2><p>麺屋こもれびに行った。{RAMEN}</p>"
    (review,) = extract(page("日記", body), Subject(keyword="麺屋こもれび"))
    assert (review.text, review.date) == (f"麺屋こもれびに行った。{RAMEN}", "2023-04-01")


@pytest.mark.parametrize("written", ["麺屋 コモレビ", "麺屋・こもれび（めんやこもれび）"])
def test_name_variants(written):
    assert texts(page(f"{written}で昼食", f"<p>{RAMEN}</p>")) == [RAMEN]


def test_english():
    text = "I bought it last month and I really like it. The battery is great, though the fan is a bit noisy."
    assert texts(page("Larch Book 13 review", f"<p>{text}</p>"), "larch book 13") == [text]


NOTHING = {
    "seller's copy": page("麺屋こもれび", "<p>当店は厳選した煮干しを使用しております。ぜひご賞味ください。</p>"),
    "press release": page(
        "麺屋こもれびが新店舗", "<p>同社は5月1日、駅前に2号店を開くと発表した。席数は20席を予定している。</p>"
    ),
    "encyclopaedia": page("麺屋こもれび", "<p>麺屋こもれびは、架空市にあるラーメン店である。1998年に設立された。</p>"),
    "under construction": page("麺屋こもれび お客様の声", "<p>ただいま準備中です！しばらくお待ちください！</p>"),
    "address": page("麺屋こもれび", "<p>住所：架空市本町1-2-3</p><p>営業時間：11時から20時まで</p>"),
    "in passing": page("カレーの話", f"<p>駅前には麺屋こもれびやそば屋もあるが、今日はやまびこへ。{CURRY}</p>"),
    "link": page("カレーの話", f"<p>{CURRY}</p><ul><li><a href='/1'>麺屋こもれびがおいしかった！</a></li></ul>"),
    "absent": page("カレーの話", f"<p>{CURRY}</p>"),
    "empty": Document(""),
}


@pytest.mark.parametrize("kind", NOTHING)
def test_pages_that_yield_nothing(kind):
    with pytest.raises(Rejected):
        print(texts(NOTHING[kind]))


def test_a_sidebar_yields_nothing():
    with pytest.raises(Rejected):
        texts(NOTHING["absent"], "喫茶しおさい")


def test_explain_says_why_the_sellers_copy_lost():
    (loser,) = explain(NOTHING["seller's copy"], Subject(keyword="麺屋こもれび"))
    assert loser.text.startswith("当店は")
    assert loser.reason.startswith("not an opinion of the keyword")
    against = loser.grounds.partition("Against: ")[2]
    assert any(name in against for name in load().scorers.passages.names)


def test_relevant():
    document = page("麺屋こもれび", f"<p>{RAMEN}</p>")
    assert [relevant(document, Subject(keyword=name)) for name in ("麺屋こもれび", "やまびこ", "")] == [
        True,
        False,
        False,
    ]


def test_deep_and_long_pages_end():
    assert texts(page("麺屋こもれび", "<div>" * 480 + f"<p>{RAMEN}</p>")) == [RAMEN]
    assert texts(page("麺屋こもれび", f"<p>{RAMEN * 1000}</p>")) == [RAMEN * 1000]


@pytest.mark.parametrize(
    ("keyword", "html"),
    [
        (
            "こもれび",
            "<p>店名のこもれびは、森の光という意味です。その名のとおり、くつろげる店にしたいと思っております。",
        ),
        ("笑いまっせ", "<p>ワンマン「笑いまっせ」今年の夏もぶっとばしまっせ！"),
        (
            "青葉花子",
            "<p><b>青葉花子</b><p>はじめまして。院長の青葉花子です。私は子どものころ病気がちで、漢方に助けられて育ちました。"
            "この経験が、私が医師を志すきっかけになりました。",
        ),
        (
            "Quiet Harbour",
            "<title>Quiet Harbour</title><h1>Quiet Harbour</h1><table><tr><td>none<tr><td><b>Movies Now!</b><tr><td>"
            "Ann loves a sailor, but her father wants her to marry the mayor. The two run away to an island, where a "
            "storm keeps them for the winter. Meanwhile the town prepares a wedding, and the mayor sends out his boats."
            "<tr><td>1 hr. 56 min.</table>",
        ),
    ],
    ids=["a shop's hopes", "a notice", "the writer's own name", "a plot"],
)
def test_text_that_only_sounds_personal_gives_nothing(keyword, html):
    with pytest.raises(Rejected):
        texts(Document(html), keyword)


def test_other_cells_of_a_layout_table_stay_out_of_a_post():
    cells = "".join(f"<tr><td>{text}" for text in ("会員登録は無料！", f"{RAMEN}{AGAIN}"))
    assert texts(page("麺屋こもれびに行ってきた", f"<table>{cells}</table>")) == [f"{RAMEN}{AGAIN}"]


def test_a_page_with_markup_and_no_text_gives_its_marked_review():
    script = f'<script type="application/ld+json">{{"@type": "Review", "itemReviewed": "店A", "reviewBody": "{RAMEN}"}}'
    assert texts(Document(f"{script}</script>"), "店A") == [RAMEN]
