import argparse
import asyncio
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saguru.command import PlainCommand
from saguru.crawler.arguments import Argument, read_arguments
from saguru.crawler.own_settings import check_settings
from saguru.crawler.sources.collections import Fetched, path_of
from saguru.crawler.status.terminal import printable
from saguru.extractors.base import Subject
from saguru.pipelines.catalogue import Catalogue
from saguru.pipelines.errors import CannotRun, unknown
from saguru.pipelines.extract import PAGE_TIMEOUT, TOO_SLOW, WORKBOOK_TIME_FACTOR
from saguru.pipelines.items import split_list
from saguru.pipelines.registry import EXTRACTORS, HELPERS
from saguru.pipelines.workers import WorkerLost, Workers

if TYPE_CHECKING:
    from saguru.report.profiling import Profiling

_SPIDERS = ("attributes", "reputation", "recipes", "tables", "lists")
_ABOUT_THE_CRAWL = ("seeds", "source", "search", "results", "follow", "sites", "exclude_sites", "max_queries", "trees")
_EXTRACTORS = (*EXTRACTORS, "products", "profiles")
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
        asked = split_list(given.get("extract"))
        known = {*catalogue.paths, "products", "profiles"}
        for name in set(asked) - known - HELPERS.keys():
            raise unknown("extractor", name, known)
        names = [name for name in asked or (*catalogue.paths, *_for_profiles(subject)) if name != "profiles"]
        catalogue.check(names, subject.options)
        extractors = {name: catalogue.paths_of([name])[0] for name in names}
        wants_profile = "profiles" in asked or (not asked and {"attributes", "reputation"} <= extractors.keys())
        job = self._profiling(catalogue, subject, is_asked_for=bool(asked)) if wants_profile else None
        language = given.get("language") or language_of(subject)
        fetched = fetching.fetch(opts.source, language, self.crawler_process, given.pop("render", None))
        text, page = self._judged(fetched, subject, extractors, job)
        print(printable(text), flush=True)
        with pages.replacing(opts.output, [path_of(fetched.url)] if fetched.url.startswith("file:") else []) as file:
            file.write(page.encode("utf-8", "replace"))
        print(printable(f"Page: {opts.output}"), file=sys.stderr)

    def _profiling(self, catalogue: Catalogue, subject: Subject, *, is_asked_for: bool) -> "Profiling":
        from saguru.crawler.spiders.profiles import OPTIONS, ProfilesSpider
        from saguru.extractors.attributes.words import shipped_words
        from saguru.report.profiling import Profiling

        assert self.settings
        paths = dict(zip(ProfilesSpider.extract, catalogue.paths_of(ProfilesSpider.extract), strict=True))
        own_words = split_list(self.settings.getdict("SAGURU_ATTRIBUTE_WORDS").get(subject.hypernym))
        return Profiling(paths, OPTIONS, own_words or shipped_words(subject.hypernym), is_asked_for)

    def _judged(
        self, fetched: Fetched, subject: Subject, extractors: dict[str, str], job: "Profiling | None"
    ) -> tuple[str, str]:
        """In a worker, as only a process can be stopped. Each extractor gets a crawl's time."""
        from saguru.extractors.document import Document
        from saguru.report.explanation import explain

        assert self.settings
        runs = len(extractors) + (len(job.paths) if job else 0)
        factor = WORKBOOK_TIME_FACTOR if Document(fetched.body).format in ("workbook", "PDF") else runs
        seconds = self.settings.getfloat("SAGURU_PAGE_TIMEOUT", PAGE_TIMEOUT) * factor
        arguments = (fetched.body, fetched.url, fetched.encoding, subject, extractors, job)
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
