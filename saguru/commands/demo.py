import argparse
from pathlib import Path

from scrapy.commands import ScrapyCommand


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[FOLDER]"

    def short_desc(self) -> str:
        return "Try every job on a small fictional web, and write the feeds into a folder (demo-output)"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from saguru.demo import run_demo

        self.exitcode = run_demo(Path(args[0] if args else "demo-output"))
