"""An entity's attributes and values: generous candidates, named features, a learned scorer and a simple decoder.

- ``paper`` is the published method, whole. Its patterns give candidates, and its choice of blocks is a feature.
- ``candidates`` and ``tables`` find what may be a label with a value, and ``extents`` where the value may end.
- ``wording``, ``aboutness``, ``ownership`` and ``features`` describe them.
- ``scorer`` holds the weights, ``corrections`` adds a user's, and ``choose`` applies them.
- ``forms`` and ``unlabelled`` do the same for facts with no label, under the option ``unlabelled``.
- ``words`` learns a hypernym's attribute words.

The cost is linear in the size of the page.

>>> page = Document("<h2>喫茶こもれび</h2><p>【定休日】水曜<br>【看板猫】ミケ</p>")
>>> [(one.attribute, one.value) for one in extract(page, Subject(keyword="喫茶こもれび"))]
[('定休日', '水曜'), ('看板猫', 'ミケ')]
"""

from collections.abc import Mapping

from saguru.extractors.attributes import corrections, explanation, paper, scorer
from saguru.extractors.attributes.aboutness import is_given_site
from saguru.extractors.attributes.choose import Scored, decode, score
from saguru.extractors.attributes.features import CONTACTS
from saguru.extractors.attributes.findings import Attribute
from saguru.extractors.attributes.labels import meaning
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.schema import read_markup
from saguru.extractors.attributes.unlabelled import decode_forms, score_forms
from saguru.extractors.base import Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.values import normalize

__all__ = ["Attribute", "check_options", "explain", "extract", "grounds", "relevant"]

METHODS = ("learned", "paper")
# Markup mostly repeats what is shown, under other names. It is read where the page shows fewer pairs than this.
FEW_PAIRS = 3
# What no model judges has one score.
MARKUP_SCORE, PAPER_SCORE = 0.65, 0.5
OF_ONE_THING = True
_INVISIBLE = " \u200b\u200e\u200f\ufeff"


def check_options(options: Mapping[str, str]) -> None:
    if options.get("method", METHODS[0]) not in METHODS:
        raise ValueError(f"method must be {' or '.join(METHODS)}")
    if path := options.get(corrections.OPTION):
        corrections.load(path)


def relevant(document: Document, subject: Subject) -> bool:
    return _is_relevant(Question(document, subject))


def extract(document: Document, subject: Subject) -> list[Attribute]:
    question = Question(document, subject)
    if not _is_relevant(question):
        raise Rejected("the page does not mention the keyword")
    if subject.options.get("method") == "paper":
        return _by_the_paper(question)
    model = scorer.shipped()
    scored = _score(question, model)
    taken = decode(list(scored.features))
    found = [_finding(one.label, one.value, one.score, question.place_of(one)) for one in taken]
    wants_unlabelled = subject.options.get("unlabelled") == "yes"
    if wants_unlabelled:
        unlabelled = decode_forms(score_forms(question, scored, model.unlabelled), taken)
        found += [_finding(one.label, one.value, one.score, question.place_of(one), False) for one in unlabelled]
    # A site repeats its own markup on every page.
    shows_little = len(taken) < FEW_PAIRS and (
        not document.title or scored.ownership.of_page["the page is about the entity"]
    )
    if shows_little or wants_unlabelled:
        facts, element = read_markup(question)
        shown = {meaning(one.attribute) for one in found}
        names = [name for name in facts if meaning(name) not in shown and (shows_little or meaning(name) in CONTACTS)]
        found += [_finding(name, facts[name], MARKUP_SCORE, document.xpath(element)) for name in names]
    if not found:
        has_facts = any(one.wording > 0 for one in scored.features)
        raise Rejected("the page's facts are about something else" if has_facts else "no labelled facts on the page")
    return found


def explain(document: Document, subject: Subject) -> list[Loser]:
    question = Question(document, subject)
    if subject.options.get("method") == "paper":
        return []
    scored = _score(question, scorer.shipped())
    return list(explanation.losers(question, scorer.shipped(), scored, decode(list(scored.features))))


def grounds(document: Document, subject: Subject) -> dict[str, str]:
    """What spoke for and against each pair that was taken, by its label."""
    if subject.options.get("method") == "paper":
        return {}
    features = _score(Question(document, subject), scorer.shipped()).features
    return {one.label: explanation.grounds(scorer.shipped().pairs, features[one]) for one in decode(list(features))}


def _is_relevant(question: Question) -> bool:
    document, about = question.document, question.page.about
    if not question.subject.keyword or question.lines_with_name or is_given_site(question):
        return True
    return any(map(question.name.found_in, (about.site_name, *about.logos, *document.tidied.json_ld)))


def _score(question: Question, model: scorer.Scorer) -> Scored:
    path = question.subject.options.get(corrections.OPTION)
    return score(question, model, corrections.Corrections(question, corrections.load(path)) if path else None)


def _by_the_paper(question: Question) -> list[Attribute]:
    if not question.words:
        raise Rejected("the paper's method needs attribute words, or a hypernym that has them")
    pairs = list(
        paper.extract(question.page, question.lines_with_name if question.subject.keyword else [0], question.words)
    )
    if not pairs:
        raise Rejected("no block after the name has an attribute word")
    return [_finding(label, value, PAPER_SCORE, question.document.xpath(box.element)) for label, value, box in pairs]


def _finding(label: str, value: str, chance: float, xpath: str, labelled: bool = True) -> Attribute:
    return Attribute(
        attribute=label,
        value=value.strip(_INVISIBLE),
        normalized=normalize(value, label),
        labelled=labelled,
        score=round(chance, 2),
        xpath=xpath,
    )
