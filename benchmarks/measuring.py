"""What the speed and scale benchmarks share: timing a command, and sites on loopback."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

# The tests' loopback servers and crawl commands serve here too.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # the peak of the largest process


def timed(
    command: Sequence[object], folder: Path, env: dict[str, str] | None = None, codes: Sequence[int] = (0,)
) -> Cost:
    from running import environment

    # A child's peak starts at its parent's size, so a small process in between does the starting.
    launcher = (
        "import os,sys;_,s,u=os.wait4(os.spawnv(os.P_NOWAIT,sys.argv[1],sys.argv[1:]),0);print('\\n',s>>8,u.ru_maxrss)"
    )
    started = time.perf_counter()
    words = [sys.executable, "-S", "-c", launcher, *map(str, command)]
    done = subprocess.run(words, cwd=folder, env=environment(**(env or {})), capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - started
    code, peak = map(int, done.stdout.split()[-2:])
    if code not in codes:
        sys.exit(f"{' '.join(map(str, command))} exited with {code}:\n{done.stderr}")
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def medians(rounds: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    """The contenders take turns, so that a busy moment does not fall on one alone."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*results, strict=True)]


def scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="saguru-bench-")


def machine() -> str:
    return f"{os.cpu_count()} cores, {os.uname().machine}, Python {sys.version.split()[0]}"
