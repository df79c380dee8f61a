"""Scrapy retries errors but not redirect loops, which overloaded sites and cookie checks also cause in passing."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

MAX_LOOP_RETRIES = 2


def is_redirect_loop(error: BaseException) -> bool:
    return isinstance(error, IgnoreRequest) and "max redirections" in str(error)


async def download(crawler: Crawler, request: Request) -> Response:
    for _ in range(min(crawler.settings.getint("RETRY_TIMES"), MAX_LOOP_RETRIES)):
        try:
            return await crawler.engine.download_async(request.copy())
        except IgnoreRequest as error:
            if not is_redirect_loop(error):
                raise
    return await crawler.engine.download_async(request)
