import argparse
import asyncio
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from saguru.command import PlainCommand
from saguru.crawler.arguments import Argument, read_arguments
from saguru.crawler.collections import Fetched, path_of
from saguru.crawler.own_settings import check_settings
from saguru.crawler.terminal import printable
from saguru.extractors.base import Subject
from saguru.pipelines.catalogue import Catalogue
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.extract import PAGE_TIMEOUT, TOO_SLOW, WORKBOOK_TIME_FACTOR
from saguru.pipelines.items import split_list
from saguru.pipelines.registry import EXTRACTORS
from saguru.pipelines.workers import WorkerLost, Workers

_SPIDERS = ("attributes", "reputation", "recipes", "tables", "lists")
_ABOUT_THE_CRAWL = ("seeds", "source", "search", "results", "follow", "sites", "exclude_sites", "max_queries", "trees")
_EXTRACTORS = (*EXTRACTORS, "products")
_SUBJECT = ("keyword", "hypernym", "phone", "address", "corporate_number", "url")


class Command(PlainCommand):
    requires_crawler_process = True

    def syntax(self) -> str:
        return "URL-or-FILE [-a keyword=…] [-a extract=…] [-o explain.html]"

    def short_desc(self) -> str:
        return "Show what is taken from one page, PDF or workbook, and why the rest is not"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("source", metavar="URL-or-FILE")
        parser.add_argument(
            "-a",
            dest="given",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=f"an argument as for a crawl, such as keyword; extract picks from {', '.join(_EXTRACTORS)}",
        )
        parser.add_argument("-o", "-O", "--output", type=Path, default=Path("explain.html"), metavar="FILE")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from saguru.crawler.search.query import language_of
        from saguru.report import fetching, pages

        assert self.crawler_process and self.settings
        if unnamed := args or [word for word in opts.given if "=" not in word]:
            raise CannotRun(f"Unexpected {unnamed[0]!r}. Give one URL or file, and arguments as -a NAME=VALUE.")
        given = read_arguments(dict(word.split("=", 1) for word in opts.given), self._arguments())
        check_settings(self.settings)
        catalogue = Catalogue(self.settings)
        subject = _subject(given, catalogue.options)
        names = split_list(given.get("extract")) or tuple(dict.fromkeys((*catalogue.paths, *_for_profiles(subject))))
        catalogue.check(names, subject.options)
        extractors = dict(zip(names, catalogue.paths_of(names), strict=True))
        language = given.get("language") or language_of(subject)
        fetched = fetching.fetch(opts.source, language, self.crawler_process, given.pop("render", None))
        text, page = self._judged(fetched, subject, extractors)
        print(printable(text), flush=True)
        with pages.replacing(opts.output, [path_of(fetched.url)] if fetched.url.startswith("file:") else []) as file:
            file.write(page.encode("utf-8", "replace"))
        print(printable(f"Page: {opts.output}"), file=sys.stderr)

    def _judged(self, fetched: Fetched, subject: Subject, extractors: dict[str, str]) -> tuple[str, str]:
        """In a worker, as only a process can be stopped. Each extractor gets a crawl's time."""
        from saguru.extractors.document import Document
        from saguru.report.explanation import explain

        assert self.settings
        factor = WORKBOOK_TIME_FACTOR if Document(fetched.body).format in ("workbook", "PDF") else len(extractors)
        seconds = self.settings.getfloat("SAGURU_PAGE_TIMEOUT", PAGE_TIMEOUT) * factor
        arguments = (fetched.body, fetched.url, fetched.encoding, subject, extractors)
        with closing(Workers(1)) as workers:
            try:
                return asyncio.run(workers.call(explain, *arguments, seconds=seconds))
            except WorkerLost as lost:
                cause = f"{TOO_SLOW}; see SAGURU_PAGE_TIMEOUT" if lost.timed_out else "crashed an extractor"
                raise CannotRun(f"{fetched.url} {cause} ({lost}).") from None

    def _arguments(self) -> dict[str, Argument]:
        assert self.crawler_process
        known = {"extract": Argument("the extractors to run")}
        for name in _SPIDERS:
            known |= getattr(self.crawler_process.spider_loader.load(name), "arguments", {})
        return {name: argument for name, argument in known.items() if name not in _ABOUT_THE_CRAWL}


def _for_profiles(subject: Subject) -> list[str]:
    from saguru.extractors.products import is_wanted

    return ["products"] if is_wanted(subject) else []


def _subject(given: dict[str, Any], defaults: dict[str, str]) -> Subject:
    options = {name: str(value) for name, value in given.items() if name not in (*_SUBJECT, "attributes", "extract")}
    facts = {name: given.get(name, "") for name in _SUBJECT}
    return Subject(**facts, attributes=split_list(given.get("attributes")), options=defaults | options)
