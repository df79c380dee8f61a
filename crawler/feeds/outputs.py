"""The files that a run writes, and the check that none of them replaces another or anything that the run reads."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from w3lib.url import file_uri_to_path

from saguru.pipelines.archives import is_asset, is_hidden
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.own_output import Head
from saguru.pipelines.registry import KINDS

FAILED_SUFFIX = ".failed.jsonl"
_PARAMETER = re.compile(r"%\((\w+)\)[-#0 +]*\d*[a-z]")
_TIME = r"\d{4}-\d\d-\d\dT[\d.+-]+"  # as Scrapy writes it
_VARYING = {"time": _TIME, "batch_time": _TIME, "batch_id": r"\d+", "kind": f"(?:{'|'.join(KINDS)})"}
_POSTS = re.compile(r"\.(?:jsonl?|js)(?:\.gz)?$", re.IGNORECASE)


def local_path(uri: str) -> Path | None:
    if uri.startswith("file:"):
        return Path(file_uri_to_path(uri))
    return None if "://" in uri or uri.startswith(("stdout:", "/dev/")) else Path(uri)


class Output(NamedTuple):
    what: str
    name: str  # an absolute path, which may hold parameters such as %(time)s
    fields: tuple[str, ...] = ()  # of a feed that is cut down to some

    @property
    def pattern(self) -> str:
        pieces = _PARAMETER.split(self.name)
        return "".join(_VARYING.get(text, ".*") if n % 2 else re.escape(text) for n, text in enumerate(pieces))

    def existing_files(self) -> list[Path]:
        """Those that it would replace or add to. A name with the time in it is always new."""
        if "time)" in self.name:
            return []
        wildcards = "*".join(map(glob.escape, _PARAMETER.split(self.name)[::2]))
        names = glob.glob(wildcards, include_hidden=True)  # noqa: PTH207
        return [Path(name) for name in names if re.fullmatch(self.pattern, name) and Path(name).is_file()]


def outputs_of(settings: BaseSettings, spider: Spider) -> list[Output]:
    def filled(parameter: re.Match[str]) -> str:
        is_known = parameter[1] not in _VARYING and hasattr(spider, parameter[1])
        return parameter[0] % {parameter[1]: getattr(spider, parameter[1])} if is_known else parameter[0]

    feeds = [
        Output("the feed", _absolute(_PARAMETER.sub(filled, str(path))), _fields(options, settings))
        for uri, options in settings.getdict("FEEDS").items()
        if (path := local_path(str(uri)))
    ]
    named = [
        Output(name, _absolute(os.path.expanduser(path) if name == "SAGURU_STORE" else path))  # noqa: PTH111
        for name in ("SAGURU_STORE", "SAGURU_SUMMARY", "SAGURU_FAILED_SEEDS")
        if (path := settings.get(name)) and not str(path).startswith("/dev/")
    ]
    failed = [Output("the list of failed seeds", feed.name + FAILED_SUFFIX) for feed in feeds]
    return feeds + named + failed * (not settings.get("SAGURU_FAILED_SEEDS"))


def _absolute(path: str | Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100


def _fields(options: Mapping[str, Any], settings: BaseSettings) -> tuple[str, ...]:
    fields = options.get("fields") or settings.getdictorlist("FEED_EXPORT_FIELDS") or ()
    return tuple(fields.values() if isinstance(fields, Mapping) else fields)


class OverwriteCheck:
    """An extension, so that it comes after the spider has read its seeds and before the store is opened."""

    def __init__(self, outputs: list[Output], spider: Spider) -> None:
        for one, other in combinations(outputs, 2):
            if os.path.realpath(one.name) == os.path.realpath(other.name) and one.what != other.what:
                raise CannotRun(f"{one.name} is both {one.what} and {other.what}. Give one of them another name.")
        existing = [(output, path) for output in outputs for path in output.existing_files()]
        inputs = list(getattr(spider, "input_files", ())) if existing else []
        for output, path in existing:
            if _would_destroy(output, path, inputs, getattr(spider, "is_stream", False)):
                raise CannotRun(f"{path} is the input, and would be overwritten. Give {output.what} another name.")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert crawler.spider
        return cls(outputs_of(crawler.settings, crawler.spider), crawler.spider)


def _would_destroy(output: Output, path: Path, inputs: list[Path], reads_posts: bool) -> bool:
    head = Head.of(path)
    if any(map(path.samefile, inputs)):
        is_retry = "failed" in output.what.lower() and head.names("seed_failure")
        return not is_retry
    if head.is_ours or head.is_blank or head.has_just(output.fields):  # a rerun into the source folder
        return False
    files = (
        file for file in _files_in(inputs) if not is_asset(file.name) or (reads_posts and _POSTS.search(file.name))
    )
    return any(file.exists() and path.samefile(file) for file in files)


def _files_in(folders: Iterable[Path]) -> Iterator[Path]:
    for root in folders:
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if not is_hidden(name)]
            yield from (Path(folder, name) for name in names if not is_hidden(name))
