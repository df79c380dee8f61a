import argparse
import time
from typing import Any

from scrapy import Spider

from saguru.cluster.command import open_redis
from saguru.commands import crawl
from saguru.pipelines.errors import CannotRun

POLL_SECONDS = 1


class Command(crawl.Command):
    def syntax(self) -> str:
        return "RUN -O FEED [--wait]"

    def short_desc(self) -> str:
        return "Write a submitted run's records into one feed"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--wait", action="store_true", help="wait for the run to end")

    def choose(self, args: list[str], opts: argparse.Namespace) -> tuple[type[Spider], dict[str, Any]]:
        assert self.crawler_process
        if self.crawler_process.settings.get("SAGURU_REPORT_GONE"):
            raise CannotRun("SAGURU_REPORT_GONE works on one machine only: batches do not say which pages they read.")
        redis = open_redis(self.crawler_process.settings)
        from saguru.cluster.collector import Collector
        from saguru.cluster.runs import Run

        run = Run.load(redis, " ".join(args))
        while unfinished := (states := run.states(redis))["waiting"] + states["running"]:
            if not opts.wait:
                raise CannotRun(f"{unfinished} of {run.batches} batches are not finished. Add --wait.")
            time.sleep(POLL_SECONDS * max(run.batches / 100, 1))
        if states["missing"]:
            raise CannotRun(f"{states['missing']} batches have expired or were never queued. Submit the run again.")
        kinds = getattr(self.crawler_process.spider_loader.load(run.spider), "kinds", ())
        return Collector, {"run": run, "redis": redis, "kinds": kinds}
