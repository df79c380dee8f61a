"""What each extractor makes of one document: what it takes, what it turns down, and why."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from itertools import islice

from saguru.crawler.status.terminal import counted
from saguru.extractors import obstacles
from saguru.extractors.attributes.findings import Attribute
from saguru.extractors.base import Finding, Loser, Refused, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.interface import Extractor
from saguru.extractors.lists.findings import Entity
from saguru.extractors.products.findings import ProductFact
from saguru.extractors.recipes.findings import Recipe
from saguru.extractors.reputation.findings import Review
from saguru.extractors.tables.findings import Cell, HeaderTree
from saguru.pipelines.reading import NOT_A_PAGE, admit
from saguru.pipelines.registry import findings_of

SAMPLE_CELLS = 3
UNTITLED_RECIPE, NO_LABEL = "untitled recipe", "(no label)"
_SCORED = re.compile(r"(.*) \(score ([\d.]+)\)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """A part of the document that was taken or turned down."""

    heading: str
    text: str
    place: str  # an XPath, or a sheet and its cells
    quotes: tuple[str, ...] = ()  # its words in the document; without any, the whole element is marked
    score: float | None = None
    grounds: str = ""  # what spoke for and against it
    size: str = ""  # in our own words, before its text
    has_our_heading: bool = False


@dataclass(slots=True)
class Verdict:
    extractor: str
    taken: list[Part] = field(default_factory=list)
    lost: dict[str, list[Part]] = field(default_factory=dict)  # by reason, the nearest first
    reason: str | None = None  # why it gave nothing, or stopped short
    unread: str | None = None  # what of the document it could not read
    cells: list[Cell] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        found = f"{len(self.taken):,} found" if self.taken else "nothing"
        return f"{found}: {self.reason}" if self.reason else found


def judge(document: Document, subject: Subject, extractors: Mapping[str, Extractor]) -> list[Verdict]:
    """Every extractor runs, as under its own spider, whether or not the page looks relevant to it."""
    subject = replace(subject, options={**subject.options, "trees": "yes"})
    verdicts = [_verdict(name, extractor, document, subject) for name, extractor in extractors.items()]
    return [verdict for verdict in verdicts if verdict.reason != NOT_A_PAGE] or verdicts


def notices(document: Document, verdicts: list[Verdict]) -> list[str]:
    """What concerns the document and not one extractor, each once."""
    found = [f"The page looks like this: {obstacle}"] if (obstacle := _obstacle(document, verdicts)) else []
    return found + list(dict.fromkeys(verdict.unread for verdict in verdicts if verdict.unread))


def _obstacle(document: Document, verdicts: list[Verdict]) -> str | None:
    """What may stand between a reader and the page that was meant, such as a login wall."""
    if document.format == "text" and not any(verdict.taken for verdict in verdicts):
        with suppress(Rejected):
            shell = obstacles.NEEDS_JAVASCRIPT if obstacles.is_shell(document) else None
            return obstacles.replacement(document) or obstacles.barrier(document) or shell
    return None


def _verdict(name: str, extractor: Extractor, document: Document, subject: Subject) -> Verdict:
    verdict = Verdict(name)
    findings: list[Finding] = []
    losers: list[Loser] = []
    try:
        admit(document, [extractor])
    except Rejected as rejection:
        _note(verdict, rejection, document)
        return verdict
    try:
        findings.extend(findings_of(extractor, document, subject))
    except Rejected as rejection:
        _note(verdict, rejection, document)
    except Exception as error:  # As in a crawl, the other extractors still run.
        verdict.reason = f"extraction failed ({error!r})"
        return verdict
    if document.unread and not getattr(extractor, "READS_WORKBOOKS", False):
        verdict.unread = document.unread
    if explain := getattr(extractor, "explain", None):
        with suppress(Rejected):  # The same rejection as above.
            losers.extend(explain(document, subject))
    grounds = extractor.grounds(document, subject) if findings and hasattr(extractor, "grounds") else {}
    verdict.taken = [replace(part, grounds=grounds.get(part.heading, "")) for part in _parts(findings)]
    verdict.cells = [finding for finding in findings if isinstance(finding, Cell)]
    verdict.lost = _by_reason(losers)
    return verdict


def _note(verdict: Verdict, rejection: Rejected, document: Document) -> None:
    if isinstance(rejection, Refused) and document.format == "PDF":
        verdict.unread = str(rejection)
    else:
        verdict.reason = str(rejection)


def _by_reason(losers: list[Loser]) -> dict[str, list[Part]]:
    """The extractor's order is kept, except that what has no place comes first, and then the highest scores."""
    groups: defaultdict[str, list[Part]] = defaultdict(list)
    for part in sorted(map(_lost, losers), key=lambda part: -(part.score or 0) if part.place else -1):
        groups[part.heading].append(part)
    return groups


def _lost(loser: Loser) -> Part:
    """A loser's text may join a label and its value, or the entries of a list."""
    pieces = (piece for line in loser.text.split("\n") for piece in line.replace(": ", " / ", 1).split(" / "))
    reason, score = (found[1], float(found[2])) if (found := _SCORED.fullmatch(loser.reason)) else (loser.reason, None)
    return Part(
        heading=reason,
        text=loser.text or loser.place,
        place=loser.place,
        quotes=tuple(pieces),
        score=score,
        grounds=loser.grounds,
    )


def _parts(findings: list[Finding]) -> Iterator[Part]:
    """A table is one part: its tree, and the cells that follow it."""
    starts = [place for place, finding in enumerate(findings) if not isinstance(finding, Cell)]
    for start, end in zip(starts, [*starts[1:], len(findings)], strict=False):
        finding = findings[start]
        if isinstance(finding, HeaderTree):
            yield _table(finding, [cell for cell in findings[start:end] if isinstance(cell, Cell)])
        else:
            yield _part(finding)


def _part(finding: Finding) -> Part:
    size = ""
    match finding:
        case Attribute() | ProductFact():
            heading, text = finding.attribute, finding.value
            quotes = finding.value.split("\n")
        case Review():
            rating = None if finding.rating is None else f"★ {finding.rating:g}"
            heading, text = _dotted([finding.polarity, rating, finding.date, *finding.aspects]), finding.text
            quotes = finding.text.split("\n")
        case Entity():
            filled = [one for one in finding.attributes if one.value]
            heading, text = finding.name, "\n".join(f"{one.attribute}: {one.value}" for one in filled)
            quotes = [finding.name, *(line for one in filled for line in str(one.value).split("\n"))]
        case Recipe():
            heading = finding.title or UNTITLED_RECIPE
            size = _dotted([counted(len(finding.ingredients), "ingredient"), counted(len(finding.steps), "step")])
            text = ", ".join(ingredient.name for ingredient in finding.ingredients)
            steps = [line for step in finding.steps for line in step.split("\n")]
            quotes = [finding.title or "", *(ingredient.text for ingredient in finding.ingredients), *steps]
        case _:
            own = {each.name: getattr(finding, each.name) for each in fields(finding)}
            shown = {name: value for name, value in own.items() if name not in ("score", "xpath")}
            heading, text = finding.kind, "\n".join(f"{name}: {value}" for name, value in shown.items())
            quotes = [value for value in shown.values() if isinstance(value, str)]
    place, score = getattr(finding, "xpath", None) or "", getattr(finding, "score", None)
    score = score if isinstance(score, int | float) else None
    part = Part(heading=heading, text=text, place=place, quotes=tuple(quotes), score=score, size=size)
    return replace(part, has_our_heading=isinstance(finding, Review) or heading == UNTITLED_RECIPE)


def _table(tree: HeaderTree, cells: list[Cell]) -> Part:
    samples = [f"{cell.cell}: {reading_of(cell)}" for cell in islice(cells, SAMPLE_CELLS)]
    return Part(
        heading=tree.title or tree.sheet or "untitled table",
        has_our_heading=not tree.title and bool(tree.xpath or tree.page or not tree.sheet),
        size=f"{counted(len(cells), 'cell')} in {_dotted([tree.sheet, tree.range])}",
        text="\n".join(samples),
        place=tree.xpath or f"{tree.sheet}!{tree.range}",
        score=tree.score,
    )


def reading_of(cell: Cell) -> str:
    """A cell with its paths, as in ``全国 › 男 × 2020年 = 61 人``."""
    paths = " × ".join(" › ".join(path) or NO_LABEL for path in (cell.row_path, cell.column_path))
    value = f"{cell.value:.15g}" if isinstance(cell.value, float) else cell.value
    return f"{paths} = {cell.flag if value is None else value} {cell.unit or ''}".rstrip()


def _dotted(parts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, parts))
