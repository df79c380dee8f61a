"""What a page and its site say that they are about."""

import re
from typing import NamedTuple

from saguru.extractors.page.lines import Layout
from saguru.extractors.page.outline import Heading
from saguru.extractors.page.regions import Region
from saguru.extractors.text import squash

COPYRIGHT = re.compile(r"©|copyright|\(c\)", re.IGNORECASE)
FOOTER_LINES = 15
_FIRST_IMAGES = 3
_MAX_TITLE = 300
_TITLE_BREAK = re.compile(r"\s?[|｜│]\s?|\s[-–—―‐－/:»>]+\s|：|::|: |[―／]|(?<=[^\x00-\x7f])[-－](?=[^\x00-\x7f])")


class About(NamedTuple):
    title: list[str]  # in its parts, such as the page's name and the site's
    heading: Heading | None  # the page's main one
    site_name: str  # as declared for Open Graph
    logos: list[str]  # their alternative texts
    notices: list[str]  # of copyright

    @property
    def subject(self) -> str:
        """The likeliest name of what the page is about."""
        return self.heading.text if self.heading else next(iter(self.title), "")


def read_about(layout: Layout, regions: list[Region], headings: list[Heading], site_name: str) -> About:
    title = next((line.text for line in layout.lines[:3] if line.box.tag == "title"), "")[:_MAX_TITLE]
    parts = [part.strip() for part in _TITLE_BREAK.split(title) if squash(part)]
    images = [image for _, image in layout.images[:_FIRST_IMAGES] if image.get("alt")]
    logos = [
        image for image in images if "logo" in image.get("src", "").lower() or [*image.iterancestors("h1", "header")]
    ]
    return About(
        title=parts,
        heading=_main_heading([heading for heading in headings[:30] if regions[heading.start] == "main"], parts),
        site_name=site_name,
        logos=[logo.get("alt", "") for logo in logos],
        notices=[line.text for line in layout.lines[-FOOTER_LINES:] if COPYRIGHT.search(line.text)],
    )


def _main_heading(headings: list[Heading], title: list[str]) -> Heading | None:
    """The one that repeats the start of the title, or else the first ``h1``."""
    first = squash(title[0]) if title else ""
    repeating = (one for one in headings if one.rank <= 3 and first and squash(one.text).startswith(first))
    return next(repeating, None) or next((heading for heading in headings if heading.rank == 1), None)


def lies_under(url: str, site: str) -> bool:
    """Whether a page is in a URL's folder: on a shared host, the folder is the site."""
    return bool(own := _folder(site)) and _folder(url).startswith(own)


def _folder(url: str) -> str:
    bare = re.sub(r"^(?:https?://)?(?:www\.)?|(?<=\w/)[^/]*\.\w+(?:[?#].*)?$|[?#].*", "", url.strip().lower()[:500])
    return bare and f"{bare.rstrip('/')}/"
