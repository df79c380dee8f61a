"""Extraction off the reactor, in processes that can crash or hang at the cost of one page.

multiprocessing is not used: it would run a user's script again in each child, and one lost child
breaks its whole pool. Pickle only crosses the pipes between a crawl and its own children.
"""

import asyncio
import contextlib
import pickle
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import LifoQueue

from saguru.pipelines.items import Page, Reading

# The crawl's import path comes first, so that a project's own extractors and zipped eggs are found.
_START = "import sys; sys.path[:] = sys.argv[1:]; from saguru.pipelines.worker import serve; serve()"


class Workers:
    def __init__(self, count: int) -> None:
        self._all = [_Worker() for _ in range(count)]
        # Last in, first out: a process starts only when those already started are busy.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count)

    async def read(self, page: Page, extractor_paths: Sequence[str], seconds: float) -> Reading:
        return await asyncio.wrap_future(self._threads.submit(self._read, page, extractor_paths, seconds))

    def _read(self, page: Page, extractor_paths: Sequence[str], seconds: float) -> Reading:
        worker = self._idle.get()
        try:
            return worker.read(page, extractor_paths, seconds)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.kill()
        self._threads.shutdown()
        for worker in self._all:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, page: Page, extractor_paths: Sequence[str], seconds: float) -> Reading:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-c", _START, *map(str, sys.path)]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        process = self._process
        assert process.stdin and process.stdout
        started = time.monotonic()
        try:
            process.stdin.write(pickle.dumps((page, extractor_paths, seconds), pickle.HIGHEST_PROTOCOL))
            process.stdin.flush()
            reading: Reading = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            timed_out = time.monotonic() - started >= seconds
            reason = "took too long to read" if timed_out else "extraction crashed"
            detail = f"over {seconds:g} s" if timed_out else f"exit status {process.returncode}"
            return Reading(url=page.url, ticket=page.ticket, reasons=[reason], problem=f"{reason} ({detail})")
        return reading

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            with contextlib.suppress(OSError), process:  # closes the pipes and waits
                self._process = None
