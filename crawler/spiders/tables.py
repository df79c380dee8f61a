from collections.abc import Iterable
from typing import ClassVar

from saguru.crawler.arguments import Argument, one_of, yes_or_no
from saguru.crawler.search.query import Query, present
from saguru.crawler.search_spider import SearchSpider
from saguru.extractors.links import Link, named, pdfs, workbooks
from saguru.extractors.text import squash
from saguru.pipelines.seed import Seed

_STATISTICS = {"ja": ("統計", "Excel", "統計表"), "en": ("statistics", "Excel", "table")}


class TablesSpider(SearchSpider):
    """One record for each data cell of workbooks, PDFs, CSV files and HTML tables."""

    name = "tables"
    example = "-a source=statistics.xlsx -O cells.csv"
    extract = ("tables",)
    kinds = ("cell", "header_tree")
    default_follow = 5  # A page of statistics links to a workbook for each table.
    arguments: ClassVar[dict[str, Argument]] = SearchSpider.arguments_for_pages() | {
        "sheets": Argument("only these sheets, by name or number, separated by commas"),
        "pages": Argument("only these pages of a PDF, such as 2,5-7"),
        "method": Argument("paper gives the paths of the published method alone", one_of("default", "paper")),
        "trees": Argument("yes adds a record with each table's header trees", yes_or_no),
    }

    def queries(self, seed: Seed) -> Iterable[Query]:
        """Workbooks and PDFs themselves, and then the pages that show tables or link to them."""
        words = (*seed.keyword.split(), *present(seed.hypernym))
        yield Query(all_of=words, file_types=("xlsx", "xls", "pdf"))
        yield Query(all_of=words, any_of=_STATISTICS[self.language(seed)])

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        """Links to workbooks, and then to PDFs; those with most of the keyword's words first."""
        words = [squash(word) for word in seed.keyword.split()]
        files = dict.fromkeys(workbooks(links) + pdfs(links))
        books = sorted(files, key=lambda link: -sum(word in squash(link.text) for word in words))
        return books + named(links, seed.keyword)
