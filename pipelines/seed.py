"""A seed, and the digests that ids are made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from saguru.extractors.base import Subject


def digest(*parts: str) -> str:
    return blake2b("\x1f".join(parts).encode("utf-8", "surrogatepass"), digest_size=10).hexdigest()


@dataclass(frozen=True, slots=True, kw_only=True)
class Seed:
    """One thing to find out about: a row of the seed file."""

    keyword: str = ""
    hypernym: str = ""
    attributes: tuple[str, ...] = ()
    source: str = ""
    phone: str = ""
    address: str = ""
    corporate_number: str = ""
    url: str = ""
    columns: Mapping[str, Any] = field(default_factory=dict)  # the user's own
    number: int = 1
    id: str = ""

    def __post_init__(self) -> None:
        # The user's own columns stay out of the id, so that editing a memo does not make every record new.
        if not self.id:
            hints = (self.phone, self.address, self.corporate_number, self.url)
            object.__setattr__(self, "id", digest(self.keyword, self.hypernym, self.source, *hints))

    @property
    def label(self) -> str:
        return self.keyword or self.source or self.hypernym

    def subject(self, options: Mapping[str, str]) -> Subject:
        return Subject(
            keyword=self.keyword,
            hypernym=self.hypernym,
            attributes=self.attributes,
            phone=self.phone,
            address=self.address,
            corporate_number=self.corporate_number,
            url=self.url,
            options=options,
        )
