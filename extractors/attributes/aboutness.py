"""Features of a whole page: whether it, or its site, is about the entity."""

from saguru.extractors.attributes.question import (
    ALONE,
    IN_A_CLAUSE,
    IN_A_LONGER_NAME,
    LEADS_ELSEWHERE,
    Naming,
    Question,
)
from saguru.extractors.attributes.wording import Names, after_features, heading_features, is_section
from saguru.extractors.names import has_legal_form
from saguru.extractors.page.about import lies_under
from saguru.models.linear import Weights

Features = dict[str, float]


def page_features(question: Question, topics: Weights) -> Features:
    page, naming, title = question.page, question.naming, _title(question)
    about = page.about
    uses = [naming(part).use for part in about.title] or [0]
    others = [part for part, use in zip(about.title, uses, strict=False) if not use and not is_section(part)]
    regions = {page.regions[mention.line] for mention in question.mentions}
    site = max([naming(text).use for text in (about.site_name, *about.logos)] + [ALONE * is_given_site(question)])
    is_signed = any(naming(notice).use for notice in about.notices)
    is_subject = max(uses[0], naming(about.heading.text if about.heading else "").use) > IN_A_CLAUSE
    signs = (site > IN_A_CLAUSE) + is_signed + (uses[-1] > IN_A_CLAUSE) + len(regions & {"header", "footer"})
    # A few asked words may show that the entity is a place, but never that it is none.
    has_phone = question.is_own("phone") or (not question.kind and question.is_own("address"))
    opening, after = map(topics.weigh, title_words(question))
    return {
        "no keyword was given": not question.subject.keyword,
        "the hypernym has attribute words": bool(question.kind) or has_phone,
        "things of this kind have a phone": has_phone,
        "the entity is a company": has_legal_form(question.keyword) or question.is_own("資本金"),
        "the name is in the title": title.use,
        "the name fills the title": title.share,
        "the name opens the title": uses[0],
        "the name closes the title": uses[-1],
        "the title names something else": len(others),
        "the title opens with something else": bool(others) and others[0] == about.title[0],
        "the title has another company": any(map(has_legal_form, others)),
        "the title leads from the name to something else": title.use in (LEADS_ELSEWHERE, IN_A_LONGER_NAME),
        "the title's words promise facts": opening,
        "the title's words after the name suit it": after,
        "the site declares the name": site,
        "the name is in the header": "header" in regions,
        "the name is in the footer": "footer" in regions,
        "the name is in the copyright notice": is_signed,
        "the copyright notice lacks the name": bool(about.notices) and not is_signed,
        "the site is the entity's": signs,
        "the page is about the entity": is_subject,
        "the page or the site is the entity's": is_subject or signs > 0 or title.use > IN_A_CLAUSE,
    }


def title_words(question: Question) -> tuple[Names, Names]:
    """Those that the title opens with, and those after the name in it."""
    parts = question.page.about.title
    return heading_features("title", parts[0], question.kind) if parts else (), after_features(_title(question).after)


def is_given_site(question: Question) -> bool:
    """Whether the page lies under the URL that the user gave for the entity."""
    document, own = question.document, question.subject.url
    return bool(own) and any(lies_under(url, own) for url in (document.url, document.canonical_url or ""))


def _title(question: Question) -> Naming:
    return max(map(question.naming, [question.document.title, *question.page.about.title]), key=lambda one: one.use)
