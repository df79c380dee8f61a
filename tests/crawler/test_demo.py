"""The demo's web, which also serves to test the spiders end to end."""

import json
import sys
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from loopback import searxng
from running import read_lines, run

import saguru

DEMO = Path(__file__).parents[2] / "saguru/demo"
LOCAL = {"search": "local", "settings": {"SAGURU_LOCAL_PATH": DEMO / "web"}}


def test_the_demo_shows_every_job_and_its_records_fit_their_schemas(command, tmp_path):
    done = command("demo")
    assert done.code == 0, done.stderr
    assert "1億2,000万円" in done.stdout
    records = [r for feed in (tmp_path / "demo-output").glob("*.jsonl") for r in read_lines(feed) if "kind" in r]
    assert {record["kind"] for record in records} >= {
        "attribute",
        "recipe",
        "review",
        "profile",
        "entity",
        "cell",
        "summary",
    }
    for record in records:
        jsonschema.validate(record, saguru.schema(record["kind"]))
    assert json.loads(command("schema", "profile").stdout) == saguru.schema("profile")


def test_a_profile_sheet_follows_the_seed_file_and_has_its_evidence(crawl, tmp_path):
    crawl("profiles", "-O", "out.xlsx", seeds=DEMO / "seeds.csv", attributes="定休日,決算期,所在地", **LOCAL)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, *cells = book["profile"].values
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert header[0] == "顧客番号"
    assert [name for name in header if name in ("定休日", "決算期", "所在地", "席数")] == [
        "定休日",
        "決算期",
        "所在地",
        "席数",
    ]
    assert [(row["顧客番号"], row["status"]) for row in rows] == [(f"00{n}", "found") for n in range(1, 6)] + [
        ("006", "empty")
    ]
    cafe = rows[0]
    assert (cafe["定休日"], cafe["conflicts"], cafe["決算期"]) == ("毎週水曜日", "定休日: 毎週水曜日 ≠ 火曜", None)
    assert "港川市" in cafe["namesakes"]
    assert (cafe["reviews"], [row["reputation_rank"] for row in rows[:3]]) == (6, [1, 2, None])
    evidence = [row[2:5] for row in book["evidence"].values if row[1] == "喫茶こもれび" and row[2] == "定休日"]
    assert evidence == [("定休日", "毎週水曜日", "chosen"), ("定休日", "火曜", "conflict")]


def test_profiles_fetch_each_page_once(crawl, serve):
    site = serve({"/a": (DEMO / "web/tabi-koe.example/aobaso.html").read_bytes()})
    site.routes |= searxng(lambda text: [f"{site.url}/a"])
    (profile,) = crawl("profiles", keyword="青葉荘", search="searxng", env={"SAGURU_SEARXNG_URL": site.url}).records
    assert (site.paths.count("/a"), profile["reviews"]["count"]) == (1, 3)


def test_reviews_follow_the_next_page_and_since_keeps_recent_ones(crawl):
    first = DEMO / "web/tabearuki.example/komorebi.html"
    reviews = crawl("reputation", keyword="喫茶こもれび", source=first, follow=1).records
    assert len(reviews) == 5
    assert [review["score"] for review in reviews] == sorted((review["score"] for review in reviews), reverse=True)
    recent = crawl("reputation", keyword="喫茶こもれび", source=first, follow=1, since="2026/3/10").records
    assert sorted(review["date"] for review in recent) == ["2026-03-28", "2026-04-12"]


def test_a_review_copied_between_sites_counts_once(crawl, write):
    page = (DEMO / "web/tabi-koe.example/aobaso.html").read_text("utf-8")
    for site in ("one", "two"):
        write(f"pages/{site}.html", page.replace("tabi-koe", site))
    assert len(crawl("reputation", keyword="青葉荘", source="pages").records) == 3


def test_recipes_are_filtered_by_taste_and_exported_for_recipe_managers(crawl, tmp_path):
    crawl("recipes", "-O", "out.json:recipe_json", keyword="豚肉", taste="さっぱり", **LOCAL)
    (recipe,) = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert (recipe["@type"], recipe["name"], len(recipe["recipeIngredient"])) == (
        "Recipe",
        "豚肉の冷しゃぶおろしポン酢",
        5,
    )


@pytest.mark.parametrize(
    ("spider", "argument"), [("recipes", "taste"), ("reputation", "since"), ("profiles", "polarity_model")]
)
def test_a_wrong_option_is_refused_at_the_start(crawl, write, spider, argument):
    done = crawl(spider, keyword="x", source=write("甘い", "not a model"), **{argument: "甘い"})
    assert (done.code, done.stderr.count("\n")) == (1, 1)


def test_the_pandas_example(tmp_path):
    workbook = next(DEMO.glob("web/*/stats/*.xlsx"))
    done = run([sys.executable, DEMO.parents[1] / "examples/dataframe.py", workbook], tmp_path)
    assert done.code == 0, done.stderr
    assert " > " in done.stdout
