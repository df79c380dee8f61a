"""What the cluster's commands share. Redis and RQ are imported only once one of them runs."""

import argparse
import sys
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.settings import BaseSettings

from saguru.crawler.extras import require
from saguru.pipelines.errors import CannotRun

if TYPE_CHECKING:
    from redis import Redis


def open_redis(settings: BaseSettings) -> "Redis":
    require("rq", "redis", "Sharing a run among machines")
    from saguru.crawler.cluster.connection import connect, redis_url

    return connect(redis_url(settings))


class ClusterCommand(ScrapyCommand):
    requires_crawler_process = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        try:
            self.run_on(open_redis(self.settings), args, opts)
        except CannotRun as error:
            sys.exit(str(error))

    def run_on(self, redis: "Redis", args: list[str], opts: argparse.Namespace) -> None:
        raise NotImplementedError
