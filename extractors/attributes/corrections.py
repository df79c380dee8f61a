"""What a user's examples teach: additions to the scorer's log-odds. Every feature names a site, so no other changes."""

import re
from urllib.parse import urlsplit

from saguru.extractors.attributes.aboutness import Features
from saguru.extractors.attributes.candidates import Candidate
from saguru.extractors.attributes.extents import End
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.question import Question
from saguru.extractors.document import Document
from saguru.extractors.text import squash
from saguru.models import linear

TASK = "attributes"
OPTION = "attributes_model"
TIES = ("own entry", "another entry", "own page", "own site", "untied")
_OUTER_BOXES = 3


def load(path: str) -> linear.LinearModel:
    return linear.shipped("", TASK, path)


def site_of(document: Document) -> str:
    """A saved page that does not say where it is from is known by how its publisher signs it, or else by its folder."""
    for url in (document.canonical_url, document.url):
        if url and url.startswith("http"):
            return urlsplit(url).netloc.lower().removeprefix("www.")
    about = document.page.about
    signs = (about.site_name, *about.notices[-1:], *about.title[1:][-1:])
    return next(filter(None, (re.sub(r"\d", "", squash(sign))[:60] for sign in signs)), document.url.rpartition("/")[0])


def tie_of(features: Features) -> str:
    """How the name bears on a pair, in a word."""
    if features["the name over it is one of a list"] or features["its row or column has the name"]:
        return TIES[0]
    if features["the name heads another entry"] and features["other blocks have its labels with other values"]:
        return TIES[1]
    return (
        TIES[2] if features["the page is about the entity"] else TIES[3 + bool(features["nothing ties it to the name"])]
    )


class Corrections:
    def __init__(self, question: Question, model: linear.LinearModel | None = None) -> None:
        self._page, self._model = question.page, model
        self._site = site_of(question.document)

    def pair_features(self, one: Candidate, tie: str) -> list[str]:
        """``tie`` says how the name bears on it, so that one entry's examples do not bring in all of a list."""
        page, box = self._page, self._page.lines[one.line].box
        path: list[str] = [page.regions[one.line]]
        while box.parent and len(path) <= _OUTER_BOXES:
            box = box.parent
            path.append(box.signature)
        over = page.heading_over[one.line]
        place = f"{one.setting} {one.pattern.split()[0] if one.is_record else one.pattern} in {' '.join(path)}"
        label = f"{label_key(one.label)} {one.setting}"
        names = [label, place, f"{label} {place}", f"{place} under {squash(over.text[:30]) if over else ''}"]
        return [f"{self._site}: {tie}: {name}" for name in names]

    def end_features(self, one: Candidate, end: End) -> list[str]:
        label = label_key(one.label)
        if end.column is not None:
            return [f"{self._site}: {label} ends in mid-line"]
        following = f"{self._page.styles[end.stop]} {self._page.lines[end.stop].text[:1]}"
        names = [f"{label} ends after {end.stop - one.start}", f"{label} ends before {following}"]
        return [f"{self._site}: {name}" for name in (*names, f"{one.pattern} ends before {following}")]

    def margin(self, names: list[str]) -> float:
        return self._model.margin(names) if self._model else 0.0
