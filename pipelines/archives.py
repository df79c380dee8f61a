"""ZIP and gzip around documents: one layer, within limits that are checked before anything is unpacked."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import IO, Any, NamedTuple
from urllib.parse import quote, urldefrag

from saguru.extractors.base import Refused, Rejected
from saguru.extractors.text import decode
from saguru.pipelines.own_output import Head

MAX_DOCUMENT_BYTES = 64 * 2**20
MAX_ARCHIVE_BYTES = 1024 * 2**20  # unpacked
MAX_RATIO = 200  # of a ZIP that unpacks to more than one document may; pages and tables shrink far less
STREAMED_BYTES = 512 * 2**20  # may be unpacked, whatever the ratio
MAX_MEMBERS = 20_000
MAX_DIRECTORY_BYTES = 8 * 2**20  # zipfile reads the whole directory before its members can be counted.
TOO_LARGE = f"over {MAX_DOCUMENT_BYTES // 2**20} MiB"
OWN_OUTPUT = "saguru's own output"

_DAMAGED = "archive is cut short or damaged"
_TOO_MANY = f"archive has over {MAX_MEMBERS:,} files"
_UNSUPPORTED = "archive format not supported"
_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_ARCHIVES = re.compile(rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|..-lh\d-|.{257}ustar[ \0]", re.S)
# Workbooks and other Office files are ZIPs too.
_OFFICE_PARTS = frozenset({"[content_types].xml", "xl/workbook.xml", "_rels/.rels", "mimetype", "content.xml"})
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)
# What a browser saves beside a page, and other files that no extractor reads.
_ASSET = re.compile(
    r"\.(?:css|m?js|map|jsonl?|svgz?|ico|woff2?|ttf|otf|eot|mp[34]|m4[av]|mov|webm|wav|download|ダウンロード|pyc?"
    r"|db(?:-wal|-shm|-journal)?|lock|partial|parquet|graphml)(?:\.gz)?$",
    re.IGNORECASE,
)


def is_hidden(name: str) -> bool:
    """Of a file or a folder. They hold copies and locks, as Jupyter's checkpoints and Excel's ``~$`` files do."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def is_asset(name: str) -> bool:
    return _ASSET.search(name) is not None


class Zip:
    """Its files by name. Everything here raises ``Refused`` for what cannot be read."""

    def __init__(self, file: IO[bytes], *, streamed: bool = False) -> None:
        """Members that are ``streamed`` are never held whole, so only their ratio is limited."""
        _check_directory(file)
        try:
            self._zip = zipfile.ZipFile(file)
        except _FAULTS as error:
            raise Refused(_DAMAGED, str(error)) from error
        entries = self._zip.infolist()
        if len(entries) > MAX_MEMBERS:
            raise Refused(_TOO_MANY, "unpack it, and give the folder")
        self.members: dict[str, zipfile.ZipInfo] = {}
        for number, (name, entry) in enumerate(sorted(zip(_names(entries), entries, strict=True), key=lambda e: e[0])):
            if not name.endswith("/") and not any(is_hidden(part) for part in name.split("/") if part.strip(".")):
                self.members[f"{name} ({number})" if name in self.members else name] = entry
        sizes = (entry.file_size for entry in self.members.values())
        # A member past the limit of a document is refused alone, and never unpacked.
        size = sum(one for one in sizes if streamed or one <= MAX_DOCUMENT_BYTES)
        plausible = MAX_RATIO * file.seek(0, 2)
        limit = min(MAX_ARCHIVE_BYTES, max(MAX_DOCUMENT_BYTES, plausible))
        limit = max(STREAMED_BYTES, plausible) if streamed else limit
        if size > limit:
            raise Refused("archive unpacks to too much", f"over {limit // 2**20} MiB; unpack it, and give the folder")

    def documents(self) -> list[str]:
        if names := [name for name in self.members if not is_asset(name)]:
            return names
        raise Refused("archive holds no document")

    def open(self, name: str) -> IO[bytes]:
        entry = self.members[name]
        if entry.flag_bits & _ENCRYPTED:
            raise Refused("archive is encrypted", "unpack it with its password")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others.
            raise Refused(_UNSUPPORTED, "its method is not Deflate; unpack it")
        try:
            return self._zip.open(entry)
        except _FAULTS as error:
            raise Refused(_DAMAGED, str(error)) from error

    def read(self, name: str) -> bytes:
        if (size := self.members[name].file_size) > MAX_DOCUMENT_BYTES:
            raise Refused(TOO_LARGE)
        try:
            with self.open(name) as file:
                return _unnested(file.read(size + 1), name)
        except _FAULTS as error:
            raise Refused(_DAMAGED, str(error)) from error

    def read_document(self, name: str) -> bytes:
        """As in a folder, our own feeds are no documents. One that is all that the archive holds was meant."""
        body = self.read(name)
        if len(self.members) > 1 and Head.of(BytesIO(body)).is_ours:
            raise Rejected(OWN_OUTPUT)
        return body


def _check_directory(file: IO[bytes]) -> None:
    file.seek(max(file.seek(0, 2) - 2**16 - 22, 0))
    _, found, end_record = file.read().rpartition(_ZIP[1])
    if found and MAX_DIRECTORY_BYTES < int.from_bytes(end_record[8:12], "little") < 0xFFFFFFFF:
        raise Refused(_TOO_MANY, "unpack it, and give the folder")


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Japanese Windows writes names in CP932 and macOS in UTF-8, and neither says so."""
    unmarked = [entry.filename.encode("cp437") for entry in entries if not entry.flag_bits & _UTF8_NAME]
    decoded = iter(decode(b"\n".join(name.replace(b"\n", b" ") for name in unmarked)).split("\n"))
    names = (e.filename if e.flag_bits & _UTF8_NAME else next(decoded, e.filename) for e in entries)
    return [name.replace("\\", "/") for name in names]


def is_zip(file: IO[bytes], name: str) -> bool:
    """Whether it is a ZIP of documents. Only its name can tell a damaged one from a damaged workbook."""
    file.seek(0)
    if not file.read(4).startswith(_ZIP):
        return False
    try:
        _check_directory(file)
        return _OFFICE_PARTS.isdisjoint(part.replace("\\", "/").lower() for part in zipfile.ZipFile(file).namelist())
    except Refused:
        return True
    except _FAULTS:
        return name.lower().endswith(".zip")


def gunzipped(body: bytes, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    """Any other document is given back as it is."""
    if _OTHER_ARCHIVES.match(body):
        raise Refused(_UNSUPPORTED, "only ZIP and gzip are read; unpack it")
    if not body.startswith(_GZIP):
        return body
    try:
        inner = gzip.GzipFile(fileobj=BytesIO(body)).read(limit + 1)
    except _FAULTS as error:
        raise Refused(_DAMAGED, str(error)) from error
    if len(inner) > limit:
        raise Refused(f"over {limit // 2**20} MiB")
    return _unnested(inner, "")


def _unnested(body: bytes, name: str) -> bytes:
    if body.startswith((_GZIP, b"WARC/")) or _OTHER_ARCHIVES.match(body) or is_zip(BytesIO(body), name):
        raise Refused("archive inside an archive", "unpack it, and give the folder")
    return body


class Member(NamedTuple):
    url: str
    read: Callable[[], Any]


def member_url(archive_url: str, name: str) -> str:
    return f"{urldefrag(archive_url).url}#{quote(name, errors='replace')}"


def members_of(body: bytes | str, url: str) -> list[Member]:
    """The documents of a ZIP; of anything else, the one that it is or that its gzip holds."""
    if isinstance(body, str):
        return [Member(url, lambda: body)]
    if not is_zip(file := BytesIO(body), url):
        return [Member(url, partial(gunzipped, body))]
    archive = Zip(file)
    return [Member(member_url(url, name), partial(archive.read_document, name)) for name in archive.documents()]
