"""Records that are edited or vanish between scheduled runs."""

import random

import jsonschema
import pytest
from loopback import Reply, shop

import saguru
from saguru.extractors.reputation import Review
from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.last_run import LastRun
from saguru.pipelines.records import Source, make_records
from saguru.pipelines.reviews import ReviewMerger
from saguru.pipelines.store import Store

NIGHTLY = {"SAGURU_STORE": "store.db", "SAGURU_ONLY_NEW": True}
WITH_GONE = NIGHTLY | {"SAGURU_REPORT_GONE": True}
UNRATED = {"polarity": "neutral", "aspects": (), "rating": None, "score": 1.0, "xpath": None}
REVIEWS = {
    1: "朝のトーストが厚切りで美味しかったです。窓際の席は静かで、ゆっくり本を読むことができました。",
    2: "プリンは固めで本当に美味しかった。店員さんも親切で、子ども連れでも安心でした。また行きたいです。",
    3: "コーヒーがぬるくて残念でした。注文してから三十分も待たされたので、もう行かないと思います。",
    4: "ナポリタンが懐かしい味で大満足でした。量も多くて値段も手ごろなので、ランチにおすすめです。",
}


def listing(reviews):
    items = "".join(
        f'<div class="review"><span class="date">2026/4/{day}</span><p class="text">{text}</p></div>'
        for day, text in sorted(reviews.items(), reverse=True)
    )
    return f'<meta charset="utf-8"><title>喫茶こもれびの口コミ</title><h1>喫茶こもれびの口コミ</h1>{items}'


def test_an_edit_to_a_reviews_opening_is_a_change_and_so_is_taking_it_back(crawl, serve):
    site = serve({"/": listing(REVIEWS)})
    arguments = {"keyword": "喫茶こもれび", "source": site.url, "settings": NIGHTLY}
    keys = {record["text"]: record["key"] for record in crawl("reputation", **arguments).records}
    site.routes["/"] = listing({2: REVIEWS[2], 3: f"【追記あり】{REVIEWS[3]}", 4: REVIEWS[4]})
    (edit,) = crawl("reputation", **arguments).records
    assert (edit["change"], edit["previous"]["text"], edit["previous"]["key"]) == (
        "changed",
        REVIEWS[3],
        keys[REVIEWS[3]],
    )
    site.routes["/"] = listing(REVIEWS)
    assert [(r["change"], r["text"]) for r in crawl("reputation", **arguments).records] == [("changed", REVIEWS[3])]


def test_a_fact_that_goes_is_reported_once_and_is_new_when_it_returns(crawl, serve, write):
    whole = shop("喫茶こもれび")
    site = serve()

    def changes(page):
        site.routes["/"] = page
        write("out.jsonl", "")  # A run whose only site is down leaves the last feed alone.
        records = crawl(keyword="喫茶こもれび", source=f"{site.url}/", settings=WITH_GONE).records
        for record in records:
            jsonschema.validate(record, saguru.schema("attribute"))
        return sorted((record["change"], record["attribute"]) for record in records)

    assert len(changes(whole)) == 3
    assert changes(Reply(status=503)) == changes("<meta charset=utf-8><h1>喫茶こもれび</h1>メンテナンス中です") == []
    assert changes(whole.replace("<tr><th>定休日</th><td>水曜日</td></tr>", "")) == [("gone", "定休日")]
    assert changes(Reply(status=404)) == [("gone", "住所"), ("gone", "電話番号")]
    assert [change for change, _ in changes(whole)] == ["new"] * 3


def test_what_has_gone_survives_a_feed_that_cannot_be_written(crawl, serve):
    site = serve({"/": listing(REVIEWS)})
    arguments = {"keyword": "喫茶こもれび", "source": site.url, "settings": WITH_GONE}
    crawl("reputation", **arguments)
    site.routes["/"] = listing({day: text for day, text in REVIEWS.items() if day != 3})
    assert crawl("reputation", "-O", "/dev/full:xlsx", **arguments).code == 1
    assert [(r["change"], r["text"]) for r in crawl("reputation", **arguments).records] == [("gone", REVIEWS[3])]


def nights(*runs, dated=True, since=""):
    """What has gone in each run after the first. A run is a site's pages, each with its reviews' days of the month.

    A page in brackets is down, and shows what it last did.
    """
    store, reported = Store(None), []
    for pages in runs:
        merger = ReviewMerger(since)
        account = Account(saguru.Seed(), merger)
        for url, days in enumerate(pages.split()):
            account.known_pages.add(str(url))
            if "(" in days:
                account.fail("HTTP 503", passing=True)
            found = [
                Review(text=f"{day}日の感想", date=f"2026-04-0{day}" if dated else None, **UNRATED)
                for day in days.strip("()")
            ]
            source = Source(site="a.example", url=str(url), query=None, rank=None, fetched_at="")
            merger.add(make_records(found, account.seed, source))
        gone = LastRun(store.db, "job").compare(account, merger.finish(account), is_last=True).gone
        reported.append("".join(sorted(record["text"][0] for record in gone)))
    store.close()
    return reported[1:]


@pytest.mark.parametrize(
    ("runs", "options", "gone"),
    [
        (["321", "31"], {}, ["2"]),
        (["321", "32"], {}, ["1"]),
        (["321", "432"], {}, [""]),  # pushed on to a page that is not read
        (["321", "431"], {}, ["2"]),
        (["321", "3"], {"since": "2026-04-02"}, ["2"]),
        (["321", "31"], {"dated": False}, ["2"]),
        (["321", "431"], {"dated": False}, [""]),
        (["654 321", "643 21"], {"dated": False}, ["5"]),
        (["654 321", "654 21"], {}, ["3"]),
        (["21 876 543", "21 987 654"], {}, [""]),  # The site's page of old favourites is no part of the list.
        (["876 543", "(876) 654", "987 654"], {}, ["", ""]),
        (["876 543", "987 (543)", "987 654"], {}, ["", ""]),
        (["987 654 321", "976 (654) 21", "976 543 21"], {}, ["8", ""]),
        (["987 654", "876 (654)"], {}, ["9"]),
    ],
)
def test_a_review_has_gone_only_if_nothing_else_explains_its_absence(runs, options, gone):
    assert nights(*runs, **options) == gone


def test_a_review_that_is_dated_anew_is_an_edit():
    review = {"site": "a.example", "url": "/", "text": REVIEWS[1], "moved": False}
    old, new = (review | {"key": day, "date": f"2026-04-0{day}"} for day in "12")
    merger = ReviewMerger()
    merger.add([new])
    assert merger.account_for([old], [new]) == ({"2": old}, [])


def test_an_edited_review_that_has_gone_is_new_when_it_returns_in_its_first_words(crawl, serve):
    site = serve()
    others = {day: text for day, text in REVIEWS.items() if day != 3}
    changes = []
    for reviews in (REVIEWS, others | {3: f"【追記あり】{REVIEWS[3]}"}, others, REVIEWS):
        site.routes["/"] = listing(reviews)
        records = crawl("reputation", keyword="喫茶こもれび", source=site.url, settings=WITH_GONE).records
        changes.append([record["change"] for record in records])
    assert changes[1:] == [["changed"], ["gone"], ["new"]]


def test_what_was_met_and_has_not_gone_is_what_each_page_showed_when_last_read():
    chance, store = random.Random(12), Store(None)
    held, shown = set(), {}
    for _ in range(60):
        account, last_run = Account(saguru.Seed(), Merger()), LastRun(store.db, "job")
        for url in chance.sample("abcd", chance.randint(0, 4)):
            shown[url] = {f"{url}{number}" for number in range(5) if chance.random() < 0.6}
            held |= shown[url]
            account.known_pages.add(url)
            last_run.compare(account, [{"url": url, "key": key} for key in shown[url]], is_last=False)
        for record in last_run.compare(account, [], is_last=True).gone:
            held.remove(record["key"])
        assert held == set().union(*shown.values())
    store.close()
