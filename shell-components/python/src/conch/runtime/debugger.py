"""Gives `breakpoint()` the terminal of `conch try`, as a child's standard streams are taken."""

from __future__ import annotations

import os
import sys
from typing import Any

_debugger: Any = None
_skipped: set[str] = set()


def install() -> None:
    """Leaves alone a hook or a PYTHONBREAKPOINT that the user has chosen."""
    if sys.breakpointhook is sys.__breakpointhook__ and not os.environ.get("PYTHONBREAKPOINT"):
        sys.breakpointhook = _enter


def _enter(*_: Any, header: str | None = None, **__: Any) -> None:
    global _debugger
    frame = sys._getframe(1)
    if _debugger is None:
        try:
            # As the leader of a session, the child would otherwise take the terminal for its own.
            terminal = os.open(os.environ["CONCH_TERMINAL"], os.O_RDWR | os.O_NOCTTY)
        except (KeyError, OSError):
            place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
            if place not in _skipped:
                _skipped.add(place)
                print(f"Skipped the breakpoint() at {place}: it needs 'conch try' in a terminal")
            return
        _debugger = _new_debugger(terminal)
    if header is not None:
        _debugger.message(header)
    _debugger.set_trace(frame)


def _new_debugger(terminal: int) -> Any:
    import pdb
    from pathlib import Path

    # While this file is there, the host's clocks stand still.
    paused = Path(os.environ["CONCH_PAUSE_FILE"])

    class Debugger(pdb.Pdb):
        def interaction(self, *args: Any) -> None:
            paused.touch()
            try:
                super().interaction(*args)
            finally:
                paused.unlink(missing_ok=True)

    output = open(os.dup(terminal), "w", buffering=1, errors="backslashreplace")
    return Debugger(stdin=open(terminal), stdout=output, nosigint=True)
