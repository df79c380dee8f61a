"""A time limit for Python code in this process, for the pages that are read without a worker."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class TimeUp(BaseException):
    """Not an ``Exception``, which the code that it interrupts might catch."""


def is_free() -> bool:
    """Windows has no alarm, other threads cannot set it, and the user's program may be using it."""
    is_main = threading.current_thread() is threading.main_thread()
    return hasattr(signal, "SIGALRM") and is_main and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


@contextmanager
def limit(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGALRM, _ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _ring(*_: object) -> None:
    raise TimeUp
