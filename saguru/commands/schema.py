import argparse
import json

from scrapy.commands import ScrapyCommand

from saguru.pipelines.registry import KINDS


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "KIND"

    def short_desc(self) -> str:
        return "Print the JSON Schema of a kind of record"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("kind", choices=KINDS)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from saguru.pipelines.schemas import schema

        print(json.dumps(schema(opts.kind), indent=2))
