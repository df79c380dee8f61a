"""Your own spider, with saguru's extractors. It needs no project:

scrapy runspider examples/shops_spider.py -a start=https://shops.example/ -O shops.jsonl
"""

import scrapy

import saguru


class Shops(scrapy.Spider):
    name = "shops"
    custom_settings = {"ADDONS": {"saguru.Addon": 0}, "ROBOTSTXT_OBEY": True, "FEED_EXPORT_ENCODING": "utf-8"}

    def __init__(self, start, **arguments):
        super().__init__(start_urls=[start], **arguments)

    def parse(self, response):
        for link in response.css("li a"):
            yield response.follow(link, self.parse_shop, cb_kwargs={"name": link.css("::text").get()})

    def parse_shop(self, response, name):
        yield saguru.Page.from_response(response, keyword=name, extract=["attributes"])
