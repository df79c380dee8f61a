from collections.abc import Iterable
from functools import cached_property
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, ClassVar

from saguru.crawler.arguments import Argument
from saguru.crawler.search.query import Query
from saguru.crawler.seeds.queue import is_url
from saguru.crawler.sources.collections import holds_many, path_of
from saguru.crawler.spiders import attributes
from saguru.crawler.spiders.reputation import REVIEW_ARGUMENTS, review_links, review_queries
from saguru.extractors.links import Link
from saguru.pipelines.accounts import Merger
from saguru.pipelines.seed import Seed

if TYPE_CHECKING:
    from saguru.extractors.profiles.guide import Guide

OPTIONS = {"unlabelled": "yes"}


class ProfilesSpider(attributes.AttributesSpider):
    """One record per seed: its attributes and its reputation, merged across pages. Also a product's price."""

    name = "profiles"
    example = "-a seeds=companies.xlsx -a attributes=住所,電話番号,設立 -O profiles.xlsx"
    extract = ("attributes", "reputation", "products", "identity")
    kinds = ("profile",)
    default_follow = 3
    fills_results = True
    arguments: ClassVar[dict[str, Argument]] = attributes.AttributesSpider.arguments | REVIEW_ARGUMENTS

    @cached_property
    def options(self) -> dict[str, str]:
        return super().options | OPTIONS

    def queries(self, seed: Seed) -> Iterable[Query]:
        return [*super().queries(seed), *review_queries(seed, self.language(seed), by_name=1)]

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        return filter(None, chain.from_iterable(zip_longest(super().links(seed, links), review_links(seed, links))))

    def guide(self, seed: Seed, home: str) -> "Guide":
        from saguru.extractors.profiles.guide import Guide

        return Guide(seed.subject({}), home)

    def merger(self, seed: Seed) -> Merger:
        from saguru.pipelines.profiles import ProfileMerger, SubjectMerger

        if seed.keyword:
            return ProfileMerger()
        return SubjectMerger(seed, each_page=not is_url(seed.source) and holds_many(path_of(seed.source)))
