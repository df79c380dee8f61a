"""Documents that are already here: a folder, a ZIP, a WARC, or the pages that earlier crawls left in the store."""

import os
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from stat import S_ISREG
from typing import Any, Protocol
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from w3lib.http import headers_raw_to_dict
from w3lib.url import canonicalize_url, safe_url_string

from saguru.extractors.base import Refused, Rejected
from saguru.pipelines.archives import MAX_DOCUMENT_BYTES as MAX_DOCUMENT_BYTES
from saguru.pipelines.archives import TOO_LARGE as TOO_LARGE
from saguru.pipelines.archives import Zip, gunzipped, is_asset, is_hidden, is_zip, member_url
from saguru.pipelines.items import charset_of
from saguru.pipelines.store import Store

OPEN_ZIPS = 8
_WARC_SUFFIXES = (".warc", ".warc.gz")
_ASSET_TYPES = ("image/", "font/", "audio/", "video/", "text/css", "javascript", "json")


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    body: bytes = field(repr=False)
    encoding: str | None
    fetched_at: str


class Unavailable(Exception):
    """A document cannot be had. ``passing`` says that a later run may get it."""

    def __init__(self, reason: str, *, passing: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.passing = passing


class LeftOut(Unavailable):
    """Not a failure: the file is no document."""


class Collection(Protocol):
    name: str

    def stamps(self) -> Iterator[tuple[str, str]]:
        """Each document's URL, with a text that changes when the document does."""

    def has(self, url: str) -> bool: ...

    def get(self, url: str) -> Fetched: ...


def path_of(source: str) -> Path:
    """A typed path or a ``file:`` URL. Links in it are not resolved, so URLs show what the user typed."""
    path = source
    if source.startswith("file:"):
        _, host, escaped, _, _ = urlsplit(source)
        share = f"//{host}" if host not in ("", "localhost") else ""
        # A name from a Windows zip may be in any encoding.
        path = url2pathname(share + escaped) if os.name == "nt" else os.fsdecode(unquote_to_bytes(escaped))
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def open_collection(path: Path, is_output: Callable[[Path], bool] = lambda _: False) -> Collection:
    """For a single file, the folder around it: that is as far as its links may lead."""
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        is_address = any(part.startswith("www.") for part in path.parts)
        raise Unavailable(f"no such file or folder: {path}" + "; a URL starts with https://" * is_address)
    if is_warc(path):
        return Warc(path)
    if _is_zip_file(path):
        return ZipFile(path)
    return Folder(path if path.is_dir() else path.parent, is_output)


def holds_many(path: Path) -> bool:
    return os.path.isdir(path) or is_warc(path) or _is_zip_file(path)  # noqa: PTH112


def _is_zip_file(path: Path) -> bool:
    try:
        if not path.is_file():  # A look into a pipe would use it up.
            return False
        with path.open("rb") as file:
            return is_zip(file, path.name)
    except OSError:
        return False


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"cannot read the file: {error.strerror}") from error
    except Rejected as rejection:
        raise (Unavailable if isinstance(rejection, Refused) else LeftOut)(str(rejection)) from rejection


def is_warc(path: Path) -> bool:
    return path.name.lower().endswith(_WARC_SUFFIXES)


def iso_time(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="seconds")


class Folder:
    """Its files, and the documents of any WARCs and ZIPs among them."""

    def __init__(self, root: Path, is_output: Callable[[Path], bool] = lambda _: False) -> None:
        self.root = root
        self.name = str(root)
        self.outputs = 0  # the files that were left out as our own
        self._is_output = is_output
        self._warcs: list[Warc] = []
        self._zip = lru_cache(OPEN_ZIPS)(ZipFile)

    def stamps(self) -> Iterator[tuple[str, str]]:
        """What cannot be opened is listed like a document, so that it is reported."""
        self._warcs, self.outputs = [], 0
        closed: list[OSError] = []
        for folder, subfolders, names in os.walk(self.root, onerror=closed.append):
            subfolders[:] = sorted(name for name in subfolders if not is_hidden(name))
            for name in sorted(names):
                if not is_hidden(name) and not is_asset(name):
                    yield from self._stamps_of(Path(folder, name))
        yield from ((Path(error.filename).as_uri(), "") for error in closed)

    def _stamps_of(self, path: Path) -> Iterator[tuple[str, str]]:
        try:
            status = path.stat()
        except OSError:
            yield path.as_uri(), ""
            return
        if not S_ISREG(status.st_mode):
            return
        if is_warc(path):
            self._warcs.append(Warc(path))
            yield from self._warcs[-1].stamps()
        elif self._is_output(path):
            self.outputs += 1
        elif _is_zip_file(path):
            yield from self._zip(path).stamps()
        else:
            yield path.as_uri(), f"{status.st_mtime_ns} {status.st_size}"

    def has(self, url: str) -> bool:
        if not url.startswith("file:"):
            return any(warc.has(url) for warc in self._warcs)
        if urlsplit(url).netloc != urlsplit(self.root.as_uri()).netloc:  # Even a look at another share connects to it.
            return False
        path = self._file(url)
        # A page's link may not lead out of the folder, whether by ".." or by a symbolic link.
        return os.path.isfile(path) and path.resolve().is_relative_to(self.root.resolve())  # noqa: PTH113

    def get(self, url: str) -> Fetched:
        if not url.startswith("file:"):
            return next(warc for warc in self._warcs if warc.has(url)).get(url)
        path = self._file(url)
        if "#" in url:
            return self._zip(path).get(url)
        with _reading():
            status = path.stat()
            if status.st_size > MAX_DOCUMENT_BYTES:
                raise Unavailable(TOO_LARGE)
            return Fetched(path.as_uri(), gunzipped(path.read_bytes()), None, iso_time(status.st_mtime))

    @staticmethod
    def _file(url: str) -> Path:
        path = path_of(url)
        return path / "index.html" if os.path.isdir(path) else path  # noqa: PTH112


class ZipFile:
    """A ZIP on disk, read a member at a time. A member's URL is the file's, with its name after a ``#``."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)
        self._names: dict[str, str] = {}
        self._damage: Unavailable | None = None
        try:
            with _reading():
                self._changed = path.stat().st_mtime
                file = path.open("rb")
                weakref.finalize(self, file.close)
                self._zip = Zip(file)
                self._names = {member_url(path.as_uri(), name): name for name in self._zip.documents()}
        except Unavailable as fault:
            self._damage = fault

    def stamps(self) -> Iterator[tuple[str, str]]:
        for url, name in self._names.items():
            yield url, f"{self._zip.members[name].CRC} {self._zip.members[name].file_size}"
        if self._damage:
            yield member_url(self.path.as_uri(), ""), ""

    def has(self, url: str) -> bool:
        return url in self._names

    def get(self, url: str) -> Fetched:
        if url not in self._names:
            raise Unavailable(self._damage.reason if self._damage else "no such file in the archive")
        with _reading():
            return Fetched(url, self._zip.read_document(self._names[url]), None, iso_time(self._changed))


class Warc:
    """The last successful capture of each URL."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)
        self.damage: str | None = None

    @cached_property
    def _captures(self) -> dict[str, tuple[str, int]]:
        from warcio.archiveiterator import ArchiveIterator
        from warcio.exceptions import ArchiveLoadFailed

        captures = {}
        try:
            with self.path.open("rb") as file:
                records = ArchiveIterator(file)
                for record in records:
                    if url := _document_url(record):
                        captures[canonicalize_url(url)] = (url, records.get_record_offset())
        except (ArchiveLoadFailed, OSError, EOFError, ValueError, AttributeError, zlib.error) as error:
            self.damage = f"{self.path.name} is damaged ({' '.join(str(error).split())[:120]})"
        return captures

    def stamps(self) -> Iterator[tuple[str, str]]:
        changed = self.path.stat().st_mtime_ns if self._captures else 0
        for url, offset in self._captures.values():
            yield url, f"{changed} {offset}"
        if self.damage:  # Listed like a document, so that it is reported and costs nothing else.
            yield f"warc:{self.path.name}", ""

    def has(self, url: str) -> bool:
        try:
            return canonicalize_url(url) in self._captures or url == f"warc:{self.path.name}"
        except ValueError:
            return False

    def get(self, url: str) -> Fetched:
        from warcio.archiveiterator import ArchiveIterator

        if self.damage and url.startswith("warc:"):
            raise Unavailable(self.damage)
        url, offset = self._captures[canonicalize_url(url)]
        with self.path.open("rb") as file:
            file.seek(offset)
            record = next(ArchiveIterator(file))
            body = record.content_stream().read(MAX_DOCUMENT_BYTES + 1)
            if record.raw_stream.limit and len(body) <= MAX_DOCUMENT_BYTES and not record.raw_stream.read(1):
                raise Unavailable(f"{self.path.name} is cut short")
        if len(body) > MAX_DOCUMENT_BYTES:
            raise Unavailable(TOO_LARGE)
        captured = record.rec_headers.get_header("WARC-Date", "").replace("Z", "+00:00")
        return Fetched(url, body, charset_of(_content_type(record)), captured)


def _content_type(record: Any) -> str:
    return str((record.http_headers or record.rec_headers).get_header("Content-Type", ""))


def _document_url(record: Any) -> str | None:
    url = str(record.rec_headers.get_header("WARC-Target-URI", ""))
    succeeded = record.rec_type == "response" and record.http_headers and record.http_headers.get_statuscode() == "200"
    is_asset = any(kind in _content_type(record) for kind in _ASSET_TYPES) or url.endswith("/robots.txt")
    return url if (succeeded or record.rec_type == "resource") and url.startswith("http") and not is_asset else None


class EarlierCrawls:
    name = "store"

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def stamps(self) -> Iterator[tuple[str, str]]:
        yield from self._db.execute(
            "SELECT url, CAST(used AS TEXT) FROM pages WHERE body != x'' ORDER BY url"
        ).fetchall()

    def has(self, url: str) -> bool:
        return self._row(url) is not None

    def get(self, url: str) -> Fetched:
        if not (row := self._row(url)):
            raise Unavailable("no longer in the store")
        url, headers, body, used = row
        content_type = b"".join(headers_raw_to_dict(headers).get(b"Content-Type", []))
        return Fetched(url, zlib.decompress(body), charset_of(content_type.decode("latin-1")), iso_time(used))

    def _row(self, url: str) -> Any:
        query = "SELECT url, headers, body, used FROM pages WHERE url = ?"
        row = self._db.execute(query, (safe_url_string(url),)).fetchone()
        if row and not row[2]:  # a redirect, with its target in place of the headers
            row = self._db.execute(query, (row[1].decode(),)).fetchone()
        return row if row and row[2] else None
