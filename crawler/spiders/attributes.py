from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from saguru.crawler.arguments import Argument, existing_file, one_of
from saguru.crawler.attribute_words import AttributeWords
from saguru.crawler.search.query import Query, present
from saguru.crawler.search_spider import SearchSpider
from saguru.extractors.links import Link, hinted, named
from saguru.pipelines.seed import Seed

QUERY_WORDS = 10  # the paper's


class AttributesSpider(SearchSpider):
    """An entity's attributes and their values."""

    name = "attributes"
    example = "-a keyword=喫茶こもれび -a hypernym=喫茶店 -O out.csv"
    extract: ClassVar[Sequence[str]] = ("attributes",)
    kinds = ("attribute",)
    arguments: ClassVar[dict[str, Argument]] = SearchSpider.arguments | {
        "method": Argument(
            "learned (the default), or paper for the published method alone", one_of("learned", "paper")
        ),
        "attributes_model": Argument("a model from `saguru train attributes`", existing_file),
    }

    @cached_property
    def _words(self) -> AttributeWords:
        return AttributeWords(self)

    async def prepare(self, seed: Seed) -> Seed:
        return seed if seed.attributes else replace(seed, attributes=await self._words.of(seed))

    def _preparing_queries(self, seeds: Iterable[Seed]) -> int:
        return self._words.queries_to_learn(seeds)

    def queries(self, seed: Seed) -> Iterable[Query]:
        """The paper's step 1: the name, the hypernym, and any of the hypernym's attribute words."""
        yield Query(phrases=(seed.keyword,), all_of=present(seed.hypernym), any_of=seed.attributes[:QUERY_WORDS])

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        return hinted(links, "attributes") + named(links, seed.keyword)
