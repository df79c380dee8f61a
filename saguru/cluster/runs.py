"""A run: one seed file, cut into batches that wait in Redis."""

import json
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Self

from redis import Redis
from rq import Retry
from rq.job import Job, JobStatus

from saguru.cluster.connection import queue_on
from saguru.crawler.seeds.queue import SeedQueue, as_row
from saguru.pipelines.errors import CannotRun

KEEP_SECONDS = 30 * 86_400
RETRIES = 3
_TASK = "saguru.cluster.batches.crawl_batch"
_JOBS_AT_ONCE = 100
_ENDED_BADLY = (JobStatus.FAILED, JobStatus.STOPPED, JobStatus.CANCELED)


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    spider: str
    seeds: int
    bad_rows: int
    batches: int

    @classmethod
    def submit(
        cls,
        redis: Redis,
        spider: str,
        arguments: dict[str, str],
        settings: dict[str, str],
        seeds: SeedQueue,
        size: int,
        budgets: list[int] | None,
    ) -> Self:
        name = f"{spider}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        run = cls(name, spider, seeds.count, seeds.bad_rows, -(-seeds.count // size))
        redis.set(f"saguru:run:{run.id}", json.dumps(asdict(run)))
        rows, queue = map(as_row, seeds), queue_on(redis)
        for number in range(run.batches):
            own = arguments | {"max_queries": str(budgets[number])} if budgets else arguments
            queue.enqueue_call(
                _TASK,
                (spider, own, settings, list(islice(rows, size))),
                job_id=f"{run.id}-{number}",
                description=f"batch {number + 1} of {run.batches}",
                timeout=-1,  # A polite batch may take hours; heartbeats show that it is alive.
                result_ttl=KEEP_SECONDS,
                failure_ttl=KEEP_SECONDS,
                retry=Retry(RETRIES),
            )
        return run

    @classmethod
    def load(cls, redis: Redis, name: str) -> Self:
        stored: Any = redis.get(f"saguru:run:{name}")
        if stored is None:
            raise CannotRun(f"There is no run {name!r}. `saguru status` lists them.")
        return cls(**json.loads(stored))

    @classmethod
    def all(cls, redis: Redis) -> list[Self]:
        return [cls.load(redis, key.decode().split(":", 2)[2]) for key in sorted(redis.scan_iter("saguru:run:*"))]

    def jobs(self, redis: Redis) -> Iterator[Job | None]:
        """In the seeds' order. None stands for a batch that has expired or was never queued."""
        for first in range(0, self.batches, _JOBS_AT_ONCE):
            ids = [f"{self.id}-{number}" for number in range(first, min(first + _JOBS_AT_ONCE, self.batches))]
            yield from Job.fetch_many(ids, redis, serializer="json")

    def states(self, redis: Redis) -> Counter[str]:
        return Counter(map(state_of, self.jobs(redis)))

    def forget(self, redis: Redis) -> None:
        for job in filter(None, self.jobs(redis)):
            job.delete()
        redis.delete(f"saguru:run:{self.id}")


def state_of(job: Job | None) -> str:
    if job is None:
        return "missing"
    status = job.get_status(refresh=False)
    if status in _ENDED_BADLY:
        return "failed"
    return {JobStatus.FINISHED: "done", JobStatus.STARTED: "running"}.get(status, "waiting")


def why_failed(job: Job) -> str:
    result = job.latest_result()
    last_line = ((result and result.exc_string) or "its worker died").strip().splitlines()[-1]
    return last_line.partition("BatchFailed: ")[2] or last_line
