from collections.abc import Iterable
from typing import ClassVar

from saguru.crawler.arguments import Argument, whole_number
from saguru.crawler.search.query import Query, present
from saguru.crawler.search_spider import SearchSpider
from saguru.crawler.visits.visit import Visit
from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.seed import Seed

_LISTING_WORDS = {"ja": ("一覧", "名簿", "まとめ"), "en": ("list", "directory")}


class ListsSpider(SearchSpider):
    """One record for each entry of a list: the shops of a directory, the inns of a town, a shop's products."""

    name = "lists"
    example = "-a source=https://example.jp/members/ -O members.xlsx"
    extract = ("lists",)
    kinds = ("entity",)
    default_follow = 50
    fills_results = True
    arguments: ClassVar[dict[str, Argument]] = SearchSpider.arguments_for_pages() | {
        "keyword": Argument("the place or topic that the entries must belong to"),
        "hypernym": Argument("what kind of thing to list, such as 旅館"),
        "attributes": Argument("columns to fill, from the entries' own pages if need be"),
        "follow": Argument("next and detail pages to read per list (5000 for a source, else 50)", whole_number(0)),
    }

    def queries(self, seed: Seed) -> Iterable[Query]:
        words = _LISTING_WORDS[self.language(seed)]
        yield Query(all_of=(*seed.keyword.split(), *present(seed.hypernym)), any_of=words)

    def merger(self, seed: Seed) -> Merger:
        from saguru.pipelines.lists import ListMerger

        return ListMerger(seed)

    def visit(self, account: Account) -> Visit:
        from saguru.crawler.visits.list_visit import ListVisit

        return ListVisit(self, account, self.extract)
