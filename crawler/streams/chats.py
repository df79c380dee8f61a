"""Chat logs in plain text, as LINE, WhatsApp, IRC and Twitch clients save them: a time, a name and the message."""

import re
from collections.abc import Iterable, Iterator, Sequence

STAMPED_SHARE = 1 / 3  # of a log's lines. The rest go on with a message, or give the day.

_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_CLOCK = r"(?:午[前後])?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?(?:Z| UTC|[+-]\d\d:?\d\d)?"
_MESSAGE = re.compile(rf"\u200e?\[?(?:({_DAY}),?[ T])?({_CLOCK})\]?(?: -)?\s+(.*)")
_NAME = re.compile(r"<[^<>]{1,40}>\s|[^\t]{1,40}\t|[^:]{1,40}: ")
_NEW_DAY = re.compile(rf"(?:[#-].*?\b({_DAY})\b.*|(?:\w+, )?({_DAY})(?: ?\(\w+\)| [A-Za-z]+| .曜日)?)\s*")
_ATTACHMENT = re.compile(r"\[\w{1,12}\]|\W?\w+ omitted>?")


def is_chat_log(opening: Sequence[str]) -> bool:
    """Many lines have a time, or the first has a date, a time and a name: long messages may fill the opening."""
    stamps = [_MESSAGE.match(line) for line in opening if line.strip()]
    if stamps and (first := stamps[0]) and first[1] and _NAME.match(first[3]):
        return True
    return sum(map(bool, stamps)) >= max(2, STAMPED_SHARE * len(stamps))


def messages(lines: Iterable[str], opening: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each with its line's number. Where most lines name a writer, the others are notices, such as who has joined."""
    bodies = [found[3] for found in map(_MESSAGE.match, opening) if found]
    has_names = 2 * sum(bool(_NAME.match(body)) for body in bodies) > len(bodies)
    for number, time, parts in _stamped(lines):
        name = _NAME.match(parts[0]) if has_names else None
        text = "".join(parts)[name.end() if name else 0 :].strip()
        if (name or not has_names) and not _ATTACHMENT.fullmatch(text):
            yield number, {"time": time, "text": text}


def _stamped(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    day, message = "", None
    for number, line in enumerate(lines, 1):
        if found := _MESSAGE.match(line):
            yield from filter(None, [message])
            message = number, f"{found[1] or day} {found[2]}".strip(), [f"{found[3]}\n"]
        elif found := _NEW_DAY.fullmatch(line):
            day = found[1] or found[2]
        elif message:
            message[2].append(line)
    yield from filter(None, [message])
