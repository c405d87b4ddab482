"""What the runners of bolts and spouts share. A runner calls its component's handlers."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Callable

from ..exceptions import Retry, StormWentAwayError
from ..protocol import redaction
from ..protocol.messages import Refusal
from ..protocol.streams.tables import Tables, read_tables
from ..protocol.streams.values import Types
from . import logs
from .held import HeldIds
from .session import Session

if TYPE_CHECKING:
    from ..component import Component
    from ..state.transactions import Transactions

# A metric's value is JSON in either framing. Protobuf's form of that cannot be nested much deeper.
_METRIC_TYPES = Types({}, max_depth=30)

_FORWARDERS: set[object] = set()


def forwarders(*methods: object) -> None:
    """Names methods that only call the runner, which may thus go round them."""
    _FORWARDERS.update(methods)


def is_overridden(method: object) -> bool:
    return getattr(method, "__func__", None) not in _FORWARDERS


def retry_reason(error: BaseException) -> str | None:
    """None unless it is a Retry, or a group of nothing else, as from an `asyncio.TaskGroup`."""
    if isinstance(error, Retry):
        cause = error.args[0] if error.args else error.__cause__
        return str(error) or (type(cause).__name__ if cause else "no reason was given")
    if sys.version_info >= (3, 11) and isinstance(error, BaseExceptionGroup):  # noqa: F821
        reasons = list(map(retry_reason, error.exceptions))
        return None if None in reasons else reasons[0]
    return None


class Runner:
    role = "component"
    handler_names: tuple[str, ...] = ("initialize", "close")
    concurrency = 1

    @classmethod
    def of(cls, component: Any, session: Session) -> Runner:
        return cls(component, session)

    def __init__(self, component: Component, session: Session) -> None:
        self.component = component
        self.handshake, self.inbox = session.handshake, session.inbox
        self.handlers = session.handlers
        if (role := self.handshake.role) not in (None, self.role):
            name = type(component).__name__
            sys.exit(f"conch: {name} is a {self.role}, but the host runs it as a {role}")
        try:
            self.handlers.prepare(component, self.handler_names)
        except TypeError as error:
            sys.exit(f"conch: {error}")
        self.codec, self.outbox, self.emitter = session.open(
            self.role == "spout", self.withholds(), self.concurrency == 1
        )
        self.tables = Tables()
        # A bolt's inputs with no verdict yet. Storm's own host dies on a second one.
        self.held = HeldIds()
        self.transactions: Transactions | None = None
        # Hears of each exception of a handler, so that a test can raise it again.
        self.on_exception: Callable[[Exception], None] = lambda error: None
        self._dropped_metrics: set[str] = set()
        component._host_runner = self

    def withholds(self) -> bool:
        """Whether a handler's work leaves only when it has returned, and is undone if it raises."""
        return self.handshake.stateful

    def configure(self) -> logs.LogCapture:
        """Gives the component what the handshake says."""
        component = self.component
        component.storm_conf = conf = self.handshake.conf
        component.context = context = self.handshake.context
        component.topology_name = conf.get("topology.name", "")
        component.debug = conf.get("topology.debug", False)
        component.task_id = task = context.get("taskid", 0)
        by_task = context.get("task->component", {})
        component.component_name = name = context.get("componentid") or by_task.get(str(task), "")
        redaction.configure(conf)
        capture = logs.configure(
            self.outbox,
            conf,
            topology_name=component.topology_name,
            component_name=name,
            task_id=task,
            pid=component.pid,
        )
        component.logger = logging.getLogger(f"conch.component.{name}")
        component.logger.setLevel(capture.handler.level)
        self.tables = read_tables(self.handshake.tables, self.handshake.types)
        return capture

    def initialize(self) -> None:
        if not self.outbox.withholds:
            return self._set_up()
        from ..state.transactions import Transactions

        self.transactions = Transactions(self.handshake, self.outbox, self.held, self._fail_refused)
        if self.handshake.stateful:
            self.transactions.restore(self.inbox)
            vars(self.component).setdefault("state", self.transactions.state)
        self._in_turn(self._settled, self._set_up)

    def _set_up(self) -> None:
        component = self.component
        self.handlers.finish(component.initialize(component.storm_conf, component.context))
        if self.handlers.loop:
            self.handlers.loop.note_initialized()

    def serve(self) -> None:
        """Works through the host's messages, until StormWentAwayError."""
        raise NotImplementedError

    def interrupter(self) -> Callable[[], None] | None:
        """What another thread calls, again and again, once the host's messages have ended."""
        return None

    def close(self) -> bool:
        """Returns whether all went well."""
        self.outbox.close()
        went_well = True
        for step in self._closing_steps():
            try:
                self.handlers.finish(step())
            except Exception as error:
                went_well = False
                self.on_exception(error)
                self.component.raise_exception(error)
        return went_well

    def _closing_steps(self) -> Iterator[Callable[[], object]]:
        if callable(self.component.close):  # It may be a price.
            yield self.component.close
        if self.handlers.loop:
            yield self.handlers.loop.close
        if self.transactions:
            yield self.transactions.check_nothing_is_unsaved

    def _in_turn(self, work: Callable[..., object], *args: Any) -> None:
        """Runs handlers. What they leave unfinished, as by `sys.exit`, is undone."""
        if transactions := self.transactions:
            with transactions.turn(self._survive):
                self._check_state_attribute(transactions.state)
                work(*args)
                self._check_state_attribute(transactions.state)
        else:
            work(*args)

    def _settled(self, handler: Callable[[], object]) -> None:
        self.handlers.call(handler)
        if self.transactions:
            self.transactions.settle()

    def _check_state_attribute(self, state: object) -> None:
        if self.handshake.stateful and self.component.state is not state:
            sys.exit(
                f"conch: {type(self.component).__name__} assigns to self.state, which would not be "
                "saved; change it in place, as with self.state.clear() or self.state.update(...)"
            )

    def _fail_refused(self, refusal: Refusal) -> None:
        """Fails what a refused emit stood for, when it was made outside any handler."""
        raise NotImplementedError

    def report_metric(self, name: str, value: Any) -> None:
        if self.handshake.offered or name in self.component.registered_metrics:
            params = _METRIC_TYPES.write(value)
            self.outbox.queue({"command": "metrics", "name": name, "params": params})
        elif name not in self._dropped_metrics:
            self._dropped_metrics.add(name)
            problem = f"Metric {name!r} is not sent: it is not in registered_metrics"
            self.component.log(problem, "warn")

    def _next_message(self, timeout: float | None = None) -> dict[str, Any] | None:
        """Waits for one, and meanwhile lets the component's tasks run. It may return early."""
        inbox = self.inbox
        if not inbox.waiting:
            inbox.wait(timeout)
            if self.handlers.loop:
                self._guarded(self.handlers.loop.run_deferred)
        return inbox.waiting.popleft() if inbox.waiting else None

    def _guarded(self, handler: Callable[..., object], *args: Any) -> None:
        """Calls a handler that has no input to fail."""
        try:
            self.handlers.finish(handler(*args))
        except Exception as error:
            self._survive(error)

    def _survive(self, error: Exception, tup: Any = None, ids: Sequence[Any] = ()) -> None:
        """Reports the exception of a handler of `ids`. Returns if the component is to carry on."""
        if isinstance(error, StormWentAwayError):
            raise error
        if (reason := retry_reason(error)) is not None:
            return self.outbox.retry(reason, self.held.among(ids))
        self.on_exception(error)
        self.component.raise_exception(error, tup)
        if self.component.exit_on_exception:
            sys.exit(1)
