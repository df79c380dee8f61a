"""The posts of a path: a file, or the files of a folder or ZIP as one stream. No file is left out without a word."""

import io
import logging
import os
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from saguru.crawler.sources.sheets import MAX_UNPACKED_BYTES
from saguru.crawler.streams.files import READ_ERRORS, PostFile, suffix_of, unpacked
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.pipelines.archives import Zip, is_hidden, is_zip
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.posts.fields import NoPosts

logger = logging.getLogger(__name__)

LEFT_OUT = "files left out"
OWN_FEEDS = "saguru's own files left out"
NAMED_FILES = 20
DEEPEST_ZIP = 3

_RECORDS = ("json", "jsonl", "ndjson", "js", "csv", "tsv", "xlsx", "rss", "atom", "rdf", "xml")
# Their content decides. Any other name may be a backup's, whose posts would count twice.
_UNTELLING = re.compile(r"txt|log|dat|tab|jl|xlsm?|zip|\d*")
_OTHER_NAME = "its name is not that of JSON, CSV, TSV, XLSX, RSS, Atom, text or ZIP"


class _File(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]


class PostSource:
    """What is skipped is counted in ``notes``."""

    def __init__(self, options: Options, notes: Counter[str], is_own: Callable[[Path], bool] = lambda _: False) -> None:
        self._options = options
        self._notes = notes
        self._is_own = is_own
        self._left_out: dict[str, str] = {}
        self._own: set[Path] = set()
        self._loose: defaultdict[str, set[Path]] = defaultdict(set)  # a folder's files, by name

    def of_path(self, path: Path) -> Iterator[Timed | str]:
        if path.is_dir():
            yield from self._together(str(path), partial(self._in_folder, path))
            return
        try:
            with path.open("rb", buffering=0) as file:
                yield from self.of_file(file, str(path))
        except OSError as error:
            raise CannotRun(f"Cannot read {path}: {error.strerror}") from error

    def of_file(self, file: Any, name: str, *, is_pipe: bool = False) -> Iterator[Timed | str]:
        try:
            content = _opened(file, name)
        except READ_ERRORS as error:
            raise CannotRun(f"Cannot read {name}: {error}") from error
        if isinstance(content, Zip):
            yield from self._together(name, partial(self._in_zip, content, name))
        else:
            yield from PostFile(name, self._options, self._notes, is_pipe).read(content)

    def _together(self, name: str, files: Callable[[], Iterator[_File]]) -> Iterator[Timed | str]:
        """Plain text counts only where nothing else does: among files of records it is a read-me."""
        self._problem: CannotRun | None = None
        self._has_records = self._has_read = False
        yield from self._read_all(files(), plain=False)
        if not self._has_records and not self._has_read:
            yield from self._read_all(files(), plain=True)
        if not self._has_read:  # a folder of nothing but feeds, as of the reviews that another spider found
            own, self._own = sorted(self._own), set()
            yield from self._read_all((_File(str(path), partial(io.FileIO, path)) for path in own), plain=False)
        for path in sorted(self._own):
            logger.info("%s is left out: saguru wrote it.", path)
        if not self._has_read:
            others = "".join(f" {file}: {why}." for file, why in list(self._left_out.items())[:3])
            raise self._problem or CannotRun(f"{name} has no file of posts.{others}")
        self._notes.update({LEFT_OUT: len(self._left_out), OWN_FEEDS: len(self._own)})
        by_reason = sorted(self._left_out.items(), key=lambda pair: pair[1] == _OTHER_NAME)
        for file, why in by_reason[:NAMED_FILES]:
            logger.warning("%s is left out: %s.", file, why.rstrip("."))
        for file, why in by_reason[NAMED_FILES:]:
            logger.info("%s is left out: %s.", file, why.rstrip("."))
        if more := len(by_reason[NAMED_FILES:]):
            logger.warning("%d more files are left out. -L INFO names them.", more)

    def _read_all(self, files: Iterator[_File], *, plain: bool, depth: int = 0) -> Iterator[Timed | str]:
        for file in files:
            suffix = suffix_of(file.name)
            if suffix not in _RECORDS and not _UNTELLING.fullmatch(suffix):
                self._left_out[file.name] = _OTHER_NAME
                continue
            self._has_records |= suffix in _RECORDS
            try:
                with file.open() as raw:
                    yield from self._read(_opened(raw, file.name), file.name, plain=plain, depth=depth)
            except NoPosts as problem:  # a manifest, or an earlier run's feed
                self._problem = self._problem or problem
                self._left_out[file.name] = str(problem).replace(file.name, "it")
            except READ_ERRORS as error:
                raise CannotRun(f"Cannot read {file.name}: {getattr(error, 'strerror', None) or error}") from error

    def _read(self, content: Any, name: str, *, plain: bool, depth: int) -> Iterator[Timed | str]:
        if isinstance(content, Zip):
            if depth == DEEPEST_ZIP:
                raise CannotRun(f"{name} lies too deep among ZIP files. Unpack it.")
            yield from self._read_all(self._in_zip(content, name), plain=plain, depth=depth + 1)
            return
        file = PostFile(name, self._options, self._notes, is_among_others=True)
        for post in file.read(content):
            if file.is_plain and not (plain and suffix_of(name) == "txt"):
                self._left_out[name] = "it is plain text, which counts only in a folder of .txt files"
                return
            self._has_read = True
            yield post
        self._left_out.pop(name, None)
        self._has_read |= suffix_of(name) in _RECORDS  # A day may have no posts.

    def _in_folder(self, folder: Path) -> Iterator[_File]:
        def refuse(error: OSError) -> None:
            raise CannotRun(f"Cannot read {error.filename}: {error.strerror}")

        paths, walked = [], {folder.resolve()}
        for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
            for name in sorted(folders):
                if is_hidden(name) or (real := Path(parent, name).resolve()) in walked:
                    folders.remove(name)
                else:
                    walked.add(real)
            paths += [Path(parent, name) for name in names if not is_hidden(name)]
        for path in paths:
            self._loose[path.name].add(path)
        for path in sorted(paths):
            if not path.is_file():
                self._left_out[str(path)] = "it is a broken link, or not a regular file"
            elif self._is_own(path):
                self._own.add(path)
            else:
                yield _File(str(path), partial(io.FileIO, path))

    def _in_zip(self, archive: Zip, name: str) -> Iterator[_File]:
        for path, entry in archive.members.items():
            if any(_is_copy(entry, loose) for loose in self._loose.get(PurePosixPath(path).name, ())):
                self._left_out[f"{name}/{path}"] = "the folder also has it unpacked"
            else:
                yield _File(f"{name}/{path}", partial(archive.open, path))


def _opened(file: Any, name: str) -> io.BufferedReader | Zip:
    """A workbook is a ZIP too, but one file."""
    content = unpacked(file)
    if not content.peek().startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return content
    if not (isinstance(content.raw, io.FileIO) and content.seekable()):  # A ZIP is read from its end.
        if len(data := content.read(MAX_UNPACKED_BYTES + 1)) > MAX_UNPACKED_BYTES:
            raise CannotRun(f"{name} is a ZIP of over {MAX_UNPACKED_BYTES // 2**20} MiB. Give it as a file of its own.")
        content = io.BufferedReader(io.BytesIO(data))
    if is_zip(content, name):
        return Zip(content, streamed=True)
    content.seek(0)
    return content


def _is_copy(entry: zipfile.ZipInfo, path: Path) -> bool:
    if not path.is_file() or path.stat().st_size != entry.file_size:
        return False
    crc = 0
    with path.open("rb") as file:
        while piece := file.read(2**20):
            crc = zlib.crc32(piece, crc)
    return crc == entry.CRC
