"""The end of a run: a few lines for a person, a JSON file for monitoring, and the seeds to try again."""

import atexit
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from saguru.crawler.extras import how_to_install
from saguru.crawler.feeds.outputs import FAILED_SUFFIX, local_path
from saguru.crawler.feeds.publisher import Publisher
from saguru.crawler.seeds.queue import as_row
from saguru.crawler.status.outcome import Exit, exit_code
from saguru.crawler.status.terminal import counted, say
from saguru.pipelines.accounts import Account
from saguru.pipelines.ledger import Ledger, seed_completed
from saguru.pipelines.own_output import Head
from saguru.pipelines.scrapy_internals import only_feeds_listen

LISTED_SEEDS = 20
LISTED_DOCUMENTS = 5
_COUNTS = (
    "queries",
    "own_sites",
    "pages",
    "rendered",
    "not_rendered",
    "unread",
    "cut_lists",
    "records",
    "unchanged",
    "resumed_records",
    "dropped",
    "pipeline_errors",
)


def _write_summary(settings: BaseSettings, facts: dict[str, Any]) -> None:
    if path := settings.get("SAGURU_SUMMARY"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(json.dumps(facts, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def write_failure_summary(settings: BaseSettings, spider: str, reason: str) -> None:
    """Or monitoring would read the last run's. The path has not been checked, so it may be that of an input."""
    path = Path(settings.get("SAGURU_SUMMARY") or "")
    if path.is_file() and not ((head := Head.of(path)).is_summary or not head.text):
        return
    others = [settings.get("SAGURU_STORE") or "", *settings.getdict("FEEDS")]
    if path.resolve() not in (Path(other).resolve() for other in others):
        code = Exit.COULD_NOT_RUN
        _write_summary(settings, {"spider": spider, "status": code.name.lower(), "exit_code": code, "stopped": reason})


def guard_against_stale_summary(settings: BaseSettings, spider: str) -> None:
    """Scrapy sends no signal when a crawl cannot start, so this looks as the process ends."""
    path = Path(settings.get("SAGURU_SUMMARY") or "")

    def replace(written: int) -> None:
        if path.is_file() and path.stat().st_mtime_ns == written:
            write_failure_summary(settings, spider, "The crawl could not start; its log says why.")

    if path.is_file() and settings.getdict("EXTENSIONS").get(f"{__name__}.Summary", 0) is not None:
        atexit.register(replace, path.stat().st_mtime_ns)


class Summary:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._unanswered = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        crawler.signals.connect(self._note, seed_completed)
        crawler.signals.connect(self._finish, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _note(self, account: Account) -> None:
        if account.outcome != "found":
            entry = {"seed": account.seed.label, "outcome": account.outcome, "why": account.why}
            reasons = [{"url": url, "reason": reason} for url, reason in account.why_by_page]
            self.add_unanswered(entry | {"reasons": reasons, "row": as_row(account.seed)})

    def add_unanswered(self, entry: dict[str, Any]) -> None:
        print(json.dumps(entry), file=self._unanswered)

    def unanswered(self) -> Iterator[dict[str, Any]]:
        self._unanswered.seek(0)
        return map(json.loads, self._unanswered)

    def _finish(self) -> None:
        with self._unanswered:
            facts = self._facts()
            try:
                facts["failed_seeds_file"] = self._write_failed_seeds(facts["feeds"])
                if self._crawler.settings.get("SAGURU_SUMMARY"):
                    _write_summary(self._crawler.settings, facts | {"seeds_without_records": list(self.unanswered())})
            except OSError as error:
                say(self._crawler, f"Cannot write {error.filename}: {error.strerror}")
            say(self._crawler, "\n".join(self._lines(facts)))

    def _facts(self) -> dict[str, Any]:
        ledger, stats = Ledger.of(self._crawler), self._crawler.stats
        publisher = self._crawler.get_extension(Publisher)
        code = exit_code(self._crawler)
        seeds = ("total", "found", "empty", "failed", "resumed", "bad_rows")
        return {
            "spider": self._crawler.spidercls.name,
            "status": code.name.lower(),
            "exit_code": int(code),
            "stopped": stats.get_value("saguru/stopped"),
            "started_at": str(stats.get_value("start_time")).replace(" ", "T"),
            "seconds": round(stats.get_value("elapsed_time_seconds", 0), 1),
            "seeds": {name: ledger.total(f"seeds/{name}") for name in seeds},
            **{name: ledger.total(name) for name in _COUNTS},
            "records": ledger.total("records") - ledger.total("dropped") - ledger.total("pipeline_errors"),
            "posts": ledger.totals("posts"),
            "gave_nothing": ledger.totals("nothing"),
            "failures": ledger.totals("failures"),
            "refused": ledger.refused,
            "feeds": publisher.stored if publisher else [],
        }

    def _write_failed_seeds(self, feeds: list[str]) -> str | None:
        """The file exists just when the latest run into that feed had failures."""
        beside = next(filter(None, map(local_path, feeds)), None)
        default = beside.with_name(f"{beside.name}{FAILED_SUFFIX}") if beside else self._default_path()
        path = Path(self._crawler.settings.get("SAGURU_FAILED_SEEDS") or default)
        rows = (
            entry["row"] | {"seed_failure": entry["why"]} for entry in self.unanswered() if entry["outcome"] == "failed"
        )
        ledger = Ledger.of(self._crawler)
        seed_file = getattr(getattr(self._crawler.spider, "seeds", None), "path", None)
        is_retry = seed_file and seed_file.resolve() == path.resolve()
        if is_retry and (ledger.seeds_left > 0 or not feeds):  # It still lists what is to be done.
            return str(path)
        if ledger.total("seeds/failed"):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            return str(path)
        if beside and path == default and not is_retry:
            path.unlink(missing_ok=True)
        return None

    def _default_path(self) -> Path:
        paths = (local_path(str(uri)) for uri in self._crawler.settings.getdict("FEEDS") if "%(" not in str(uri))
        return Path(f"{next(filter(None, paths), self._crawler.spidercls.name)}{FAILED_SUFFIX}")

    def _lines(self, facts: dict[str, Any]) -> Iterator[str]:
        if facts["stopped"] and not any((facts["records"], facts["pages"], facts["failures"], facts["posts"])):
            yield facts["stopped"]
            return
        yield _headline(facts)
        if facts["feeds"]:
            yield f"Feed: {', '.join(facts['feeds'][:5])}" + (" …" if len(facts["feeds"]) > 5 else "")
        elif facts["records"] and not self._crawler.settings.getdict("FEEDS") and only_feeds_listen(self._crawler):
            yield "No feed was named, so nothing was saved. Add, for example, -O out.csv."
        for title, name in (("Posts", "posts"), ("Gave nothing", "gave_nothing"), ("Failed", "failures")):
            if facts[name]:
                yield f"{title}: " + ", ".join(f"{reason} ×{n:,}" for reason, n in list(facts[name].items())[:8])
        yield from (f"  {url}: {problem}" for url, problem in list(facts["refused"].items())[:LISTED_DOCUMENTS])
        if len(facts["refused"]) > LISTED_DOCUMENTS:
            yield "  … and more: -s SAGURU_SUMMARY=summary.json lists them."
        for number, entry in enumerate(self.unanswered()):
            if number == LISTED_SEEDS:
                yield "  … and more: -s SAGURU_SUMMARY=summary.json lists them all."
                break
            yield f"  {entry['seed']}: {entry['outcome']} ({entry['why']})"
        if shells := facts["not_rendered"]:
            yield f"{counted(shells, 'page')} could be read with a browser. {how_to_install('browser')}"
        if path := facts.get("failed_seeds_file"):
            yield f"To try the failed seeds again: -a seeds={path}"
        if facts["stopped"] or facts["status"] == "interrupted":
            yield f"Stopped: {facts['stopped'] or 'interrupted.'}"


def _headline(facts: dict[str, Any]) -> str:
    seeds = facts["seeds"]
    words = {"found": "found", "empty": "empty", "failed": "failed", "resumed": "done earlier"}
    outcomes = ", ".join(f"{seeds[name]:,} {word}" for name, word in words.items() if seeds[name])
    parts = [counted(seeds["total"], "seed") + (f" ({outcomes})" if outcomes else "")] if seeds["total"] else []
    parts += [f"{counted(seeds['bad_rows'], 'bad row')} skipped"] if seeds["bad_rows"] else []
    parts += [counted(facts["queries"], "query", "queries")] if facts["queries"] else []
    parts += [counted(facts["pages"], "page")] if seeds["total"] else []
    parts += [f"{facts['rendered']:,} rendered"] if facts["rendered"] else []
    parts += [f"{counted(facts['unread'], 'document')} not read"] if facts["unread"] else []
    parts += [f"{counted(facts['cut_lists'], 'list')} cut short"] if facts["cut_lists"] else []
    parts += [counted(facts["records"], "record") + (f" ({facts['unchanged']:,} unchanged)" * bool(facts["unchanged"]))]
    parts += [f"{facts['dropped']:,} dropped by a pipeline"] if facts["dropped"] else []
    parts += [counted(facts["pipeline_errors"], "pipeline error")] if facts["pipeline_errors"] else []
    return f"{facts['spider']}: {', '.join(parts)} in {facts['seconds']:g} s"
