import random

import pytest

from saguru.extractors.base import Subject
from saguru.extractors.profiles.building import build_profile
from saguru.extractors.profiles.findings import Identity, SourcePage
from saguru.extractors.values import normalize
from saguru.pipelines.records import plain

TOKYO = {"住所": "東京都渋谷区神宮前1-2-3", "電話": "03-5550-0100", "定休日": "水曜日"}
OSAKA = {"所在地": "大阪府大阪市北区梅田9-9", "TEL": "06-5550-0100", "定休日": "月曜日"}


def page(site, facts=(), reviews=(), score=0.9, labelled=True, **identity):
    place = {"site": site, "url": f"https://{site}/", "xpath": "/html", "fetched_at": "", "labelled": labelled}
    return SourcePage(
        url=place["url"],
        site=site,
        identity=Identity(**identity),
        attributes=[
            {"attribute": label, "value": value, "normalized": plain(normalize(value, label)), "score": score} | place
            for label, value in dict(facts).items()
        ],
        reviews=[
            {
                "text": text,
                "polarity": polarity,
                "aspects": ["taste"],
                "opinions": [
                    {
                        "target": "麺",
                        "name": "麺",
                        "aspect": "taste",
                        "polarity": polarity,
                        "sentence": text,
                        "score": 1,
                    }
                ],
                "rating": None,
                "date": None,
                "score": 1,
                **place,
            }
            for text, polarity in reviews
        ],
    )


def profile(*pages, **hints):
    return build_profile(Subject(keyword="こもれび", **hints), pages)


def values(found, attribute):
    (fact,) = [fact for fact in found.attributes if fact.attribute == attribute]
    return [(value.value, value.sites) for value in fact.values]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("住所", "〒150-0001 東京都渋谷区神宮前一丁目2番3号 青葉ビル4F"), ("所在地", "渋谷区神宮前１−２−３")),
        (("電話番号", "03(5550)0100"), ("TEL", "+81-3-5550-0100")),
        (("電話番号", "本館 03-5550-0100 別館 03-5550-0200"), ("TEL", "03-5550-0100")),
        (("資本金", "1億2,000万円"), ("資本金", "120,000,000円")),
        (("設立", "平成2年5月1日"), ("設立", "1990年5月")),
        (("定休日", "毎週水曜日"), ("定休日", "水曜")),
        (("定休日", "木・第2水"), ("定休日", "木曜日　第二水曜日")),
        (("営業時間", "9時～18時30分"), ("営業時間", "09:00 - 18:30")),
        (("会社名", "株式会社こもれび"), ("商号", "㈱こもれび")),
        (("Address", "12 Maple Street, Springfield"), ("address", "12 Maple St., Springfield, OR")),
    ],
)
def test_one_value_in_two_spellings_is_one_value_from_two_sites(one, other):
    (fact,) = profile(page("a", [one]), page("b", [other])).attributes
    assert [(value.sites, len(value.sources)) for value in fact.values] == [(2, 2)]


@pytest.mark.parametrize(
    ("label", "one", "other"),
    [("重量", "1.5kg", "15kg"), ("住所", "渋谷区神宮前1-2-3", "渋谷区神宮前1-2-4"), ("設立", "1990年5月", "1990年6月")],
)
def test_different_values_stay_apart(label, one, other):
    assert len(values(profile(page("a", {label: one}), page("b", {label: other})), label)) == 2


def test_a_conflict_is_led_by_more_sites_and_one_site_counts_once():
    wrong = TOKYO | {"定休日": "木曜日"}
    found = profile(page("a", wrong), page("a", wrong), page("a", wrong), page("b", TOKYO), page("c", TOKYO))
    assert values(found, "定休日") == [("水曜日", 2), ("木曜日", 1)]


def test_the_entitys_own_site_outweighs_directories():
    found = profile(page("a", TOKYO), page("b", TOKYO), page("own", TOKYO | {"定休日": "木曜日"}, on_own_site=True))
    assert values(found, "定休日") == [("木曜日", 1), ("水曜日", 2)]


@pytest.mark.parametrize(
    "hint", [{"phone": "0655500100"}, {"phone": "655500100"}, {"address": "大阪市北区"}, {"url": "https://c/"}]
)
def test_a_hint_chooses_between_namesakes(hint):
    found = profile(page("a", TOKYO), page("b", TOKYO), page("c", OSAKA, on_given_site="url" in hint), **hint)
    assert values(found, "定休日") == [("月曜日", 1)]
    assert (found.ambiguous, found.score >= 0.75) == (False, True)
    assert found.namesakes[0].urls == ("https://a/", "https://b/")


def test_without_a_hint_namesakes_are_not_blended_and_the_profile_says_so():
    found = profile(page("c", OSAKA), page("a", TOKYO), page("b", TOKYO))
    assert values(found, "定休日") == [("水曜日", 2)]
    assert found.ambiguous
    assert found.score < profile(page("a", TOKYO)).score


def test_a_page_that_contradicts_the_hint_is_no_answer():
    found = profile(page("a", TOKYO), phone="06-5550-0100")
    assert (found.status, found.attributes, len(found.namesakes)) == ("empty", (), 1)


def test_corporate_numbers_outrank_a_shared_address():
    one, other = (page(site, TOKYO | {"法人番号": number}) for site, number in (("a", "1" * 13), ("b", "2" * 13)))
    found = profile(one, other, corporate_number="2" * 13)
    assert (values(found, "法人番号"), found.score) == ([("2" * 13, 1)], 1.0)


def test_among_namesakes_a_review_needs_a_clue_to_its_shop():
    blogs = [page(town, reviews=[(town, "positive")], towns=(town,)) for town in ("渋谷区", "大阪市", "札幌市")]
    found = profile(page("a", TOKYO), page("c", OSAKA), *blogs, phone=TOKYO["電話"])
    assert [passage.text for passage in found.reviews.passages] == ["渋谷区"]
    assert profile(page("a", TOKYO), *blogs).reviews.count == 3


def test_copied_reviews_count_once_and_one_good_review_does_not_beat_fifty():
    text = "煮干しの香りが強く、細麺によく絡む。替え玉も頼んでしまった。"
    single = profile(page("a", reviews=[(text, "positive")]), page("b", reviews=[(text, "positive")])).reviews
    many = profile(page("a", reviews=[(str(n), "positive" if n < 35 else "negative") for n in range(50)])).reviews
    assert (single.count, many.aspects) == (1, {"taste": {"positive": 35, "negative": 15}})
    assert many.score > single.score


def test_the_facts_do_not_depend_on_the_order_of_the_pages():
    pages = [page("a", TOKYO), page("b", {"住所": TOKYO["住所"]}), page("c", OSAKA), page("d", {"電話": TOKYO["電話"]})]
    chance = random.Random(2)
    for _ in range(20):
        found = profile(*chance.sample(pages, len(pages)))
        assert (found.sites, [namesake.phone for namesake in found.namesakes]) == (3, ["0655500100"])


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (
            {"所在地": "緑町1-2 Tel:03-5550-0100(代表) Fax:03-5550-0101"},
            ["緑町1-2", "03-5550-0100(代表)", "03-5550-0101"],
        ),
        ({"本社": "緑町1-2\nTEL 03(5550)0100　[ FAX 03(5550)0101 ]"}, ["緑町1-2", "03(5550)0100", "03(5550)0101"]),
        ({"住所": "緑町1-2\nTEL/FAX 03-5550-0100\n最寄駅　青葉駅"}, ["緑町1-2", "03-5550-0100", "03-5550-0100"]),
        ({"電話": "TEL. 03-5550-0100 (FAX:03-5550-0101)"}, [None, "03-5550-0100", "03-5550-0101"]),
        ({"住所": "緑町1-2 TEL 03-5550-0199", "電話": "03-5550-0100"}, ["緑町1-2", "03-5550-0100", None]),
        ({"住所": "緑町1-2 Aoba Hotel 1234-5678"}, ["緑町1-2 Aoba Hotel 1234-5678", None, None]),
        ({"フリーダイヤル": "0120-555-010"}, [None, "0120-555-010", None]),
    ],
)
def test_each_contact_detail_gets_its_own_column(facts, expected):
    found = profile(page("a", facts), attributes=("住所", "電話番号", "FAX"))
    assert [fact.values[0].value if fact.values else None for fact in found.attributes[:3]] == expected


def test_closing_days_under_the_hours_are_a_fact_of_their_own():
    found = profile(page("a", {"営業時間": "11:00～14:00\n定休日\n日曜"}))
    assert (values(found, "営業時間"), values(found, "定休日")) == ([("11:00～14:00", 1)], [("日曜", 1)])


def test_a_chains_list_does_not_join_its_shops():
    listing = page("chain", [*TOKYO.items(), *OSAKA.items()])
    pages = [listing, page("a", TOKYO), page("b", OSAKA)]
    assert values(profile(*pages, phone=OSAKA["TEL"]), "定休日") == [("月曜日", 1)]
    assert profile(*pages).ambiguous


@pytest.mark.parametrize(
    "outline",
    [
        {"本社": TOKYO["住所"], "大阪支店": OSAKA["所在地"]},
        {"所在地": f"本社 {TOKYO['住所']}\n支社 {OSAKA['所在地']}"},
    ],
)
def test_a_branch_that_the_head_office_lists_is_no_rival(outline):
    found = profile(page("a", OSAKA), page("b", OSAKA), page("c", outline))
    assert (found.ambiguous, len(values(found, "住所")), "渋谷" in values(found, "住所")[0][0]) == (False, 1, True)
    assert profile(page("c", outline), address=OSAKA["所在地"]).status == "found"


def test_a_row_whose_requested_cells_are_all_empty_says_why():
    assert "none of the attributes" in profile(page("a", TOKYO), attributes=("資本金",)).note
    assert profile(page("a", TOKYO), attributes=("資本金", "住所")).note is None


@pytest.mark.parametrize(
    "offices",
    [
        "本社 〒150-0001 渋谷区神宮前1-2-3 大阪支社 〒530-0001 大阪市北区梅田9-9",
        "【大阪】\n〒530-0001 大阪市北区梅田9-9\nTEL 06-5550-0100\n【本社】\n〒150-0001 渋谷区神宮前1-2-3",
        "［本社］〒150-0001 渋谷区神宮前1-2-3\n［大阪工場］〒530-0001 大阪市北区梅田9-9",
    ],
)
def test_the_head_office_has_the_address_cell_to_itself(offices):
    found = profile(page("a", {"所在地": offices}), attributes=("住所", "電話"))
    assert (values(found, "住所"), values(found, "電話")) == ([("〒150-0001 渋谷区神宮前1-2-3", 1)], [])
    assert "梅田" in values(found, "他の拠点")[0][0]


@pytest.mark.parametrize(
    ("facts", "asked", "expected"),
    [
        ({"住所": "神奈川県横浜市中区本町1-2"}, "住所", "神奈川県横浜市中区本町1-2"),
        ({"住所": "本店：東京都港区芝1-2\n北店：大阪府大阪市北区3-4"}, "住所", "東京都港区芝1-2"),
        ({"住所": "緑町1-2\n03-5550-0100"}, "電話", "03-5550-0100"),
        ({"電話": "本社 03-5550-0100\n大阪支店 06-5550-0100"}, "電話", "本社 03-5550-0100"),
        ({"連絡先": "Tel：03-5550-0100／Fax：03-5550-0101"}, "電話", "03-5550-0100"),
        ({"電話番号（本社）": "[TEL] 03-5550-0100\n[FAX] 03-5550-0101"}, "電話", "03-5550-0100"),
        ({"受付時間": "9:00～17:00"}, "営業時間", "9:00～17:00"),
    ],
)
def test_a_requested_cell(facts, asked, expected):
    assert values(profile(page("a", facts), attributes=(asked,)), asked) == [(expected, 1)]


def test_a_footer_with_another_office_neither_beats_nor_rivals_what_its_site_labels():
    found = profile(page("own", OSAKA, labelled=False), page("own", {"住所": TOKYO["住所"]}))
    assert (values(found, "住所"), found.ambiguous) == ([(TOKYO["住所"], 1)], False)


def test_of_one_sites_values_the_surer_leads():
    found = profile(page("a", {"定休日": "月曜"}, score=0.7), page("a", {"定休日": "火曜"}, score=1.0))
    assert values(found, "定休日")[0] == ("火曜", 1)
