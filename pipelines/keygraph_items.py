"""What KeyGraph's pipeline takes."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from saguru.extractors.keygraph.stream import Timed


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    """A short text. Its time is a datetime, seconds since the epoch, or any usual spelling of either."""

    time: date | float | str | None = None  # Posts without one are summed up together, at the end.
    text: str


@dataclass(slots=True, kw_only=True)
class Posts:
    """Posts that pass through Scrapy together, since its cost is per item."""

    timed: "list[Timed]" = field(default_factory=list, repr=False)
    untimed: list[str] = field(default_factory=list, repr=False)
    ordered: bool = True  # False for a pipe, which may hold a file in any order
    until: float | None = None  # no post from before this time is still to come
    position: Any = field(default=None, repr=False)  # the place after these posts, of a source that can go on from one
