"""The ``saguru`` command: ``scrapy`` with this project's settings, in any folder."""

import gc
import io
import os
import sys
from pkgutil import iter_modules

from saguru import __version__
from saguru.crawler import spiders

HELP = """\
saguru turns a keyword into structured facts.

  saguru demo                         try every job on a small fictional web
  saguru list                         the spiders
  saguru crawl SPIDER -a … -O FEED    run one; `saguru crawl SPIDER --help` shows its arguments
  saguru report FEED… -o report.html  one page to read; a crawl writes it with -O report.html
  saguru explain URL-or-FILE -a …     what is taken from one page, and why the rest is not
  saguru submit SPIDER -a seeds=…     share a seed file among machines, with `worker`, `status` and `collect`
  saguru mcp                          serve the jobs to AI agents
  saguru schema KIND                  the JSON Schema of a kind of record
  saguru prune STORE --days N         forget old entries of a store
  saguru train MODEL …                train a model on your own examples

Examples:
  saguru crawl attributes -a keyword=喫茶こもれび -a hypernym=喫茶店 -O out.csv
  saguru crawl recipes -a source=saved_pages/ -O recipes.jsonl

Scrapy's own commands and options work too."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A CP932 console cannot show every character.
        sys.stdout.reconfigure(errors="replace")
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(HELP)
    elif sys.argv[1:] == ["--version"]:
        print(f"saguru {__version__}")
    elif sys.argv[1] in (spider.name for spider in iter_modules(spiders.__path__)):
        sys.exit(f"{sys.argv[1]} is a spider. Did you mean: saguru crawl {sys.argv[1]} …")
    else:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are small, and its idle threads spin.
        gc.set_threshold(50_000)  # Imports make many containers and no garbage.
        # It inspects the stack as it loads, which takes a tenth of a second from deep among other imports.
        import scrapy.core.downloader.contextfactory  # noqa: F401
        from scrapy.cmdline import execute

        os.environ["SCRAPY_SETTINGS_MODULE"] = "saguru.crawler.settings"
        sys.path.append("")  # A user's own back end or extractor may lie in this folder.
        execute()
