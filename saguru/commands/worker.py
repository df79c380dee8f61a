import argparse
from typing import TYPE_CHECKING

from scrapy.utils.conf import arglist_to_dict

from saguru.cluster.command import ClusterCommand
from saguru.crawler.arguments import whole_number
from saguru.pipelines.errors import CannotRun

if TYPE_CHECKING:
    from redis import Redis


class Command(ClusterCommand):
    def short_desc(self) -> str:
        return "Crawl submitted batches; its -s settings win over the run's"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--burst", action="store_true", help="end when no batch is waiting")
        about = "seconds between signs of life; after four missed ones another worker takes the batch (15)"
        parser.add_argument("--heartbeat", type=whole_number(1), default=15, metavar="S", help=about)

    def run_on(self, redis: "Redis", args: list[str], opts: argparse.Namespace) -> None:
        from saguru.cluster.batches import work

        settings = arglist_to_dict(opts.set)
        for name in settings.keys() & {"SAGURU_STORE", "JOBDIR"}:
            raise CannotRun(f"A worker keeps nothing. Give {name} to `saguru collect` instead.")
        work(redis, settings, opts.heartbeat, opts.burst)
