import asyncio
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from saguru.crawler.arguments import Argument, day, existing_file, one_of
from saguru.crawler.search.query import Query
from saguru.crawler.search_spider import SearchSpider
from saguru.crawler.status.terminal import counted, say
from saguru.extractors.links import Link, hinted, named, next_pages
from saguru.extractors.names import Name
from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.closing import check_open
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Reading, now
from saguru.pipelines.records import Source, make_records
from saguru.pipelines.reviews import ReviewMerger
from saguru.pipelines.seed import Seed, digest
from saguru.pipelines.sites import site_of

logger = logging.getLogger(__name__)

REVIEW_ARGUMENTS = {
    "since": Argument("leave out reviews dated before this: 2026-04-01, or 30d for the last 30 days", day),
    "opinions": Argument("no leaves out what each review praises and faults, which is faster", one_of("yes", "no")),
    "reputation_model": Argument("a model from `saguru train reputation`", existing_file),
    "polarity_model": Argument("a polarity model, likewise", existing_file),
}
_OWN_ARGUMENTS = {
    "method": Argument("learned (the default), or paper for the published method alone", one_of("learned", "paper")),
    "text_field": Argument("in a file of reviews: the text's column, if its name does not show it"),
    "time_field": Argument("the date's, likewise"),
    "date_order": Argument("mdy, dmy or ymd, where its dates do not show it", one_of("mdy", "dmy", "ymd")),
}


def review_queries(seed: Seed, language: str, by_name: int) -> list[Query]:
    """The paper's query by name and phone number, if the seed has one, and the best few by name."""
    from saguru.extractors.reputation import queries

    chosen = queries(seed.subject({}), language)[: by_name + bool(seed.phone)]
    return [Query(phrases=terms[:1], all_of=terms[1:]) for terms in chosen]


def review_links(seed: Seed, links: list[Link]) -> list[Link]:
    return next_pages(links) + hinted(links, "reputation") + named(links, seed.keyword)


class ReputationSpider(SearchSpider):
    """What people say of a shop or product."""

    name = "reputation"
    example = "-a keyword=喫茶こもれび -a phone=03-5550-0100 -a since=365d -O reviews.xlsx"
    extract = ("reputation",)
    kinds = ("review",)
    default_follow = 3
    fills_results = True  # Blogs seldom use the words that review sites do.
    arguments: ClassVar[dict[str, Argument]] = SearchSpider.arguments | REVIEW_ARGUMENTS | _OWN_ARGUMENTS

    def queries(self, seed: Seed) -> Iterable[Query]:
        return review_queries(seed, self.language(seed), by_name=2)

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        return review_links(seed, links)

    def merger(self, seed: Seed) -> Merger:
        return ReviewMerger(self._all_options.get("since", ""))

    @cached_property
    def _all_options(self) -> dict[str, str]:
        return {**self.settings.getdict("SAGURU_OPTIONS"), **self.options}

    async def read_rows(self, account: Account, path: Path) -> Reading | None:
        from saguru.crawler.sources.review_files import holds_rows

        if not holds_rows(path):
            return None
        url = path.as_uri()
        reading = Reading(url=url, ticket=(account.number, 0), fingerprint=digest(url))
        try:
            await self._fill(reading, account.seed, path)
        except CannotRun as error:
            logger.warning("%s", error)
            reading.problem = str(error)
        self.ledger.note_reading(reading)
        return reading

    async def _fill(self, reading: Reading, seed: Seed, path: Path) -> None:
        from saguru.crawler.sources.review_files import read_reviews
        from saguru.extractors.reputation import is_before, review_of

        options, name, notes = self._all_options, Name(seed.keyword), Counter[str]()
        source = Source(site=site_of(reading.url), url=reading.url, query=None, rank=None, fetched_at=now())
        for row in read_reviews(path, options, notes):
            if seed.keyword and row.subject is not None and not name.found_in(row.subject):
                notes["a review of something else"] += 1
            elif is_before(row.date, options.get("since", "")):
                notes["written before the date asked for"] += 1
            else:
                review = review_of(row.text, options, rating=row.rating, date=row.date)
                own = replace(seed, keyword=seed.keyword or row.subject or "", columns={**seed.columns, **row.columns})
                reading.records += make_records([review], own, source)
                await asyncio.sleep(0)  # Other seeds, and Ctrl-C, need not wait for a long file.
                check_open(self.crawler)
        reading.reasons = list(notes) or ["no rows"]
        reading.is_conclusive = bool(reading.records)
        for reason, count in notes.items():
            say(self.crawler, f"{path.name}: left out {counted(count, 'row')} ({reason}).")
