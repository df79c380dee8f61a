"""Runs the ``saguru`` command as a user would."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from forking import run_forked

# Nothing waits, and the default back end is a stand-in on loopback, so no test can reach a real service.
TEST_SETTINGS = {
    "DOWNLOAD_DELAY": 0,
    "SAGURU_SEARCH_DELAY": 0.001,
    "SAGURU_SEARCH_BACKENDS": json.dumps({name: f"stand_ins.{name.title()}" for name in ("web", "brave", "wikipedia")}),
}


def environment(**extra):
    inherited = {name: value for name, value in os.environ.items() if not name.upper().endswith("_PROXY")}
    inherited = {name: value for name, value in inherited.items() if not name.startswith(("SAGURU_", "SCRAPY_"))}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # Compiling the source anew is a fifth of each start.
    return {**inherited, "PYTHONPATH": str(Path(__file__).parent), "PYTHONIOENCODING": "utf-8", **extra}


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def records(self):
        return read_lines(self.folder / "out.jsonl")

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    def values(self, attribute="電話番号"):
        return [record["value"] for record in self.records if record.get("attribute") == attribute]


def crawl_command(spider="attributes", *options, settings=None, **arguments):
    feed = [] if {"-O", "-o"} & set(options) or "FEEDS" in (settings or {}) else ["-O", "out.jsonl"]
    command = [sys.executable, "-m", "saguru", "crawl", spider, *feed, *map(str, options)]
    for name, value in {**TEST_SETTINGS, "SAGURU_SUMMARY": "summary.json", **(settings or {})}.items():
        command += ["-s", f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    for name, value in arguments.items():
        command += ["-a", f"{name}={value}"]
    return command


def run(command, folder, env=None, timeout=120, **options):
    """Our command is forked, unless it gets a pipe or what Python reads as it starts."""
    variables = environment(**(env or {}))
    is_plain = not options and not any(name.startswith(("PYTHON", "LC_", "TZ", "TLD")) for name in env or ())
    if is_plain and command[:3] == [sys.executable, "-m", "saguru"]:
        code, *output = run_forked(list(map(str, command[3:])), folder, variables, timeout)
    else:
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, timeout=timeout, **options)
        code, *output = done.returncode, done.stdout, done.stderr
    return Run(code, *(stream.decode(errors="replace") for stream in output), Path(folder))


def start(command, folder, env=None, **options):
    options = {"stderr": subprocess.DEVNULL, **options}
    return subprocess.Popen(command, cwd=folder, env=environment(**(env or {})), **options)
