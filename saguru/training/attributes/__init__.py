"""Teach the attributes extractor your sites, or rebuild the model that ships with it.

A SHEET (CSV, XLSX or JSON Lines) has the columns keyword, page, attribute and value. A page is a URL, or a file named
from the sheet's own folder. A feed will do once you have mended, added and deleted its rows. An empty value says that
the page does not give that attribute. Only the sheet's sites are read differently afterwards.
"""

import argparse
import json
from pathlib import Path

from saguru.extractors.base import Rejected
from saguru.pipelines.errors import CannotRun


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="saguru train attributes", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sheets", type=Path, nargs="*", metavar="SHEET")
    parser.add_argument("--out", type=Path, required=True, help="the file to write; use it as -a attributes_model=")
    shipped = parser.add_argument_group("rebuilding the shipped model, in place of sheets")
    shipped.add_argument("--datasets", type=Path, metavar="FOLDER", help="the project's datasets folder")
    shipped.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="holds OWNER/NAME")
    shipped.add_argument("--corpus", type=Path, metavar="FOLDER", help="holds the corpora attributes and sites")
    options = parser.parse_args(argv)
    if bool(options.sheets) == bool(options.datasets):
        parser.error("give either sheets or --datasets")
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent} to write to")
    if options.out.resolve() in [sheet.resolve() for sheet in options.sheets]:
        parser.error(f"{options.out} is a sheet to read; name another file with --out")
    try:
        (_rebuild if options.datasets else _teach)(options)
    except (OSError, ValueError, CannotRun, Rejected) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


def _teach(options: argparse.Namespace) -> None:
    from saguru.training.attributes import sheets, teaching

    lessons, problems = sheets.read_lessons(options.sheets)
    print(*problems, sep="\n", end="\n" * bool(problems))
    model = teaching.teach(lessons)
    model.save(options.out)
    before, after = ([fault for one in lessons for fault in teaching.faults(one, using)] for using in (None, model))
    print(*after, sep="\n", end="\n" * bool(after))
    print(f"Wrote {options.out}. On {len(lessons)} pages, {len(before)} pairs were wrong or missing; {len(after)} are.")


def _rebuild(options: argparse.Namespace) -> None:
    from saguru.training.attributes import fitting, reading

    cases, sites, problems = reading.read_all(options.datasets, options.clones, options.corpus)
    print(*(f"Left out: {problem}" for problem in problems), sep="\n", end="\n" * bool(problems), flush=True)
    scorer = fitting.train(cases, sites)
    scorer.save(options.out)
    print(f"Wrote {options.out}: {json.dumps(scorer.about, ensure_ascii=False, indent=1)}")
