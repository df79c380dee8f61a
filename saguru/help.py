"""Finding a spider by its name, and its help text."""

import inspect

from scrapy import Spider
from scrapy.spiderloader import SpiderLoaderProtocol

from saguru.pipelines.errors import CannotRun, unknown


def find_spider(loader: SpiderLoaderProtocol, words: list[str]) -> type[Spider]:
    names = sorted(loader.list())
    if len(words) != 1:
        hint = ""
        if len(words) > 1:
            argument = words[1] if "=" in words[1] else f"keyword={words[1]}"
            hint = f" Did you mean -a {argument}?"
        raise CannotRun(f"Name one spider: {', '.join(names)}.{hint}")
    if words[0] not in names:
        raise unknown("spider", words[0], names)
    return loader.load(words[0])


def spider_help(spider: type[Spider]) -> str:
    lines = [f"{spider.name}: {inspect.cleandoc(spider.__doc__ or '')}"]
    if arguments := getattr(spider, "arguments", None):
        width = max(map(len, arguments))
        lines += ["", "Arguments, each given as -a NAME=VALUE:"]
        lines += [f"  {name:{width}}  {argument.help}" for name, argument in arguments.items()]
    if example := getattr(spider, "example", ""):
        lines += ["", "Example:", f"  saguru crawl {spider.name} {example}"]
    return "\n".join(lines)
