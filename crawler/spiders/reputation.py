from collections.abc import Iterable
from typing import ClassVar

from saguru.crawler.arguments import Argument, day, existing_file
from saguru.crawler.search.query import Query
from saguru.crawler.search_spider import SearchSpider
from saguru.extractors.links import Link, hinted, named, next_pages
from saguru.pipelines.items import Seed
from saguru.pipelines.mergers import Merger
from saguru.pipelines.reviews import ReviewMerger

REVIEW_ARGUMENTS = {
    "since": Argument("leave out reviews dated before this: 2026-04-01, or 30d for the last 30 days", day),
    "reputation_model": Argument("a model from `saguru train reputation`", existing_file),
    "polarity_model": Argument("a polarity model, likewise", existing_file),
}


def review_queries(seed: Seed, language: str, by_name: int) -> list[Query]:
    """The paper's query by name and phone number, if the seed has one, and the best few by name."""
    from saguru.extractors.reputation.queries import queries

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
    arguments: ClassVar[dict[str, Argument]] = SearchSpider.arguments | REVIEW_ARGUMENTS

    def queries(self, seed: Seed) -> Iterable[Query]:
        return review_queries(seed, self.language(seed), by_name=2)

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        return review_links(seed, links)

    def merger(self, seed: Seed) -> Merger:
        return ReviewMerger(self.options.get("since") or self.settings.getdict("SAGURU_OPTIONS").get("since", ""))
