"""What ``forking`` loads once. Nothing here may install a reactor or start a thread."""

import gc
import os
import pkgutil
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = "1"

for name in ("commands", "cluster", "report", "crawler", "pipelines", "extractors"):
    for module in pkgutil.walk_packages(import_module(f"saguru.{name}").__path__, f"saguru.{name}."):
        if not module.name.endswith(".browser"):
            import_module(module.name)
for name, paths in vars(import_module("scrapy.settings.default_settings")).items():
    if name in ("DOWNLOADER_MIDDLEWARES_BASE", "SPIDER_MIDDLEWARES_BASE", "EXTENSIONS_BASE"):
        for path in paths:
            import_module(path.rpartition(".")[0])
import_module("scrapy.cmdline")
saguru = import_module("saguru")
for read in (saguru.attributes, saguru.reputation, saguru.recipes, saguru.lists):
    read("<h1>青葉荘</h1><p>創業：明治42年<p>青葉荘に泊まりました。お湯が良かったです。<p>材料<br>塩 少々<br>水 1杯")
gc.freeze()
