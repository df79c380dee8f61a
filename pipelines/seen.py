"""Batch → Batch: drop the records already exported, and keep the rest safe until their feed is published.

The order is: spool a seed's records, publish the feed, and only then mark them seen. A run that
dies in between leaves its spool, which the same command exports next time.
"""

import json
import logging
import sqlite3
import time
from collections.abc import Iterator
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter

from saguru.pipelines.accounts import Account
from saguru.pipelines.blocks import Blocks, scope_of
from saguru.pipelines.closing import Consumed, stop_crawl
from saguru.pipelines.emit import EmitPipeline
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Batch
from saguru.pipelines.last_run import Differences, LastRun
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.records import ENVELOPE, Record, is_placeholder
from saguru.pipelines.scrapy_internals import only_feeds_listen
from saguru.pipelines.store import Store

logger = logging.getLogger(__name__)

# A signal from the feeds, sent when all of them are stored. ``replaceable`` says that the same command would
# overwrite them.
feeds_published = object()

_OF_JOB = "scope = (SELECT id FROM scopes WHERE job = ? AND seed_id = '')"


class SeenPipeline:
    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler = crawler
        self._store = store
        self._blocks = Blocks(store.db)
        self._ledger = Ledger.of(crawler)
        self._only_new = crawler.settings.getbool("SAGURU_ONLY_NEW")
        self._reports_gone = crawler.settings.getbool("SAGURU_REPORT_GONE")
        assert crawler.spider
        # Runs of the same command are one job, which resumes.
        self._job: str = getattr(crawler.spider, "job", crawler.spider.name)
        self._last_run = LastRun(store.db, self._job)
        self._lock = self._lock_of(self._job)
        try:
            self._lock.acquire()
        except Timeout:
            raise CannotRun(f"The same crawl is still running on the store {store.path}. Let it finish.") from None
        self._published = not crawler.get_extension(FeedExporter)
        self._replaceable = False
        self._finished = False
        self._resumed = False
        crawler.signals.connect(self._resume, signals.engine_started)
        crawler.signals.connect(self._note_publication, feeds_published)
        crawler.signals.connect(self._note_close, signals.spider_closed)
        store.before_close.append(self._settle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (store := crawler.get_extension(Store)):
            raise NotConfigured
        return cls(crawler, store)

    def is_finished(self, seed_id: str) -> bool:
        """Whether an earlier, broken-off run of this job completed the seed."""
        query = "SELECT 1 FROM finished WHERE job = ? AND seed_id = ?"
        return self._store.db.execute(query, (self._job, seed_id)).fetchone() is not None

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Batch) or not self._is_taken():
            return item
        try:
            with self._store.transaction() as db:
                account = self._ledger.accounts.get(item.account or 0)
                edited, gone = self._compare(account, item)
                item.records = self._unseen(db, item.records, edited) + gone
                self._spool(db, item.records)
                if account and item.last and account.is_settled:
                    db.execute("REPLACE INTO finished VALUES (?, ?, ?)", (self._job, account.seed.id, time.time()))
                if item.checkpoint:
                    db.execute("REPLACE INTO checkpoints VALUES (?, ?, ?)", (*item.checkpoint, time.time()))
        except sqlite3.Error as error:
            stop_crawl(self._crawler, f"Cannot write to the store {self._store.path}: {error}")
            raise Consumed("could not be spooled") from error
        return item

    def _spool(self, db: sqlite3.Connection, records: list[Record]) -> None:
        scope = scope_of(db, self._job)
        placed = zip(records, self._blocks.write(records), strict=True)
        rows = ((bytes.fromhex(r["key"]), scope, bytes.fromhex(r["id"]), _retired_key(r), *at) for r, at in placed)
        db.executemany("REPLACE INTO spool VALUES (?, ?, ?, ?, ?, ?)", rows)

    @property
    def _emitter(self) -> EmitPipeline:
        emitter = self._crawler.get_item_pipeline(EmitPipeline)
        assert emitter
        return emitter

    def _is_taken(self) -> bool:
        """A run with no feed, pipeline or listener exports nothing, so it must not use up any record."""
        return bool(self._crawler.get_extension(FeedExporter)) or not only_feeds_listen(self._crawler)

    def _compare(self, account: Account | None, batch: Batch) -> Differences:
        if not (account and self._only_new and (self._reports_gone or account.merger.follows_edits)):
            return Differences({}, [])
        edited, gone = self._last_run.compare(account, batch.records, batch.last)
        marks = {"seed_number": account.seed.number, "change": "gone", "previous": None}
        return Differences(edited, [record | marks for record in gone if self._reports_gone])

    def _unseen(self, db: sqlite3.Connection, records: list[Record], edited: dict[str, Record]) -> list[Record]:
        fresh = []
        now = int(time.time())
        for record in records:
            key, id_ = bytes.fromhex(record["key"]), bytes.fromhex(record["id"])
            if self._is_on_its_way(db, key, id_):
                continue
            if old := edited.get(record["key"]):
                record.update(change="changed", previous=_previous(_own_fields(old) | {"key": old["key"]}, record))
            elif self._only_new:
                touch = "UPDATE seen SET used = ? WHERE key = ? RETURNING id, block, place"
                seen = db.execute(touch, (now, key)).fetchone()
                if seen and (seen[0] == id_ or is_placeholder(record)):
                    self._ledger.count("unchanged")
                    continue
                record["change"] = "changed" if seen else "new"
                record["previous"] = _previous(_own_fields(self._blocks.read(*seen[1:])), record) if seen else None
            fresh.append(record)
        return fresh

    def _is_on_its_way(self, db: sqlite3.Connection, key: bytes, id_: bytes) -> bool:
        """Whether this run has exported the record already, or another running job is about to."""
        query = "SELECT job, scope FROM spool JOIN scopes ON scopes.id = scope WHERE key = ? AND spool.id = ?"
        for job, scope in db.execute(query, (key, id_)).fetchall():
            if job == self._job or (self._only_new and self._is_running(job)):
                return True
            if self._only_new:  # A dead job may never be run again, so its record is ours to export.
                db.execute("DELETE FROM spool WHERE key = ? AND scope = ?", (key, scope))
        return False

    def _lock_of(self, job: str) -> BaseFileLock:
        return FileLock(f"{self._store.path}.{job}.lock", timeout=0)

    def _is_running(self, job: str) -> bool:
        try:
            with self._lock_of(job):
                return False
        except Timeout:
            return True

    async def _resume(self) -> None:
        if not self._is_taken():
            return
        for spooled in self._spooled():
            failed = [(bytes.fromhex(record["key"]), self._job) for record in spooled if is_placeholder(record)]
            self._store.db.executemany(f"DELETE FROM spool WHERE key = ? AND {_OF_JOB}", failed)  # to be tried again
            records = [record for record in spooled if not is_placeholder(record)]
            self._ledger.count("resumed_records", len(records))
            await self._emitter.emit(records)
        self._resumed = True

    def _spooled(self) -> Iterator[list[Record]]:
        query = f"SELECT block, json_group_array(place) FROM spool WHERE {_OF_JOB} GROUP BY block ORDER BY block"
        for block, places in self._store.db.execute(query, (self._job,)).fetchall():
            yield [self._blocks.read(block, place) for place in sorted(json.loads(places))]

    def _note_publication(self, replaceable: bool) -> None:
        self._published, self._replaceable = True, replaceable

    def _note_close(self, reason: str) -> None:
        self._finished = reason == "finished" and not self._crawler.stats.get_value("saguru/stopped")

    def _settle(self) -> None:
        """The run's last act: if it is killed any earlier, the next run's feed is whole again."""
        try:
            is_delivered = self._published and not self._crawler.stats.get_value("saguru/feed_failed")
            if is_delivered and self._resumed and (self._finished or not self._replaceable):
                with self._store.transaction() as db:
                    self._mark_seen(db)
        except sqlite3.Error as error:
            logger.error("The store could not be updated, so the next run exports these records again: %s", error)
        finally:
            self._lock.release()

    def _mark_seen(self, db: sqlite3.Connection) -> None:
        scope = scope_of(db, self._job)
        # A record on which a user's pipeline failed stays in the spool, for the next run.
        taken = "DELETE FROM spool WHERE key = ? AND scope = ? RETURNING *"
        kept = [row for key in self._emitter.undelivered for row in db.execute(taken, (bytes.fromhex(key), scope))]
        # One that comes back is new.
        db.execute("DELETE FROM seen WHERE key IN (SELECT retires FROM spool WHERE scope = ?)", (scope,))
        db.execute(
            "REPLACE INTO seen SELECT key, id, block, place, ? FROM spool WHERE scope = ? AND retires IS NOT key",
            (int(time.time()), scope),
        )
        db.execute("DELETE FROM spool WHERE scope = ?", (scope,))
        db.executemany("INSERT INTO spool VALUES (?, ?, ?, ?, ?, ?)", kept)
        self._blocks.sweep()
        if self._finished:
            db.execute("DELETE FROM finished WHERE job = ?", (self._job,))


def _retired_key(record: Record) -> bytes | None:
    """Its own if it has gone, or the one that it had before an edit."""
    if record.get("change") == "gone":
        return bytes.fromhex(record["key"])
    old = record["previous"] if record.get("change") == "changed" else None
    return bytes.fromhex(old["key"]) if isinstance(old, dict) and "key" in old else None


def _own_fields(record: Record) -> Record:
    return {name: value for name, value in record.items() if name not in ENVELOPE and name not in ("score", "xpath")}


def _previous(old: Record, record: Record) -> Any:
    """The old ``value`` of a record that has one, and else the old fields that differ."""
    if "value" in old:
        return old["value"]
    return {name: value for name, value in old.items() if record.get(name) != value}
