"""A feed file that is whole or absent: written beside its place as NAME.partial, then moved there."""

import io
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from filelock import BaseFileLock, FileLock, Timeout
from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage

LINE_FORMATS = ("jsonl", "jsonlines", "jl")


class _ContinuedLines(io.BufferedWriter):
    """A stream's feed under ``-o``. A killed run may have left half a line, and the store replays its whole ones."""

    def __init__(self, path: Path) -> None:
        self._written: set[int] = set()
        line = b"\n"
        with path.open("r+b") as file:
            for line in file:
                self._written.add(hash(line.rstrip(b"\n") + b"\n"))
            if not line.endswith(b"\n"):
                try:
                    json.loads(line)
                except ValueError:
                    file.truncate(file.tell() - len(line))
                else:
                    file.write(b"\n")
        super().__init__(io.FileIO(path, "ab"))

    def write(self, line: Any) -> int:
        return len(line) if hash(line) in self._written else super().write(line)


class FileStorage(FileFeedStorage):
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        options = feed_options or {}
        self.target = Path(self.path)
        self._is_lines = options.get("format") in LINE_FORMATS and "postprocessing" not in options
        self._partial: Path | None = None
        self._lock: BaseFileLock | None = None

    def open(self, spider: Spider) -> IO[bytes]:
        # JSON Lines is useful half-written. With a store, the next run repeats those lines, unless it is a stream's.
        live = self._is_lines and (not spider.settings.get("SAGURU_STORE") or getattr(spider, "is_stream", False))
        is_device = self.target.exists() and not self.target.is_file()
        if is_device or self.path.startswith("/dev/"):
            return super().open(spider)
        target = self.target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{target.name}.partial")
        if not live or os.access(target.parent, os.W_OK):
            self._take_lock(f"{partial}.lock")
        if live and self.write_mode == "ab" and target.is_file():
            if spider.settings.get("SAGURU_STORE"):
                return _ContinuedLines(target)
            _end_last_line(target)
        if live:
            return super().open(spider)
        self._partial = partial
        file = self._partial.open("w+b")
        if target.exists():
            shutil.copymode(target, self._partial)
            if self.write_mode == "ab":
                with target.open("rb") as earlier:
                    shutil.copyfileobj(earlier, file)
        return file

    def store(self, file: IO[bytes]) -> None:
        file.close()
        if self._partial:
            with self._partial.open("r+b") as written:
                os.fsync(written.fileno())
            self._partial.replace(self.target.resolve())
        self._unlock()

    def discard(self) -> None:
        if self._partial:
            self._partial.unlink(missing_ok=True)
        self._unlock()

    def _take_lock(self, path: str) -> None:
        lock = FileLock(path, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise OSError(f"another run is writing {self.path}") from None
        self._lock = lock

    def _unlock(self) -> None:
        if lock := self._lock:
            self._lock = None
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()


def _end_last_line(path: Path) -> None:
    """An editor or a killed run may have left it open, and the next record would be lost in it."""
    with path.open("r+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            file.write(b"\n")
