"""Reviews that the user holds, and the counts by opinion that come of reviews."""

import csv
import json
from collections import Counter
from datetime import date

import jsonschema
import openpyxl
import pytest
from browsing import chromium, visiting  # noqa: F401

import saguru
from saguru.crawler.sources.review_files import read_reviews

# ruff: noqa: F811
HEADER = ["番号", "店舗名", "宿泊日", "投稿日", "評価", "口コミ"]
ROWS = [
    ["007", "青葉荘", "2024/2/1", "2024/3/14", "5", "景色は最高でしたが、夕食はまずかったです。"],
    ["008", "青葉荘", "2024/2/2", "2024/4/2", "4", "お部屋がとても清潔でした。また利用したいと思います。"],
    ["009", "白波館", "2024/2/3", "2024/4/2", "4", "お部屋がとても清潔でした。また利用したいと思います。"],
    ["010", "白波館", "2024/2/4", "", "", "部屋が狭くて残念でした。"],
]
CSV = "\n".join(map(",".join, [HEADER, *ROWS]))
EXPECTED = [
    ("007", "青葉荘", "2024-03-14", 5, [("景色", "positive"), ("夕食", "negative")]),
    ("008", "青葉荘", "2024-04-02", 4, [("お部屋", "positive")]),
    ("009", "白波館", "2024-04-02", 4, [("お部屋", "positive")]),
    ("010", "白波館", None, None, [("部屋", "negative")]),
]
PAGE = "<title>青葉荘の口コミ</title><h2>口コミ</h2>" + "".join(
    f"<div class=review><span class=date>2024/{month}/1</span><span class=rating>★★★★★</span><p>{row[-1]}</div>"
    for month, row in zip((3, 4, 4), (ROWS[0], ROWS[1], ROWS[3]), strict=True)
)


@pytest.fixture
def records(tmp_path):
    return lambda: list(map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()))


def gist(record):
    opinions = [(one["target"], one["polarity"]) for one in record["opinions"]]
    return record["番号"], record["keyword"], record["date"], record["rating"], opinions


def sheet(path, name):
    header, *rows = openpyxl.load_workbook(path)[name].values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("name", ["reviews.csv", "reviews.xlsx", "reviews.jsonl"])
def test_every_row_is_a_review_with_its_own_columns(crawl, write, records, tmp_path, name):
    write("reviews.csv", f"口コミ一覧\n\n{CSV}".encode("cp932"))
    write("reviews.jsonl", "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS))
    book = openpyxl.Workbook()
    for row in [HEADER, [*ROWS[0][:3], date(2024, 3, 14), 5, ROWS[0][5]], *ROWS[1:]]:
        book.active.append(row)
    book.save(tmp_path / "reviews.xlsx")
    crawl("reputation", source=name)
    assert list(map(gist, records())) == EXPECTED
    assert len({record["id"] for record in records()}) == len(ROWS)
    jsonschema.validate(records()[0], saguru.schema("review"))


def test_keyword_and_since_choose_rows_and_the_rest_are_counted(crawl, write, records):
    write("reviews.csv", f"{CSV}\n011,青葉荘,,2024/5/1,13,")  # as a row of totals has
    result = crawl("reputation", source="reviews.csv", keyword="青葉荘", since="2024-04-01")
    assert list(map(gist, records())) == EXPECTED[1:2]
    assert "left out 2 rows (a review of something else)" in result.stderr
    assert "left out 1 row (no text)" in result.stderr


def test_a_file_that_cannot_be_read_says_what_to_give(crawl, write, records):
    write("reviews.csv", "date,stars,remarks,answer\n03/04/2024,8,The bed was great.,We are so glad.")
    for arguments, remedy in (({}, "text_field"), ({"text_field": "remarks"}, "date_order")):
        result = crawl("reputation", source="reviews.csv", **arguments)
        assert result.code
        assert remedy in result.stderr
    crawl("reputation", source="reviews.csv", text_field="remarks", date_order="dmy", opinions="no")
    assert [(one["date"], one["rating"], one["opinions"]) for one in records()] == [("2024-04-03", 4, [])]


def test_ratings_in_words_and_the_month_of_a_stay(write):
    path = write("a.csv", "旅行の時期,評価,口コミ\n2021-10,とても良い,景色が最高\n2021年9月,不満,混んでいた\n,,ふつう")
    assert [(one.date, one.rating) for one in read_reviews(path, {}, Counter())] == [
        ("2021-10", 5),
        ("2021-09", 2),
        (None, None),
    ]


def test_a_reviews_title_is_read_and_its_products_is_not(write):
    rows = "".join(f"Phone {n},{'Good' if n % 3 == 0 else f'Day {n}'},It works\n" for n in range(30))
    first = read_reviews(write("a.csv", f"product_title,review_title,review_text\n{rows}"), {}, Counter())[0]
    assert (first.subject, first.text) == ("Phone 0", "Good\nIt works")


def test_spreadsheets_have_a_row_for_each_opinion(crawl, write, tmp_path):
    write("reviews.csv", CSV)
    crawl("reputation", "-O", "out.xlsx", "-O", "out.csv", source="reviews.csv")
    columns = ("番号", "keyword", "name", "month", "praise", "complaint")
    assert [tuple(map(row.get, columns)) for row in sheet(tmp_path / "out.xlsx", "opinions")] == [
        ("007", "青葉荘", "景色", "2024-03", 1, 0),
        ("007", "青葉荘", "夕食", "2024-03", 0, 1),
        ("008", "青葉荘", "部屋", "2024-04", 1, 0),
        ("009", "白波館", "部屋", "2024-04", 1, 0),
        ("010", "白波館", "部屋", None, 0, 1),
    ]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["opinions"] == "景色 ＋ 最高でした\n夕食 － まずかったです"


def test_a_profile_counts_the_complaint_in_a_five_star_review(crawl, write, records, tmp_path):
    write("inn.html", PAGE)
    crawl("profiles", "-O", "out.jsonl", "-O", "out.xlsx", source="inn.html", keyword="青葉荘")
    (profile,) = records()
    jsonschema.validate(profile, saguru.schema("profile"))
    assert profile["reviews"]["polarities"] == {"positive": 3}
    assert profile["reviews"]["aspects"]["taste"] == {"negative": 1}
    room = profile["reviews"]["targets"][0]
    assert (room["name"], sorted(room["spellings"])) == ("部屋", ["お部屋", "部屋"])
    assert [one["sentence"] for one in room["quotations"]] == ["お部屋がとても清潔でした。", "部屋が狭くて残念でした。"]
    assert [*sheet(tmp_path / "out.xlsx", "opinion counts")[0].values()] == ["青葉荘", "部屋", "room", "2024-04", 1, 1]
    assert sheet(tmp_path / "out.xlsx", "profile")[0]["most_complained_of"] == "部屋 1, 夕食 1"


@pytest.mark.needs("chromium")
def test_the_report_ranks_targets_by_keyword_and_month(crawl, write, chromium, tmp_path):
    write("reviews.csv", CSV)
    crawl("reputation", "-O", "out.html", source="reviews.csv")
    with visiting(chromium, tmp_path / "out.html") as page:
        praised, faulted = page.locator(".targets").all()
        assert praised.locator("button").all_inner_texts() == ["部屋", "景色"]
        assert "夕食はまずかった" in faulted.inner_text()
        by_keyword, by_month = page.locator(".counts").all()
        assert by_keyword.locator("tbody tr").first.locator("td").all_inner_texts() == ["+1", "+1 · −1"]
        assert by_month.locator("thead th").all_inner_texts() == ["", "2024-03", "2024-04"]
        faulted.get_by_role("button", name="夕食").click()
        assert page.locator(".review").count() == 1


def test_a_body_with_a_longer_name_than_its_title_is_the_text(write):
    rows = "".join(f"Stay {n},The room was clean and quiet.,4/5\n" for n in range(12))
    first = read_reviews(write("a.csv", f"title,review_text,review_score\n{rows}"), {}, Counter())[0]
    assert (first.text, first.rating) == ("Stay 0\nThe room was clean and quiet.", 4)


@pytest.mark.parametrize(("header", "cells"), [("ratingValue,bestRating", "4,10"), ("ratting,operating", "2,9")])
def test_a_rating_under_schema_orgs_name_or_a_misspelt_one(header, cells, write):
    [review] = read_reviews(write("a.csv", f"review,{header}\nThe room was cold.,{cells}\n"), {}, Counter())
    assert review.rating == 2
