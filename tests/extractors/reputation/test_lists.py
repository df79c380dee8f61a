"""Lists of reviews, in the layouts that review sites, shops and testimonial pages use. All names are made up."""

import pytest

import saguru
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import explain, extract

KEYWORD = "こもれび荘"
REVIEWS = [
    (
        "山田花子",
        "また泊まりたい宿",
        "夕食がとてもおいしかったです。部屋も清潔で落ち着けました。",
        5,
        "2024",
        "3",
        "14",
    ),
    (
        "たろう77",
        "少し残念でした",
        "隣の物音がうるさくて眠れませんでした。接客も雑だと感じました。",
        2,
        "2023",
        "11",
        "2",
    ),
    ("みけねこ", "露天風呂が良かった", "露天風呂からの景色が素晴らしく、家族も喜んでいました。", 4, "2022", "7", "30"),
]
REPLY = "この度はご宿泊いただき誠にありがとうございました。またのお越しをお待ちしております。"
COPY = "<p>こもれび荘は創業五十年の宿です。当館自慢の料理をご用意しております。ぜひご利用ください。</p>"

# Each layout: the list's opening and closing, one item, and what an item shows of "title", "rating" and "date".
LAYOUTS = {
    "named classes": (
        "<ul>{}</ul>",
        """<li class="review-item"><p class="review-author">{name}</p><span class="rating">{stars}</span>
        <time datetime="{y}-{m:0>2}-{d:0>2}">先日</time><h3>{title}</h3><p class="review-text">{text}</p>
        <button>参考になった</button></li>""",
        "title rating date",
    ),
    "definition lists with a reply": (
        "<div>{}</div>",
        """<div class="box"><dl class="commentBox"><dt><span class="user">{name}さん [40代/女性]</span>
        <span class="time">{y}年{m}月{d}日 10:15:00</span></dt><dd><p class="commentSentence">{text}</p></dd></dl>
        <p class="commentRate">総合<span class="rate rate{n}0">{n}</span></p>
        <dl class="hotelBox"><dt>宿からの返信</dt><dd><p class="commentSentence">{reply}</p></dd></dl></div>""",
        "rating date",
    ),
    "generated class names": (
        "<div>{}</div>",
        """<div class="x1a"><div class="q9"><div class="zz">{name}</div><div class="k2">{n}件のクチコミ</div></div>
        <div class="p0"><span role="img" aria-label="星 {n} つ"></span><span class="w8">{y}/{m}/{d}</span></div>
        <div class="m3"><span class="j4">{text}</span></div></div>""",
        "rating date",
    ),
    "table rows": (
        "<h2>口コミ</h2><table>{}</table>",
        "<tr><td>{y}/{m}/{d}</td><td>{name}</td><td>{stars}</td><td>{text}</td></tr>",
        "rating date",
    ),
    "pairs of table rows": (
        "<h2>みんなの口コミ</h2><table>{}</table>",
        """<tr class="a"><td>投稿者：{name}</td><td>{y}年{m}月{d}日</td></tr>
        <tr class="b"><td colspan="2">{text}</td></tr>""",
        "date",
    ),
    "dt and dd": (
        "<h2>お客様の声</h2><dl>{}</dl>",
        "<dt>{name}様（東京都）</dt><dd>{text}</dd>",
        "",
    ),
    "headings that are names": (
        "<h2>お客様の声</h2><div>{}</div>",
        "<h3>{name}</h3><p>{text}</p>",
        "",
    ),
    "headings that are titles": (
        "<h2>お客様の声</h2><div>{}</div>",
        "<h3>{title}</h3><p>{text}</p><p>{name}様 50代</p>",
        "title",
    ),
    "quotations": (
        "<section class='testimonials'>{}</section>",
        "<blockquote><p>{text}</p><footer>— {name}</footer></blockquote>",
        "",
    ),
    "signed in brackets": ("<h2>お客様の声</h2><ul>{}</ul>", "<li>{text}（{name}様・30代）</li>", ""),
    "one cell with line breaks": (
        "<h2>口コミ</h2>{}",
        "<table><tr><td><b>{name}</b> さん　{y}/{m}/{d}<br>評価：{n}<br>{text}</td></tr></table><hr>",
        "rating date",
    ),
    "rules between bare text": (
        "<h2>口コミ</h2><div>{}</div>",
        "投稿者：{name}　投稿日：{y}/{m}/{d}<br>{text}<hr>",
        "date",
    ),
    "sub-ratings and a teaser": (
        "<div>{}</div>",
        """<div class="reviewBox"><div class="userName"><a href="/u">{name}</a>さん</div>
        <p class="entryDate">{y}年{m}月{d}日 21:04 [1234-5]</p>
        <table class="total"><tr><th>満足度</th><td class="rate{n}">{n}</td></tr></table>
        <table><tr><th>料理</th><td class="rate3">3</td></tr><tr><th>風呂</th><td class="rate1">1</td></tr></table>
        <div class="reviewTitle"><a href="/r">{title}</a></div>
        <p class="revEntryCont">{text:.26}…<a href="#">続きを読む</a></p><p class="revEntryCont" hidden>{text}</p>
        <p>参考になった{n}人</p></div>""",
        "title rating date",
    ),
    "inline fields": (
        "<div class='reviews'>{}</div>",
        """<div class="card"><a class="profile"><span class="profile-name">{name}</span></a>
        <i class="icon-star"><span>5つ星のうち{n}.0</span></i><a class="review-title">{title}</a>
        <span class="review-date">{y}年{m}月{d}日に日本でレビュー済み</span><span class="badge">購入済み</span>
        <span class="review-body">{text}</span></div>""",
        "title rating date",
    ),
    "microdata out of ten": (
        "<div itemscope itemtype='https://schema.org/Hotel'><meta itemprop='name' content='こもれび荘'>{}</div>",
        """<div itemprop="review" itemscope itemtype="https://schema.org/Review"><span itemprop="author">{name}</span>
        <meta itemprop="datePublished" content="{y}-{m:0>2}-{d:0>2}"><div itemprop="reviewRating" itemscope>
        <meta itemprop="ratingValue" content="{ten}"><meta itemprop="bestRating" content="10"></div>
        <p itemprop="reviewBody">{text}</p></div>""",
        "rating date",
    ),
    "cards in utility classes": (
        "<section><h2>お客様の声</h2><div class='grid'>{}</div></section>",
        """<div class="bg-white p-6"><div class="text-yellow-400">{stars}</div><p class="text-gray-600">{text}</p>
        <p class="font-bold">{name}</p></div>""",
        "rating",
    ),
}


def listed(layout, reviews=REVIEWS):
    around, item, _ = LAYOUTS[layout]
    return around.format(
        "".join(
            item.format(
                name=name,
                title=title,
                text=text,
                n=n,
                ten=2 * n,
                stars="★" * n + "☆" * (5 - n),
                y=y,
                m=m,
                d=d,
                reply=REPLY,
            )
            for name, title, text, n, y, m, d in reviews
        )
    )


def page(body, title=KEYWORD):
    return Document(
        f"<title>{title}</title><nav><a href='/'>ホーム</a></nav><h1>{title}</h1>{body}<footer>©旅の窓</footer>"
    )


def found(document, keyword=KEYWORD, **options):
    return extract(document, Subject(keyword=keyword, options=options))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_review_is_a_record_without_its_writer_or_the_sellers_words(layout):
    shown = LAYOUTS[layout][2]
    expected = [
        (
            f"{title}\n{text}" if "title" in shown else text,
            n if "rating" in shown else None,
            f"{y}-{m:0>2}-{d:0>2}" if "date" in shown else None,
        )
        for _, title, text, n, y, m, d in REVIEWS
    ]
    reviews = found(page(COPY + listed(layout)))
    assert [(review.text, review.rating, review.date) for review in reviews] == expected
    assert [review.polarity for review in reviews] == ["positive", "negative", "positive"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_name_in_the_sidebar_does_not_own_the_pages_reviews(layout):
    with pytest.raises(Rejected):
        found(page(listed(layout) + "<aside><a href='/x'>旅館やまびこ</a></aside>"), "旅館やまびこ")


@pytest.mark.parametrize(
    "layout", ["named classes", "sub-ratings and a teaser", "inline fields", "microdata out of ten"]
)
def test_a_lone_review(layout):
    (review,) = found(page(COPY + listed(layout, REVIEWS[:1])))
    assert review.text.endswith(REVIEWS[0][2])
    assert review.rating == 5


def test_the_place_holds_the_review():
    document = page(listed("named classes"))
    reviews = found(document)
    assert len(reviews) == len(REVIEWS)
    for review in reviews:
        (element,) = document.tree.xpath(review.xpath)
        assert review.text.split("\n")[-1] in document.text_of(element)


def test_aspects():
    assert [review.aspects for review in found(page(listed("table rows")))] == [
        ("taste", "room"),
        ("service",),
        ("view",),
    ]


def test_since_drops_only_what_is_known_to_be_older():
    assert [review.date for review in found(page(listed("table rows")), since="2023-11-02")] == [
        "2024-03-14",
        "2023-11-02",
    ]
    assert len(found(page(listed("dt and dd")), since="2030-01-01")) == 3
    with pytest.raises(Rejected, match="only older reviews"):
        found(page(listed("table rows")), since="2030-01-01")


def test_a_carousel_repeats_nothing():
    assert len(found(page(listed("named classes", REVIEWS + REVIEWS)))) == 3


def test_two_people_may_say_the_same_few_words():
    terse = [(name, "", "最高でした！", 5, y, m, d) for name, _, _, _, y, m, d in REVIEWS[:2]]
    assert len(found(page(listed("named classes", [*terse, REVIEWS[2]])))) == 3


def test_good_and_bad_points_are_one_review():
    item = """<li class="review"><span class="date">2024/1/{0}</span><span class="score">{1}</span>
    <div class="row"><p class="review-body">{2}</p></div><div class="row"><p class="review-body">{3}</p></div></li>"""
    texts = [("朝食がおいしかった。", "駐車場が狭かった。"), ("眺めが良かった。", "壁が薄いのは残念。")]
    reviews = found(page(f"<ul>{item.format(5, '9.0', *texts[0])}{item.format(6, '4.0', *texts[1])}</ul>"))
    assert [(review.text, review.rating) for review in reviews] == [
        ("\n".join(texts[0]), 4.5),
        ("\n".join(texts[1]), 2),
    ]


def test_in_one_writers_list_each_review_belongs_to_the_name_that_it_bears():
    item = "<div class='review'><h3><a href='/s'>{}</a></h3><p class='date'>2024/05/0{}</p><p class='text'>{}</p></div>"
    shops = ["旅館やまびこ", KEYWORD, "ホテルしおさい"]
    document = page(
        "".join(item.format(shop, n + 1, REVIEWS[n][2]) for n, shop in enumerate(shops)), "はなさんの口コミ一覧"
    )
    assert [review.text for review in found(document)] == [REVIEWS[1][2]]
    assert [loser.reason for loser in explain(document, Subject(keyword=KEYWORD))] == ["a review of something else"] * 2


def test_in_a_comparison_the_title_does_not_give_the_keyword_its_rivals_reviews():
    ours, theirs = listed("named classes", REVIEWS[1:]), listed("named classes", REVIEWS[:1])
    body = f"<h2>{KEYWORD}の口コミ</h2>{ours}<h2>白波館の口コミ</h2>{theirs}"
    assert [review.rating for review in found(page(body, f"{KEYWORD}と白波館を比較"))] == [2, 4]
    body = f"<h2>{KEYWORD}の場所</h2><p>駅前</p><h2>口コミ</h2>{ours}"
    assert [review.rating for review in found(page(body, f"{KEYWORD}・口コミ"))] == [2, 4]


def test_in_a_ranking_each_shop_owns_the_reviews_under_its_heading():
    body = f"<h2>1位 旅館やまびこ</h2>{listed('named classes', REVIEWS[:1])}<h2>2位 {KEYWORD}</h2>"
    reviews = found(page(body + listed("named classes", REVIEWS[1:]), "温泉宿ランキング"))
    assert [review.rating for review in reviews] == [2, 4]


@pytest.mark.parametrize(
    "body",
    [
        "<h2>近くの宿の口コミ</h2>" + listed("named classes"),
        "<div class='related'>" + listed("named classes") + "</div>",
        "<h2>よくある質問</h2><dl><dt>駐車場はありますか？</dt><dd>十台分をご用意しております。</dd>"
        "<dt>送迎はありますか？</dt><dd>駅までお迎えにあがります。</dd></dl>",
        "<h2>お知らせ</h2><ul><li><time>2024/1/5</time><p>露天風呂の改装が終わりました。</p></li>"
        "<li><time>2023/12/1</time><p>年末年始の予約を始めました。</p></li></ul>",
        "<h2>口コミ</h2><p>口コミはまだありません。</p>",
        "<ul>"
        + "".join(
            f"<li><a href='/p'>{plan}</a><p>{plan}を満喫できる人気のプランです。</p><span class='rating'>★★★★☆</span>"
            f"<span class='name'>和室</span><p>{price}円</p></li>"
            for plan, price in (("会席料理", 18000), ("貸切風呂", 21000))
        )
        + "</ul>",
    ],
    ids=["nearby", "related", "questions", "news", "none yet", "products"],
)
def test_other_lists_yield_nothing(body):
    with pytest.raises(Rejected):
        print(found(page(COPY + body)))


def test_json_ld_gives_each_subject_its_own_reviews():
    script = """<script type="application/ld+json">[
    {"@type": "Hotel", "name": "こもれび荘", "review": [{"author": "山田", "name": "山田さんの口コミ",
      "reviewBody": "静かで&amp;快適でした。<br>また来ます。", "datePublished": "2024-02-03T10:00:00+09:00",
      "reviewRating": {"ratingValue": "80", "bestRating": 100}}, 7, {"reviewBody": ["x"], "reviewRating": []}]},
    {"@type": "Review", "itemReviewed": {"name": "旅館やまびこ"},
     "reviewBody": "料理が冷めていて残念でした。"}]</script>"""
    review = found(page(script))[0]
    assert (review.text, review.rating, review.date, review.xpath) == (
        "静かで&快適でした。\nまた来ます。",
        4,
        "2024-02-03",
        None,
    )
    assert [review.polarity for review in found(page(script), "旅館やまびこ")] == ["negative"]


@pytest.mark.parametrize(("own_type", "count"), [("Hotel", 0), ("WebSite", 1)])
def test_the_only_reviewed_thing_is_not_the_keyword_if_that_stands_beside_it(own_type, count):
    script = f"""<script type="application/ld+json">[{{"@type": "{own_type}", "name": "こもれび荘"}},
    {{"@type": "Hotel", "@id": "#b", "name": "Inn K"}},
    {{"@type": "Review", "itemReviewed": {{"@id": "#b"}}, "reviewBody": "料理が冷めていて残念でした。"}}]</script>"""
    assert len(saguru.reputation(page(script).body, keyword=KEYWORD)) == count


def test_markup_completes_the_visible_review_and_does_not_repeat_it():
    script = f"""<script type="application/ld+json">{{"@type": "Review", "reviewBody": "{REVIEWS[0][2]}",
    "reviewRating": {{"ratingValue": 5}}}}</script>"""
    reviews = found(page(script + listed("dt and dd")))
    assert [review.rating for review in reviews] == [5, None, None]
    assert all(review.xpath for review in reviews)


def test_english_reviews():
    item = """<article class="review"><h4>{}</h4><img alt="Rated {} out of 5 stars"><span>{}</span><p>{}</p>
    <div class="owner-response"><p>We are glad that you came, and hope to see you again.</p></div></article>"""
    rows = [
        ("Jane D.", 5, "March 3, 2024", "The staff were friendly and the room was spotless."),
        ("Bob Smith", 3, "14 May 2023", "The breakfast was not good, and the bed was uncomfortable."),
    ]
    reviews = found(page("".join(item.format(*row) for row in rows), "Larch Inn"), "Larch Inn")
    assert [(one.text, one.polarity, one.rating, one.date) for one in reviews] == [
        (rows[0][3], "positive", 5, "2024-03-03"),
        (rows[1][3], "negative", 3, "2023-05-14"),
    ]
