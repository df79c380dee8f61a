"""What saguru's commands share: a wrong argument, file or setting ends one with a line, not a traceback."""

import argparse
import sys

from scrapy.commands import ScrapyCommand

from saguru.crawler.status.outcome import Exit
from saguru.crawler.status.terminal import printable
from saguru.pipelines.errors import CannotRun


class PlainCommand(ScrapyCommand):
    requires_crawler_process = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            self.execute(args, opts)
        except CannotRun as error:
            print(printable(str(error)), file=sys.stderr)
            self.exitcode = Exit.COULD_NOT_RUN

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        raise NotImplementedError
