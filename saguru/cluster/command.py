"""What the cluster's commands share. Redis and RQ are imported only once one of them runs."""

import argparse
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from saguru.command import PlainCommand
from saguru.crawler.extras import require

if TYPE_CHECKING:
    from redis import Redis


def open_redis(settings: BaseSettings) -> "Redis":
    require("rq", "redis", "Sharing a run among machines")
    from saguru.cluster.connection import connect, redis_url

    return connect(redis_url(settings))


class ClusterCommand(PlainCommand):
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        self.run_on(open_redis(self.settings), args, opts)

    def run_on(self, redis: "Redis", args: list[str], opts: argparse.Namespace) -> None:
        raise NotImplementedError
