"""A seed's profile, from the records of all its pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from saguru.extractors.profiles.building import build_profile
from saguru.extractors.profiles.findings import Reason, SourcePage, source_pages
from saguru.extractors.profiles.subjects import name_of_subject, pages_of_subject
from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.records import Record, make_records
from saguru.pipelines.seed import Seed


class ProfileMerger(Merger):
    """One record for the seed, whatever was found."""

    weighs_pages = True

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[SourcePage] = []

    def add(self, records: list[Record]) -> list[Record]:
        self._pages += source_pages(records)
        return []

    def finish(self, account: Account) -> list[Record]:
        profile = build_profile(account.seed.subject({}), self._pages)
        if profile.status == "empty" and account.findings:
            account.findings = 0
            account.reasons["only namesakes were found"] += 1
        return make_records([replace(profile, **_lack_of(account))], account.seed)


def _lack_of(account: Account) -> dict[str, Any]:
    """The fields in which a profile says why it has nothing."""
    if account.outcome == "found":
        return {}
    reasons = tuple(Reason(url=url, reason=reason) for url, reason in account.why_by_page)
    return {"status": account.outcome, "note": account.why, "reasons": reasons}


class SubjectMerger(ProfileMerger):
    """For a seed with no keyword: the profile of its page's own subject, or one for each page of a collection."""

    def __init__(self, seed: Seed, *, each_page: bool) -> None:
        super().__init__()
        self._seed, self._each_page = seed, each_page

    def add(self, records: list[Record]) -> list[Record]:
        super().add(records)
        if not (self._each_page and self._pages):
            return []
        page = self._pages.pop()
        return self._records([page], page.url)

    def finish(self, account: Account) -> list[Record]:
        if self._each_page and account.findings:
            return []
        return self._records(pages_of_subject(self._pages), self._seed.source, **_lack_of(account))

    def _records(self, pages: Sequence[SourcePage], source: str, **changes: Any) -> list[Record]:
        profile = build_profile(self._seed.subject({}), pages)
        profile = replace(profile, given=profile.given | {"source": source}, score=float(bool(pages)), **changes)
        return make_records([profile], replace(self._seed, keyword=name_of_subject(pages)))
