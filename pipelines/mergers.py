"""A hypernym's attribute words, from the candidates of all its pages."""

import json
import time

from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.records import Record, make_records
from saguru.pipelines.store import Store

LEARNED_WORDS = 10  # the paper's


class WordMerger(Merger):
    """Ranks a hypernym's candidate attribute words by the number of sites, and keeps the best in the store."""

    weighs_pages = True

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
