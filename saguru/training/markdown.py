"""A blog's Markdown source as the page that its readers see, less the site's frame."""

import html
import re

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\r?\n(.*?)\n\1\r?\n", re.DOTALL)
_TITLE = re.compile(r"""^title *[:=] *["']?(.*?)["']?\s*$""", re.MULTILINE)
_TEMPLATE_TAG = re.compile(r"\{%.*?%\}|\{\{.*?\}\}")


def rendered(source: bytes) -> bytes:
    """
    >>> rendered(b"---\\ntitle: Tea\\n---\\n- water")
    b'<meta charset=utf-8><title>Tea</title><h1>Tea</h1><ul>\\n<li>water</li>\\n</ul>\\n'
    """
    from markdown_it import MarkdownIt

    text, head = source.decode("utf-8-sig"), ""
    if matter := _FRONT_MATTER.match(text):
        text = text[matter.end() :]
        if title := _TITLE.search(matter[2]):
            head = "<title>{0}</title><h1>{0}</h1>".format(html.escape(title[1]))
    body = MarkdownIt().enable("table").render(_TEMPLATE_TAG.sub("", text))
    return f"<meta charset=utf-8>{head}{body}".encode()
