from collections.abc import Iterable
from typing import ClassVar

from saguru.crawler.arguments import Argument, existing_file, one_of
from saguru.crawler.search.query import Query, present
from saguru.crawler.search_spider import SearchSpider
from saguru.extractors.links import Link, hinted, named, next_pages
from saguru.pipelines.seed import Seed


class RecipesSpider(SearchSpider):
    """Recipes, with their titles, ingredients, steps and tastes."""

    name = "recipes"
    example = "-a keyword=豚肉 -a taste=さっぱり -O recipes.xlsx"
    extract = ("recipes",)
    kinds = ("recipe",)
    arguments: ClassVar[dict[str, Argument]] = SearchSpider.arguments_for_pages() | {
        "taste": Argument("only recipes that are 辛い, こってり, さっぱり or すっぱい (spicy, rich, light, sour)"),
        "method": Argument("paper uses the published method alone", one_of("learned", "paper")),
        "taste_model": Argument("a taste model from `saguru train recipes`", existing_file),
        "title_model": Argument("a title model, likewise", existing_file),
    }

    def queries(self, seed: Seed) -> Iterable[Query]:
        """The keyword, and any of the words that the paper found on recipe pages."""
        from saguru.extractors.recipes import query_words

        words = query_words(japanese=self.language(seed) == "ja")
        yield Query(all_of=(*seed.keyword.split(), *present(seed.hypernym)), any_of=words)

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        return named(links, seed.keyword) if seed.keyword else hinted(links, "recipes") + next_pages(links)
