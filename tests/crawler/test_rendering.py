"""Pages that scripts build, in a real Chromium."""

import asyncio
import json
import socket

import pytest
from loopback import Reply, redirect, shop
from scrapy import Request

from saguru.crawler.net.addresses import AddressGuard, Forbidden
from saguru.extractors.document import Document
from saguru.extractors.obstacles import is_shell

pytestmark = pytest.mark.needs("chromium")

FACTS = {"住所": "東京都架空区本町1-2-3", "電話番号": "03-5550-0100", "定休日": "水曜日"}
DRAW = """
async function draw(url) {
  const facts = await (await fetch(url)).json();
  const rows = Object.entries(facts).map(([label, value]) => `<tr><th>${label}<td>${value}`).join("");
  document.querySelector("#app").innerHTML = `<h1>喫茶こもれび</h1><table>${rows}</table>`;
}
"""
NO_BROWSER = {"PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": "/no/such/browser"}}


def shell(script, extra=""):
    return (
        f'<meta charset="utf-8"><title>喫茶こもれび</title><div id="app"></div>{extra}<script>{DRAW}{script}</script>'
    )


def javascript(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def test_a_shop_that_scripts_build_gives_its_facts_and_loads_nothing_that_is_only_seen(serve, crawl):
    seen = '<img src="/a.png"><video src="/a.mp4"></video><link rel="stylesheet" href="/a.css">'
    seen += "<style>@font-face {font-family: a; src: url(/a.woff)} * {font-family: a}</style>"
    page = shell("", seen) + '<script src="/app.js"></script>'
    routes = {"/": page, "/app.js": javascript('setTimeout(() => draw("/old"), 900)'), "/old": redirect("/facts")}
    site = serve({**routes, "/facts": FACTS, "/robots.txt": "User-agent: *\nDisallow: /facts"})
    run = crawl(source=site.url, keyword="喫茶こもれび")
    assert {record["attribute"]: record["value"] for record in run.records} == FACTS
    assert (run.summary["pages"], run.summary["rendered"], run.summary["gave_nothing"]) == (1, 1, {})
    assert site.paths == ["/", "/app.js", "/old", "/facts"]
    assert {seen.headers["User-Agent"].partition("/")[0] for seen in site.log} == {"saguru"}


def test_a_page_and_its_script_in_shift_jis_are_read_as_a_browser_reads_them(serve, crawl):
    page = '<meta charset="shift_jis"><title>喫茶こもれび</title><div id="app"></div><script src="a.js"></script>'
    script = f"document.querySelector('#app').innerHTML = `{shop('喫茶こもれび')}`"
    site = serve({"/": page.encode("cp932"), "/a.js": javascript(script.encode("cp932"))})
    assert crawl(source=site.url).values("定休日") == ["水曜日"]


def test_a_static_page_starts_no_browser(serve, crawl):
    counter = "<script>count()</script>"
    site = serve({"/": shop("喫茶こもれび", extra=counter), "/menu": f"<h1>ご挨拶</h1><p>ようこそ。{counter}"})
    for path, records in (("/", 3), ("/menu", 0)):
        run = crawl(source=site.url + path, settings=NO_BROWSER)
        assert (len(run.records), run.summary["failures"], run.code) == (records, {}, 0)


def test_a_browser_that_does_not_start_fails_the_seed_with_the_cause(serve, crawl):
    run = crawl(source=serve({"/": shell("")}).url, settings=NO_BROWSER)
    assert run.code == 1
    assert "the browser did not start" in run.stderr


def test_render_overrides_the_choice(serve, crawl):
    more = "<script>document.querySelector('table').insertRow().innerHTML = '<th>駐車場<td>3台'</script>"
    site = serve({"/": shop("喫茶こもれび", extra=more), "/shell": shell('draw("/facts")'), "/facts": FACTS})
    assert crawl(source=site.url, render="always").values("駐車場") == ["3台"]
    run = crawl(source=f"{site.url}/shell", render="never")
    assert (run.summary["gave_nothing"], run.summary["not_rendered"]) == ({"needs JavaScript": 1}, 0)


def test_without_the_extra_the_summary_names_the_command(serve, crawl, write):
    hiding = write("hiding/sitecustomize.py", "import sys; sys.modules['playwright'] = None").parent
    site, env = serve({"/": shell("")}), {"PYTHONPATH": str(hiding)}
    assert 'pip install ".[browser]"' in crawl(source=site.url, env=env).stderr
    run = crawl(source=site.url, render="always", env=env)
    assert (run.code, 'pip install ".[browser]"' in run.stderr) == (1, True)


def test_a_script_reaches_no_server_that_is_not_allowed(serve, crawl):
    with socket.create_server(("127.0.0.1", 0)) as other, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{other.getsockname()[1]}"
        url, stun = f"http://{host}/", f"stun:127.0.0.1:{datagrams.getsockname()[1]}"
        script = f"""
        const ways = [
          () => fetch("{url}"), () => fetch("/away"), () => navigator.sendBeacon("{url}", "x"),
          () => new WebSocket("ws://{host}/"), () => new EventSource("{url}"), () => import("{url}a.js"),
          () => new Worker(URL.createObjectURL(new Blob(['fetch("{url}"); new WebSocket("ws://{host}/")']))),
          () => window.open("{url}"), () => {{ new Image().src = "{url}" }},
          async () => {{
            const turn = {{urls: "turn:{host}?transport=tcp", username: "a", credential: "b"}};
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "{stun}"}}, turn]}});
            peer.createDataChannel("a");
            await peer.setLocalDescription();
          }},
        ];
        for (const way of ways) Promise.resolve().then(way).catch(() => 0);
        setTimeout(() => draw("/facts"), 1000);"""
        links = "".join(f'<link rel="{rel}" href="{url}">' for rel in ("preconnect", "prefetch", "stylesheet"))
        page = shell(script, f'{links}<iframe src="{url}"></iframe>')
        site = serve({"/": page, "/away": redirect(url), "/facts": FACTS})
        assert crawl(source=site.url).values() == [FACTS["電話番号"]]
        other.setblocking(False)
        datagrams.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
        with pytest.raises(BlockingIOError):
            datagrams.recv(100)


def test_a_script_reads_an_allowed_server_only_where_that_lets_other_origins(serve, crawl):
    api = serve({"/open": Reply(FACTS, headers={"Access-Control-Allow-Origin": "*"}), "/closed": {"電話番号": "0"}})
    script = f'draw("{api.url}/closed").catch(() => draw("/moved")).catch(() => draw("{api.url}/open"))'
    site = serve({"/": shell(script), "/moved": redirect(f"{api.url}/closed")})
    run = crawl(source=site.url, settings={"SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"})
    assert (run.values(), api.paths) == ([FACTS["電話番号"]], ["/closed", "/closed", "/open"])


def test_another_seeds_private_server_is_closed_to_a_script(serve, crawl, write):
    other = serve({"/": shop("青葉荘")})
    site = serve({"/": Reply(shell(f'fetch("{other.url}/secret"); draw("/facts")'), delay=0.5), "/facts": FACTS})
    run = crawl(seeds=write("seeds.txt", f"{other.url}\n{site.url}\n"))
    assert (len(run.values()), other.paths) == (2, ["/"])


def test_a_public_pages_script_reads_no_private_address_even_in_an_allowed_network():
    def ask(page):
        request = Request("http://127.0.0.1:9/", meta={"saguru_asked_by": (page, 80)})
        return asyncio.run(AddressGuard(["127.0.0.0/8"]).process_request(request))  # It only judges, and sends nothing.

    assert ask("127.0.0.2") is None
    with pytest.raises(Forbidden):
        ask("93.184.216.34")


def test_a_page_that_a_script_goes_on_to_obeys_robots_txt(serve, crawl):
    routes = {f"/to-{name}": shell(f'location.href = "/{name}"') for name in ("old", "hidden")}
    routes |= {"/old": redirect("/new/"), "/new/": shell('draw("facts")'), "/new/facts": FACTS}
    site = serve({**routes, "/robots.txt": "User-agent: *\nDisallow: /hidden"})
    assert {record["url"] for record in crawl(source=f"{site.url}/to-old").records} == {f"{site.url}/new/"}
    assert "forbidden by robots.txt" in crawl(source=f"{site.url}/to-hidden").stderr
    assert "/hidden" not in site.paths


def test_a_script_that_never_ends_or_loads_too_much_costs_only_its_page(serve, crawl, write):
    routes = {"/spin": shell("while (true);"), "/large": shell('draw("/big")'), "/big": " " * 2**20 + json.dumps(FACTS)}
    site = serve({**routes, "/fine": shop("青葉荘")})
    seeds = write("seeds.txt", "\n".join(site.url + path for path in ("/spin", "/fine")))
    run = crawl(seeds=seeds, settings={"DOWNLOAD_TIMEOUT": 3})
    assert (len(run.values()), run.code) == (1, 3)
    assert run.summary["failures"] == {"rendering: its scripts took too long": 1}
    run = crawl(source=f"{site.url}/large", settings={"DOWNLOAD_MAXSIZE": 2**19})
    assert (run.records, "Failed: rendering: over " in run.stderr) == ([], True)


def test_a_schedule_reports_nothing_as_gone_while_a_pages_data_is_down(serve, crawl):
    site = serve({"/": shell('draw("/facts")', "<footer>TEL 03-5550-0100</footer>"), "/facts": FACTS})
    settings = {"SAGURU_STORE": "s.db", "SAGURU_ONLY_NEW": 1, "SAGURU_REPORT_GONE": 1, "RETRY_TIMES": 0}
    assert crawl(source=site.url, settings=settings).values("定休日") == ["水曜日"]
    site.routes["/facts"] = Reply(status=503)
    run = crawl(source=site.url, settings=settings)
    assert ([one for one in run.records if one["change"] == "gone"], run.code != 0) == ([], True)
    site.routes["/facts"] = FACTS | {"定休日": "木曜日"}
    assert [(one["change"], one["value"]) for one in crawl(source=site.url, settings=settings).records] == [
        ("changed", "木曜日")
    ]


def test_explain_shows_the_rendered_page(serve, command):
    site = serve({"/": shell('draw("/facts")'), "/facts": FACTS})
    assert "+ 定休日: 水曜日" in command("explain", site.url, "-s", "DOWNLOAD_DELAY=0").stdout


MENUS = "<nav>" + "<a href=x>店舗のご案内</a>" * 60 + "</nav><footer>TEL 03-5550-0100</footer>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<div id=root></div>", True),
        (f"{MENUS}<main id=main></main>", True),
        ("<h1>お店</h1><app-root></app-root>", True),
        ("<h1>お店</h1><p>読み込み中…", True),
        ("<h1>{{ shop.name }}</h1><p>{{ shop.address }}", True),
        ("<h1>お店</h1><noscript>JavaScript を有効にしてください</noscript>", True),
        ("<h1>お店</h1><p>準備中です。", False),
        ("<div id=map></div><p>" + "駅から歩いて五分の小さな喫茶店です。" * 20, False),
    ],
)
def test_what_is_a_shell(body, expected):
    assert is_shell(Document(f"<title>店</title>{body}<script src=a.js></script>")) is expected
    assert not is_shell(Document(f"<title>店</title>{body}"))
