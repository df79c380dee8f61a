"""Speaking to the person at the terminal."""

import sys

from scrapy.crawler import Crawler


def say(crawler: Crawler, text: str) -> None:
    """Speak to the user whatever the log level. Only ``--nolog`` silences it."""
    if crawler.settings.getbool("LOG_ENABLED"):
        print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Text from a page or a file must not drive the terminal."""
    return "".join(c if c.isprintable() or c in "\n\u3000" else " " for c in text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
