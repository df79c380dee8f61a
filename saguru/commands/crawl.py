import argparse
import asyncio
import gc
import os
import sys
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from saguru.crawler.sources.collections import path_of
from saguru.crawler.status.outcome import Exit, exit_code
from saguru.crawler.status.summary import write_failure_summary
from saguru.crawler.status.terminal import printable
from saguru.help import find_spider, spider_help
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.ledger import Ledger


class Command(crawl.Command):
    """Scrapy's command, with one-line errors and exit codes that say how the crawl went."""

    def short_desc(self) -> str:
        return "Run a spider; `crawl SPIDER --help` shows its arguments"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-h", "--help", action="store_true", help="show this help, or a spider's")
        self._parser = parser

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        names = [pair.partition("=")[0] for pair in opts.spargs]
        for name in ("keyword", "source"):
            if names.count(name) > 1:  # Scrapy would keep the last in silence.
                raise UsageError(f"{name} is given twice. For several, give -a seeds=FILE.", print_help=False)
        super().process_options(args, opts)
        self._check_log(opts.spargs)

    def _check_log(self, arguments: dict[str, str]) -> None:
        """Scrapy opens it before there is a spider to check the other outputs."""
        assert self.settings
        log = Path(self.settings.get("LOG_FILE") or "")
        named = (path_of(text) for name, text in arguments.items() if name not in ("keyword", "hypernym"))
        if log.is_file() and any(os.path.isfile(path) and log.samefile(path) for path in named):  # noqa: PTH113
            raise UsageError(
                f"{log} is the input, and would be written to. Give the log another name.", print_help=False
            )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        try:
            if opts.help and not args:
                self._parser.print_help()
            elif opts.help:
                print(spider_help(find_spider(self.crawler_process.spider_loader, args)))
            else:
                self.exitcode = self._crawl(*self.choose(args, opts))
        except CannotRun as error:
            print(printable(str(error)), file=sys.stderr)
            self.exitcode = Exit.COULD_NOT_RUN
            write_failure_summary(self.crawler_process.settings, " ".join(args), str(error))

    def choose(self, args: list[str], opts: argparse.Namespace) -> tuple[type[Spider], dict[str, Any]]:
        assert self.crawler_process
        return find_spider(self.crawler_process.spider_loader, args), opts.spargs

    def _crawl(self, spider: type[Spider], arguments: dict[str, Any]) -> int:
        assert self.crawler_process
        crawler = self._create_crawler(spider)
        crawling = self.crawler_process.crawl(crawler, **arguments)
        gc.freeze()  # The imports will live as long as the process; not scanning them speeds up the run and the exit.
        gc.set_threshold(50_000)  # Records and posts are many small containers with no cycles.
        self.crawler_process.start()
        if isinstance(crawling, asyncio.Future) and crawling.done() and not crawling.cancelled():
            crawling.result()
        if self.crawler_process.bootstrap_failed:
            return Exit.COULD_NOT_RUN
        return exit_code(crawler) if crawler.get_extension(Ledger) else Exit.DONE
