"""One open seed: what has come of its pages so far, and the merger that its records pass."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from saguru.pipelines.items import Reading, Ticket
from saguru.pipelines.records import Record
from saguru.pipelines.seed import Seed

Outcome = Literal["found", "empty", "failed"]
LISTED_PAGES = 20  # of one seed


class Merger:
    """Passes each page's records on at once, so that a large folder needs little memory."""

    follows_edits: ClassVar[bool] = False  # whether an edit can change a record's key
    weighs_pages: ClassVar[bool] = False  # whether pages vouch for each other, so that a saved copy must not count

    def __init__(self) -> None:
        self._fingerprints: set[int] = set()

    def is_new(self, reading: Reading) -> bool:
        """False for a page that the seed has had under another URL. Each of the user's files is one of its own."""
        if not reading.records or (reading.url.startswith("file:") and not self.weighs_pages):
            return True
        fingerprint = int(reading.fingerprint, 16)
        known = fingerprint in self._fingerprints
        self._fingerprints.add(fingerprint)
        return not known

    def add(self, records: list[Record]) -> list[Record]:
        """Takes one page's records; returns those that can go out now."""
        return records

    def finish(self, account: "Account") -> list[Record]:
        return []

    def account_for(self, missing: list[Record], new: list[Record]) -> tuple[dict[str, Record], list[Record]]:
        """Of the records that their pages no longer show: those edited, by their new keys, and those gone."""
        return {}, missing


@dataclass(slots=True, eq=False)
class Account:
    """One open seed."""

    seed: Seed
    merger: Merger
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
