"""``saguru mcp``, through the SDK's client."""

import asyncio
import json
import random
import re
import shutil
import sys
from pathlib import Path

import pytest
from loopback import Reply, redirect, shop
from mcp import Client, StdioServerParameters
from running import environment

from saguru.mcp.answers import answer

DEMO = Path(__file__).parents[2] / "saguru/demo"
OPEN = ("--allow-network", "127.0.0.0/8")


@pytest.fixture
def ask(tmp_path):
    """Starts a server with options, and makes each call in turn. Gives an error's text, or an answer."""

    async def talk(options, calls):
        words = ["-m", "saguru", "mcp", "-s", "DOWNLOAD_DELAY=0", "--search", "local", *map(str, options)]
        env = environment(SAGURU_LOCAL_PATH=str(DEMO / "web"))
        async with Client(StdioServerParameters(command=sys.executable, args=words, env=env, cwd=tmp_path)) as client:
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
        return [one.content[0].text if one.is_error else json.loads(one.content[0].text) for one in results]

    return lambda options, *calls: asyncio.run(talk(options, calls))


def test_facts_come_with_their_sources_from_a_site_or_a_search(ask, serve):
    site = serve({"/": '<title>青葉荘</title><h1>青葉荘</h1><a href="/about">会社概要</a>', "/about": shop("青葉荘")})
    own, searched = ask(
        OPEN,
        ("find_facts", {"source": site.url, "keyword": "青葉荘", "attributes": ["定休日", "資本金"]}),
        ("find_facts", {"keyword": "喫茶こもれび", "attributes": ["定休日"]}),
    )
    assert own["results"] == [
        {"about": "青葉荘", "attribute": "定休日", "value": "水曜日", "source": f"{site.url}/about"},
        {"about": "青葉荘", "attribute": "資本金", "value": "not found"},
    ]
    assert searched["results"][0]["value"] == "毎週水曜日"


def test_each_other_job_answers(ask, tmp_path):
    shutil.copy(next(DEMO.rglob("*.xlsx")), tmp_path / "book.xlsx")
    entries, cells, reviews, recipes, posts = ask(
        ("--allow-folder", tmp_path, "--allow-folder", DEMO),
        ("list_entries", {"source": str(DEMO / "web/minato-navi.example/cafes.html")}),
        ("read_tables", {"source": "book.xlsx"}),
        ("find_reviews", {"keyword": "喫茶こもれび"}),
        ("find_recipes", {"keyword": "豚肉"}),
        ("summarise_posts", {"source": str(DEMO / "posts.jsonl")}),
    )
    for found, name in ((entries, "name"), (cells, "column"), (reviews, "text"), (recipes, "steps")):
        assert {name, "source"} <= found["results"][0].keys()
    assert posts["results"][0]["topics"][0]["words"]


def test_a_long_answer_comes_in_parts_from_one_download(ask, serve):
    rows = "".join(f"<tr><th>第{number}区<td>{number}<td>{2 * number}" for number in range(1, 100))
    site = serve({"/": f"<meta charset=utf-8><table><tr><th>地区<th>世帯<th>人口{rows}</table>"})
    calls = [("read_tables", {"source": site.url, "offset": offset}) for offset in (0, 4)]
    first, later = ask((*OPEN, "--max-characters", 1500), *calls)
    assert (first["total"], first["next_offset"], site.paths) == (198, len(first["results"]), ["/"])
    assert later["results"][0] == first["results"][4]
    (chosen,) = ask(OPEN, ("read_tables", {"source": site.url, "having": "第77区 人口"}))
    assert [cell["value"] for cell in chosen["results"]] == [154]


def test_files_and_private_addresses_are_closed_by_default(ask, serve, write):
    site, page = serve({"*": shop("青葉荘")}), write("page.html", shop("青葉荘"))
    by_url = [(tool, {"source": site.url}) for tool in ("find_facts", "summarise_posts")]
    by_path = [("find_facts", {"source": source}) for source in (str(page), page.as_uri())]
    streams = [("summarise_posts", {"source": source}) for source in ("-", "", site.url.replace("http", "ws"))]
    errors = ask((), *by_url, ("find_facts", {"source": site.url, "keyword": "青葉荘"}), *by_path, *streams)
    assert ["private address" in error for error in errors[:3]] == [True] * 3
    assert ["--allow-folder" in error for error in errors[3:]] == [True] * 5
    assert not site.log


def test_no_path_leads_out_of_an_opened_folder(ask, write, tmp_path):
    secret, inside = write("secret.html", shop("青葉荘")), write("open/page.html", shop("喫茶こもれび"))
    (tmp_path / "open/link.html").symlink_to(secret)
    sources = ("page.html", "../secret.html", "link.html", str(secret), ".")
    allowed, *errors = ask(("--allow-folder", inside.parent), *(("find_facts", {"source": one}) for one in sources))
    assert allowed["results"][0]["about"] == "喫茶こもれび"
    assert [isinstance(error, str) for error in errors] == [True] * 4


def test_a_call_that_takes_too_long_ends(ask, serve):
    site = serve({"/": redirect("/slow"), "/slow": Reply(delay=600)})
    assert "took over 2 s" in ask((*OPEN, "--seconds", 2), ("find_facts", {"source": site.url}))[0]


def test_paging_gives_every_row_once_within_the_limit():
    chance = random.Random(0)
    for _ in range(30):
        rows = [
            {"n": n, "text": '字"' * chance.choice([1, 50, 5000]), "steps": ["手順" * 99] * chance.choice([1, 200])}
            for n in range(chance.randint(1, 12))
        ]
        seen, offset = [], 0
        while offset is not None:
            text = answer(rows, offset, "注" * 5000, 1000)
            assert len(text) <= 1000
            part = json.loads(text)
            assert part["results"]
            seen += [row["n"] for row in part["results"]]
            offset = part.get("next_offset")
        assert seen == list(range(len(rows)))


def test_without_the_extra_the_command_names_it(command, write):
    hiding = write("hiding/sitecustomize.py", "import sys; sys.modules['mcp'] = None").parent
    run = command("mcp", env={"PYTHONPATH": str(hiding)})
    assert (run.code, 'pip install ".[mcp]"' in run.stderr) == (1, True)


def test_the_docs_configuration_starts_a_server_with_the_docs_tools(tmp_path):
    text = (DEMO.parents[1] / "docs/agents.md").read_text(encoding="utf-8")
    configured = json.loads(text.split("```json")[1].partition("```")[0])["mcpServers"]["saguru"]
    (tmp_path / "saved_pages").mkdir()

    async def tools():
        command = shutil.which(configured["command"], path=Path(sys.executable).parent)
        async with Client(StdioServerParameters(command=command, args=configured["args"], cwd=tmp_path)) as client:
            return (await client.list_tools()).tools

    assert [tool.name for tool in asyncio.run(tools()) if tool.description] == re.findall(r"(?m)^\| `(\w+)` \|", text)
