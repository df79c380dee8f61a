"""Each job beside its peer, in one run: `make bench CORPUS=folder`, or name rows after the folder.

Every contender runs in a process of its own. Per-page rows time the pages only, after one warm-up
pass; crawl rows time the whole command.
"""

import argparse
import csv
import gzip
import io
import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from measuring import Cost, machine, medians, scratch, timed

CRAWL_PAGES = 5000
SITES = 16
STREAM_REPEATS = 10
BARE_SPIDER = """
import csv, scrapy

class Bare(scrapy.Spider):
    name = "bare"

    async def start(self):
        with open("seeds.csv", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                yield scrapy.Request(row["source"])

    def parse(self, response):
        yield {"title": response.css("title::text").get()}
"""
BARE = [sys.executable, "-m", "scrapy", "runspider", "bare.py", "-O", "bare.jsonl", "-L", "ERROR"]
BARE += ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0", "-s", "METAREFRESH_ENABLED=0"]
PAGE_JOBS = ("attributes", "reputation", "recipes", "tables", "lists")


def cases_of(corpus: Path, job: str) -> list[dict[str, Any]]:
    lines = (corpus / job / "cases.jsonl").read_text(encoding="utf-8").split("\n")
    return [case | {"path": corpus / job / case["file"]} for case in map(json.loads, filter(None, lines))]


def reader(name: str) -> Callable[[bytes, dict[str, Any]], object]:
    if name == "pandas.read_html":
        import pandas

        return lambda body, case: pandas.read_html(io.BytesIO(body), flavor="lxml")
    if name == "trafilatura":
        import trafilatura

        return lambda body, case: trafilatura.extract(body)
    if name == "recipe-scrapers":
        from recipe_scrapers import scrape_html

        def scrape(body: bytes, case: dict[str, Any]) -> object:
            found = scrape_html(body.decode("utf-8", "replace"), "https://site.example/", supported_only=False)
            return found.title(), found.ingredients(), found.instructions_list()

        return scrape
    if name in ("together", "apart"):
        return partial(read_with_all, [PAGE_JOBS] if name == "together" else [[job] for job in PAGE_JOBS])
    import saguru

    hints = {"attributes": ("keyword", "hypernym"), "reputation": ("keyword",), "recipes": ()}[name]
    options = {"opinions": "no"} if name == "reputation" else {}  # Its peer only finds the text.
    return lambda body, case: getattr(saguru, name)(body, **{hint: case.get(hint, "") for hint in hints}, **options)


def read_with_all(groups: list[Any], body: bytes, case: dict[str, Any]) -> None:
    """Each group of extractors shares one parse of the page, as in a crawl."""
    from saguru import Page, Seed
    from saguru.pipelines.reading import read
    from saguru.pipelines.registry import EXTRACTORS

    seed = Seed(keyword=case["keyword"], hypernym=case["hypernym"])
    for names in groups:
        read(Page(url="https://site.example/", body=body, seed=seed, extract=names), [EXTRACTORS[n] for n in names])


def work(corpus: Path, job: str, name: str) -> float:
    """The seconds that one contender takes, in this process."""
    if job == "keygraph":
        import MeCab

        parse = MeCab.Tagger().parse
        texts = [json.loads(line)["text"] for line in Path("posts.jsonl").read_bytes().splitlines()]
        started = time.perf_counter()
        for text in texts:
            parse(text)
        return time.perf_counter() - started
    read, is_ours = reader(name), name in (job, "together", "apart")
    pages = [(case["path"].read_bytes(), case) for case in cases_of(corpus, job)]
    for chosen in (pages[::10], pages):  # Warming up on every page would also fill our caches with their text.
        started = time.perf_counter()
        for body, case in chosen:
            with suppress(*(() if is_ours else (Exception,))):  # A peer raises where it finds nothing.
                read(body, case)
    return time.perf_counter() - started


def in_process(corpus: Path, folder: Path, job: str, name: str) -> Cost:
    peak = timed([sys.executable, __file__, corpus, "--work", job, name], folder).mebibytes
    return Cost(float((folder / "seconds").read_text()), peak)


def per_document(job: str, peer: str, corpus: Path, folder: Path, rounds: int, ours: str = "") -> list[Cost]:
    return medians(rounds, *(partial(in_process, corpus, folder, job, name) for name in (ours or job, peer)))


def whole_crawl(pages: int, corpus: Path, folder: Path, rounds: int) -> list[Cost]:
    from loopback import Site
    from running import crawl_command

    cases = list(islice(cycle(cases_of(corpus, "attributes")), pages))
    bodies = {case["file"]: case["path"].read_bytes() for case in cases}
    routes = {f"/{number}": bodies[case["file"]] for number, case in enumerate(cases)}
    sites = [Site(routes) for _ in range(SITES)]
    with (folder / "seeds.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((case["keyword"], case["hypernym"], f"{sites[n % SITES].url}/{n}") for n, case in enumerate(cases))
        csv.writer(file).writerows([("keyword", "hypernym", "source"), *rows])
    (folder / "bare.py").write_text(BARE_SPIDER)
    # A saved page's scripts and refreshes lead to its real site.
    ours = crawl_command(seeds="seeds.csv", render="never", settings={"METAREFRESH_ENABLED": 0})
    costs = medians(rounds, partial(timed, ours, folder), partial(timed, BARE, folder))
    for site in sites:
        site.stop()
    return costs


def workbook(corpus: Path, folder: Path, rounds: int) -> list[Cost]:
    path = next((corpus / "tables/large").glob("*.xlsx"))
    ours = [sys.executable, "-m", "saguru", "crawl", "tables", "-a", f"source={path}", "-O", "cells.jsonl"]
    theirs = [sys.executable, "-c", f"import pandas; pandas.read_excel({str(path)!r}, None, engine='openpyxl')"]
    return medians(rounds, partial(timed, ours, folder), partial(timed, theirs, folder))


def stream(corpus: Path, folder: Path, rounds: int) -> list[Cost]:
    from running import crawl_command

    case = max(cases_of(corpus, "keygraph"), key=lambda case: case["posts"])
    posts = list(map(json.loads, gzip.decompress(case["path"].read_bytes()).splitlines()))
    times = [datetime.fromisoformat(post["time"]) for post in posts]
    shift = timedelta(days=(max(times) - min(times)).days + 1)
    with (folder / "posts.jsonl").open("w", encoding="utf-8") as file:
        for turn in range(STREAM_REPEATS):
            for post, moment in zip(posts, times, strict=True):
                print(json.dumps(post | {"time": (moment + turn * shift).isoformat()}, ensure_ascii=False), file=file)
    command = crawl_command("keygraph", source="posts.jsonl", interval=case["interval"])
    return medians(rounds, partial(timed, command, folder), partial(in_process, corpus, folder, "keygraph", "MeCab"))


ROWS: dict[str, tuple[str, Callable[[Path, Path, int], list[Cost]]]] = {
    "crawl": ("bare Scrapy", partial(whole_crawl, CRAWL_PAGES)),
    "attributes": ("pandas.read_html", partial(per_document, "attributes", "pandas.read_html")),
    "reputation": ("trafilatura", partial(per_document, "reputation", "trafilatura")),
    "recipes": ("recipe-scrapers", partial(per_document, "recipes", "recipe-scrapers")),
    "tables": ("pandas.read_excel", workbook),
    "all": ("each extractor alone", partial(per_document, "attributes", "apart", ours="together")),
    "keygraph": ("MeCab alone", stream),
    "one-page": ("bare Scrapy", partial(whole_crawl, 1)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=lambda text: Path(text).absolute())
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--work", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.work:
        Path("seconds").write_text(str(work(options.corpus, *options.work)))
        return
    print(f"{machine()}, median of {options.rounds} rounds\n")
    print("| Work | Peer | Speed against the peer | saguru | Peer |\n| --- | --- | --- | --- | --- |")
    for name in options.rows:
        peer, measure = ROWS[name]
        with scratch() as folder:
            ours, theirs = measure(options.corpus, Path(folder), options.rounds)
        costs = " | ".join(f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (ours, theirs))
        print(f"| {name} | {peer} | {theirs.seconds / ours.seconds:.2f}× | {costs} |", flush=True)


if __name__ == "__main__":
    main()
