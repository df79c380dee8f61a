"""Which ``<meta>`` refreshes are redirects. The others belong to a page that is meant to be read."""

import re
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy.utils.response import get_meta_refresh

from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.pipelines.items import declared_encoding

BRIEF_SECONDS = 10  # Nobody is meant to read a page in this time.
MAX_REFRESHES = 3  # A page that reloads with a new query each time never comes back to a URL.
NOTICE_CHARACTERS = 1000
_MOVED = re.compile(
    r"移転|移動し|移行し|引っ?越|ジャンプし|転送|切り替わ|リニューアル|(?:URL|アドレス).{0,3}変[更わ]"
    r"|\b(?:moved|redirect|forwarded|new (?:address|location|site|website))",
    re.IGNORECASE,
)


class Refresh(MetaRefreshMiddleware):
    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._maxdelay += 1  # Scrapy leaves the limit itself out.

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if isinstance(response, HtmlResponse):
            seconds, url = get_meta_refresh(response, ignore_tags=self._ignore_tags)
            if url and _leads_on(request, response, url) and ((seconds or 0) <= BRIEF_SECONDS or _is_notice(response)):
                return super().process_response(request, response)
        return response


def _leads_on(request: Request, response: Response, url: str) -> bool:
    """A URL that has been seen is asked for again only with a new cookie, as a cookie check wants."""
    seen = [urldefrag(one).url for one in (*request.meta.get("redirect_urls", ()), request.url)]
    refreshes = request.meta.get("redirect_reasons", []).count("meta refresh")
    return refreshes < MAX_REFRESHES and seen.count(urldefrag(url).url) <= ("Set-Cookie" in response.headers)


def _is_notice(response: Response) -> bool:
    try:
        text = Document(response.body[: 64 * 1024], encoding=declared_encoding(response)).text
    except Refused:
        return False
    return len(text) <= NOTICE_CHARACTERS and _MOVED.search(text) is not None
