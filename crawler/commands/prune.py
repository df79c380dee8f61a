import argparse
import sys
import time
from pathlib import Path

from scrapy.commands import ScrapyCommand

from saguru.pipelines.errors import CannotRun
from saguru.pipelines.store import Store

DAY_SECONDS = 86_400


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "STORE --days N"

    def short_desc(self) -> str:
        return "Forget what no run has met for some days"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("store", type=Path)
        parser.add_argument("--days", type=float, required=True, help="a forgotten record is new if it comes back")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            if not opts.store.is_file():
                raise CannotRun(f"There is no store at {opts.store}.")
            store = Store(opts.store)
        except CannotRun as error:
            sys.exit(str(error))
        counts = store.prune(time.time() - opts.days * DAY_SECONDS)
        store.close()
        print(f"Forgot {counts['seen']:,} records and {counts['pages']:,} pages.")
