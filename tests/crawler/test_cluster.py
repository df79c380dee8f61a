import json
import os
import signal
import sys
import zlib
from itertools import pairwise

import pytest
from loopback import Reply, in_turn, shop
from redis import Redis
from rq.job import Job
from running import TEST_SETTINGS, read_lines, start
from servers import redis_server

from saguru.cluster.connection import queue_on

pytestmark = pytest.mark.needs("redis-server")
DELAY = 0.1


@pytest.fixture
def redis(tmp_path):
    with redis_server(tmp_path) as server:
        yield server


@pytest.fixture
def saguru(command, redis):
    return lambda *words, **env: command(*words, env={"SAGURU_REDIS_URL": redis.url, **env})


@pytest.fixture
def workers(redis, tmp_path):
    started = []

    def add():
        words = [sys.executable, "-m", "saguru", "worker", "--heartbeat", "1"]
        started.append(start(words, tmp_path, {"SAGURU_REDIS_URL": redis.url}))
        return started[-1]

    yield add
    for worker in started:
        worker.terminate()
    for worker in started:
        worker.wait(60)


def batch_process(worker):
    with open(f"/proc/{worker.pid}/task/{worker.pid}/children") as children:  # noqa: PTH123
        return [int(pid) for pid in children.read().split()]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the batch's process in /proc")
def test_three_workers_survive_a_kill_and_a_restart_and_are_as_polite_as_one(
    crawl, saguru, redis, workers, serve, write, tmp_path, wait_until
):
    count = int(os.environ.get("CLUSTER_TEST_SEEDS", 90))
    sites = [serve({"*": lambda seen: shop(f"店{seen.path[1:]}号館"), "/7": Reply(status=404)}) for _ in range(3)]
    write("seeds.csv", "No,keyword,source\n" + "".join(f"{n},店{n}号館,{sites[n % 3].url}/{n}\n" for n in range(count)))
    alone = crawl(seeds="seeds.csv").records
    for site in sites:
        site.log.clear()
    submitted = saguru("submit", "attributes", "-a", "seeds=seeds.csv", "-s", f"DOWNLOAD_DELAY={DELAY}", "--batch", 15)
    run = submitted.stdout.strip()
    assert "not finished" in saguru("collect", run, "-O", "all.jsonl").stderr
    victim, *_ = [workers() for _ in range(3)]
    wait_until(lambda: batch_process(victim) and len(sites[0].paths) > 3)
    for pid in [victim.pid, *batch_process(victim)]:
        os.kill(pid, signal.SIGKILL)
    redis.stop()
    redis.start()
    collected = saguru("collect", run, "--wait", "-O", "all.jsonl")
    timeless = [[{**r, "fetched_at": ""} for r in records] for records in (alone, read_lines(tmp_path / "all.jsonl"))]
    assert sorted(timeless[0], key=lambda record: record["seed_number"]) == timeless[1]
    assert (collected.code, [row["No"] for row in read_lines(tmp_path / "all.jsonl.failed.jsonl")]) == (3, ["7"])
    assert f"{count:,}/{count:,} seeds ({count - 1} found, 0 empty, 1 failed)" in saguru("status").stdout
    for site in sites:  # Single gaps jitter on a busy machine; three unshared limits would triple the rate.
        times = [seen.time for seen in site.log]
        assert all(later - earlier > 7 * DELAY for earlier, later in pairwise(times[::10]))


def test_a_batch_that_cannot_run_is_shown_and_can_be_retried(saguru, serve, write, tmp_path):
    site = serve({"/search": {"query": {}}})
    write("seeds.txt", "あ店\nい店\nう店\n")
    settings = [word for name, value in TEST_SETTINGS.items() for word in ("-s", f"{name}={value}")]
    run = saguru("submit", "profiles", "-a", "seeds=seeds.txt", "-a", "search=brave", *settings).stdout.strip()
    saguru("worker", "--burst", STAND_IN=site.url)
    assert "1 batch failed: search=brave needs an API key" in saguru("status", run).stdout
    assert saguru("collect", run, "-O", "out.jsonl").code == 1
    assert len(read_lines(tmp_path / "out.jsonl.failed.jsonl")) == 3
    saguru("status", "--retry", run)
    saguru("worker", "--burst", STAND_IN=site.url, SAGURU_BRAVE_API_KEY="key")
    assert [record["status"] for record in saguru("collect", run, "-O", "out.jsonl").records] == ["empty"] * 3
    assert run not in saguru("status", "--forget", run).stdout


def test_a_budget_is_divided_among_the_batches_and_their_tries(saguru, serve, write, tmp_path):
    site = serve({"/search": in_turn({"query": {}}, Reply(status=402), {"query": {}})})
    settings = [word for name, value in TEST_SETTINGS.items() for word in ("-s", f"{name}={value}")]
    submit = ["submit", "attributes", "-a", "seeds=seeds.txt", "-a", "search=brave", *settings]
    write("seeds.txt", "".join(f"店{n}\n" for n in range(1001)))
    refused = saguru(*submit)
    assert (refused.code, "max_queries" in refused.stderr) == (1, True)
    write("seeds.txt", "".join(f"店{n}\n" for n in range(9)))
    run = saguru(*submit, "-a", "max_queries=6", "--batch", 3).stdout.strip()
    saguru("worker", "--burst", STAND_IN=site.url, SAGURU_BRAVE_API_KEY="key")
    assert sorted(seen.params["q"][2] for seen in site.log) == list("013467")
    assert "(3 done)" in saguru("status", run).stdout
    assert saguru("collect", run, "-O", "out.jsonl").code == 3
    assert sorted(row["keyword"][1] for row in read_lines(tmp_path / "out.jsonl.failed.jsonl")) == list("01258")


def test_jobs_are_json_and_hold_no_secret(saguru, redis, write):
    write("seeds.txt", "あ店\n")
    refused = saguru("submit", "attributes", "-a", "seeds=seeds.txt", "-s", "SAGURU_BRAVE_API_KEY=key")
    assert (refused.code, "each `saguru worker`" in refused.stderr) == (1, True)
    settings = ["-s", f"SAGURU_REDIS_URL={redis.url}", "-s", "SAGURU_KEYGRAPH={}"]
    saguru("submit", "attributes", "-a", "seeds=seeds.txt", "-a", "search=local", *settings)
    with Redis.from_url(redis.url) as connection:
        (job,) = queue_on(connection).jobs
        stored = zlib.decompress(connection.hget(job.key, "data"))
    assert json.loads(stored)[2][:3] == ["attributes", {"search": "local"}, {"SAGURU_KEYGRAPH": "{}"}]


def test_a_batch_that_the_last_release_submitted_is_crawled(saguru, redis, write):
    write("seeds.csv", f"source\n{write('shop.html', shop('青葉荘'))}\n")
    run = saguru("submit", "attributes", "-a", "seeds=seeds.csv").stdout.strip()
    job = Job.fetch(f"{run}-0", Redis.from_url(redis.url), serializer="json")
    assert job.args  # read now, or saving would lose them
    job.func_name = "saguru.crawler.cluster.batches.crawl_batch"
    job.save()
    saguru("worker", "--burst")
    assert saguru("collect", run, "-O", "out.jsonl").values() == ["03-5550-0100"]


def test_a_wrong_password_is_reported_at_once_and_not_shown(command, redis):
    done = command("status", env={"SAGURU_REDIS_URL": redis.url.replace("sesame", "barley")})
    assert (done.code, done.stderr.count("\n"), "barley" in done.stderr) == (1, 1, False)


def test_collect_counts_the_documents_that_were_not_read(saguru, write):
    write("pages/a.html", shop("あ店"))
    write("pages/b.html.gz", b"\x1f\x8b cut short")
    run = saguru("submit", "attributes", "-a", "source=pages").stdout.strip()
    saguru("worker", "--burst")
    collected = saguru("collect", run, "-O", "out.jsonl", "-s", "SAGURU_SUMMARY=summary.json")
    assert (collected.code, collected.summary["unread"], len(collected.records)) == (3, 1, 3)
