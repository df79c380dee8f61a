"""Each seed's open work and outcome. Merging, progress, the summary and resuming all hang on it."""

import itertools
from collections import Counter
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from saguru.pipelines.accounts import Account
from saguru.pipelines.closing import STOPPED, stop_crawl
from saguru.pipelines.items import Reading
from saguru.pipelines.outage import OUTAGE

# Signals. ``seed_completed`` is sent with ``account`` after the seed's last record.
seed_completed = object()
LISTED_UNREAD = 1000


class Ledger:
    """An extension. Its totals are Scrapy stats under ``saguru/``."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._numbers = itertools.count(1)
        self.accounts: dict[int, Account] = {}
        self.refused: dict[str, str] = {}  # what could not be read of each document, by its URL
        self.is_cut_off = False  # by a limit such as CLOSESPIDER_TIMEOUT, with seeds left
        crawler.signals.connect(self._note_close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        ledger = crawler.get_extension(cls)
        assert ledger, "saguru.Addon is not enabled"
        return ledger

    def count(self, name: str, amount: int = 1) -> None:
        self._crawler.stats.inc_value(f"saguru/{name}", amount)

    def total(self, name: str) -> int:
        return int(self._crawler.stats.get_value(f"saguru/{name}", 0))

    def totals(self, group: str) -> dict[str, int]:
        """The counts under a group, largest first."""
        prefix = f"saguru/{group}/"
        stats = self._crawler.stats.get_stats()
        return dict(
            Counter({k.removeprefix(prefix): n for k, n in stats.items() if k.startswith(prefix)}).most_common()
        )

    @property
    def seeds_left(self) -> int:
        ended = ("found", "empty", "failed", "resumed")
        return self.total("seeds/total") - sum(self.total(f"seeds/{outcome}") for outcome in ended)

    def _note_close(self, reason: str) -> None:
        if reason not in ("finished", "shutdown", "start_error", STOPPED) and self.seeds_left > 0:
            self.is_cut_off = True
            stop_crawl(self._crawler, f"Scrapy closed the run ({reason}) with {self.seeds_left:,} of its seeds left.")

    def open(self, account: Account) -> Account:
        account.number = next(self._numbers)
        self.accounts[account.number] = account
        return account

    def close(self, account: Account) -> None:
        del self.accounts[account.number]
        if account.kept is None:
            self.count(f"seeds/{account.outcome}")
            self._crawler.signals.send_catch_log(seed_completed, account=account)

    def note_nothing(self, account: Account | None, reason: str, pages: int = 1, url: str = "") -> None:
        self.count(f"nothing/{reason}", pages)
        if account:
            account.reasons[reason] += pages
            account.note_page(url, reason)

    def note_failure(self, account: Account | None, reason: str, *, passing: bool, url: str = "") -> None:
        self.count(f"failures/{reason}")
        if account:
            account.fail(reason, passing=passing)
            account.note_page(url, reason)

    def note_unread(self, account: Account | None, problem: str, url: str = "") -> None:
        """A document was there and could not be read, or not all of it, so the feed is not the whole answer."""
        self.count("unread")
        if account:
            account.has_unread = True
        self.note_failure(account, problem.partition(" (")[0], passing=False, url=url)

    def note_refused(self, url: str, problem: str) -> None:
        if len(self.refused) < LISTED_UNREAD:
            self.refused[url] = problem

    def cut_short(self, account: Account, reason: str) -> None:
        """The seed has failed, whatever it found so far."""
        self.note_failure(account, reason, passing=True)
        account.cut_short = True

    def note_reading(self, reading: Reading) -> None:
        account = self.accounts[reading.ticket[0]] if reading.ticket else None
        findings = len(reading.records)
        if OUTAGE in reading.reasons:
            self.note_failure(account, OUTAGE, passing=not reading.url.startswith("file:"), url=reading.url)
            return
        if reading.problem:
            self.note_unread(account, reading.problem, reading.url)
            self.note_refused(reading.url, reading.problem)
            if not findings:
                return
        self.count("pages")
        if not findings:
            for reason in dict.fromkeys(reading.reasons or ["nothing found"]):
                self.note_nothing(account, reason, url=reading.url)
        if account:
            account.pages += 1
            account.is_conclusive |= reading.is_conclusive
            account.findings += findings
