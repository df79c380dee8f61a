"""Posts in any order → posts in order of time, in fixed memory."""

import sqlite3
from collections.abc import Iterable, Iterator

from saguru.extractors.keygraph.stream import POSTS_TO_SHOW_LANGUAGE, Stream, Timed
from saguru.extractors.keygraph.times import FLOATING

BATCH_POSTS = 2000


class Backlog:
    """A temporary SQLite file, whose sorter spills to disk. Texts break ties, so the order of arrival never shows."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE posts (time REAL, text TEXT, zone INTEGER)")
        self.posts = 0

    def add(self, posts: Iterable[Timed]) -> None:
        self.posts += self._db.executemany("INSERT INTO posts VALUES (?, ?, ?)", posts).rowcount

    def introduce(self, stream: Stream) -> bool:
        """Lets a stream see all the posts before it counts one. True if it has chosen its interval by them."""
        if not self.posts:
            return False
        sample = self._db.execute(
            "SELECT text FROM posts WHERE rowid % ? = 0", [1 + self.posts // POSTS_TO_SHOW_LANGUAGE]
        )
        home = stream.home_offset(text for (text,) in sample.fetchall())
        self._db.execute("UPDATE posts SET time = time - ?, zone = NULL WHERE zone = ?", (home, FLOATING))
        has_chosen = stream.fit(self._times(), self.posts)
        self.add(stream.review(lambda time: self._db.execute("SELECT time, text FROM posts WHERE time <= ?", [time])))
        return has_chosen

    def _times(self) -> Iterator[float]:
        for (time,) in self._db.execute("SELECT time FROM posts ORDER BY time"):
            yield time

    def in_order(self) -> Iterator[list[Timed]]:
        """Can be read once."""
        try:
            rows = self._db.execute("SELECT * FROM posts ORDER BY time, text")
            while batch := rows.fetchmany(BATCH_POSTS):
                yield batch
        finally:
            self.close()

    def close(self) -> None:
        self._db.close()
