"""How crawls hold up as they grow or go wrong, on made-up sites on loopback: `python benchmarks/scale.py [PART…]`."""

import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import machine, scratch, timed

from loopback import Reply, Site, gzip_of_a_gigabyte, redirect, searxng, shop  # isort: skip
from running import crawl_command, environment, read_lines, start  # isort: skip
from servers import redis_server  # isort: skip

SAGURU = [sys.executable, "-m", "saguru"]


def shop_sites(folder: Path, seeds: int, hosts: int, latency: float = 0) -> list[Site]:
    sites = [Site({"*": lambda seen: Reply(shop(f"店{seen.path[1:]}号館"), delay=latency)}) for _ in range(hosts)]
    rows = (f"店{number}号館,{sites[number % hosts].url}/{number}\n" for number in range(seeds))
    (folder / "seeds.csv").write_text("keyword,source\n" + "".join(rows), encoding="utf-8")
    return sites


def seeds(folder: Path) -> Iterator[str]:
    for count in (1000, 10_000, 100_000):
        shop_sites(folder, count, 20)
        cost = timed(crawl_command(seeds="seeds.csv"), folder)
        yield f"{count:,} seeds: {cost.seconds:.1f} s, {cost.mebibytes:.0f} MiB"


def pages(folder: Path) -> Iterator[str]:
    (folder / "pages").mkdir()
    for count in (2000, 20_000):
        for number in range(count):
            (folder / f"pages/{number}.html").write_text(shop(f"店{number}号館"), encoding="utf-8")
        cost = timed(crawl_command(source="pages"), folder)
        yield f"a folder of {count:,} pages: {cost.seconds:.1f} s, {cost.mebibytes:.0f} MiB"


def directory(folder: Path) -> Iterator[str]:
    """20 shops a page, with their phone numbers on their own pages."""

    def routes(pages: int) -> dict:
        def listing(seen):
            page = int(seen.params.get("p", 0))
            card = "<li><h2><a href=/{0}>青葉商店{0}号店</a></h2><p>東京都架空区本町{0}-1</p>"
            cards = "".join(map(card.format, range(20 * page, 20 * page + 20)))
            return f"<title>加盟店一覧</title><ul>{cards}</ul>" + f"<a href=/?p={page + 1}>次へ</a>" * (
                page + 1 < pages
            )

        return {
            "/": listing,
            "*": lambda seen: shop(f"青葉商店{seen.path[1:]}号店", f"03-5550-{seen.path[1:][-4:]:0>4}"),
        }

    for pages in (10, 100, 400, 1200):
        site, store = Site(routes(pages)), {"SAGURU_STORE": f"{pages}.db", "SAGURU_WORKERS": 0}
        command = crawl_command("lists", source=site.url, attributes="電話番号", follow=100_000, settings=store)
        cost, whole = timed(command, folder), read_lines(folder / "out.jsonl")
        right = sum(
            row["attributes"][0]["value"] == f"03-5550-{number % 10_000:04}" for number, row in enumerate(whole)
        )
        yield f"{pages} pages: {len(whole):,} rows, {right:,} right, {cost.seconds:.1f} s, {cost.mebibytes:.0f} MiB"
        for requests in (50, 700, 1400) if pages == 100 else ():
            process, before = start(command, folder), len(site.log)
            while len(site.log) < before + requests:
                time.sleep(0.01)
            process.kill()
            process.wait()
        if pages == 100:
            timed(command, folder)
            ids = [[row["id"] for row in rows] for rows in (whole, read_lines(folder / "out.jsonl"))]
            yield f"  killed three times and run again: {len(ids[1]):,} rows; the same: {ids[0] == ids[1]}"


def page_size(folder: Path) -> Iterator[str]:
    for job in ("attributes", "reputation", "recipes", "tables"):
        costs = []
        for count in (0, 1000, 10_000):
            entry = "<h2>店{0}号館</h2><p>2026/1/5 おいしかったです。</p>"
            entry += "<table><tr><th>住所<td>本町{0}<tr><th>塩<td>{0}g</table>"
            (folder / "page.html").write_text(
                shop("喫茶こもれび", extra="".join(map(entry.format, range(count)))), "utf-8"
            )
            costs.append(timed(crawl_command(job, source="page.html", keyword="喫茶こもれび"), folder).seconds)
        yield f"{job}, a page of 0, 1,000 and 10,000 sections: " + ", ".join(f"{cost:.1f} s" for cost in costs)


def faults(folder: Path) -> Iterator[str]:
    """A fifth of all responses, robots.txt's too, are errors, resets, stalls or the start of a redirect loop."""
    for count in (100, 1000):
        chance, served = random.Random(count), set()
        kinds = [Reply(status=500), Reply(reset=True), Reply(delay=10), redirect("/loop")]

        def answer(seen, chance=chance, served=served, kinds=kinds):
            if chance.random() < 0.2:
                return chance.choice(kinds)
            if seen.path == "/robots.txt":
                return "User-agent: *\nDisallow: /private"
            served.add(f"店{seen.path[1:]}号館")
            return shop(f"店{seen.path[1:]}号館")

        sites = [Site({"*": answer, "/robots.txt": answer, "/loop": redirect("/loop")}) for _ in range(20)]
        urls = {f'"店{n}号館"': [f"{sites[n % 20].url}/{path}{n}" for path in ("private/", "")] for n in range(count)}
        (folder / "seeds.txt").write_text("\n".join(urls), encoding="utf-8")
        settings = {"SAGURU_ALLOWED_NETWORKS": "127.0.0.1", "DOWNLOAD_TIMEOUT": 2}
        settings["SAGURU_SEARXNG_URL"] = Site(searxng(urls.get)).url
        command = crawl_command(seeds="seeds.txt", search="searxng", results=2, settings=settings)
        cost = timed(command, folder, codes=(0, 3))
        summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        lost = served - {record["keyword"] for record in read_lines(folder / "out.jsonl")}
        forbidden = sum(path.startswith("/private") for site in sites for path in site.paths)
        yield f"{count:,} seeds: {summary['seeds']}, {summary['failures']}"
        yield f"  {len(lost)} served pages lost, {forbidden} disallowed URLs fetched, {cost.mebibytes:.0f} MiB"


def outsize(folder: Path) -> Iterator[str]:
    title = "<title>喫茶こもれび</title><h1>喫茶こもれび</h1>"
    routes = {
        "/deep": title + "<div>" * 200_000,
        "/spans": title + "<table>" + '<tr><th rowspan="65534" colspan="1000">住所<td colspan="1000">1' * 1000,
        "/line": title + "住所：あ1 " * 250_000,
        "/packed": Reply(gzip_of_a_gigabyte(), headers={"Content-Encoding": "gzip"}),
        "/good": shop("喫茶こもれび"),
    }
    site = Site(routes)
    rows = "".join(f"喫茶こもれび,{site.url}{path}\n" for path in routes)
    (folder / "seeds.csv").write_text(f"keyword,source\n{rows}", encoding="utf-8")
    for job in ("attributes", "reputation", "recipes", "tables"):
        cost = timed(crawl_command(job, seeds="seeds.csv"), folder, codes=(3,))
        good = sum(record["url"].endswith("/good") for record in read_lines(folder / "out.jsonl"))
        yield f"{job}: {good} records from the good page, {cost.seconds:.1f} s, {cost.mebibytes:.0f} MiB"


def kills(folder: Path) -> Iterator[str]:
    import openpyxl

    shop_sites(folder, 500, 2, latency=0.15)
    timed(crawl_command(seeds="seeds.csv"), folder)
    whole = sorted(record["id"] for record in read_lines(folder / "out.jsonl"))
    for name in ("killed.jsonl", "killed.xlsx"):
        settings = {"SAGURU_STORE": f"{name}.db", "SAGURU_ONLY_NEW": True}
        command, chance, killed = (
            crawl_command("attributes", "-O", name, seeds="seeds.csv", settings=settings),
            random.Random(name),
            0,
        )
        while killed < 20:
            process = start(command, folder)
            try:
                process.wait(chance.uniform(0.3, 2.2))
                break
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                killed += 1
        else:
            timed(command, folder)
        if name.endswith("xlsx"):
            header, *rows = openpyxl.load_workbook(folder / name).active.values
            ids = [row[header.index("id")] for row in rows]
        else:
            ids = [record["id"] for record in read_lines(folder / name)]
        yield f"{name}: after {killed} kills, {len(ids):,} ids; the same as an unbroken run's: {sorted(ids) == whole}"


def workers(folder: Path) -> Iterator[str]:
    """Each batch is on a host of its own, as when a seed file is sorted by site, so latency is what limits a worker."""
    sites = [Site({"*": lambda seen: Reply(shop(f"店{seen.path[1:]}号館"), delay=0.2)}) for _ in range(8)]
    rows = "".join(f"店{number}号館,{sites[number // 100].url}/{number}\n" for number in range(800))
    (folder / "seeds.csv").write_text(f"keyword,source\n{rows}", encoding="utf-8")
    with redis_server(folder) as redis:
        env, seconds = {"SAGURU_REDIS_URL": redis.url}, {}
        for count in (1, 4):
            submit = [*SAGURU, "submit", "attributes", "-a", "seeds=seeds.csv", "-s", "DOWNLOAD_DELAY=0"]
            run = subprocess.check_output(submit, cwd=folder, env=environment(**env), text=True).strip()
            started = time.perf_counter()
            for process in [start([*SAGURU, "worker", "--burst"], folder, env) for _ in range(count)]:
                process.wait()
            seconds[count] = time.perf_counter() - started
            timed([*SAGURU, "collect", run, "-O", "out.jsonl"], folder, env)
            yield f"{count} worker(s): {seconds[count]:.1f} s, {len(read_lines(folder / 'out.jsonl')):,} records"
        yield f"four are {seconds[1] / seconds[4]:.2f} times as fast as one"


PARTS = {part.__name__: part for part in (seeds, pages, directory, page_size, faults, outsize, kills, workers)}

if __name__ == "__main__":
    print(machine())
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}")
        with scratch() as name:
            for line in PARTS[part](Path(name)):
                print(f"  {line}", flush=True)
