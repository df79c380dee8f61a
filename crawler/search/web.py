"""Search with no key: DuckDuckGo's HTML page, through the ddgs library.

The library's front door hides a block as "no results", hops to another engine when one refuses,
percent-decodes URLs and guesses at further pages. So we use one of its engines directly, as one client for the
whole run.
"""

import asyncio
import re
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import parse_qs, urlsplit
from urllib.request import getproxies, proxy_bypass

import turbohtml
from ddgs.engines.duckduckgo import Duckduckgo
from ddgs.exceptions import DDGSException, TimeoutException
from ddgs.results import TextResult
from scrapy.crawler import Crawler
from scrapy.utils.datatypes import LocalCache

from saguru.crawler.search.backend import MALFORMED, Results, SearchBackend, SearchBlocked, SearchFailed
from saguru.crawler.search.query import Syntax

_REGIONS = {"ja": "jp-jp", "en": "us-en"}
_CAPTCHA = re.compile(r"""id=["']?challenge-form|class=["'][^"'<>]*anomaly-modal""")
_NO_RESULTS = ".no-results, .no-results__message, .result--no-result"
_CHANGED = f"{MALFORMED}: it has neither results nor DuckDuckGo's notice of none. Use search=searxng or search=brave"
_BLOCKED = "blocked by DuckDuckGo; for more than a few queries use search=searxng or search=brave"


class _RawResult(TextResult):
    _normalizers = {}  # noqa: RUF012 - Decoding would ruin Shift_JIS paths, %26 and %20.


class _Engine(Duckduckgo):
    # The library takes the snippet's link, which some results lack.
    elements_xpath: ClassVar[Mapping[str, str]] = {"href": "(.//h2//a/@href | ./a/@href)[1]"}
    reply = ""
    form: dict[str, str]  # what to send next

    def build_payload(self, *args: Any, **kwargs: Any) -> dict[str, str]:
        return self.form

    @property
    def result_type(self) -> type[TextResult]:
        return _RawResult

    def request(self, *args: Any, **kwargs: Any) -> str:
        response = self.http_client.request(*args, **kwargs)
        if response.status_code in (202, 403, 418, 429) or _CAPTCHA.search(response.text):
            wait = getattr(response._resp, "headers", {}).get("retry-after", "")
            raise SearchBlocked(_BLOCKED, float(wait) if wait.isdecimal() else None)
        if response.status_code != 200:
            raise SearchFailed(f"HTTP {response.status_code}")
        if "<" not in response.text:
            raise SearchFailed(MALFORMED)
        self.reply = str(response.text)
        return self.reply


class Web(SearchBackend):
    # Operators are reported to bring on CAPTCHAs. Only the user's sites are worth that; exclusions are checked later.
    syntax = Syntax(max_characters=499, has_or=False, has_exclusions=False, has_file_types=False, has_titles=False)
    tolerated_queries = 5
    delay = 6.0

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        url = urlsplit(_Engine.search_url)
        proxy = None if proxy_bypass(url.hostname or "") else getproxies().get(url.scheme)
        self._engine = _Engine(proxy=proxy, timeout=max(round(crawler.settings.getfloat("DOWNLOAD_TIMEOUT")), 1))
        self._next_forms: LocalCache[tuple[str, str, int], dict[str, str]] = LocalCache(100)

    async def search(self, text: str, *, language: str, page: int) -> Results:
        # The library names the region l, and the site's own form kl.
        first = {"q": text, "b": "", "l": _REGIONS[language], "kl": _REGIONS[language]}
        if not (form := first if page == 1 else self._next_forms.get((text, language, page))):
            return Results([])
        self._engine.form = form
        try:
            results = await asyncio.to_thread(self._engine.search, text)
        except TimeoutException:
            raise SearchFailed("timed out") from None
        except DDGSException as error:  # Its text may hold a proxy's password.
            raise SearchFailed("timed out" if "timed out" in str(error) else "connection failed") from None
        urls = [url for result in results or [] if (url := _target(result.href))]
        if not urls and turbohtml.parse(self._engine.reply).select_one(_NO_RESULTS) is None:
            raise SearchFailed(_CHANGED)
        self._next_forms[text, language, page + 1] = following = _next_form(self._engine.reply, form.get("s", "0"))
        return Results(urls, more=bool(urls and following))


def _next_form(reply: str, offset: str) -> dict[str, str]:
    """The Next button's fields. They hold a token, and asking for a further page without it brings on CAPTCHAs."""
    for form in turbohtml.parse(reply).select("form"):
        fields = {one.attr("name") or "": one.attr("value") or "" for one in form.select("input[type=hidden][name]")}
        if fields.get("s", "").isdecimal() and int(fields["s"]) > int(offset):
            return fields
    return {}


def _target(href: str) -> str | None:
    """Results sometimes link through the engine's own redirector; advertisements always do."""
    if not re.match(r"(?:https?:)?//(?:\w+\.)?duckduckgo\.com/", href):
        return href
    target = parse_qs(urlsplit(href).query).get("uddg", [""])[0]
    return _target(target) if target else None
