import argparse
from collections import Counter
from typing import TYPE_CHECKING

from saguru.cluster.command import ClusterCommand
from saguru.crawler.status.terminal import counted, printable

if TYPE_CHECKING:
    from redis import Redis

    from saguru.cluster.runs import Run


class Command(ClusterCommand):
    def syntax(self) -> str:
        return "[RUN] [--retry RUN | --forget RUN]"

    def short_desc(self) -> str:
        return "Show the progress and failures of submitted runs"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--retry", metavar="RUN", help="queue a run's failed batches again")
        action.add_argument("--forget", metavar="RUN", help="delete a run and its results from Redis")

    def run_on(self, redis: "Redis", args: list[str], opts: argparse.Namespace) -> None:
        from rq import Worker

        from saguru.cluster.connection import queue_on
        from saguru.cluster.runs import Run, state_of

        if opts.forget:
            Run.load(redis, opts.forget).forget(redis)
        for job in Run.load(redis, opts.retry).jobs(redis) if opts.retry else ():
            if job and state_of(job) == "failed":
                job.requeue()
        for run in [Run.load(redis, name) for name in args] or Run.all(redis):
            print(printable(_describe(run, redis)))
        print(counted(Worker.count(queue=queue_on(redis)), "worker"))


def _describe(run: "Run", redis: "Redis") -> str:
    from saguru.cluster.runs import state_of, why_failed

    states: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    for job in run.jobs(redis):
        states[state := state_of(job)] += 1
        if job and state == "done":
            totals.update(job.meta["seeds"], records=job.meta["records"])
        elif job and state == "failed":
            failures[why_failed(job)] += 1
    batches = ", ".join(f"{count:,} {state}" for state, count in sorted(states.items()))
    seeds = ", ".join(f"{totals[outcome]:,} {outcome}" for outcome in ("found", "empty", "failed"))
    lines = [
        f"{run.id}: {counted(run.batches, 'batch', 'batches')} ({batches})",
        f"  {totals['total']:,}/{counted(run.seeds, 'seed')} ({seeds}), {counted(totals['records'], 'record')}",
    ]
    return "\n".join(lines + [f"  {counted(n, 'batch', 'batches')} failed: {why}" for why, n in failures.most_common()])
