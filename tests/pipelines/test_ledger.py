import random

from saguru.pipelines.accounts import LISTED_PAGES, Account, Merger
from saguru.pipelines.seed import Seed


def test_the_pages_that_are_named_do_not_depend_on_their_order_and_the_rest_are_counted():
    urls = [f"https://a.example/{number:02}" for number in range(LISTED_PAGES + 3)]
    for seed in range(5):
        account = Account(Seed(), Merger())
        for url in random.Random(seed).sample(urls, len(urls)):
            account.reasons["no table"] += 1
            account.note_page(url, "no table")
        assert account.why_by_page == [(None, "no table ×3"), *((url, "no table") for url in urls[:LISTED_PAGES])]
