"""The command that rebuilds a shipped model from the project's datasets."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


def rebuild(job: str, description: str | None, argv: list[str], train: Callable[[argparse.Namespace], Any]) -> None:
    """``train`` writes the model, and returns its scores."""
    parser = argparse.ArgumentParser(prog=f"saguru train {job}", description=description)
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--datasets", type=Path, metavar="FOLDER", default=Path("datasets"), help="the project's own")
    parser.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="holds OWNER/NAME")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="holds the corpora that some labels refer to")
    parser.add_argument("--check", action="store_true", help="also score the sites that are kept out of training")
    options = parser.parse_args(argv)
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent} to write to")
    try:
        scores = train(options)
    except (OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    print(f"Wrote {options.out}: {json.dumps(scores, ensure_ascii=False, indent=1)}")
