"""The published method: 田島 and 奥村, 「Web上の料理レシピの抽出とその利用」, §2.2 and §2.3.

A page has a recipe if it has ingredients with amounts and a method (§2.2). Methods are found first, and lists of
ingredients in what is left (§3.1). Its search words (§2.1) are in ``query_words``, its title chunker (§2.3.4) in
``titles``, and its taste classifier (§2.4) in ``tastes``. The paper gives no number for "a few lines" or "near".
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from saguru.extractors.page.lines import RULE
from saguru.extractors.page.model import PageModel
from saguru.extractors.recipes.ingredients import parse_ingredient
from saguru.extractors.recipes.segments import Segment
from saguru.extractors.recipes.vocabulary import closes, food_words, has_kana
from saguru.models.tokeniser import parts_of_speech, tagged

FEW_LINES = 4
NEAR = 15  # segments
MAX_STEP = 25  # segments
SAMPLED_STEPS = 4  # given to MeCab
Method = list[range]  # the segments of each step


class FoundParts(NamedTuple):
    lists: list[list[int]]  # the segments of each list's ingredients
    methods: list[Method]


def find_parts(page: PageModel, segments: Sequence[Segment]) -> FoundParts:
    methods = list(find_methods(page, segments))
    in_steps = {index for method in methods for step in method for index in step}
    return FoundParts(list(find_lists(segments, in_steps)), methods)


def find_lists(segments: Sequence[Segment], in_steps: set[int]) -> Iterator[list[int]]:
    """§2.2.1: names of foods are many and units are few, so a list is lines with units that repeat their tags."""
    runs: list[list[int]] = []
    for index, segment in enumerate(segments):
        if index not in in_steps and segment.is_measured:
            if not (runs and index - runs[-1][-1] <= FEW_LINES and _tags(segments[runs[-1][-1]]) == _tags(segment)):
                runs.append([])
            runs[-1].append(index)
    return (_extended(segments, run, in_steps) for run in runs if len(run) > 1)


def _extended(segments: Sequence[Segment], run: list[int], in_steps: set[int]) -> list[int]:
    """§2.3.1: lines in and beside the list belong to it if they have its tags, and name a food or a unit."""

    def belongs(index: int) -> bool:
        one = segments[index]
        named = one.is_measured or (not one.sentence and bool(food_words(one.narrowed)))
        return named and index not in in_steps and _tags(one) == _tags(segments[run[0]])

    above = takewhile(belongs, range(run[0] - 1, max(run[0] - FEW_LINES, 0) - 1, -1))
    below = takewhile(belongs, range(run[-1] + 1, min(run[-1] + FEW_LINES + 1, len(segments))))
    return sorted([*above, *filter(belongs, range(run[0], run[-1] + 1)), *below])


def find_methods(page: PageModel, segments: Sequence[Segment]) -> Iterator[Method]:
    """§2.2.2: steps have ascending numbers, by hand or by ``ol``, and are sentences with verbs and particles."""
    index = 0
    while index < len(segments):
        first = segments[index]
        ordered = first.item and first.item.parent
        if ordered and ordered.tag == "ol" and ordered.start == first.line.number:
            method = _items(segments, index)
        else:
            method = _ascending(page, segments, index) if first.number and first.number.value == 1 else []
        sample = [" ".join(segments[at].narrowed for at in step[:2]) for step in method[:SAMPLED_STEPS]]
        if len(method) > 1 and 2 * sum(map(_has_predicate, sample)) >= len(sample):
            yield method
            index = method[-1][-1]
        index += 1


def _items(segments: Sequence[Segment], start: int) -> Method:
    item = segments[start].item
    assert item and item.parent
    ordered, opening = item.parent, {child.start for child in item.parent.children}
    inside = list(takewhile(lambda at: segments[at].line.number < ordered.stop, range(start, len(segments))))
    starts = [at for at in inside if segments[at].line.number in opening]
    return list(map(range, starts, [*starts[1:], inside[-1] + 1]))


def _ascending(page: PageModel, segments: Sequence[Segment], start: int) -> Method:
    starts, index = [start], start + 1
    while index < min(len(segments), starts[-1] + MAX_STEP):
        number = segments[index].number
        if number and number.value == 1 and number.marked:
            break
        if number and number.value == len(starts) + 1 and not segments[index].is_measured:
            starts.append(index)
        index += 1
    if len(starts) < 2:
        return []
    earlier = list(map(range, starts, starts[1:]))
    steps, last = [segments[step.start : step.stop] for step in earlier], segments[starts[-1] : index]
    # §2.3.2: of four ends for the last step, the earliest wins.
    ends = at_next_part(last), at_other_tags(page, steps, last), at_separator(steps, last), at_closing_word(last)
    return [*earlier, range(starts[-1], starts[-1] + min(ends))]


def at_next_part(last: Sequence[Segment]) -> int:
    """Another list of ingredients, another method, or the end of the page."""
    listed = (at for at in range(1, len(last) - 1) if last[at].is_measured and last[at + 1].is_measured)
    return next(listed, len(last))


def at_other_tags(page: PageModel, earlier: Sequence[Sequence[Segment]], last: Sequence[Segment]) -> int:
    """Tags that break the pattern of the earlier steps."""
    patterns = {_tags(segment) for step in earlier for segment in step}
    stop = page.holder(earlier[0][0].line.number, last[0].line.number + 1).stop
    other = (at for at in range(1, len(last)) if _tags(last[at]) not in patterns or last[at].line.number >= stop)
    return next(other, len(last))


def at_separator(earlier: Sequence[Sequence[Segment]], last: Sequence[Segment]) -> int:
    """Blank lines, a rule or a row of symbols beyond the most that any earlier step has inside it."""
    most = max((_separator(segment) for step in earlier for segment in step[1:]), default=0)
    return next((at for at in range(1, len(last)) if _separator(last[at]) > most), len(last))


def at_closing_word(last: Sequence[Segment]) -> int:
    """A word such as 完成 before a row of symbols."""
    closed = (at for at in range(1, len(last)) if closes(last[at - 1].narrowed) and _is_symbols(last[at]))
    return next(closed, len(last))


def pair_up(segments: Sequence[Segment], parts: FoundParts) -> Iterator[tuple[list[int], Method]]:
    """§2.3.3: a list goes with the method after it, unless the one before it mentions more of its ingredients."""
    ending = {method[-1].stop: method for method in parts.methods}
    starting = {method[0].start: method for method in parts.methods}
    for listed in parts.lists:
        after = [starting[at] for at in range(listed[-1], listed[-1] + NEAR) if at in starting]
        before = [ending[at] for at in range(listed[0], listed[0] - NEAR, -1) if at in ending]
        names = [parse_ingredient(segments[at].text).name for at in listed]
        texts = ["".join(segments[at].text for step in near for at in step) for near in after[:1] + before[:1]]
        if counts := [sum(name in text for name in names) for text in texts]:
            method = (after[:1] + before[:1])[counts.index(max(counts))]
            del starting[method[0].start], ending[method[-1].stop]
            yield listed, method


def _has_predicate(text: str) -> bool:
    if not has_kana(text):  # The paper is about Japanese.
        return text.count(" ") >= 3
    return {"動詞", "助詞"} <= {parts_of_speech()[token.partition("\t")[0]][0] for token in tagged(text[:60])}


def _tags(segment: Segment) -> tuple[str, str]:
    box = segment.line.box
    return box.tag, box.parent.tag if box.parent else ""


def _separator(segment: Segment) -> int:
    return RULE if _is_symbols(segment) else segment.line.gap


def _is_symbols(segment: Segment) -> bool:
    return len(segment.text) > 2 and not any(letter.isalnum() and letter != "ー" for letter in segment.narrowed)
