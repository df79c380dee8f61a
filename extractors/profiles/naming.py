"""The name of what a page is about, where the user gives none."""

import re
from difflib import SequenceMatcher

from saguru.extractors.names import bare
from saguru.extractors.page.about import About
from saguru.extractors.text import squash
from saguru.models.wordlists import pattern

MAX_SIGNATURE = 100
_GREETING = re.compile(
    r"^(?:Welcome to |ようこそ)|(?:の?(?:公式)?(?:ホームページ|サイト))?(?:へようこそ\W*)?$|の(?:口コミ|評判).*"
)
NOTICE_WORDS = re.compile(r"copyright|\(c\)|all rights? reserved|\d")
_SLOGAN = re.compile(r"[、。]|なら|[駅市区町村県].{0,4}[のでを].|[一-龥ぁ-ん]を.")
_PITCH = re.compile(r"^.{4,}なら(?:.*の(?=[^ぁ-ん]{3}))?|(?<=[^ぁ-ん])へ。?$|【公式】")
_QUOTED = re.compile(r"[「【](.{3,}?)[」】]\W*$")


def subject_of(about: About, *, is_home: bool) -> str:
    """A home page, or one that is headed 会社概要 or with a slogan, is about whoever the site is."""
    names = _names(about.subject, *about.title, about.site_name, *about.logos)
    titles = _names(*about.title) or names
    owner, first = _owner(about, titles), "".join(names[:1])
    if not (is_home or _SLOGAN.search(first) or (owner and squash(owner) in squash(first))):
        return first
    return owner or next((one for one in map(_unpitched, titles) if not _SLOGAN.search(one)), first)


def _names(*pieces: str) -> list[str]:
    names = filter(squash, (_GREETING.sub("", piece) for piece in pieces))
    return [name for name in names if not pattern("profiles/page_names").fullmatch(squash(name))]


def _owner(about: About, titles: list[str]) -> str:
    """What the title shares with the copyright notice, the site's declared name or its logo."""
    for signature in (*about.notices, about.site_name, *about.logos):
        signed = NOTICE_WORDS.sub("", signature[:MAX_SIGNATURE].lower())
        shared = max((_shared(_unpitched(title), signed) for title in titles), key=len, default="")
        if len(squash(shared)) > 2 and not _SLOGAN.search(shared):
            return shared
    return ""


def _shared(title: str, signed: str) -> str:
    """The whole of a title that is mostly shared, since the notice may lack its 株式会社."""
    start, _, size = SequenceMatcher(None, title.lower(), signed, autojunk=False).find_longest_match()
    shared = title[start : start + size].strip()
    if 2 * len(squash(shared)) < len(squash(signed)) or not bare(shared):
        return ""
    return title if 2 * size >= len(title) else shared


def _unpitched(name: str) -> str:
    """
    >>> _unpitched("青葉市の外壁塗装なら地域密着のアオバ塗装へ。"), _unpitched("予防に力を入れる「みなも歯科」")
    ('アオバ塗装', 'みなも歯科')
    """
    name = _PITCH.sub("", name)
    return quoted[1] if (quoted := _QUOTED.search(name)) else name
