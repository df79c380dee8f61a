"""Scoring the facts that have no label. Nothing but its place and the words around it say whose such a fact is."""

import re
from collections import defaultdict
from collections.abc import Iterator

from saguru.extractors.attributes.aboutness import Features
from saguru.extractors.attributes.blocks import Block
from saguru.extractors.attributes.candidates import Candidate
from saguru.extractors.attributes.choose import Scored
from saguru.extractors.attributes.forms import Form, read_forms
from saguru.extractors.attributes.labels import canonical_attribute, meaning, shipped_words
from saguru.extractors.attributes.question import IN_A_CLAUSE, Question
from saguru.extractors.attributes.texts import ADDRESS, PHONE, SENTENCE
from saguru.extractors.names import bare, has_legal_form
from saguru.extractors.text import fold, squash
from saguru.extractors.values.addresses import HEAD_OFFICE
from saguru.models.linear import BIAS, Weights, probability

MIN_SCORE = 0.5  # A wrong cell costs more than a blank one, and each page of a site is another chance of one.
MAX_FORMS = 200  # of one page; a longer list is of other things, but for those under the name
_FAX = re.compile("fax|ファッ?クス")
_HOUR = re.compile(r"(\d\d?)\s?[:：時]")
_FIGURES = re.compile(r"\d+")
_SIGNS = (
    "the page is about the entity",
    "the page or the site is the entity's",
    "the name is in the copyright notice",
    "the copyright notice lacks the name",
    "the title has another company",
    "nothing ties it to the name",
    "the name heads another entry",
    "the name over it is one of a list",
    "a heading over it leads elsewhere",
    "a heading over it names something else",
    "its heading names a section",
    "it is under another company's name",
    "it is under the head office",
    "it is under a branch",
)


def score_forms(question: Question, scored: Scored, weights: Weights) -> list[Form]:
    forms = []
    for form, names in describe_forms(question, scored):
        form.candidate.score = probability(weights.weigh([BIAS, *names]))
        forms.append(form)
    return forms


def decode_forms(forms: list[Form], labelled: list[Candidate]) -> list[Candidate]:
    """The best of each attribute that no label gave, in the page's order."""
    stated = {canonical_attribute(one.label) for one in labelled}
    ranked = sorted(forms, key=lambda form: -form.candidate.score)
    best = {form.attribute: form.candidate for form in reversed(ranked)}
    taken = (one for one in best.values() if one.score >= MIN_SCORE and canonical_attribute(one.label) not in stated)
    return sorted(taken, key=lambda one: one.start)


def describe_forms(question: Question, scored: Scored) -> Iterator[tuple[Form, list[str]]]:
    if shipped_words(question.subject.hypernym) and not question.is_own("phone"):
        return  # A book's or a person's page has the publisher's address.
    forms = read_forms(question)
    values: dict[str, dict[str, int]] = defaultdict(dict)
    for form in forms:
        places = values[form.attribute]
        places.setdefault(_opening(form), len(places))
    hosts: dict[int, Candidate] = {}
    for one in sorted(scored.features, key=lambda one: one.score + probability(one.wording)):
        hosts |= dict.fromkeys(range(one.start, one.stop), one) if one.wording > -1 else {}
    near = {number for mention in question.mentions for number in range(mention.line, mention.line + 10)}
    for form in (form for place, form in enumerate(forms) if place < MAX_FORMS or form.candidate.start in near):
        one, places = form.candidate, values[form.attribute]
        block = scored.ownership.of_page | scored.ownership.of_block(Block([one], one.start, one.stop))
        place = [*_ownership(question, form, block), *_host(hosts.get(one.start))]
        place += [f"one of {min(len(places), 4)} on the page", f"number {min(places[_opening(form)], 3)} on the page"]
        own = [*place, *_words(question, form)]
        yield form, [*place, *(f"{form.attribute}: {name}" for name in dict.fromkeys(own))]


def _opening(form: Form) -> str:
    return squash(form.candidate.value).lstrip("0123456789" * (form.attribute == "address"))[:10]


def _ownership(question: Question, form: Form, block: Features) -> list[str]:
    region = question.page.regions[form.candidate.start]
    signs = min(int(block["the site is the entity's"]), 3)
    is_headed = block["the name heads it"] > IN_A_CLAUSE and block["the name over it is in the same region"]
    distance = min(int(block["it is far from a name that heads it"]).bit_length(), 4) if is_headed else "no"
    is_tied = "tied" if signs > 1 or is_headed else "untied"
    return [
        f"{signs} signs that the site is its own, in {region}",
        f"{distance} steps under the name",
        f"{distance} steps under the name, {'own' if signs > 1 else 'another'} site",
        f"{is_tied}, in {region}",
        *(f"{sign}, {is_tied}" for sign in _SIGNS if block[sign]),
    ]


def _host(host: Candidate | None) -> list[str]:
    """Of the labelled value that it stands in."""
    if host is None:
        return ["in no value"]
    taken = f"in a value that scores {int(host.score * 3)} of 3"
    return [
        taken,
        f"in the value of {meaning(host.label)}",
        f"in the value of …{host.label[-1]}",
        *[f"{taken}, of the head office"] * bool(HEAD_OFFICE.search(host.label)),
    ]


def _words(question: Question, form: Form) -> list[str]:
    page, one = question.page, form.candidate
    line, over = page.lines[one.start], page.heading_over[one.start]
    above = page.lines[one.start - 1].text if one.start else ""
    around = question.name.around(form.before)
    others = squash(bare("".join(around) if around else form.before))
    names = ["any", f"cue {one.pattern}", f"cue {one.pattern.partition(' ')[0]}", f"in {line.box.tag}"]
    names += [f"{min(len(others).bit_length(), 4)} other words before", f"{min(len(form.after).bit_length(), 4)} after"]
    names += [f"followed by {_plain(form.after)[:size]}" for size in (1, 2)]
    names += [
        f"value is of {min(len(one.value).bit_length(), 6)}",
        f"value starts {_plain(one.value)[:2] if form.attribute != 'phone' else squash(one.value)[:3]}",
    ]
    for role, text in (
        ("before", form.before[-10:]),
        ("after", form.after[:8]),
        ("above", above[:14] * (len(above) < 30)),
        ("heading", over.text[:14] if over else ""),
        ("title", "".join(page.about.title[:1])[:10]),
    ):
        plain = _plain(text)
        names += [f"{role} has {plain[start : start + 2]}" for start in range(len(plain) - 1)]
    nearby = 0
    for text in question.texts[max(one.start - 2, 0) : one.stop + 2]:
        nearby |= question.forms(text)
    signs = {
        "in a sentence": question.forms(line.text) & SENTENCE,
        "in a link": line.link_share > 0.5,
        "the line has the name": one.start in question.named,
        "the line above has the name": one.start - 1 in question.named,
        "the value has the name": question.name.found_in(one.value),
        "the line has another company": one.start not in question.named and has_legal_form(line.text[:100]),
        "near an address": nearby & ADDRESS,
        "near a phone number": nearby & PHONE,
        "beside the word fax": form.attribute == "phone" and _is_fax(question, form),
        "lasts an hour": form.attribute == "hours" and _lasts_an_hour(one.value),
        "a person's name": form.attribute == "representative" and _is_person(question, one.value),
        "no person's name": form.attribute == "representative" and not _is_person(question, one.value),
    }
    return names + [name for name, holds in signs.items() if holds]


def _plain(text: str) -> str:
    return _FIGURES.sub("0", "".join(fold(text).split()))


def _is_fax(question: Question, form: Form) -> bool:
    """By a word beside the number, or by its icon."""
    block = question.page.lines[form.candidate.start].block
    icons = [part.get(name, "") for part in block.iter() for name in ("class", "alt", "src")] if len(block) <= 2 else []
    before = fold(form.before[-8:])
    after = fold(form.after[:6]) if form.after.lstrip().startswith(("(", "（")) else ""
    return "tel" not in before and _FAX.search(" ".join([before, after, *icons]).lower()) is not None


def _lasts_an_hour(times: str) -> bool:
    hours = list(map(int, _HOUR.findall(times)))
    return len(hours) == 2 and (hours[1] - hours[0]) % 12 == 1 and hours[1] - hours[0] < 12


def _is_person(question: Question, text: str) -> bool:
    return any(token.pos3 == "人名" for token in question.document.tokens(text)[:2])
