"""Extraction off the reactor, in processes that can crash or hang at the cost of one page.

multiprocessing is not used: it would run a user's script again in each child, and one lost child
breaks its whole pool. Pickle only crosses the pipes between a crawl and its own children.
"""

import asyncio
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, TypeVar

from scrapy.settings import BaseSettings

T = TypeVar("T")

MAX_DEFAULT_WORKERS = 8

# The crawl's import path comes first, so that a project's own extractors and zipped eggs are found.
_START = "import sys; sys.path[:] = sys.argv[1:]; from saguru.pipelines.worker import serve; serve()"


def worker_count(settings: BaseSettings) -> int:
    if settings.get("SAGURU_WORKERS") is None:
        return min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS)
    return settings.getint("SAGURU_WORKERS")


class WorkerLost(Exception):
    def __init__(self, detail: str, timed_out: bool) -> None:
        super().__init__(detail)
        self.timed_out = timed_out


class Workers:
    def __init__(self, count: int) -> None:
        self._all = [_Worker() for _ in range(count)]
        # Last in, first out: a process starts only when those already started are busy.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count, initializer=_hold_signals)

    async def call(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        """Run a module's function in a worker. Raises ``WorkerLost`` if that dies or outlasts ``seconds``, unless 0."""
        return await asyncio.wrap_future(self._threads.submit(self._call, function, arguments, seconds))

    def _call(self, function: Callable[..., T], arguments: Sequence[Any], seconds: float) -> T:
        worker = self._idle.get()
        try:
            return worker.call(function, arguments, seconds)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.kill()
        self._threads.shutdown()
        for worker in self._all:
            worker.stop()


def _hold_signals() -> None:
    """A worker inherits its thread's mask, so a stop that is sent to every process cannot kill one as it starts."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., T], arguments: Sequence[Any], seconds: float) -> T:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-c", _START, *map(str, sys.path)]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        process = self._process
        assert process.stdin and process.stdout
        started = time.monotonic()
        try:
            process.stdin.write(pickle.dumps((function, arguments, seconds), pickle.HIGHEST_PROTOCOL))
            process.stdin.flush()
            answer: T = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            timed_out = 0 < seconds <= time.monotonic() - started
            detail = f"over {seconds:g} s" if timed_out else f"exit status {process.returncode}"
            raise WorkerLost(detail, timed_out) from None
        return answer

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            with contextlib.suppress(OSError), process:  # closes the pipes and waits
                self._process = None
