"""Pages that need JavaScript, rendered by scrapy-playwright in the Chromium that is on your PATH:

scrapy runspider examples/javascript_spider.py -a start=https://shop.example/ -a keyword=喫茶こもれび -O out.jsonl

A browser fetches whatever a page tells it to, past robots.txt and any address guard. Use it on sites that you trust.
"""

import shutil

import scrapy

import saguru

HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"


class Rendered(scrapy.Spider):
    name = "rendered"
    custom_settings = {
        "ADDONS": {"saguru.Addon": 0},
        "DOWNLOAD_HANDLERS": {"http": HANDLER, "https": HANDLER},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": shutil.which("chromium") or shutil.which("google-chrome")},
        "FEED_EXPORT_ENCODING": "utf-8",
    }

    def __init__(self, start, keyword, **arguments):
        super().__init__(url=start, keyword=keyword, **arguments)

    async def start(self):
        yield scrapy.Request(self.url, meta={"playwright": True})

    def parse(self, response):
        yield saguru.Page.from_response(response, keyword=self.keyword)
