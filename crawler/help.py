"""A spider's help text."""

import inspect

from scrapy import Spider


def spider_help(spider: type[Spider]) -> str:
    lines = [f"{spider.name}: {inspect.cleandoc(spider.__doc__ or '')}"]
    if arguments := getattr(spider, "arguments", None):
        width = max(map(len, arguments))
        lines += ["", "Arguments, each given as -a NAME=VALUE:"]
        lines += [f"  {name:{width}}  {argument.help}" for name, argument in arguments.items()]
    if example := getattr(spider, "example", ""):
        lines += ["", "Example:", f"  saguru crawl {spider.name} {example}"]
    return "\n".join(lines)
