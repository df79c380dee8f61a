"""Which of a seed's pages are of one site, and whether that site is the entity's own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from saguru.extractors.base import Subject
from saguru.extractors.names import bare
from saguru.extractors.profiles.findings import SourcePage
from saguru.extractors.text import squash


def join_sites(subject: Subject, pages: Sequence[SourcePage]) -> list[SourcePage]:
    """Saved pages that do not say where they are from get one site between them, if they are of one.

    Where some pages show a site to be the entity's own, all its pages are.
    """
    sites = _sites_of_files(pages)
    members: defaultdict[str, list[SourcePage]] = defaultdict(list)
    for page in pages:
        members[sites[page]].append(page)
    own = {site for site, group in members.items() if _is_own(group, squash(bare(subject.keyword)))}
    return [
        replace(
            page,
            site=sites[page],
            identity=replace(page.identity, on_own_site=page.identity.on_own_site or sites[page] in own),
            attributes=[record | {"site": sites[page]} for record in page.attributes],
        )
        for page in pages
    ]


def _is_own(pages: list[SourcePage], name: str) -> bool:
    identities = [page.identity for page in pages]
    # The seed's URL may be one folder of a shared host.
    if any(one.on_given_site for one in identities):
        return False
    is_signed = all(name and name in one.publisher for one in identities)
    is_titled = any(one.section == "top" and one.is_titled for one in identities)
    return any(one.on_own_site for one in identities) or (len(pages) > 1 and (is_signed or is_titled))


def _sites_of_files(pages: Sequence[SourcePage]) -> dict[SourcePage, str]:
    """Files are of one site if they have the same publisher, or if one has none and a link joins them."""
    first: dict[str, str] = {}
    for page in sorted(pages, key=lambda page: (page.site.startswith("file:"), page.site)):
        first.setdefault(page.identity.publisher, page.site)
    sites = {
        page: first[page.identity.publisher] if page.site.startswith("file:") and page.identity.publisher else page.site
        for page in pages
    }
    linked: defaultdict[str, list[SourcePage]] = defaultdict(list)
    by_url = {page.url: page for page in pages}
    for page in pages:
        for other in filter(None, map(by_url.get, page.identity.linked_files)):
            linked[page.url].append(other)
            linked[other.url].append(page)
    settled = {page for page in pages if page.identity.publisher or not page.site.startswith("file:")}
    for start in sorted(pages, key=lambda page: (page not in settled, page.url)):
        settled.add(start)
        reached = [start]
        for page in reached:
            new = [other for other in linked[page.url] if other not in settled]
            settled.update(new)
            reached += new
        sites |= dict.fromkeys(reached, sites[start])
    return sites
