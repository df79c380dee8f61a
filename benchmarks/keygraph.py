"""KeyGraph on a corpus of streams: how well it names events, the paper's Table 5, and its memory.

python benchmarks/keygraph.py CORPUS [events] [table] [memory] [--scorer score.py] [--clones FOLDER]
"""

import argparse
import gzip
import io
import json
import math
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import chain, groupby, islice
from pathlib import Path
from statistics import fmean

from saguru import KeyGraph
from saguru.crawler.streams.folders import PostSource
from saguru.extractors.keygraph import batch
from saguru.extractors.keygraph.continuous import ContinuousKeyGraph
from saguru.extractors.keygraph.intervals import interval_around
from saguru.extractors.keygraph.options import COUNTERS, Options
from saguru.extractors.keygraph.summariser import BLOCK_POSTS, Interval
from saguru.extractors.keygraph.times import JAPAN, local
from saguru.extractors.keygraph.words import read_all
from saguru.pipelines.records import plain
from saguru.training.datasets import stored_file

EVENTS = Path(__file__).parent.parent / "datasets/keygraph/events.jsonl"
OPTIONS = Options()
FORGOTTEN_AFTER = 10  # intervals, when a post's weight is under a thousandth


def posts_of(corpus, case):
    with gzip.open(corpus / case["file"], "rt", encoding="utf-8") as lines:
        return sorted((datetime.fromisoformat(post["time"]), post["text"]) for post in map(json.loads, lines))


def intervals_of(corpus, case):
    """Each interval's end, and its posts' words."""
    posts = posts_of(corpus, case)
    for (_, end), group in groupby(posts, lambda post: interval_around(post[0].timestamp(), case["interval"], JAPAN)):
        yield end, [words for words, _ in read_all([text for _, text in group], OPTIONS) if words]


def baselines(posts, interval):
    """Each interval's words by frequency, and by TF-IDF with every interval of the stream as a document."""
    groups = groupby(sorted(posts), lambda post: interval_around(post[0], interval, UTC)[1])
    counts = {
        end: Counter(chain(*(terms for _, terms in read_all([text for _, text, _ in group], OPTIONS))))
        for end, group in groups
    }
    holding = Counter(chain(*counts.values()))
    for rarity in (lambda word: 1, lambda word: math.log(len(counts) / holding[word])):
        weighted = {end: Counter({word: n * rarity(word) for word, n in own.items()}) for end, own in counts.items()}
        yield [
            {"end": local(end, JAPAN).isoformat(), "keywords": [{"word": word} for word, _ in own.most_common(20)]}
            for end, own in weighted.items()
        ]


def events(scorer, clones):
    """On the streams of datasets/keygraph, which nothing was tuned on."""
    judge = runpy.run_path(str(scorer))["judge_keygraph"]
    print(f"{'stream':24} frequency  TF-IDF  roofs  keywords")
    rows = []
    for case in map(json.loads, EVENTS.read_bytes().splitlines()):
        stored = stored_file(clones, None, case["repo"], case["commit"], case["path"])
        posts = list(PostSource(OPTIONS, Counter()).of_file(io.BytesIO(stored), case["path"]))
        summaries = plain(KeyGraph(interval=case["interval"]).read(stored))
        roofs = [summary | {"keywords": summary["roofs"]} for summary in summaries]
        rankings = (*baselines(posts, case["interval"]), roofs, summaries)
        rows.append([judge(case, records)["recall"] for records in rankings])
        print("{:24} {:9.3f} {:7.3f} {:6.3f} {:9.3f}".format(case["id"], *rows[-1]))
    print("{:24} {:9.3f} {:7.3f} {:6.3f} {:9.3f}".format("mean", *map(fmean, zip(*rows, strict=True))))


def run_batch(intervals, memory):
    """Reads the last ``memory`` intervals again for each summary, with the decay as weights."""
    roofs = []
    for number, (step, _) in enumerate(intervals):
        past = [(OPTIONS.decay ** (step - s), posts) for s, posts in intervals[: number + 1] if step - s < memory]
        sentences = [words for _, posts in past for words in posts]
        weights = [weight for weight, posts in past for _ in posts]
        roofs.append(batch.keygraph(sentences, weights, foundations=OPTIONS.foundations, roofs=OPTIONS.roofs).roofs)
    return roofs, None


def run_continuous(intervals, counter):
    keygraph = ContinuousKeyGraph(Options(counter=counter))
    roofs, held, last = [], 0, intervals[0][0]
    for step, posts in intervals:
        keygraph.decay(OPTIONS.decay ** (step - last))
        for start in range(0, len(posts), BLOCK_POSTS):
            keygraph.add(posts[start : start + BLOCK_POSTS])
            held = max(held, len(keygraph.words.counts) + len(keygraph.pairs))
        roofs.append(keygraph.graph().roofs)
        last = step
    return roofs, held


def f_measure(found, right):
    return fmean(2 * len(a.keys() & b.keys()) / (len(a) + len(b)) for a, b in zip(found, right, strict=True) if b)


def table(corpus, cases):
    """Every method gets the same words, without floods; cutting them is not timed."""
    methods = {"batch": (run_batch, 10**9), f"batch, last {FORGOTTEN_AFTER}": (run_batch, FORGOTTEN_AFTER)}
    methods |= {counter: (run_continuous, counter) for counter in reversed(COUNTERS)}
    print(f"{'stream':24} {'method':15}     F  CPU s  batch/this  counters")
    for case in cases:
        intervals = [
            (end // case["interval"], list(filter(Interval().counts_again, posts)))
            for end, posts in intervals_of(corpus, case)
        ]
        reference = None
        for name, (run, argument) in methods.items():
            started = time.process_time()
            roofs, held = run(intervals, argument)
            seconds = time.process_time() - started
            reference = reference or (roofs, seconds)
            figures = f"{f_measure(roofs, reference[0]):.3f} {seconds:6.2f} {reference[1] / seconds:11.1f}"
            print(f"{case['id']:24} {name:15} {figures} {f'{held:,}' if held else '':>9}")


def write_repeated(posts, number, path):
    """The stream over and over, each time after the last."""
    shift = timedelta((posts[-1][0] - posts[0][0]).days + 1)
    repeated = ((when + shift * turn, text) for turn in range(number) for when, text in posts)
    with path.open("w", encoding="utf-8") as file:
        for when, text in islice(repeated, number):
            print(json.dumps({"time": when.isoformat(), "text": text}, ensure_ascii=False), file=file)


def crawl(path, interval):
    """Seconds, and the peak MiB of the largest process."""
    command = [sys.executable, "-m", "saguru", "crawl", "keygraph", "--nolog", "-O", f"{path}.out.jsonl"]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "-a", f"source={path}", "-a", f"interval={interval}"])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The crawl failed.")
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - started, mebibytes


def memory(posts, interval, folder):
    for number in (300_000, 3_000_000):
        write_repeated(posts, number, folder / "memory.jsonl")
        wall, peak = crawl(folder / "memory.jsonl", interval)
        print(f"{number:9,} posts: {peak:.0f} MiB at the peak, {wall:.0f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=["events", "table", "memory"])
    parser.add_argument("--scorer", type=Path, help="the corpus's score.py, for events")
    parser.add_argument("--clones", type=Path, default=Path("clones"), help="holds OWNER/NAME, for events")
    arguments = parser.parse_args()
    corpus = arguments.corpus
    cases = [json.loads(line) for line in (corpus / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    if "events" in arguments.parts and arguments.scorer:
        events(arguments.scorer, arguments.clones)
    if "table" in arguments.parts:
        table(corpus, cases)
    largest = max(cases, key=lambda case: case["posts"])
    with tempfile.TemporaryDirectory() as folder:
        if "memory" in arguments.parts:
            memory(posts_of(corpus, largest), largest["interval"], Path(folder))


if __name__ == "__main__":
    main()
