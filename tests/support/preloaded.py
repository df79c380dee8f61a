"""What ``forking`` loads once. Nothing here may install a reactor or start a thread."""

import os
import pkgutil
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = "1"

for name in ("saguru.commands", "saguru.crawler", "saguru.pipelines", "saguru.extractors"):
    for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
        if ".training" not in module.name and not module.name.endswith(".browser"):
            import_module(module.name)
for name, paths in vars(import_module("scrapy.settings.default_settings")).items():
    if name in ("DOWNLOADER_MIDDLEWARES_BASE", "SPIDER_MIDDLEWARES_BASE"):
        for path in paths:
            import_module(path.rpartition(".")[0])
import_module("scrapy.cmdline")
import_module("saguru").attributes("<h1>青葉荘</h1><p>創業：明治42年")
