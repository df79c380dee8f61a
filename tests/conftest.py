import os
import shutil
import sys
import time

import pytest
from loopback import Site
from running import crawl_command, run

os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests already fill the cores.


def pytest_xdist_auto_num_workers():
    """More than the cores, as many tests wait for a server or a delay."""
    return os.cpu_count() + 2


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(program): skipped where the program is missing, except in CI")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if not shutil.which(mark.args[0]):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{mark.args[0]} is not installed")


@pytest.fixture
def serve():
    sites = []

    def start(routes=None, **options):
        sites.append(Site(routes, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def crawl(tmp_path):
    """Runs a crawl in the test's folder, by default into out.jsonl."""

    def go(*words, env=None, **arguments):
        result = run(crawl_command(*words, **arguments), tmp_path, env)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return go


@pytest.fixture
def command(tmp_path):
    return lambda *words, **options: run([sys.executable, "-m", "saguru", *map(str, words)], tmp_path, **options)


@pytest.fixture
def write(tmp_path):
    def put(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put


@pytest.fixture
def wait_until():
    def wait(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.01)

    return wait
