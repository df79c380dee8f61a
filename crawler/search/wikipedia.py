"""Wikipedia's own search, in the seed's language."""

import re
from typing import ClassVar
from urllib.parse import quote

from scrapy.crawler import Crawler

from saguru.crawler.net.pace import retry_after
from saguru.crawler.search.backend import (
    Results,
    SearchBackend,
    SearchBlocked,
    SearchFailed,
    SearchStopped,
    dig,
    json_of,
    texts_of,
)
from saguru.crawler.search.query import Syntax

PAGE_SIZE = 20
MAX_LAG_SECONDS = 5
ANONYMOUS_DELAY = 6.5  # Wikimedia allows ten requests a minute to a client that names no contact.
_CONTACT = re.compile(r"\w@\w|https?://\w")


class Wikipedia(SearchBackend):
    site: ClassVar[str] = "https://{language}.wikipedia.org"
    # Its OR does not bind as people expect, so alternatives are sent apart.
    syntax = Syntax(max_characters=300, has_or=False, has_sites=False, has_file_types=False, alternatives_apart=2)

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not _CONTACT.search(crawler.settings.get("USER_AGENT") or ""):
            self.delay = ANONYMOUS_DELAY

    async def search(self, text: str, *, language: str, page: int) -> Results:
        site = self.site.format(language=language)
        parameters = {"action": "query", "list": "search", "format": "json", "maxlag": MAX_LAG_SECONDS, "srprop": ""}
        paging = {"srsearch": text, "srlimit": PAGE_SIZE, "sroffset": (page - 1) * PAGE_SIZE}
        response = await self.get(f"{site}/w/api.php", parameters | paging)
        if response.status == 403:
            raise SearchStopped("Wikipedia refuses this client. Set SAGURU_CONTACT to your e-mail address or URL.")
        reply = json_of(response)
        if (code := dig(reply, "error", "code")) in ("maxlag", "ratelimited"):
            raise SearchBlocked("Wikipedia is busy", retry_after(response) or MAX_LAG_SECONDS)
        if code:
            raise SearchFailed(f"Wikipedia answered {str(code)[:60]!r}")
        titles = texts_of(dig(reply, "query", "search"), "title")
        return Results([f"{site}/wiki/{quote(title.replace(' ', '_'))}" for title in titles], "continue" in reply)
