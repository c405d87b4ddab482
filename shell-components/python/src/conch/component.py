"""What bolts and spouts share: the handshake, logs, errors and metrics."""

from __future__ import annotations

import logging
import os
import sys
import traceback
from collections.abc import Collection
from typing import Any

from . import logs
from .exceptions import StormWentAwayError
from .link.emitter import Emitter
from .link.inbox import Inbox
from .link.outbox import Outbox
from .link.stdio import StandardStreams
from .logs import StormHandler
from .schema.handshake import Handshake
from .tuples import Tuple
from .wire.batched import BatchedCodec
from .wire.classic import ClassicCodec
from .wire.framing import frame
from .wire.messages import Codec

__all__ = ["Component", "StormHandler", "Tuple"]


class Component:
    """The base of `Bolt` and `Spout`."""

    exit_on_exception = False
    """Whether an exception in a handler ends the process, once it has been reported."""

    registered_metrics: Collection[str] = ()
    """The metrics to send under Storm's own host, which dies on one that Java did not register."""

    _role = "component"

    def __init__(
        self,
        input_stream: Any = None,
        output_stream: Any = None,
        rdb_signal: Any = None,
        serializer: str = "json",
    ) -> None:
        """Give two binary streams to replace stdin and stdout. `rdb_signal` has no effect."""
        if serializer != "json":
            raise ValueError(f"unknown serializer {serializer!r}: the host chooses the framing")
        self.topology_name = ""
        self.component_name = ""
        self.task_id = 0
        self.debug = False
        self.storm_conf: dict[str, Any] = {}
        self.context: dict[str, Any] = {}
        self.pid = os.getpid()
        self.logger = logging.getLogger(__name__)
        self._given_streams = (input_stream or sys.stdin, output_stream or sys.stdout)
        self._dropped_metrics: set[str] = set()

    def initialize(self, storm_conf: dict[str, Any], context: dict[str, Any]) -> None:
        """Override this to set up. It runs once, after the handshake and before any tuple."""

    @staticmethod
    def is_heartbeat(tup: Tuple) -> bool:
        return tup.task == -1 and tup.stream == "__heartbeat"

    @property
    def serializer(self) -> Any:
        """What a `StormHandler` writes to."""
        return self._outbox

    def log(self, message: object, level: str | None = None) -> None:
        """Sends a line to the host's log, at `trace`, `debug`, `info`, `warn` or `error`."""
        self._outbox.log(str(message), logs.LEVELS.get(level or "info", logs.LEVELS["info"]))

    def raise_exception(self, exception: BaseException, tup: Any = None) -> None:
        """Reports an exception to Storm. The component carries on."""
        kind = type(exception)
        doing = f" while processing Tuple {repr(tup)[:1000]}" if tup else ""
        trace = "".join(traceback.format_exception(kind, exception, exception.__traceback__))
        self._outbox.error(f"Python {kind.__name__} raised{doing}\n{trace}")

    def report_metric(self, name: str, value: Any) -> None:
        """Adds a number to a counter, or passes a value to a metric registered in Java."""
        if self._handshake.offered or name in self.registered_metrics:
            params = self._handshake.types.write(value)
            self._outbox.frames.append(
                frame({"command": "metrics", "name": name, "params": params})
            )
            if self._outbox.asleep:
                self._outbox.wake()
        elif name not in self._dropped_metrics:
            self._dropped_metrics.add(name)
            self.log(f"Metric {name!r} is not sent: it is not in registered_metrics", "warn")

    def report_gauge(self, name: str, value: float) -> None:
        """Sets a gauge."""
        self.report_metric(name, {"gauge": value} if self._handshake.offered else value)

    def run(self) -> None:
        """Serves the host until it goes away, and then exits the process."""
        stdio = StandardStreams() if self._given_streams[1] is sys.stdout else None
        status = 1
        try:
            self._connect(*((stdio.input, stdio.output) if stdio else self._given_streams))
            if stdio:
                stdio.log_output(self._outbox.log, host_drains_stderr=self._handshake.offered)
            self._set_up()
            try:
                self.initialize(self.storm_conf, self.context)
                self._serve()
            finally:
                self._outbox.flush()
        except StormWentAwayError:
            status = 0
        finally:
            if stdio:
                stdio.close(status)
        sys.exit(status)

    def _connect(self, input_stream: Any, output_stream: Any) -> None:
        framing = os.environ.get("CONCH_FRAMING", "json")
        if framing != "json":
            sys.exit(f"conch: CONCH_FRAMING is {framing!r}, but this library speaks only 'json'")
        self._inbox = Inbox(input_stream)
        self._handshake = handshake = Handshake(self._inbox.message())
        if handshake.role not in (None, self._role):
            name = type(self).__name__
            sys.exit(f"conch: {name} is a {self._role}, but the host runs it as a {handshake.role}")
        form = BatchedCodec if handshake.batched else ClassicCodec
        self._codec: Codec = form(handshake, self._role == "spout")
        self._outbox = Outbox(output_stream, self._codec, handshake.max_frame_bytes)
        self._emitter = Emitter(handshake, self._inbox, self._outbox)
        self.pid = os.getpid()
        open(os.path.join(handshake.pid_dir, str(self.pid)), "w").close()
        self._outbox.write(frame(handshake.answer(self.pid)))
        self._outbox.start()

    def _set_up(self) -> None:
        self.storm_conf = conf = self._handshake.conf
        self.context = context = self._handshake.context
        self.topology_name = conf.get("topology.name", "")
        self.debug = conf.get("topology.debug", False)
        self.task_id = context.get("taskid", 0)
        by_task = context.get("task->component", {})
        self.component_name = context.get("componentid") or by_task.get(str(self.task_id), "")
        self.logger = logs.configure(
            self._outbox,
            conf,
            topology_name=self.topology_name,
            component_name=self.component_name,
            task_id=self.task_id,
            pid=self.pid,
        )

    def _serve(self) -> None:
        raise NotImplementedError

    def _survive(self, error: Exception, tup: Any = None) -> None:
        """Reports a handler's exception, and returns if the component is to carry on."""
        if isinstance(error, StormWentAwayError):
            raise error
        self.raise_exception(error, tup)
        if self.exit_on_exception:
            sys.exit(1)
