"""The life of a component's process, from the handshake to the exit."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..exceptions import StormWentAwayError
from ..protocol.framing import framing_named
from .session import Session
from .stdio import StandardStreams
from .tuning import tune_process

if TYPE_CHECKING:
    from ..component import Component


def run(component: Component, source: Any, sink: Any) -> None:
    try:
        framing = framing_named(os.environ.get("CONCH_FRAMING", "json"))
    except LookupError as error:
        sys.exit(f"conch: {error}")
    stdio = status = None
    try:
        if sink in (None, sys.stdout, sys.__stdout__):
            stdio = StandardStreams(carries_text=not framing.binary)
            tune_process(stdio.input.fileno(), stdio.output.fileno())
            source, sink = stdio.input if source in (None, sys.stdin) else source, stdio.output
        session = Session(framing, source or sys.stdin, sink)
        runner = component._host_runner_class.of(component, session)
        handshake, outbox = runner.handshake, runner.outbox
        component.pid = os.getpid()
        open(os.path.join(handshake.pid_dir, str(component.pid)), "w").close()
        outbox.send(handshake.answer(component.pid, runner.concurrency))
        outbox.start()
        if stdio:
            stdio.stop_timeout_secs = handshake.stop_timeout_secs
            stdio.log_output(outbox.log, host_drains_stderr=handshake.offered)
            stdio.on_hang_up = runner.interrupter()
        capture = runner.configure()
        capture.keep_attached()
        try:
            runner.initialize()
            capture.repair_if_removed()
            with suppress(StormWentAwayError):
                runner.serve()
            status = 0 if runner.close() else 1
        finally:
            outbox.close()
    except StormWentAwayError:
        status = 0
    finally:
        if stdio:
            stdio.close(orderly=status is not None)
    sys.exit(status)
