"""Runs the command in a fork of a process that has done its imports, which are most of a small crawl's time.

The tests of the docs, the demo and signals, and any that set variables, still start it afresh.
"""

import multiprocessing
import os
import sys
import tempfile
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from running import Run, environment

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["preloaded"])


def run_forked(words, folder, timeout=120):
    with patch.dict(os.environ, environment(), clear=True):  # Python 3.11's server preloads without our import path.
        forkserver.ensure_running()
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as err:
        process = _FORKS.Process(target=_saguru, args=(words, str(folder), environment(), out.name, err.name))
        process.start()
        try:
            process.join(timeout)
            assert process.exitcode is not None, f"{words} took over {timeout} s"
        finally:
            process.kill()
        return Run(process.exitcode, *(file.read().decode(errors="replace") for file in (out, err)), Path(folder))


def _saguru(words, folder, variables, out, err):
    from saguru.cli import main

    assert "preloaded" in sys.modules
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for number, path in enumerate((os.devnull, out, err)):
        os.dup2(os.open(path, os.O_RDWR), number)
    sys.argv[:] = ["saguru", *words]
    sys.path.insert(0, folder)
    main()
