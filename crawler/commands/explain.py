import argparse
import asyncio
import sys
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.commands import ScrapyCommand

from saguru.crawler.arguments import Argument, read_arguments
from saguru.crawler.collections import Fetched, path_of
from saguru.crawler.outcome import Exit
from saguru.crawler.seeds.queue import split_list
from saguru.crawler.summary import printable
from saguru.extractors.base import Subject
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.extract import PAGE_TIMEOUT, WORKBOOK_TIME_FACTOR
from saguru.pipelines.registry import EXTRACTORS, load_extractor
from saguru.pipelines.workers import WorkerLost, Workers

_SPIDERS = ("attributes", "reputation", "recipes", "tables")
_ABOUT_THE_CRAWL = ("seeds", "source", "search", "results", "follow", "sites", "exclude_sites", "max_queries", "trees")
_SUBJECT = ("keyword", "hypernym", "phone", "address", "corporate_number", "url")


class Command(ScrapyCommand):
    def syntax(self) -> str:
        return "URL-or-FILE [-a keyword=…] [-a extract=…] [-o explain.html]"

    def short_desc(self) -> str:
        return "Show what is taken from one page or workbook, and why the rest is not"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("source", metavar="URL-or-FILE")
        parser.add_argument(
            "-a",
            dest="given",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=f"an argument as for a crawl, such as keyword or hypernym; extract picks from {', '.join(EXTRACTORS)}",
        )
        parser.add_argument("-o", "-O", "--output", type=Path, default=Path("explain.html"), metavar="FILE")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            if unnamed := args or [word for word in opts.given if "=" not in word]:
                raise CannotRun(f"Unexpected {unnamed[0]!r}. Give one URL or file, and arguments as -a NAME=VALUE.")
            given = read_arguments(dict(word.split("=", 1) for word in opts.given), self._arguments())
            self._explain(opts.source, given, opts.output)
        except CannotRun as error:
            print(printable(str(error)), file=sys.stderr)
            self.exitcode = Exit.COULD_NOT_RUN

    def _explain(self, source: str, given: dict[str, Any], output: Path) -> None:
        from saguru.crawler.report import fetching, pages
        from saguru.crawler.search.query import language_of

        assert self.crawler_process
        extractors, subject = self._extractors(split_list(given.get("extract"))), _subject(given)
        language = given.get("language") or (
            language_of(subject.keyword, subject.hypernym) if subject.keyword else "ja"
        )
        fetched = fetching.fetch(source, language, self.crawler_process)
        text, page = self._judged(fetched, subject, extractors)
        print(printable(text), flush=True)
        with pages.replacing(output, [path_of(fetched.url)] if fetched.url.startswith("file:") else []) as file:
            file.write(page.encode("utf-8", "replace"))
        print(printable(f"Page: {output}"), file=sys.stderr)

    def _judged(self, fetched: Fetched, subject: Subject, extractors: dict[str, str]) -> tuple[str, str]:
        """In a worker, as only a process can be stopped. Each extractor gets a crawl's time."""
        from saguru.crawler.report.explanation import explain
        from saguru.extractors.document import Document

        assert self.settings
        factor = WORKBOOK_TIME_FACTOR if Document(fetched.body).format == "workbook" else len(extractors)
        seconds = self.settings.getfloat("SAGURU_PAGE_TIMEOUT", PAGE_TIMEOUT) * factor
        arguments = (fetched.body, fetched.url, fetched.encoding, subject, extractors)
        with closing(Workers(1)) as workers:
            try:
                return asyncio.run(workers.call(explain, *arguments, seconds=seconds))
            except WorkerLost as lost:
                cause = "took too long to read; see SAGURU_PAGE_TIMEOUT" if lost.timed_out else "crashed an extractor"
                raise CannotRun(f"{fetched.url} {cause} ({lost}).") from None

    def _arguments(self) -> dict[str, Argument]:
        assert self.crawler_process
        known = {"extract": Argument("the extractors to run")}
        for name in _SPIDERS:
            known |= getattr(self.crawler_process.spider_loader.load(name), "arguments", {})
        return {name: argument for name, argument in known.items() if name not in _ABOUT_THE_CRAWL}

    def _extractors(self, names: tuple[str, ...]) -> dict[str, str]:
        assert self.settings
        paths = {name: path for name, path in (EXTRACTORS | self.settings.getdict("SAGURU_EXTRACTORS")).items() if path}
        for name in set(names) - paths.keys():
            raise CannotRun(f"Unknown extractor {name!r}. Did you mean {get_close_matches(name, paths, 1, 0)[0]!r}?")
        try:
            for name in names or paths:
                load_extractor(paths[name])
        except (ImportError, AttributeError, ValueError) as error:
            raise CannotRun(f"SAGURU_EXTRACTORS: cannot load an extractor: {error}") from None
        return {name: paths[name] for name in names or paths}


def _subject(given: dict[str, Any]) -> Subject:
    from saguru.extractors.recipes import check_options

    options = {name: str(value) for name, value in given.items() if name not in (*_SUBJECT, "attributes", "extract")}
    try:
        check_options(options)
    except ValueError as error:
        raise CannotRun(str(error)) from None
    facts = {name: given.get(name, "") for name in _SUBJECT}
    return Subject(**facts, attributes=split_list(given.get("attributes")), options=options)
