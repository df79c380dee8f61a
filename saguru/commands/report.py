import argparse
import sys
from pathlib import Path
from typing import Any

from saguru.command import PlainCommand
from saguru.crawler.status.terminal import counted, printable
from saguru.pipelines.errors import CannotRun


class Command(PlainCommand):
    def syntax(self) -> str:
        return "FEED… [-o report.html]"

    def short_desc(self) -> str:
        return "Make one page to read from JSON Lines or JSON feeds"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("feeds", nargs="+", type=Path, metavar="FEED", help="may be gzipped, or a run's summary")
        parser.add_argument("-o", "-O", "--output", type=Path, default=Path("report.html"), metavar="FILE")
        parser.add_argument("--title", help="the page's heading")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from saguru.report.pages import replacing
        from saguru.report.reader import Feed
        from saguru.report.writer import TITLE, Report

        paths, output = [*opts.feeds, *map(Path, args)], opts.output
        if {".json", ".jsonl", ".jl"} & set(output.suffixes[-2:]) and output.suffix != ".html":
            raise CannotRun(f"{output} is named like a feed. After -o comes the page to write, such as report.html.")
        warnings = []
        with replacing(output, paths) as file:
            report = Report(file, opts.title or TITLE)
            for feed in map(Feed, paths):
                for record in feed:
                    if not _is_summary(record):
                        report.add(record, feed.path.name)
                    elif record["spider"] != "profiles":  # A profile says why itself.
                        report.add_unanswered(record["seeds_without_records"])
                warnings += feed.warnings
            report.finish([path.name for path in paths], warnings)
        kinds = ", ".join(f"{kind} ×{count:,}" for kind, count in report.kinds.most_common(10))
        done = f"Report: {output}, {counted(report.kinds.total(), 'record')}" + (f" ({kinds})" if kinds else "")
        print(printable("\n".join([*warnings, done])), file=sys.stderr)


def _is_summary(record: dict[str, Any]) -> bool:
    seeds = record.get("seeds_without_records")
    return "spider" in record and isinstance(seeds, list) and all(isinstance(seed, dict) for seed in seeds)
