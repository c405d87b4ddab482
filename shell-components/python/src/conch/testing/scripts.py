"""Gets the component out of a script that would run it."""

from __future__ import annotations

import os
import runpy
import sys
from typing import Any
from unittest import mock

from ..component import Component


class _Running(BaseException):
    """Leaves the script where `run()` would never have returned."""


def load(script: str | os.PathLike[str], *args: str) -> Any:
    """Executes a script as `python SCRIPT ARGS` would, and returns what it calls `run()` on."""
    path = os.path.abspath(script)

    def run(component: Component) -> None:
        raise _Running(component)

    # It stays, for what the component imports later.
    if os.path.dirname(path) not in sys.path:
        sys.path.insert(0, os.path.dirname(path))
    try:
        with mock.patch.object(Component, "run", run), mock.patch("sys.argv", [path, *args]):
            runpy.run_path(path, run_name="__main__")
    except _Running as running:
        return running.args[0]
    raise ValueError(f"{script} does not call run() on a bolt or spout")
