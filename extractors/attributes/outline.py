"""Whose page it is, and what each heading is over."""

import re
from bisect import bisect_right
from enum import Enum
from functools import cached_property

from saguru.extractors.attributes.lexicon import cues
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.publisher import COPYRIGHT
from saguru.extractors.names import has_legal_form
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.text import fold, squash

_TITLE_BREAK = re.compile(r"\s?[|｜│]\s?|\s[-–—―‐－/:»>]+\s|：|::|: |[―／]|(?<=[^\x00-\x7f])[-－](?=[^\x00-\x7f])")
_TOPIC = re.compile(
    r"\W{0,2}\s?(?:は|とは|では|の(?:公式)?(?:ホームページ|サイト|ウェブサイト)|へようこそ|です|is an?\b|is the\b)"
)
_STORY = re.compile(
    r"(?:[」』】”]\s?)?(?:[にへ](?:行|いっ|泊|宿泊|来|訪|参加)|が.{0,12}(?:オープン|開店|発売|開催|登場)|の(?:感想|レポ)"
    r"|を.{0,6}(?:レビュー|読|買|購入|使|試|訪|紹介|発売|発表|開催|リリース))"
)
_MAX_HEADING = 60


class Owner(Enum):
    """How far the page as a whole is the entity's."""

    PAGE = "the page is about it"
    SITE = "the site is its own"
    PUBLISHER = "the site is its own, but the page is about something else"
    NONE = "the page is another's"


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.headings = [line for line in page.lines if line.block.tag in HEADING_RANKS]
        self._title = [part for part in _TITLE_BREAK.split(page.document.title[:300]) if squash(part)]

    @cached_property
    def owner(self) -> Owner:
        page = self.page
        if not page.subject.keyword:
            return Owner.PAGE
        tops = [line for line in self.headings if line.block.tag == "h1" and page.region(line.block) == "main"]
        if any(page.names(line.text) for line in tops[:1]) and len({line.block for line in tops}) <= 2:
            return Owner.PAGE
        places = [place for place, part in enumerate(self._title) if page.names(part)]
        if page.name.found_in(page.document.title) and not places:  # the name itself has a break in it
            places = [0] * (not any(map(page.name.found_in, self._title)) and page.names(page.document.title))
        if places and (places[0] == 0 or self._is_page_heading(self._title[places[0]])):
            return Owner.PAGE
        if places or self.signs_site:
            if not self.has_other_subject:
                return Owner.SITE
            return Owner.PUBLISHER if self.signs_site else Owner.NONE
        return Owner.SITE if self._introduces_itself() or self._is_story() else Owner.NONE

    @cached_property
    def signs_site(self) -> bool:
        """Whether the entity's name is where a site's owner puts it, so that the footer's phone is the entity's."""
        page = self.page
        if not page.subject.keyword:
            return len(self._title) <= 1 or self.is_section_title(self._title[0])
        if page.is_branded:
            return True
        if self.is_untitled and any(page.name.equals(line.text) for line in page.lines[1:2] if line.block.tag == "h1"):
            return bool(self._title)
        if self._title and page.names(self._title[-1]) and len(self._title) == 1:
            # The notice may be in other letters. A product's page has its maker's.
            _, after = page.name.around(self._title[0]) or ("", "")
            is_place = page.lexicon.is_own("phone") and not squash(after)
            return is_place or not any(COPYRIGHT.search(line.text) for line in page.lines[-5:]) or self._is_signed()
        return self._is_signed() or (len(self._title) > 1 and page.names(self._title[-1]))

    @property
    def is_untitled(self) -> bool:
        return all(map(self.is_section_title, self._title))

    def _is_signed(self) -> bool:
        page = self.page
        in_title = page.name.found_in(page.document.title)
        for line in page.mentions:
            notice = COPYRIGHT.search(line.text) if line.number > len(page.lines) - 10 else None
            if notice and page.name.found_in(line.text[notice.start() : notice.end() + _MAX_HEADING].partition("|")[0]):
                return True
            region = page.region(line.block)
            is_first = line.block.tag == "h1" or (line.number <= 2 and line.block.tag != "li")
            is_logo = region == "header" and is_first and page.name.equals(line.text)
            is_signature = in_title and region in ("header", "footer") and line.block.tag != "li"
            if is_logo or (is_signature and (page.names(line.text) or not page.naming.is_place)):
                return True
        return False

    def _is_page_heading(self, text: str) -> bool:
        key = squash(text)
        main = (line for line in self.headings if self.page.region(line.block) == "main")
        return any(squash(line.text) == key for line, _ in zip(main, range(1), strict=False))

    @cached_property
    def has_other_subject(self) -> bool:
        """Whether the title names something else, which a heading repeats."""
        others = [part for part in self._title if not self.page.name.found_in(part) and not self.is_section_title(part)]
        if not others or (others[0] != self._title[0] and not self.page.name.found_in(self._title[0])):
            return False
        tops = (line for line in self.headings if line.block.tag in ("h1", "h2"))
        repeats = (line for line in tops if squash(line.text).startswith(squash(others[0])))
        return any(
            self.page.region(line.block) == "main" and not self.page.name.found_in(line.text) for line in repeats
        )

    def follows_other_subject(self, line: Line) -> bool:
        """Whether a line comes just after the name of what the title says that the page is about."""
        first = self._title[0] if self._title else ""
        if self.page.name.found_in(first) or self.is_section_title(first):
            return False
        before = self.page.lines[max(line.number - 3, 1) : line.number]
        return any(squash(one.text) == squash(first) and self.page.region(one.block) == "main" for one in before)

    def _is_story(self) -> bool:
        """A post or a press release whose title tells of visiting, trying or launching the entity."""
        title = self.page.document.title[:300]
        around = self.page.name.around(title)
        return bool(around and _STORY.match(around[1])) or self.page.naming.tells_of(title)

    def _introduces_itself(self) -> bool:
        """A page whose title says nothing, and whose text says twice what the entity is."""
        around = (self.page.name.around(line.text[:1000]) for line in self.page.mentions[:20])
        return sum(bool(one and _TOPIC.match(one[1])) for one in around) >= 2 and not self.has_other_subject

    def is_section_title(self, text: str) -> bool:
        """Whether a heading names a part of a page, such as 店舗情報, rather than a thing."""
        if len(text) > _MAX_HEADING:
            return False
        return bool(cues("sections").search(fold(text))) or self.page.lexicon.knows(text)

    def leads_elsewhere(self, number: int, since: int = -1) -> Line | None:
        """The heading after line ``since`` that puts a line among news, reviews or other things, if one does."""
        starts, sections = self._sections
        place = bisect_right(starts, number - 1) - 1
        while place >= 0:
            heading, stop, outer = sections[place]
            if heading.number <= since:
                return None
            if number < stop and self._is_elsewhere(heading):
                return heading
            if number < stop and self.page.names(heading.text):
                return None
            place = outer
        return None

    def heading_over(self, number: int) -> Line | None:
        place = bisect_right(self._sections[0], number - 1) - 1
        return self.headings[place] if place >= 0 else None

    def _is_elsewhere(self, heading: Line) -> bool:
        text = heading.text
        if len(text) > _MAX_HEADING or (heading.block.tag == "h1" and self.page.names(text)):
            return False
        if self.page.name.found_in(text):
            return bool(cues("elsewhere").search("".join(self.page.name.around(text) or ())[:12]))
        if self.page.subject.keyword and has_legal_form(text):
            return True
        folded = fold(text)
        mixed = re.search("[・/&]|と", folded) and cues("sections").search(folded)  # 会社概要・沿革
        return len(folded) <= 30 and bool(cues("elsewhere").search(folded)) and not mixed

    @cached_property
    def _sections(self) -> tuple[list[int], list[tuple[Line, int, int]]]:
        """For each heading, where its reach ends and the place of the heading that it is under."""
        sections: list[tuple[Line, int, int]] = []
        open_places: list[int] = []
        for line in self.headings:
            while open_places and str(sections[open_places[-1]][0].block.tag) >= str(line.block.tag):
                open_places.pop()
            sections.append((line, self._reach(line), open_places[-1] if open_places else -1))
            open_places.append(len(sections) - 1)
        return [line.number for line in self.headings], sections

    def _reach(self, heading: Line) -> int:
        """The end of the first block around a heading that holds more than its subtitle."""
        page = self.page
        block = page.container(heading)
        if page.spans[block].stop <= heading.number + 2 and block.tag not in ("section", "article", "aside"):
            block = page.container(page.lines[page.spans[block].stop - 1])
        return page.spans[block].stop
