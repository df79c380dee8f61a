"""Runs of candidates that are written alike: the paper's attribute information blocks."""

from dataclasses import dataclass, field

from saguru.extractors.attributes.candidates import MARKED, MID_LINE, Candidate
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.question import WITH_OTHER_WORDS, Question
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.page.model import PageModel

MAX_GAP = 2  # lines between two candidates of one block


@dataclass(slots=True, eq=False)
class Block:
    members: list[Candidate]
    start: int
    stop: int
    keys: set[str] = field(default_factory=set)


def read_blocks(question: Question, candidates: list[Candidate]) -> list[Block]:
    """In the page's order. A label that comes again is the next thing's, and starts a new block."""
    blocks: list[Block] = []
    # The entity's entry in a list may be set off by nothing but its name and the next one.
    entries = [one.reach for one in question.mentions if one.peers and one.naming.use >= WITH_OTHER_WORDS]
    edges = {line for entry in entries for line in (entry.start, entry.stop)}
    latest: dict[tuple[int, str], Block] = {}
    for one in candidates:
        pattern, key = (MARKED if one.setting == MID_LINE else one.setting, one.pattern), label_key(one.label)
        block = latest.get(pattern)
        if block is None or not (
            one.is_record or (key not in block.keys and _goes_on(question.page, block, one, edges))
        ):
            block = latest[pattern] = Block([], min(one.line, one.start), one.stop)
            blocks.append(block)
        block.members.append(one)
        block.keys.add(key)
        block.stop = max(block.stop, one.stop)
    return sorted(blocks, key=lambda block: block.start)


def _goes_on(page: PageModel, block: Block, one: Candidate, edges: set[int]) -> bool:
    if one.line - block.stop > MAX_GAP or page.regions[one.line] != page.regions[block.start]:
        return False
    return not any(line.box.tag in HEADING_RANKS or line.number in edges for line in page.lines[block.stop : one.line])
