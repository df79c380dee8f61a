"""The way to Redis, and the rate limit that all workers share there."""

import asyncio
import math
from typing import Any, Self

from redis import Redis, exceptions
from redis.backoff import ExponentialBackoff
from redis.commands.core import Script
from redis.retry import Retry
from rq import Queue
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from saguru.crawler.net.pace import Turns
from saguru.crawler.own_settings import setting_or_environment
from saguru.pipelines.closing import stop_crawl
from saguru.pipelines.errors import CannotRun

QUEUE = "saguru"
# About two minutes, which outlasts a restart of the server.
RECONNECTIONS = 60
RECONNECTION_PAUSE_SECONDS = 2

_TAKE = """
local wait = redis.call('pttl', KEYS[1])
if wait >= 0 then return wait + 1 end
if ARGV[1] ~= '0' then redis.call('set', KEYS[1], 1, 'px', ARGV[1]) end
return 0
"""
_PAUSE = "if redis.call('pttl', KEYS[1]) < tonumber(ARGV[1]) then redis.call('set', KEYS[1], 1, 'px', ARGV[1]) end"


def redis_url(settings: BaseSettings) -> str:
    if not (url := setting_or_environment(settings, "SAGURU_REDIS_URL")):
        raise CannotRun("Set SAGURU_REDIS_URL, such as redis://:PASSWORD@host:6379/0")
    return url


def connect(url: str) -> Redis:
    """A connection that waits out a restart. A wrong address or password is reported at once."""
    try:
        with Redis.from_url(url, retry=Retry(ExponentialBackoff(), 0), socket_connect_timeout=10) as probe:
            probe.ping()
    except (exceptions.RedisError, ValueError) as error:
        raise CannotRun(f"Cannot use the Redis that SAGURU_REDIS_URL names: {error}") from None
    return _patient(url)


def _patient(url: str) -> Redis:
    return Redis.from_url(url, retry=Retry(ExponentialBackoff(RECONNECTION_PAUSE_SECONDS, 0.05), RECONNECTIONS))


def queue_on(redis: Redis) -> Queue:
    return Queue(QUEUE, connection=redis, serializer="json")


class SharedTurns(Turns):
    """A key that exists means "not yet", and Redis's own clock expires it, so the machines' clocks do not matter."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        redis = _patient(redis_url(crawler.settings))
        self._take = redis.register_script(_TAKE)
        self._pause = redis.register_script(_PAUSE)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def take(self, key: str, interval: float) -> float:
        return float(await self._run(self._take, key, math.ceil(interval * 1000))) / 1000

    async def pause(self, key: str, seconds: float) -> None:
        await self._run(self._pause, key, max(math.ceil(seconds * 1000), 1))

    async def _run(self, script: Script, key: str, milliseconds: int) -> Any:
        try:
            return await asyncio.to_thread(script, [f"saguru:turn:{key}"], [milliseconds])
        except exceptions.RedisError as error:  # No fault of the seed's: the whole batch is to be run again.
            stop_crawl(self._crawler, f"Redis did not answer: {error}")
            raise
