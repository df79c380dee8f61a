import argparse
import asyncio
import gc
import sys
from difflib import get_close_matches

from scrapy.commands import crawl

from saguru.crawler.help import spider_help
from saguru.crawler.outcome import Exit, exit_code
from saguru.crawler.summary import printable, write_summary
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

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        names = self.crawler_process.spider_loader.list()
        if opts.help and not args:
            self._parser.print_help()
            return
        try:
            if len(args) != 1:
                hint = f" Did you mean -a {args[1]}?" if len(args) > 1 and "=" in args[1] else ""
                raise CannotRun(f"Name one spider: {', '.join(sorted(names))}.{hint}")
            if args[0] not in names:
                raise CannotRun(
                    f"Unknown spider {args[0]!r}. Did you mean {get_close_matches(args[0], names, 1, 0)[0]!r}?"
                )
            if opts.help:
                print(spider_help(self.crawler_process.spider_loader.load(args[0])))
            else:
                self.exitcode = self._crawl(args[0], opts.spargs)
        except CannotRun as error:
            print(printable(str(error)), file=sys.stderr)
            self.exitcode = code = Exit.COULD_NOT_RUN
            facts = {"spider": " ".join(args), "status": code.name.lower(), "exit_code": code, "stopped": str(error)}
            write_summary(self.crawler_process.settings, facts)  # or monitoring would read the last run's

    def _crawl(self, name: str, arguments: dict[str, str]) -> int:
        assert self.crawler_process
        crawler = self._create_crawler(name)
        crawling = self.crawler_process.crawl(crawler, **arguments)
        gc.freeze()  # The imports will live as long as the process; not scanning them speeds up the run and the exit.
        self.crawler_process.start()
        if isinstance(crawling, asyncio.Future) and crawling.done() and not crawling.cancelled():
            crawling.result()
        if self.crawler_process.bootstrap_failed:
            return Exit.COULD_NOT_RUN
        return exit_code(crawler) if crawler.get_extension(Ledger) else Exit.DONE
