"""An entity's attributes and values, by pattern induction on each page.

The method is that of Yoshinaga and Torisawa, "Webからの具体物の属性・属性値情報の自動獲得" (2007):

- ``words``: a hypernym's attribute words, ranked by the number of sites that use them (section 3.1);
- ``blocks``: the part of the page that belongs to the entity (3.3);
- ``induction``: known words show how the page writes its labels, and that pattern finds the others (3.4);
- ``extent``: where a value ends (3.4);
- ``tables`` and ``selection``: tables both ways round, and stopping at a repeated attribute (3.5).

With the option ``unlabelled``, as in profiles, ``forms`` and ``unlabelled`` add contact details that have no label.
Each module says where it departs from the paper. The cost is linear in the size of the page.

>>> page = Document("<h2>喫茶こもれび</h2><p>【定休日】水曜<br>【看板猫】ミケ</p>")
>>> [(one.attribute, one.value) for one in extract(page, Subject(keyword="喫茶こもれび"))]
[('定休日', '水曜'), ('看板猫', 'ミケ')]
"""

from saguru.extractors.attributes.blocks import CONTACTS, Tie, process_block
from saguru.extractors.attributes.findings import Attribute
from saguru.extractors.attributes.induction import induce_patterns, read_candidates
from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.attributes.lexicon import Lexicon, meaning, shipped_words
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import CLEAR, Pair
from saguru.extractors.attributes.schema import read_markup
from saguru.extractors.attributes.selection import stop_at_repeat
from saguru.extractors.attributes.unlabelled import read_unlabelled
from saguru.extractors.base import Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.values import normalize

__all__ = ["UNLABELLED", "Attribute", "canonical_attribute", "explain", "extract", "relevant"]

PAPER_WORDS = 10  # the paper keeps a hypernym's ten best words
# Markup mostly repeats what is shown, under other names. It is read where the page shows fewer pairs than this.
FEW_PAIRS = 3
_INVISIBLE = " \u200b\u200e\u200f\ufeff"
UNLABELLED: float = Tie.UNLABELLED.value  # the score of a fact that had no label


def relevant(document: Document, subject: Subject) -> bool:
    return _is_relevant(_open(document, subject, paper_only=False))


def extract(document: Document, subject: Subject, *, paper_only: bool = False) -> list[Attribute]:
    """The entity's attributes. ``paper_only`` leaves out our word lists and checks on whose a block is."""
    page = _open(document, subject, paper_only)
    if not _is_relevant(page):
        raise Rejected("the page does not mention the keyword")
    chosen = _choose(page)
    if not chosen:
        found = any(page.lexicon.is_sure(pair.label) for pair, _ in page.losers)
        raise Rejected("the page's facts are about something else" if found else "no labelled facts on the page")
    return [
        Attribute(
            attribute=pair.label,
            value=pair.value.strip(_INVISIBLE),
            normalized=normalize(pair.value, pair.label),
            score=_score(page, pair, tie),
            xpath=document.xpath(pair.element),
        )
        for pair, tie in chosen
    ]


def explain(document: Document, subject: Subject) -> list[Loser]:
    page = _open(document, subject, paper_only=False)
    _choose(page)
    return page.explanation()


def _is_relevant(page: Page) -> bool:
    if not page.subject.keyword or page.mentions:
        return True
    return any(map(page.name.found_in, page.document.tidied.json_ld)) or page.is_branded


def _open(document: Document, subject: Subject, paper_only: bool) -> Page:
    known = (*subject.attributes, *shipped_words(subject.hypernym))
    return Page(document, subject, Lexicon(known[:PAPER_WORDS], general=False) if paper_only else Lexicon(known))


def _choose(page: Page) -> list[tuple[Pair, Tie]]:
    blocks = induce_patterns(page, read_candidates(page))
    chosen = sorted(stop_at_repeat(page, process_block(page, blocks)), key=lambda entry: entry[0].start)
    shows_little = len(chosen) < FEW_PAIRS and page.lexicon.general
    wants_unlabelled = page.subject.options.get("unlabelled") == "yes"
    if wants_unlabelled:
        chosen += read_unlabelled(page, blocks, [pair for pair, _ in chosen])
    if (shows_little or wants_unlabelled) and (markup := read_markup(page)):
        shown = {meaning(pair.label) for pair, _ in chosen}
        unshown = (pair for pair in markup.pairs if meaning(pair.label) not in shown)
        chosen += [(pair, Tie.MARKUP) for pair in unshown if shows_little or meaning(pair.label) in CONTACTS]
    return chosen


def _score(page: Page, pair: Pair, tie: Tie) -> float:
    """An order of trust, not a probability."""
    if tie is Tie.UNLABELLED:
        return UNLABELLED
    return round(float(tie.value) + 0.05 * page.lexicon.knows(pair.label) + 0.05 * (pair.layout in CLEAR), 2)
