"""The scheduling examples, a real Scrapyd, and feeds on S3."""

import configparser
import json
import os
import shutil
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import boto3
import openpyxl
import pytest
import yaml
from loopback import shop
from running import environment, read_lines, run
from servers import Server

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/scheduling"
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
LOCAL = build_opener(ProxyHandler({}))


@pytest.fixture
def watch(write, tmp_path):
    """The folder that the examples run in. Every seed has a source, so nothing is searched; one of them fails."""
    write("a.html", shop("喫茶こもれび"))
    write("seeds.csv", "keyword,source\n喫茶こもれび,a.html\nあおば旅館,gone.html\n")
    shutil.copy(EXAMPLES / "nightly.sh", tmp_path)

    def night(line):
        done = run(["sh", "-c", line.replace("/srv/watch", str(tmp_path))], tmp_path, {"PATH": PATH})
        assert openpyxl.load_workbook(next(tmp_path.glob("feeds/*.xlsx"))).active["A2"].value == "喫茶こもれび"
        return done

    return night


def test_the_cron_line_runs_and_mails_the_failure(watch):
    line = (EXAMPLES / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
    assert "%" not in line
    assert "あおば旅館: failed" in watch(line).stdout


def test_the_systemd_service_runs_and_accepts_its_exit_code(watch):
    unit = configparser.ConfigParser()
    unit.read(EXAMPLES / "saguru.service")
    assert watch(unit["Service"]["ExecStart"]).code == int(unit["Service"]["SuccessExitStatus"])


@pytest.mark.needs("systemd-analyze")
def test_systemd_accepts_the_units(write, tmp_path):
    shutil.copy(EXAMPLES / "nightly.sh", tmp_path)
    names = ("saguru.service", "saguru.timer")
    units = [write(name, (EXAMPLES / name).read_text().replace("/srv/watch", str(tmp_path))) for name in names]
    done = run(["systemd-analyze", "verify", *units], tmp_path)
    assert (done.code, "saguru." in done.stderr) == (0, False), done.stderr


def test_the_github_workflow_runs_and_keeps_what_it_names(watch, tmp_path):
    steps = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["crawl"]["steps"]
    assert watch(next(step["run"] for step in steps if step.get("name") == "Crawl")).code == 0
    kept = [path for step in steps for path in step.get("with", {}).get("path", "").split()]
    assert [(tmp_path / path).exists() for path in kept] == [True] * 3


def test_a_scrapyd_deployment_schedules_a_crawl_and_serves_its_feed(write, tmp_path, wait_until):
    project = shutil.copytree(ROOT / "examples/scrapyd", tmp_path / "project")
    page = write("a.html", shop("喫茶こもれび"))

    def scrapyd(port):
        write(
            "scrapyd.conf",
            f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\nitems_dir = items\npoll_interval = 0.2\n",
        )
        return [Path(sys.executable).with_name("scrapyd")]

    with Server(scrapyd, tmp_path, environment()) as server:
        url = f"http://127.0.0.1:{server.port}"
        config = project / "scrapy.cfg"
        config.write_text(config.read_text().replace("http://localhost:6800", url))
        deployed = run([Path(sys.executable).with_name("scrapyd-deploy")], project)
        assert deployed.code == 0, deployed.stderr
        form = {"project": "watch", "spider": "attributes", "source": page, "setting": "SAGURU_WORKERS=1"}
        job = json.load(LOCAL.open(f"{url}/schedule.json", urlencode(form).encode()))["jobid"]
        wait_until(lambda: json.load(LOCAL.open(f"{url}/listjobs.json?project=watch"))["finished"])
        feed = LOCAL.open(f"{url}/items/watch/attributes/{job}.jl").read()
    assert [json.loads(line)["attribute"] for line in feed.splitlines()] == ["住所", "電話番号", "定休日"]


def test_records_are_seen_only_once_their_upload_has_worked(crawl, write, tmp_path):
    page = write("a.html", shop("喫茶こもれび"))
    keys = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION_NAME": "us-east-1"}
    with Server(lambda port: [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port], tmp_path) as server:
        url = f"http://127.0.0.1:{server.port}"
        settings = keys | {"AWS_ENDPOINT_URL": url, "SAGURU_STORE": "s.db", "SAGURU_ONLY_NEW": True}
        s3 = boto3.client(
            "s3", endpoint_url=url, **{name.lower().replace("aws_reg", "reg"): v for name, v in keys.items()}
        )

        def upload():
            env = {"AWS_EC2_METADATA_DISABLED": "true"}
            return crawl("attributes", "-O", "s3://feeds/out.jsonl", source=page, settings=settings, env=env)

        def stored():
            return read_lines(write("stored.jsonl", s3.get_object(Bucket="feeds", Key="out.jsonl")["Body"].read()))

        failed = upload()
        assert (failed.code, "NoSuchBucket" in failed.stderr) == (1, True)
        s3.create_bucket(Bucket="feeds")
        assert (upload().code, len(stored())) == (0, 3)
        assert (upload().code, stored()) == (0, [])
