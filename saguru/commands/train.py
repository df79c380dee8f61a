import argparse
from importlib import import_module

from scrapy.commands import ScrapyCommand

from saguru import training

MODELS = ("attributes", "lists", "opinions", "polarity", "products", "recipes", "reputation")


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "MODEL [its options]"

    def short_desc(self) -> str:
        return "Train a model on labelled examples"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("model", choices=MODELS)
        parser.add_argument("rest", nargs=argparse.REMAINDER, help="`train MODEL --help` lists them")
        parser.set_defaults(profile=None)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        """Scrapy's global options mean nothing here."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        import_module(f"{training.__name__}.{opts.model}").main(opts.rest)
