"""Finding an entity's name in text, under the spellings that people use for it."""

from saguru.extractors.text import squash


class Name:
    def __init__(self, keyword: str) -> None:
        self.keyword = keyword
        self._squashed = squash(keyword)

    def found_in(self, text: str) -> bool:
        """Whether the text mentions the name."""
        return bool(self._squashed) and self._squashed in squash(text)

    def equals(self, text: str) -> bool:
        """Whether the text is the name and nothing else."""
        return bool(self._squashed) and self._squashed == squash(text)
