"""What becomes of the records of a seed's pages. A spider makes one merger per seed."""

import json
import time
from collections import defaultdict
from dataclasses import fields, replace
from typing import TYPE_CHECKING

from saguru.pipelines.items import Reading
from saguru.pipelines.ledger import Account
from saguru.pipelines.records import Record, digest, make_records
from saguru.pipelines.store import Store

if TYPE_CHECKING:
    from saguru.extractors.profiles.findings import SourcePage

LEARNED_WORDS = 10  # the paper's


class Merger:
    """Passes each page's records on at once, so that a large folder needs little memory."""

    def __init__(self) -> None:
        self._fingerprints: set[int] = set()

    def is_new(self, reading: Reading) -> bool:
        """False for a page that the seed has had under another URL."""
        if not reading.records:
            return True
        fingerprint = int(reading.fingerprint, 16)
        known = fingerprint in self._fingerprints
        self._fingerprints.add(fingerprint)
        return not known

    def add(self, records: list[Record]) -> list[Record]:
        """Takes one page's records; returns those that can go out now."""
        return records

    def finish(self, account: Account) -> list[Record]:
        return []


class WordMerger(Merger):
    """Ranks a hypernym's candidate attribute words by the number of sites, and keeps the best in the store."""

    def __init__(self, store: Store | None) -> None:
        super().__init__()
        self._store = store
        self._candidates: dict[tuple[str, str], None] = {}

    def add(self, records: list[Record]) -> list[Record]:
        self._candidates.update(dict.fromkeys((record["site"], record["word"]) for record in records))
        return []

    def finish(self, account: Account) -> list[Record]:
        from saguru.extractors.attributes.words import rank_words

        words = rank_words(self._candidates, account.seed.hypernym)
        if self._candidates and not words:
            account.reasons["no word is shared by several sites"] += 1
        account.findings = len(words)
        if self._store and account.outcome == "found":
            best = json.dumps([found.word for found in words[:LEARNED_WORDS]])
            self._store.db.execute("REPLACE INTO words VALUES (?, ?, ?)", (account.seed.hypernym, best, time.time()))
        return [record | {"keyword": account.seed.hypernym} for record in make_records(words, account.seed)]


class ReviewMerger(Merger):
    """Ranks a seed's reviews across its pages, and counts copied text once."""

    def __init__(self) -> None:
        super().__init__()
        self._reviews: list[Record] = []

    def add(self, records: list[Record]) -> list[Record]:
        self._reviews += records
        return []

    def finish(self, account: Account) -> list[Record]:
        from saguru.extractors.profiles.opinions import originals

        return _keyed_by_site(originals(self._reviews))


def _keyed_by_site(records: list[Record]) -> list[Record]:
    """A review is not new because later ones have pushed it on to the site's next page."""
    from saguru.extractors.reputation.findings import Review

    alike: defaultdict[str, list[tuple[Record, Review]]] = defaultdict(list)
    for record in records:
        review = Review(**{field.name: record[field.name] for field in fields(Review)})
        alike[digest(record["kind"], record["seed_id"], record["site"], review.about())].append((record, review))
    repeats = set()
    for key, group in alike.items():
        texts = {review.text for _, review in group}
        pages: defaultdict[str, list[str]] = defaultdict(list)
        for record, review in group:
            earlier = pages[review.text]
            # Many people write the same few words, but with the same date on another page it is the same review.
            if review.date and earlier and record["url"] != earlier[0]:
                repeats.add(id(record))
                continue
            record["key"] = digest(key, review.text if len(texts) > 1 else "", str(len(earlier)))
            record["id"] = digest(record["key"], review.content())
            earlier.append(record["url"])
    return [record for record in records if id(record) not in repeats]


class ProfileMerger(Merger):
    """One record for the seed, whatever was found."""

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[SourcePage] = []

    def add(self, records: list[Record]) -> list[Record]:
        from saguru.extractors.profiles.findings import Identity, SourcePage

        of_kind = {kind: [r for r in records if r["kind"] == kind] for kind in ("identity", "attribute", "review")}
        for found in of_kind["identity"]:
            identity = Identity(**{field.name: found[field.name] for field in fields(Identity)})
            attributes, reviews = of_kind["attribute"], of_kind["review"]
            self._pages.append(
                SourcePage(
                    url=found["url"], site=found["site"], identity=identity, attributes=attributes, reviews=reviews
                )
            )
        return []

    def finish(self, account: Account) -> list[Record]:
        from saguru.extractors.profiles import build_profile

        profile = build_profile(account.seed.subject({}), self._pages)
        if profile.status == "empty" and account.findings:
            account.findings = 0
            account.reasons["only namesakes were found"] += 1
        if account.outcome != "found":
            profile = replace(profile, status=account.outcome, note=account.why)
        return make_records([profile], account.seed)
