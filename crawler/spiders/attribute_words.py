from collections.abc import Iterable
from typing import ClassVar

from saguru.crawler.arguments import Argument
from saguru.crawler.attribute_words import title_queries
from saguru.crawler.search.query import Query
from saguru.crawler.search_spider import SearchSpider
from saguru.pipelines.accounts import Merger
from saguru.pipelines.mergers import WordMerger
from saguru.pipelines.seed import Seed
from saguru.pipelines.store import Store


class AttributeWordsSpider(SearchSpider):
    """The words in which sites give the facts of a kind of thing."""

    name = "attribute_words"
    example = "-a hypernym=旅館 -O words.csv"
    extract = ("word_candidates",)
    kinds = ("attribute_word",)
    default_follow = 0
    arguments: ClassVar[dict[str, Argument]] = {
        name: argument for name, argument in SearchSpider.arguments_for_pages().items() if name != "keyword"
    }

    def lack(self, seed: Seed) -> str | None:
        return None if seed.hypernym else "hypernym is needed"

    def queries(self, seed: Seed) -> Iterable[Query]:
        return title_queries(seed.hypernym)

    def merger(self, seed: Seed) -> Merger:
        return WordMerger(self.crawler.get_extension(Store))
