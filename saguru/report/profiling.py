"""The profile that a crawl would make of one document, set against what the profile's extractors took."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.pipelines.accounts import Account
from saguru.pipelines.items import Page
from saguru.pipelines.profiles import ProfileMerger, SubjectMerger
from saguru.pipelines.reading import read
from saguru.pipelines.records import Record
from saguru.pipelines.registry import load_extractor
from saguru.pipelines.seed import Seed
from saguru.report.verdicts import Part, Verdict, judge

NAME = "profiles"


class Profiling(NamedTuple):
    """What the profiles spider adds to the user's arguments."""

    paths: dict[str, str]  # its extractors
    options: dict[str, str]
    words: tuple[str, ...]  # the hypernym's
    is_asked_for: bool  # or else it shows only the facts that no other extractor took


def with_profile(verdicts: list[Verdict], document: Document, subject: Subject, job: Profiling) -> list[Verdict]:
    if job.is_asked_for:
        return [*verdicts, _verdict(document, subject, job)]
    if not any(verdict.extractor == "attributes" for verdict in verdicts):
        return verdicts
    taken = [part for verdict in verdicts for part in verdict.taken]
    further = [fact for fact in _facts(_profile(document, subject, job)) if not any(_is_in(fact, one) for one in taken)]
    return verdicts + [Verdict(NAME, further, reason="beyond those of the other extractors")] * bool(further)


def _prepared(subject: Subject, job: Profiling) -> Subject:
    return replace(subject, attributes=subject.attributes or job.words, options={**subject.options, **job.options})


def _profile(document: Document, subject: Subject, job: Profiling) -> Record:
    """By the crawl's own steps."""
    names = ("keyword", "hypernym", "attributes", "phone", "address", "corporate_number", "url")
    seed, prepared = Seed(**{name: getattr(subject, name) for name in names}), _prepared(subject, job)
    page = Page.from_document(
        document,
        seed=replace(seed, attributes=prepared.attributes),
        extract=tuple(job.paths),
        options=prepared.options,
    )
    records = read(page, list(job.paths.values())).records
    merger = ProfileMerger() if seed.keyword else SubjectMerger(seed, each_page=False)
    merger.add(records)
    (profile,) = merger.finish(Account(seed, merger, pages=1, findings=len(records)))
    return profile


def _facts(profile: Record) -> Iterator[Part]:
    for fact in profile["attributes"]:
        for value in fact["values"]:
            text, place = value["value"], value["sources"][0]["xpath"]
            yield Part(heading=fact["attribute"], text=text, place=place, quotes=tuple(text.split("\n")))


def _is_in(fact: Part, finding: Part) -> bool:
    """A profile may rename a finding, or split it."""
    return fact.place == finding.place and "".join(fact.text.split()) in "".join(finding.text.split())


def _verdict(document: Document, subject: Subject, job: Profiling) -> Verdict:
    profile = _profile(document, subject, job)
    extractors = {name: load_extractor(path) for name, path in job.paths.items() if name != "identity"}
    own = judge(document, _prepared(subject, job), extractors)
    found = [part for one in own if one.extractor != "reputation" for part in one.taken]
    reviews = [part for one in own if one.extractor == "reputation" for part in one.taken]
    verdict = Verdict(NAME, reason=profile["note"], unread=own[0].unread)
    if not (found or reviews):
        verdict.reason = own[0].reason
    for fact in _facts(profile):
        source = next((finding for finding in found if _is_in(fact, finding)), fact)
        verdict.taken.append(replace(fact, score=source.score, grounds=source.grounds))
    unused = [finding for finding in found if not any(_is_in(fact, finding) for fact in verdict.taken)]
    (verdict.taken if profile["reviews"]["count"] else unused).extend(reviews)
    answered = {fact["attribute"] for fact in profile["attributes"] if fact["values"]}
    blank = set(subject.attributes) - answered
    losers = [part for one in own for parts in one.lost.values() for part in parts]
    reason = "found, but not used in the profile"
    losers += [replace(part, heading=reason, text=f"{part.heading}: {part.text}") for part in unused]
    for part in losers:
        if part.place or part.text in blank:
            verdict.lost.setdefault(part.heading, []).append(part)
    return verdict
