"""The real back ends, pointed at the loopback server that STAND_IN names."""

import os

import saguru
from saguru.crawler.search import brave, wikipedia

ADDRESS = os.environ["STAND_IN"]


class Brave(brave.Brave):
    url = f"{ADDRESS}/search"


class Wikipedia(wikipedia.Wikipedia):
    site = ADDRESS


class Own(saguru.SearchBackend):
    async def search(self, text, *, language, page):
        from saguru.crawler.search.backend import json_of, texts_of

        reply = json_of(await self.get(f"{ADDRESS}/search", {"q": text, "page": page, "lang": language}))
        urls = texts_of(reply.get("hits"), "link")
        return saguru.Results(urls, more=bool(urls))


def __getattr__(name):
    if name != "Web":
        raise AttributeError(name)
    from ddgs.engines.duckduckgo import Duckduckgo

    from saguru.crawler.search.web import Web

    Duckduckgo.search_url = f"{ADDRESS}/search"
    return Web
