import argparse
from pathlib import Path

from scrapy.utils.conf import arglist_to_dict

from saguru.command import PlainCommand
from saguru.crawler.extras import require
from saguru.crawler.net.addresses import AddressGuard
from saguru.pipelines.errors import CannotRun

MIN_CHARACTERS = 1000


class Command(PlainCommand):
    def short_desc(self) -> str:
        return "Serve the jobs to AI agents, over standard input and output"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add(
            "--allow-folder", action="append", default=[], type=Path, metavar="FOLDER", help="let agents read its files"
        )
        add("--allow-network", action="append", default=[], metavar="CIDR", help="let agents reach a private network")
        add("--search", default="web", metavar="NAME", help="the search back end (web)")
        add("--max-characters", type=int, default=12_000, metavar="N", help="of one answer (12000)")
        add("--seconds", type=float, default=120, metavar="N", help="that one call may take (120)")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        require("mcp", "mcp", "saguru mcp")
        folders = [folder.expanduser().resolve() for folder in opts.allow_folder]
        for folder in (folder for folder in folders if not folder.is_dir()):
            raise CannotRun(f"There is no folder {folder}.")
        if opts.max_characters < MIN_CHARACTERS:
            raise CannotRun(f"--max-characters must be {MIN_CHARACTERS} or more.")
        settings = arglist_to_dict(opts.set)
        if opts.allow_network:
            AddressGuard(opts.allow_network)
            settings["SAGURU_ALLOWED_NETWORKS"] = ",".join(opts.allow_network)
        from saguru.mcp.server import Jobs, server

        server(Jobs(folders, settings, opts.search, opts.max_characters, opts.seconds)).run()
