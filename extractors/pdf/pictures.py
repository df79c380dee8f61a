"""Whether a picture amid a page's text shows a table, which cannot be read but must not go missing unnoticed."""

import math
from typing import Any

from saguru.extractors.pdf.shapes import Area, Phrase
from saguru.extractors.pdf.text import joined, lines_of
from saguru.extractors.tables.labels import is_title, tight

MIN_WIDTH, MIN_HEIGHT = 100, 25
TITLE_REACH = 40  # above the picture
MIN_RULES = 4  # each way, the frame included
RULE_SHARE = 0.7  # of the picture's side
DARK = 160  # of 255; the grid lines of most charts are paler


def is_candidate(area: Area, words: list[Phrase]) -> bool:
    """A picture with text on it is a background."""
    is_large = area.right - area.left >= MIN_WIDTH and area.bottom - area.top >= MIN_HEIGHT
    return is_large and not any(map(area.holds, words))


def has_table_title(area: Area, words: list[Phrase]) -> bool:
    """図表 and Exhibit may be charts as well. A title over text that stands beside the picture is that text's."""
    beside = filter(Area(-math.inf, area.top, area.left, area.bottom).holds, words)
    left = max((word.right for word in beside), default=-math.inf)
    above = filter(Area(left, area.top - TITLE_REACH, area.right, area.top).holds, words)
    titles = (tight(joined(line).text) for line in lines_of(above))
    return any(is_title(title) and not title.startswith(("図", "fig", "exhibit")) for title in titles)


def is_ruled(pixels: Any) -> bool:
    """Thin dark lines run across most of it in both directions."""
    dark = (pixels if pixels.ndim == 2 else pixels[..., :3].max(axis=2)) < DARK
    is_rule = (dark.mean(axis=axis) > RULE_SHARE for axis in (0, 1))
    return all(rules[0] + (rules[1:] > rules[:-1]).sum() >= MIN_RULES and rules.mean() < 0.2 for rules in is_rule)
