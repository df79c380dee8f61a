import argparse
import re
from itertools import islice
from typing import TYPE_CHECKING

from scrapy.spiderloader import get_spider_loader
from scrapy.utils.conf import arglist_to_dict

from saguru.cluster.command import ClusterCommand
from saguru.crawler.arguments import whole_number
from saguru.crawler.search.brave import Brave
from saguru.crawler.search.budget import budget_of, shares
from saguru.crawler.search.searcher import BACKENDS
from saguru.crawler.search_spider import SearchSpider
from saguru.crawler.seeds.queue import SeedQueue
from saguru.help import find_spider
from saguru.pipelines.errors import CannotRun

if TYPE_CHECKING:
    from redis import Redis

_SECRET = re.compile("KEY(?!GRAPH|WORD)|PASS|SECRET|TOKEN|SEARXNG_URL")
_FOR_COLLECT = re.compile("FEED|JOBDIR|SAGURU_(STORE|ONLY_NEW|REPORT_GONE|SUMMARY|FAILED_SEEDS)")


class Command(ClusterCommand):
    def syntax(self) -> str:
        return "SPIDER -a seeds=FILE [options]"

    def short_desc(self) -> str:
        return "Queue a seed file in batches for `worker`s, and print the run's name"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-a", dest="arguments", action="append", default=[], metavar="NAME=VALUE")
        parser.add_argument("--batch", type=whole_number(1), default=100, metavar="N", help="seeds per batch (100)")

    def run_on(self, redis: "Redis", args: list[str], opts: argparse.Namespace) -> None:
        from saguru.cluster.runs import Run

        assert self.settings is not None
        spider_class = find_spider(get_spider_loader(self.settings), args)
        if not issubclass(spider_class, SearchSpider):
            raise CannotRun(f"{spider_class.name} takes no seeds, so it cannot be cut into batches.")
        arguments = {name: value for name, _, value in (pair.partition("=") for pair in opts.arguments)}
        spider = spider_class(**arguments)
        seeds = SeedQueue(spider.given, spider.lack)
        # Each row now holds the arguments that were its defaults.
        shared = {name: value for name, value in arguments.items() if name not in ("seeds", "keyword", "max_queries")}
        budgets = _budgets(spider, seeds, opts.batch)
        print(Run.submit(redis, spider.name, shared, _shareable(opts.set), seeds, opts.batch, budgets).id)


def _budgets(spider: SearchSpider, seeds: SeedQueue, size: int) -> list[int] | None:
    """Each batch's part of the run's queries. The back end itself may be installed only on the workers."""
    name, given = spider.given.get("search", "web"), spider.given.get("max_queries")
    free = Brave.free_queries if name in ("brave", BACKENDS["brave"]) else None
    if given is None and free is None:
        return None
    rest, needs = iter(seeds), []
    while batch := list(islice(rest, size)):
        needs.append(spider.expected_queries(batch, Brave.syntax.render))
    return shares(budget_of(given, sum(needs), free, name) or 0, needs)


def _shareable(pairs: list[str]) -> dict[str, str]:
    settings = arglist_to_dict(pairs)
    settings.pop("SAGURU_REDIS_URL", None)
    for name in settings:
        if _SECRET.search(name):
            raise CannotRun(f"{name} would be stored in Redis. Give it to each `saguru worker` instead.")
        if _FOR_COLLECT.match(name):
            raise CannotRun(f"{name} is about the feed. Give it to `saguru collect` instead.")
    return settings
