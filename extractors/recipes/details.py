"""A recipe's servings, times and image, from its markup or else from the lines around its head."""

import re
from typing import Any, NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.page.markup import as_list
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.amounts import quantity_of
from saguru.extractors.recipes.candidates import RecipeCandidate, Setting, images_between
from saguru.extractors.recipes.markup import text_of
from saguru.extractors.recipes.vocabulary import narrow
from saguru.extractors.text import squash

HEAD_LINES = 30  # before a recipe
MAX_LINE = 100  # characters
MIN_IMAGE = 120  # pixels, where a size is given
_COUNT = r"(?:\d{1,3}|[一二三四五六七八九十])(?: ?(?:[~-]|to) ?\d{1,3})?"
_SERVINGS = re.compile(
    rf"((?:約 ?)?{_COUNT} ?(?:人[分前]|(?:[個枚本台皿杯食]|合)分))"
    r"(?!あたり|当たり|の?[\W]*(?:カロリー|エネルギー|栄養|約?\d+ ?kcal))"
    rf"|\b(?:serves|servings?|yields?|makes)\b[ :]*((?:about )?{_COUNT}(?: (?!cal|prep|cook|total)[a-z]+)?)"
    rf"|\b({_COUNT} (?:servings|portions|people|personen|personnes|portionen|porzioni|porcje))",
    re.IGNORECASE,
)
_LENGTH = re.compile(
    r"[\W約]*(?:(\d{1,2}(?:\.\d\d?)?)??[ -]?(\d/[1-9]|[¼½¾])? ?(?<=[\d¼½¾ ])"
    r"(?:時間|hours?|hrs?|h)(半)?(?: hours?)?\W*)?"
    r"(?:(?:\d{1,3} ?[~-] ?)?(\d{1,4}) ?(?:分|min|m\b))?",
    re.I,
)
_ISO = re.compile(
    r"P(?:0Y)?(?:0M)?(?:(\d{1,3})D)?T?(?:(\d{1,4}(?:\.\d+)?)H)?(?:(\d{1,5}(?:\.\d+)?)M)?(?:(\d{1,6})(?:\.\d+)?S)?"
)
_TIMES = {
    "prepTime": re.compile(r"(?:準備|下ごしらえ)時間|\bprep(?:aration)?(?: time)?", re.IGNORECASE),
    "cookTime": re.compile(r"加熱時間|\b(?:cook|bake)(?:ing)?(?: time)?", re.IGNORECASE),
    "totalTime": re.compile(
        r"(?:調理|所要|目安|合計)時間(?:の?目安)?|合計|\b(?:total(?: time)?|ready in)|^time", re.IGNORECASE
    ),
}
_NOT_A_PHOTO = re.compile(
    r"logo|icon|banner|bnr|btn|button|spacer|[_-](?:cap|ttl|tit|head)[_.\d]|avatar|emoji|\.svg|\.gif|^data:",
    re.IGNORECASE,
)


class Details(NamedTuple):
    servings: str | None
    prep_minutes: int | None
    cook_minutes: int | None
    total_minutes: int | None
    image: str | None


def details_of(document: Document, candidate: RecipeCandidate, title: str | None, setting: Setting) -> Details:
    given: dict[str, Any] = candidate.marked.properties if candidate.marked else {}
    texts = _texts(document, candidate, setting.floor)
    yields = [text_of(value) for value in as_list(given.get("recipeYield"))]
    servings = max(yields, key=len, default="")
    # Markup often has the number alone, or in English.
    shown = _servings(texts)
    if shown and (not servings or re.findall(r"\d+", narrow(shown))[:1] == re.findall(r"\d+", narrow(servings))[:1]):
        servings = shown if not shown.isdigit() or not servings else servings
    prep, cook, total = (minutes(text_of(given.get(name))) or _time(label, texts) for name, label in _TIMES.items())
    source = text_of(given.get("image")) or _image(document, candidate, title, setting)
    image = document.absolute(source) if source else None
    return Details(
        servings or None, prep, cook, total, image if image and not image.startswith(("data:", "javascript:")) else None
    )


def minutes(text: str) -> int | None:
    """A length of time in ISO 8601, Japanese or English. A range gives its high end.

    >>> minutes("PT1H30M"), minutes("約1時間半"), minutes("10-15 mins")
    (90, 90, 15)
    """
    if iso := _ISO.fullmatch(text):
        days, hours, mins, seconds = (float(part or 0) for part in iso.groups())
        return round(days * 1440 + hours * 60 + mins + seconds / 60) or None
    match = _LENGTH.match(narrow(text[:MAX_LINE]))
    assert match
    hours = float(match[1] or 0) + (quantity_of(match[2]) or 0) + 0.5 * bool(match[3])
    return round(hours * 60 + int(match[4] or 0)) or None


def _texts(document: Document, candidate: RecipeCandidate, floor: int) -> list[str]:
    """The lines that may give details, nearest first. A label has the next line after it, which may be its value."""
    if not candidate.parts:
        return []
    lines, start, later = document.lines, candidate.lines.start, max(candidate.parts)
    texts = []
    for number in [*range(start - 1, max(floor, start - HEAD_LINES) - 1, -1), *range(later - 1, start, -1)[:6]]:
        text, following = lines[number].text, lines[number + 1].text[:20]
        if len(text) <= MAX_LINE and lines[number].link_share < 1:
            texts.append(text if re.search(r"\d", text) else f"{text} {following}")
    return [lines[start].text[:20], *texts]


def _servings(texts: list[str]) -> str | None:
    for text in texts:
        if match := _SERVINGS.search(narrow(text)):
            return text[slice(*match.span(match.lastindex or 0))]
    return None


def _time(label: re.Pattern[str], texts: list[str]) -> int | None:
    found = (minutes(text[match.end() :]) for text in texts for match in label.finditer(text))
    return next(filter(None, found), None)


def _image(document: Document, candidate: RecipeCandidate, title: str | None, setting: Setting) -> str | None:
    """A photo that has the title for its text, the page's own image, or the last photo before the recipe."""
    shared = document.page.meta.get("og:image", "").strip() if setting.alone else None
    lines = candidate.lines
    near = images_between(document.page, max(setting.floor, lines.start - HEAD_LINES), lines.stop if lines else 0)
    photos = [image for _, image in near if _is_photo(image)]
    before = [image for number, image in near if number <= lines.start and _is_photo(image)]
    titled = (image for image in photos if title and squash(title) in squash(image.get("alt", "")))
    if (image := next(titled, None)) is not None:
        return _source(image)
    if shared and not _NOT_A_PHOTO.search(shared):
        return shared
    return _source(before[-1]) if before else None


def _source(image: Element) -> str:
    return image.get("data-src") or image.get("data-lazy-src") or image.get("data-original") or image.get("src", "")


def _is_photo(image: Element) -> bool:
    sizes = [image.get(name, "") for name in ("width", "height")]
    small = any(size.isdecimal() and len(size) < 4 and int(size) < MIN_IMAGE for size in sizes)
    return bool(_source(image)) and not small and not _NOT_A_PHOTO.search(_source(image))
