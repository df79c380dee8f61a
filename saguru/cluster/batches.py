"""One batch: an ordinary crawl, in a process that RQ has forked for it."""

import base64
import gzip
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydispatch import dispatcher
from redis import Redis
from rq import Worker, get_current_job
from rq.job import Job
from scrapy.cmdline import execute
from scrapy.utils.project import get_project_settings

from saguru.cluster.connection import queue_on
from saguru.crawler.search.budget import BUDGET_SPENT, query_sent
from saguru.crawler.status.outcome import Exit
from saguru.pipelines.records import Record

MISSED_HEARTBEATS = 4
# RQ listens for this much less than its worker_ttl before it looks for abandoned jobs.
_RQ_LISTEN_MARGIN = 15

# What `saguru worker -s` was given. The fork carries it, so keys and passwords stay on their machine.
_worker_settings: dict[str, Any] = {}


class BatchFailed(Exception):
    """The crawl could not run or was broken off. RQ gives the batch to a worker again."""


def crawl_batch(
    spider: str, arguments: dict[str, str], submitted: dict[str, str], rows: list[dict[str, Any]]
) -> dict[str, Any]:
    job = get_current_job()
    if job and "max_queries" in arguments:
        arguments = arguments | {"max_queries": str(max(int(arguments["max_queries"]) - _count_queries(job), 0))}
    with tempfile.TemporaryDirectory(prefix="saguru-") as name:
        seeds, feed, summary = (Path(name, file) for file in ("seeds.jsonl", "records.jsonl", "summary.json"))
        seeds.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        settings = get_project_settings()
        own = {"SAGURU_TURNS": "saguru.cluster.connection.SharedTurns", "SAGURU_SUMMARY": str(summary)}
        settings.setdict(submitted | _worker_settings | own, "cmdline")
        words = [word for pair in (arguments | {"seeds": str(seeds)}).items() for word in ("-a", "=".join(pair))]
        try:
            execute(["saguru", "crawl", spider, "-O", str(feed), *words], settings)
        except SystemExit as end:
            if not summary.exists():
                raise BatchFailed(f"the crawl ended with status {end.code}") from None
        facts = json.loads(summary.read_text(encoding="utf-8"))
        # A batch that has spent its budget is done: its other seeds are among the failed ones.
        has_failed = facts["stopped"] and not facts["stopped"].startswith(BUDGET_SPENT)
        if has_failed or facts["exit_code"] == Exit.INTERRUPTED:
            raise BatchFailed(facts["stopped"] or "interrupted")
        if job:  # for `saguru status`, which should not have to load every result
            job.meta = {"seeds": facts["seeds"], "records": facts["records"]}
            job.save_meta()  # type: ignore[no-untyped-call]
        records = feed.read_bytes() if feed.exists() else b""
        return {"summary": facts, "records": base64.b64encode(gzip.compress(records, 6)).decode()}


def _count_queries(job: Job) -> int:
    """Counts in Redis from now on, so that a batch's tries share one budget. Gives what the earlier ones sent."""

    def count(step: int = 1) -> Any:
        return job.connection.hincrby(job.key, "saguru_queries", step)

    dispatcher.connect(count, query_sent, weak=False)
    return int(count(0))


def records_of(result: dict[str, Any]) -> Iterator[Record]:
    return map(json.loads, gzip.decompress(base64.b64decode(result["records"])).splitlines())


class _Batch(Job):
    @property
    def func(self) -> Any:
        """Whatever a job names: its submitter may be of another version, and nothing else may run here."""
        return crawl_batch


class _Worker(Worker):
    def get_heartbeat_ttl(self, job: Job, working_time: float = 0.0) -> int:
        return int(MISSED_HEARTBEATS * self.job_monitoring_interval)

    def subscribe(self) -> None:
        """We send no RQ commands, and their listener can hold up a worker's exit for a minute."""


def work(redis: Redis, settings: dict[str, str], heartbeat: int, burst: bool) -> None:
    """Runs batches until Ctrl-C, or with ``burst`` until none waits."""
    _worker_settings.update(settings)
    worker = _Worker(
        [queue_on(redis)],
        connection=redis,
        serializer="json",
        job_class=_Batch,
        job_monitoring_interval=heartbeat,
        maintenance_interval=heartbeat,
        worker_ttl=heartbeat + _RQ_LISTEN_MARGIN,
    )
    worker.work(burst=burst, logging_level="WARNING")
