import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from loopback import Reply, shop
from running import crawl_command, read_lines, start

FRAGILE = {"SAGURU_EXTRACTORS": {"attributes": "plugins.Fragile"}}


def test_the_output_is_the_same_for_any_number_of_workers(crawl, write):
    for number in range(80):
        write(f"pages/{number}.html", shop(f"店{number}号館", f"03-5550-{number:04}"))
    runs = [crawl(source="pages", settings={"SAGURU_WORKERS": count}).records for count in (0, 1, 3)]
    assert len(runs[0]) == 240
    assert runs[0] == runs[1] == runs[2] == crawl(source="pages").records


def test_a_page_that_crashes_hangs_or_raises_costs_only_itself(crawl, write):
    for number, title in enumerate(["one", "crash", "two", "hang", "raise", "three"]):
        write(f"pages/{number}.html", f"<title>{title}</title>")
    run = crawl(source="pages", settings=FRAGILE | {"SAGURU_WORKERS": 1, "SAGURU_PAGE_TIMEOUT": 5})
    assert [record["url"][-6] for record in run.records] == ["0", "2", "5"]
    assert run.summary["failures"] == {"extraction crashed": 1, "took too long to read": 1, "extraction failed": 1}
    assert (run.code, run.summary["unread"]) == (3, 3)
    assert "3.html: took too long to read (over 5 s)" in run.stderr


def test_a_page_that_makes_progress_outlasts_the_time_limit(crawl, write):
    write("pages/0.html", "<title>steady</title>")
    assert len(crawl(source="pages", settings=FRAGILE | {"SAGURU_WORKERS": 1, "SAGURU_PAGE_TIMEOUT": 3}).records) == 1


def test_a_small_crawl_has_the_time_limit_without_starting_a_worker(write, tmp_path):
    for number, title in enumerate(["one", "hang", "two"]):
        write(f"pages/{number}.html", f"<title>{title}</title>")
    process = start(crawl_command(source="pages", settings=FRAGILE | {"SAGURU_PAGE_TIMEOUT": 1}), tmp_path)
    try:
        process.wait(60)
    finally:
        process.kill()
    assert [record["pid"] for record in read_lines(tmp_path / "out.jsonl")] == [process.pid] * 2


def test_a_time_limit_of_zero_is_none(crawl, write):
    settings = {"SAGURU_WORKERS": 1, "SAGURU_PAGE_TIMEOUT": 0}
    assert crawl(source=write("a.html", shop("店")), settings=settings).values() == ["03-5550-0100"]


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    try:
        os.kill(pid, 0)
        return not (status.exists() and ") Z" in status.read_text())
    except OSError:
        return False


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_no_worker_outlives_the_crawl(serve, write, tmp_path, wait_until, how):
    site = serve({"/a": "<title>a</title>", "/b": Reply(delay=100)})
    seeds = write("seeds.txt", f"{site.url}/a\n{site.url}/b\n")
    process = start(crawl_command(seeds=seeds, settings=FRAGILE | {"SAGURU_WORKERS": 2}), tmp_path)
    feed = tmp_path / "out.jsonl"
    wait_until(lambda: feed.exists() and feed.read_text().endswith("\n"))
    worker = read_lines(feed)[0]["pid"]
    assert worker != process.pid
    assert is_running(worker)
    process.send_signal(how)
    process.wait(20)
    wait_until(lambda: not is_running(worker), 20)


def has_worker(pid):
    """Imports start other children, before any signal is handled."""
    with suppress(OSError):
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
        return any(b"pipelines.worker" in Path(f"/proc/{child}/cmdline").read_bytes() for child in children)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
@pytest.mark.parametrize("moment", ["starting", "reading"])
def test_sigterm_to_every_process_is_no_crash(write, tmp_path, wait_until, moment):
    """As systemd stops a service."""
    for number in range(200):
        write(f"pages/{number}.html", "<title>slow</title>")
    command = crawl_command(source="pages", settings=FRAGILE | {"SAGURU_WORKERS": 2})
    process = start(command, tmp_path, stderr=subprocess.PIPE, start_new_session=True)
    if moment == "starting":
        wait_until(lambda: has_worker(process.pid))
    else:
        assert b"noise" in process.stderr.readline()
    os.killpg(process.pid, signal.SIGTERM)
    log = process.communicate(timeout=60)[1].decode()
    assert (process.returncode, "crashed" in log, "Traceback" in log) == (130, False, False), log
