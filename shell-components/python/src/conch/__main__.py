"""`python3 -m conch MODULE.CLASS` runs a bolt or spout of Conch, streamparse or pystorm."""

from __future__ import annotations

import argparse
import importlib
import os
import sys

from .component import Component
from .runtime import stdio


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m conch", description="Runs a bolt or spout.")
    parser.add_argument("--dir", metavar="FOLDER", help="where to run, and to find the module")
    parser.add_argument("target", metavar="MODULE.CLASS")
    args = parser.parse_args()
    module_name, _, class_name = args.target.rpartition(".")
    if not module_name or module_name.startswith("."):
        parser.error(f"{args.target!r} is not MODULE.CLASS, such as bolts.count.CountBolt")
    if args.dir:
        _enter(args.dir, parser)
    del sys.argv[1:]
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise  # The module's own import failed, and the trace says where.
        parser.error(f"there is no module {module_name!r} in {os.getcwd()} or on PYTHONPATH")
    cls = getattr(module, class_name, None)
    if not isinstance(cls, type) or not hasattr(cls, "run"):
        parser.error(f"{module_name} has no bolt or spout named {class_name!r}")
    if not issubclass(cls, Component):
        stdio.release_stdout()
    cls().run()


def _enter(folder: str, parser: argparse.ArgumentParser) -> None:
    """As under streamparse, the folder's modules come after the installed ones.

    The project's folder comes last, for a topology that imports `src.bolts`.
    """
    start = os.getcwd()
    sys.path[:] = [os.path.abspath(entry) for entry in sys.path]
    if sys.path[0] == start:
        del sys.path[0]
    try:
        os.chdir(folder)
    except OSError as error:
        parser.error(f"cannot enter {folder!r}: {error.strerror}")
    sys.path += [os.getcwd(), start]


if __name__ == "__main__":
    main()
