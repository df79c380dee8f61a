"""Every job on a small fictional web, with no network and no key."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from saguru.extractors.text import display_width
from saguru.pipelines.records import Record

HERE = Path(__file__).parent
CELL_WIDTH = 44
SHOWN_ROWS = 12


class Job(NamedTuple):
    spider: str
    arguments: list[str]
    header: list[str]
    row: Callable[[Record], Iterable[object]]
    searches: bool = True
    formats: tuple[str, ...] = ("xlsx",)  # beside JSON Lines


def _profile_row(record: Record) -> list[object]:
    address, phone = (fact["values"][:1] for fact in record["attributes"][:2])
    facts = [f"{v['value']} ×{v['sites']}" if v else "" for v in (next(iter(address), None), next(iter(phone), None))]
    polarities = record["reviews"]["polarities"]
    opinion = f"+{polarities.get('positive', 0)} -{polarities.get('negative', 0)}"
    return [record["keyword"], *facts, opinion, record["status"], record["score"]]


JOBS = [
    Job(
        "attributes",
        ["keyword=ほしぞら精機", "hypernym=会社"],
        ["attribute", "value", "normalized", "site"],
        lambda r: [r["attribute"], r["value"], (r["normalized"] or {}).get("value"), r["site"]],
    ),
    Job(
        "recipes",
        ["keyword=豚肉"],
        ["title", "tastes", "ingredients", "steps"],
        lambda r: [r["title"], "、".join(r["tastes"]), "、".join(i["name"] for i in r["ingredients"]), len(r["steps"])],
    ),
    Job(
        "reputation",
        ["keyword=青葉荘"],
        ["text", "polarity", "aspects", "rating"],
        lambda r: [r["text"], r["polarity"], ", ".join(r["aspects"]), r["rating"]],
    ),
    Job(
        "profiles",
        ["seeds=seeds.csv", "attributes=住所,電話番号"],
        ["keyword", "住所 ×sites", "電話番号 ×sites", "reviews", "status", "match"],
        _profile_row,
    ),
    Job(
        "lists",
        ["keyword=青葉市", "hypernym=旅館", "attributes=住所,電話番号"],
        ["name", "住所", "電話番号", "other attributes", "pages"],
        lambda r: [
            r["name"],
            *(field["value"] for field in r["attributes"][:2]),
            "、".join(field["attribute"] for field in r["attributes"][2:]),
            1 + len(r["sources"]),
        ],
    ),
    Job(
        "tables",
        ["keyword=青葉市 宿泊者数"],
        ["row", "column", "value", "unit", "cell"],
        lambda r: [" > ".join(r["row_path"]), " > ".join(r["column_path"]), r["value"], r["unit"], r["cell"]],
    ),
    Job(
        "keygraph",
        ["source=posts.jsonl", "interval=10m"],
        ["from", "posts", "first topic", "second topic", "new"],
        lambda r: [r["start"][11:16], r["posts"], *(" ".join(t["words"]) for t in r["topics"][:2]), " ".join(r["new"])],
        searches=False,
        formats=("svg", "graphml"),
    ),
]


def run_demo(folder: Path) -> int:
    """Writes the feeds and their report into the folder, and returns an exit code."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("seeds.csv", "posts.jsonl"):
        shutil.copyfile(HERE / name, folder / name)
    for job in JOBS:
        feed = f"{job.spider}.jsonl"
        command = ["crawl", job.spider, *(word for argument in job.arguments for word in ("-a", argument))]
        command += ["-a", "search=local"] * job.searches
        command += [word for suffix in ("jsonl", *job.formats) for word in ("-O", f"{job.spider}.{suffix}")]
        print("\n$ saguru", *(f'"{word}"' if " " in word else word for word in command), flush=True)
        if code := _saguru([*command, "-s", f"SAGURU_LOCAL_PATH={HERE / 'web'}"], folder):
            return code
        records = [json.loads(line) for line in (folder / feed).read_text(encoding="utf-8").split("\n") if line]
        records.sort(key=lambda record: record["seed_number"])
        print(table([job.header, *map(job.row, records[:SHOWN_ROWS])]), flush=True)
    command = ["report", *(f"{job.spider}.jsonl" for job in JOBS), "-o", "report.html"]
    print(f"\n$ saguru {' '.join(command)}", flush=True)
    if code := _saguru(command, folder):
        return code
    print(f"\nThe feeds are in {folder}. Open {folder / 'report.html'} in a browser.")
    return 0


def _saguru(words: Sequence[str], folder: Path) -> int:
    return subprocess.run([sys.executable, "-m", "saguru", *words], cwd=folder, check=False).returncode


def table(rows: Iterable[Iterable[object]]) -> str:
    cells = [[_fit("" if value is None else str(value)) for value in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    padded = (
        [cell + " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _fit(text: str) -> str:
    text = shown = " ".join(text.split())
    while display_width(shown) > CELL_WIDTH:
        shown = shown[: min(len(shown), CELL_WIDTH) - 1]
    return shown if shown == text else f"{shown[:-1]}…"
