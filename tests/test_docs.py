"""Runs the examples in the README and the docs, in a folder that has the files they speak of.

Searches go to the demo's web, whichever back end an example names. Commands that install, that need a corpus or that
reach a live stream are left to the CI scripts, the benchmarks and the tests with stand-ins.
"""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from loopback import shop
from printing import pdf, table
from running import run
from servers import redis_server

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "saguru/demo"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$|^\n(?P<indented>(?:    .*\n)+)", re.MULTILINE)
SAVED_AS = re.compile(r"saved as `([^`]+)`")
COMMAND = re.compile(r"(?:[A-Z_]+=\S+ )*(?:saguru |scrapy |run=|cat |python )")
ELSEWHERE = re.compile(r"\b(?:CORPUS|PAGES)\b|benchmarks/|https?://|wss?://|jetstream|bluesky")
PLAIN_CRAWL = re.compile(r"(?:saguru|scrapy) crawl [^$*|<>#&;]*")
BACKENDS = json.dumps(dict.fromkeys(("web", "searxng", "brave", "wikipedia"), "saguru.crawler.search.local.Local"))
SHIM = """#!/bin/sh
case "$1" in crawl|worker) exec {python} -m saguru "$@" -s 'SAGURU_SEARCH_BACKENDS={backends}';; esac
exec {python} -m saguru "$@"
"""


def examples(page):
    """Yields ("file", name, text), ("python", code) and ("sh", commands)."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        body = block["fenced"] or re.sub(r"(?m)^    ", "", block["indented"] or "")
        if block["language"] == "python":
            yield "python", body
        elif COMMAND.match(body):
            lines = [line for line in body.replace("\\\n", "").splitlines() if not ELSEWHERE.search(line)]
            yield from [("sh", "\n".join(lines))] if lines else []
        elif name := SAVED_AS.search(text[block.end() :].strip().partition("\n\n")[0]):
            yield "file", name[1], body


def commands_of(script, page):
    """Plain crawls are forked, which is quicker. The README's, and whatever needs a shell, get one."""
    lines = script.splitlines()
    if page.name == "README.md" or not all(PLAIN_CRAWL.fullmatch(line) for line in lines):
        return [["sh", "-ec", script]]
    own = ["-s", f"SAGURU_SEARCH_BACKENDS={BACKENDS}"]
    return [[sys.executable, "-m", "saguru", *shlex.split(line)[1:], *own] for line in lines]


@pytest.fixture
def env(write, serve, tmp_path):
    site = serve({"/": shop("ほしぞら精機")})
    shutil.copytree(DEMO / "web", tmp_path / "saved_pages")
    shutil.copytree(ROOT / "examples/products", tmp_path / "examples/products")
    for name in ("seeds.csv", "posts.jsonl"):
        shutil.copy(DEMO / name, tmp_path)
    write("companies.csv", f"会社名,URL\nほしぞら精機,{site.url}/\n")
    write("report.pdf", pdf(*[table([["地区", "世帯", "人口"], ["東区", "12", "29"], ["西区", "86", "193"]])] * 7))
    for year in (2022, 2023, 2024):
        shutil.copy(next(DEMO.rglob("*.xlsx")), tmp_path / f"yearbook{year}.xlsx")
    for name in ("saguru", "scrapy"):
        write(f"bin/{name}", SHIM.format(python=sys.executable, backends=BACKENDS)).chmod(0o755)
    path = os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    return {"PATH": path, "SAGURU_LOCAL_PATH": "saved_pages"}


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("redis-server is not installed")
    with redis_server(tmp_path) as server:
        yield server


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run(page, env, write, tmp_path, request):
    if "saguru worker" in page.read_text(encoding="utf-8") and page.parent != ROOT:
        env["SAGURU_REDIS_URL"] = request.getfixturevalue("redis").url
    for kind, *content in examples(page):
        if kind == "file":
            write(*content)
            continue
        for command in [[sys.executable, "-c", *content]] if kind == "python" else commands_of(*content, page):
            done = run(command, tmp_path, env)
            assert (done.code, "Traceback" in done.stderr) == (0, False), f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
