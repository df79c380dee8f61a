import argparse
import time
from pathlib import Path

from saguru.command import PlainCommand
from saguru.crawler.status.terminal import counted
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.store import Store

DAY_SECONDS = 86_400


def _days(text: str) -> float:
    if not float(text) >= 0:  # A stray minus would forget everything.
        raise argparse.ArgumentTypeError("expected 0 or more")
    return float(text)


class Command(PlainCommand):
    def syntax(self) -> str:
        return "STORE --days N"

    def short_desc(self) -> str:
        return "Forget what no run has met for some days"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("store", type=Path)
        parser.add_argument("--days", type=_days, required=True, help="a forgotten record is new if it comes back")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if not opts.store.is_file():
            raise CannotRun(f"There is no store at {opts.store}.")
        store = Store(opts.store)
        counts = store.prune(time.time() - opts.days * DAY_SECONDS)
        store.close()
        print(f"Forgot {counted(counts['seen'], 'record')} and {counted(counts['pages'], 'page')}.")
