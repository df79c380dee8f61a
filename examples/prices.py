"""Your own extractor, and a spider that gets seeds, search and following from saguru:

scrapy runspider examples/prices.py -a keyword=喫茶こもれび -a source=menu.html -O prices.jsonl
"""

import re
from dataclasses import dataclass
from typing import ClassVar

import saguru

PRICED = re.compile(r"(.{1,30}?)\s*([\d,]{1,9})円")


@dataclass(frozen=True, slots=True, kw_only=True)
class Price(saguru.Finding):
    kind: ClassVar[str] = "price"

    item: str
    value: int
    xpath: str

    def about(self):
        return self.item

    def content(self):
        return str(self.value)


class Prices:
    def relevant(self, document, subject):
        return "円" in document.text

    def extract(self, document, subject):
        if subject.keyword not in document.text:
            raise saguru.Rejected("the page does not mention the keyword")
        for line in document.lines:
            if match := PRICED.fullmatch(line.text):
                yield Price(item=match[1], value=int(match[2].replace(",", "")), xpath=document.xpath(line.block))


class Menus(saguru.SearchSpider):
    name = "menus"
    extract = ("prices",)
    custom_settings = {"SAGURU_EXTRACTORS": {"prices": Prices}}

    def queries(self, seed):
        yield saguru.Query(phrases=(seed.keyword,), any_of=("メニュー", "お品書き"))

    def links(self, seed, links):
        return [link for link in links if "メニュー" in link.text]
