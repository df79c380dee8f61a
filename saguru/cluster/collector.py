"""A run's results, sent through the pipelines as if this machine had crawled them."""

from typing import Any

from redis import Redis
from rq.job import Job

from saguru.cluster.batches import records_of
from saguru.cluster.runs import Run, state_of, why_failed
from saguru.crawler.base_spider import BaseSpider
from saguru.crawler.status.summary import Summary
from saguru.pipelines.items import Batch
from saguru.pipelines.ledger import Ledger

_GROUPS = {"gave_nothing": "nothing", "failures": "failures"}


class Collector(BaseSpider):
    name = "collect"

    def __init__(self, run: Run, redis: Redis, kinds: tuple[str, ...]) -> None:
        super().__init__()
        self._run = run
        self._redis = redis
        self.kinds = kinds  # type: ignore[misc]
        self.job = run.id

    async def _work(self) -> None:
        self._ledger = Ledger.of(self.crawler)
        self._ledger.count("seeds/total", self._run.seeds)
        self._ledger.count("seeds/bad_rows", self._run.bad_rows)
        for job in filter(None, self._run.jobs(self._redis)):
            if state_of(job) == "done":
                result = job.return_value()
                assert result
                self._tally(result["summary"])
                await self.submit(Batch(sorted(records_of(result), key=lambda record: record["seed_number"])))
            else:
                self._tally(_summary_of_failed(job))

    def _tally(self, facts: dict[str, Any]) -> None:
        for name in ("queries", "pages", "rendered", "not_rendered", "unread", "own_sites"):
            self._ledger.count(name, facts.get(name, 0))
        for outcome in ("found", "empty", "failed"):
            self._ledger.count(f"seeds/{outcome}", facts["seeds"].get(outcome, 0))
        for name, group in _GROUPS.items():
            for reason, count in facts.get(name, {}).items():
                self._ledger.count(f"{group}/{reason}", count)
        for url, problem in facts.get("refused", {}).items():
            self._ledger.note_refused(url, problem)
        summary = self.crawler.get_extension(Summary)
        assert summary
        for entry in facts["seeds_without_records"]:
            summary.add_unanswered(entry)


def _summary_of_failed(job: Job) -> dict[str, Any]:
    why, rows = f"its batch failed: {why_failed(job)}", job.args[-1]
    entries = [
        {"seed": row["keyword"] or row.get("source"), "outcome": "failed", "why": why, "row": row} for row in rows
    ]
    return {"seeds": {"failed": len(rows)}, "seeds_without_records": entries}
