"""A seed's pages become its profile."""

from collections.abc import Sequence

from saguru.extractors.base import Subject
from saguru.extractors.profiles.entities import Resolution, choose_entity
from saguru.extractors.profiles.facts import merge_facts
from saguru.extractors.profiles.findings import Profile, SourcePage
from saguru.extractors.profiles.opinions import sum_up, topics_of
from saguru.extractors.profiles.ranking import main_pages_first, weigh_pages
from saguru.extractors.profiles.sites import join_sites
from saguru.extractors.profiles.subjects import own_facts

_HINTS = ("hypernym", "phone", "address", "corporate_number", "url")


def choose_pages(subject: Subject, pages: Sequence[SourcePage]) -> Resolution:
    return choose_entity(subject, weigh_pages(subject, join_sites(subject, pages)))


def build_profile(subject: Subject, pages: Sequence[SourcePage]) -> Profile:
    """``pages`` come best first. ``subject.attributes`` are the words that the user asked for, if any."""
    choice = choose_pages(subject, [own_facts(page, subject) for page in pages])
    facts = merge_facts(main_pages_first(choice.pages), subject)
    unanswered = choice.pages and subject.attributes and not any(fact.values for fact in facts if fact.requested)
    return Profile(
        given={name: value for name in _HINTS if (value := getattr(subject, name))},
        attributes=facts,
        reviews=sum_up(choice.pages),
        topics=topics_of(choice.pages, subject.keyword),
        status="found" if choice.pages else "empty",
        note=choice.note or ("its pages give none of the attributes asked for" if unanswered else None),
        ambiguous=choice.ambiguous,
        namesakes=choice.namesakes,
        sites=len({page.site for page in choice.pages}),
        score=choice.match,
    )
