"""Runs the command in a fork of a process that has done its imports, which are most of a small crawl's time."""

import multiprocessing
import os
import sys
import tempfile
from multiprocessing import forkserver
from unittest.mock import patch

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["preloaded"])


def run_forked(words, folder, variables, timeout):
    """Its exit code, and the bytes of its standard output and error."""
    with patch.dict(os.environ, PYTHONPATH=variables["PYTHONPATH"]):  # Python 3.11's server lacks our import path.
        forkserver.ensure_running()
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as err:
        process = _FORKS.Process(target=_saguru, args=(words, str(folder), variables, out.name, err.name))
        process.start()
        try:
            process.join(timeout)
            assert process.exitcode is not None, f"{words} took over {timeout} s"
        finally:
            process.kill()
        return process.exitcode, out.read(), err.read()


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
