"""A worker process: runs the calls on its standard input until the crawl closes it or dies."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from functools import partial

from saguru.extractors.progress import note_progress, watchers


def serve() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # These may reach the whole group; the crawl decides when we stop.
        signal.signal(stop, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # An extractor's print() must not land among the answers.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    # Records are many small containers with no cycles, which the default threshold would scan over and over.
    gc.set_threshold(100_000)
    while True:
        try:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        # This watchdog needs no interpreter lock, so it also ends a page that is stuck in a C library.
        watchers[:] = [partial(faulthandler.dump_traceback_later, seconds, exit=True, file=nowhere)] if seconds else []
        note_progress()
        answer = function(*arguments)
        faulthandler.cancel_dump_traceback_later()
        try:
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)  # The crawl unpickles it as it comes.
            answers.flush()
        except OSError:
            os._exit(0)
