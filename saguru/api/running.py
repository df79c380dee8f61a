"""A crawl as one call. It runs in a child process, since Scrapy's reactor starts only once."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from saguru.crawler.extras import how_to_install

_START = "import sys; sys.path[:] = sys.argv[1:]; from saguru.api.running import serve; serve()"
_DONE, _SEEDS_FAILED = 0, 3
SHOWN_SEEDS = 5
LAST_LINES = 5


class CrawlFailed(Exception):
    """The run gave no answer. The message is the reason, and ``summary`` has what is known of the run."""

    def __init__(self, reason: str, summary: dict[str, Any] | None = None) -> None:
        super().__init__(reason)
        self.summary = summary or {}


class Records(list[dict[str, Any]]):
    """A run's records, with its ``summary``, and as ``log`` what the command would have printed."""

    def __init__(self, records: Iterable[dict[str, Any]], summary: dict[str, Any], log: str) -> None:
        super().__init__(records)
        self.summary = summary
        self.log = log

    def __await__(self) -> Generator[None, None, Self]:
        """``crawl`` cannot know that it will be awaited, so the run is over by now."""
        yield from ()
        return self


def crawl(spider: str | type, /, *, settings: Mapping[str, Any] | None = None, **arguments: Any) -> Records:
    """Run a spider with its arguments. ``seeds`` may also be a DataFrame, or a list of dicts or keywords."""
    with _started(spider, settings or {}, arguments) as (process, folder):
        return _warned(_records(process.wait(), folder))


async def crawl_async(spider: str | type, /, *, settings: Mapping[str, Any] | None = None, **arguments: Any) -> Records:
    """As ``crawl``, while the loop goes on. Cancelling it ends the run."""
    return _warned(await crawl_quietly(spider, settings or {}, arguments))


async def crawl_quietly(spider: str | type, settings: Mapping[str, Any], arguments: Mapping[str, Any]) -> Records:
    with _started(spider, settings, arguments) as (process, folder):
        while (code := process.poll()) is None:
            await asyncio.sleep(0.02)
        return await asyncio.to_thread(_records, code, folder)


def why_missing(summary: Mapping[str, Any]) -> str:
    """What kept a run from giving more, in a line."""
    seeds = summary.get("seeds_without_records", [])
    reasons = [summary.get("stopped"), *(f"{one['seed']}: {one['why']}" for one in seeds[:SHOWN_SEEDS])]
    reasons += [f"and {len(seeds) - SHOWN_SEEDS} more"] * (len(seeds) > SHOWN_SEEDS)
    if not seeds:
        reasons += [f"{reason} ×{count}" for reason, count in summary.get("failures", {}).items()]
    if bad_rows := summary.get("seeds", {}).get("bad_rows"):
        reasons.append(f"{bad_rows} of the seeds could not be used")
    if errors := summary.get("pipeline_errors"):
        reasons.append(f"an item pipeline failed on {errors} of the records")
    if summary.get("not_rendered"):
        reasons.append(f"A browser could read it. {how_to_install('browser')}")
    return "; ".join(filter(None, reasons))


def _warned(records: Records) -> Records:
    if records.summary.get("exit_code") == _SEEDS_FAILED:
        warnings.warn(f"The crawl is incomplete: {why_missing(records.summary)}", RuntimeWarning, stacklevel=3)
    return records


@contextmanager
def _started(
    spider: str | type, settings: Mapping[str, Any], arguments: Mapping[str, Any]
) -> Iterator[tuple[subprocess.Popen[bytes], Path]]:
    with tempfile.TemporaryDirectory(prefix="saguru-") as name, Path(name, "log").open("wb") as log:
        words = json.dumps(_command(spider, dict(settings), dict(arguments), Path(name))).encode()
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
        # Its own session keeps Ctrl-C away: a run that ended in order would mark records as seen that nobody gets.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment, start_new_session=True
        ) as process:
            try:
                assert process.stdin
                with suppress(BrokenPipeError):  # The log says why it did not start.
                    process.stdin.write(words + b"\n")  # Other users can read a command line, and settings hold keys.
                    process.stdin.flush()
                yield process, Path(name)
            finally:
                process.kill()


def _command(spider: str | type, settings: dict[str, Any], arguments: dict[str, Any], folder: Path) -> list[str]:
    if isinstance(spider, type):
        if spider.__module__ == "__main__" or "<locals>" in spider.__qualname__:
            raise TypeError(f"the crawl runs in another process, so {spider.__name__} must be in a module of its own")
        settings["SPIDER_MODULES"], spider = spider.__module__, str(getattr(spider, "name", ""))
    if not isinstance(seeds := arguments.get("seeds"), str | os.PathLike | None):
        arguments["seeds"] = folder / "seeds.jsonl"
        arguments["seeds"].write_text(_seed_lines(seeds), encoding="utf-8")
    feeds = {str(uri): options for uri, options in settings.get("FEEDS", {}).items()}
    own = {"format": "jsonlines", "encoding": "utf-8", "overwrite": True, "store_empty": True}
    settings["FEEDS"] = feeds | {str(folder / "records.jsonl").replace("%", "%%"): own}
    settings["SAGURU_SUMMARY"] = folder / "summary.json"
    settings.setdefault("SAGURU_FAILED_SEEDS", folder / "failed.jsonl")
    words = ["crawl", spider]
    for option, values in (("-s", settings), ("-a", arguments)):
        words += [word for name, one in values.items() if one is not None for word in (option, f"{name}={_text(one)}")]
    return words


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return json.dumps(value, default=str)
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return ",".join(map(str, value)) if is_list else str(value)


def _seed_lines(seeds: Any) -> str:
    if hasattr(seeds, "convert_dtypes") and hasattr(seeds, "columns"):
        # A blank cell makes floats of a whole column, and 法人番号 would end in ".0".
        table = (seeds.reset_index() if any(seeds.index.names) else seeds).convert_dtypes()
        return str(table.to_json(orient="records", lines=True, date_format="iso", double_precision=15))
    rows = [seeds] if isinstance(seeds, Mapping) else seeds.to_dicts() if hasattr(seeds, "to_dicts") else seeds
    return "".join(json.dumps(_without_nan(row), default=str) + "\n" for row in rows)


def _without_nan(row: Any) -> Any:
    if isinstance(row, Mapping):
        return {name: _without_nan(value) for name, value in row.items()}
    return None if isinstance(row, float) and row != row else row


def _records(code: int, folder: Path) -> Records:
    def read(name: str) -> str:
        return (folder / name).read_text("utf-8", "replace") if (folder / name).exists() else ""

    summary, log = json.loads(read("summary.json") or "{}"), read("log")
    if code not in (_DONE, _SEEDS_FAILED):
        last_words = "\n".join(log.splitlines()[-LAST_LINES:])
        raise CrawlFailed(why_missing(summary) or last_words or f"the crawl ended with status {code}", summary)
    if summary:
        summary["feeds"] = [feed for feed in summary["feeds"] if str(folder) not in feed]
        if str(folder) in (summary["failed_seeds_file"] or ""):
            summary["failed_seeds_file"] = None
    log = "".join(
        line for line in log.splitlines(keepends=True) if not line.startswith(("Feed: ", "To try the failed"))
    )
    return Records(map(json.loads, filter(None, read("records.jsonl").split("\n"))), summary, log)


def serve() -> None:
    """The child. It takes its command from its standard input, and ends when that closes, as its caller has gone."""
    from saguru.cli import main

    caller = os.fdopen(os.dup(0), "rb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.argv[:] = ["saguru", *json.loads(caller.readline())]
    threading.Thread(target=lambda: (caller.read(), os._exit(1)), daemon=True).start()
    main()
