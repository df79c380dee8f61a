"""Each seed's open work and outcome. Merging, progress, the summary and resuming all hang on it."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Self

from scrapy.crawler import Crawler

from saguru.pipelines.items import Reading, Seed, Ticket
from saguru.pipelines.outage import OUTAGE
from saguru.pipelines.records import Record

if TYPE_CHECKING:
    from saguru.pipelines.mergers import Merger

Outcome = Literal["found", "empty", "failed"]

# Signals. ``seed_completed`` is sent with ``account`` after the seed's last record.
seed_completed = object()
LISTED_UNREAD = 1000
LISTED_PAGES = 20  # of one seed


@dataclass(slots=True, eq=False)
class Account:
    """One open seed."""

    seed: Seed
    merger: "Merger"
    kept: list[Record] | None = None  # A list for the crawl's own errands, whose records reach no feed.
    number: int = 0
    pages: int = 0
    findings: int = 0
    reasons: Counter[str] = field(default_factory=Counter)  # why pages or searches gave nothing
    failures: Counter[str] = field(default_factory=Counter)  # why they could not be had
    pages_reasons: dict[str, list[str]] = field(default_factory=dict)  # those of both that belong to a page, by URL
    worth_retrying: bool = False
    cut_short: bool = False  # Its search or its one source failed, so what it did find is not the answer.
    is_conclusive: bool = False  # Some page has shown what it holds, even if that is nothing.
    has_unread: bool = False
    arrived: dict[Ticket | None, Reading] = field(default_factory=dict)  # until the spider has seen their links
    readings: list[Reading] = field(default_factory=list)  # best first, until the next milestone
    known_pages: set[str] = field(default_factory=set)  # URLs of which we now know what they show, if anything
    is_whole: bool | None = None  # of a list: whether all of it was read, so that what it lacks has gone

    def has_read(self, url: str) -> bool:
        return url in self.known_pages if self.is_whole is None else self.is_whole

    def fail(self, reason: str, *, passing: bool) -> None:
        self.failures[reason] += 1
        self.worth_retrying |= passing

    def note_page(self, url: str, reason: str) -> None:
        """Keeps the first URLs in their own order, so that the list does not depend on timing."""
        if url:
            self.pages_reasons.setdefault(url, []).append(reason)
            if len(self.pages_reasons) > LISTED_PAGES:
                del self.pages_reasons[max(self.pages_reasons)]

    @property
    def outcome(self) -> Outcome:
        if self.findings and not self.cut_short:
            return "found"
        return "failed" if self.worth_retrying or (self.failures and not self.pages) else "empty"

    @property
    def is_silent(self) -> bool:
        """Whether its URL answered with a page that gave nothing and proves nothing."""
        is_url = self.seed.source.lower().startswith(("http://", "https://"))
        return is_url and self.outcome == "empty" and not self.is_conclusive

    @property
    def is_settled(self) -> bool:
        """Whether a run that resumes this one has no reason to try the seed again."""
        return not (self.outcome == "failed" or self.has_unread or self.is_silent)

    @property
    def why(self) -> str:
        return "; ".join(_counted(self.failures) + _counted(self.reasons)) or "nothing found"

    @property
    def why_by_page(self) -> list[tuple[str | None, str]]:
        """The reasons that no listed page accounts for, then each page's URL with its first reason."""
        listed = Counter(itertools.chain.from_iterable(self.pages_reasons.values()))
        others = _counted(self.failures + self.reasons - listed)
        pages = [(url, reasons[0]) for url, reasons in sorted(self.pages_reasons.items())]
        return [*((None, reason) for reason in others), *pages]


def _counted(reasons: Counter[str]) -> list[str]:
    return [f"{reason} ×{n}" if n > 1 else reason for reason, n in reasons.most_common()]


class Ledger:
    """An extension. Its totals are Scrapy stats under ``saguru/``."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._numbers = itertools.count(1)
        self.accounts: dict[int, Account] = {}
        self.refused: dict[str, str] = {}  # what could not be read of each document, by its URL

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
