"""What elements that one template wrote have in common."""

import re
from functools import lru_cache

from saguru.extractors.page.tidy import Element

_VARYING = re.compile(r"\d+|odd|even(?!t)|first|last|active")


def signature(element: Element) -> str:
    """The tag and the first class, less what tells one repetition from the next.

    >>> from lxml import etree
    >>> [signature(etree.fromstring(tag)) for tag in ('<li class="item12 new"/>', '<tr class="odd"/>', "<tr/>")]
    ['li.item', 'tr', 'tr']
    """
    classes = element.get("class")
    tag = str(element.tag)
    return _signature(tag, classes) if classes else tag


@lru_cache(maxsize=8192)
def _signature(tag: str, classes: str) -> str:
    name = _VARYING.sub("", "".join(classes.split()[:1]))
    return f"{tag}.{name}" if name else tag
