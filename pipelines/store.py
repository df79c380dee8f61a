"""The one SQLite file: seen records, unfinished runs, learned words, cached pages, the local index, checkpoints."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from saguru.pipelines.blocks import Blocks
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.migrations import APPLICATION_ID, MIGRATIONS

LOCK_WAIT_SECONDS = 120

FORMAT_VERSION = len(MIGRATIONS)
_AGING_TABLES = ("seen", "shown", "words", "pages", "checkpoints", "finished")


class Store:
    """Also an extension, which is enabled when SAGURU_STORE is set."""

    def __init__(self, path: str | Path | None) -> None:
        """With no path, a temporary store that is gone when it is closed."""
        self.path = Path(path).expanduser() if path else None
        self.before_close: list[Callable[[], None]] = []
        try:
            if self.path:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self.db = sqlite3.connect(self.path or "", timeout=LOCK_WAIT_SECONDS, isolation_level=None)
            self._prepare()
        except (OSError, sqlite3.OperationalError) as error:
            raise CannotRun(f"Cannot open the store {path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise CannotRun(f"{path} is not a saguru store ({error}). Give SAGURU_STORE another path.") from error

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (path := crawler.settings.get("SAGURU_STORE")):
            if crawler.settings.getbool("SAGURU_ONLY_NEW"):
                raise CannotRun("SAGURU_ONLY_NEW needs somewhere to remember records: add -s SAGURU_STORE=saguru.db")
            raise NotConfigured
        store = cls(path)
        crawler.signals.connect(store.close, signals.engine_stopped)
        return store

    def _prepare(self) -> None:
        if (version := self._version()) < FORMAT_VERSION:
            with self.transaction():
                # Asked again, as another run may have been quicker.
                for migrate in MIGRATIONS[self._version() :]:
                    migrate(self.db)
                self.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                self.db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            if version:
                with suppress(sqlite3.OperationalError):  # The store is whole, even if it cannot be made smaller now.
                    self.db.execute("VACUUM")
        self.db.execute("PRAGMA journal_mode = WAL")
        # A power cut may then lose the last commits, which only repeats their work.
        self.db.execute("PRAGMA synchronous = NORMAL")

    def _version(self) -> int:
        """0 for a blank file. Raises for one that we must not touch."""
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = self.db.execute(query).fetchone()
        if not application and not tables:
            return 0
        if application != APPLICATION_ID:
            raise CannotRun(f"{self.path} is another program's database. Give SAGURU_STORE another path.")
        if version > FORMAT_VERSION:
            raise CannotRun(f"The store {self.path} has format {version}, from a newer saguru. Upgrade saguru.")
        return int(version)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Takes the write lock at once, so that what is read inside still holds at the commit."""
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield self.db

    def prune(self, before: float) -> dict[str, int]:
        """Forget what no run has met since a time. Records that still await a feed stay."""
        with self.transaction() as db:
            counts = {t: db.execute(f"DELETE FROM {t} WHERE used < ?", (before,)).rowcount for t in _AGING_TABLES}
            db.execute("DELETE FROM scopes WHERE id NOT IN (SELECT scope FROM spool UNION SELECT scope FROM shown)")
            Blocks(db).compact()
        self.db.execute("VACUUM")
        return counts

    def close(self) -> None:
        while self.before_close:
            self.before_close.pop()()
        self.db.close()
