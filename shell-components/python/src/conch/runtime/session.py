"""The connection to the host, in the form that its handshake asks for."""

from __future__ import annotations

from typing import Any

from ..protocol.batched import BatchedCodec
from ..protocol.classic import ClassicCodec
from ..protocol.framing import Framing
from ..protocol.messages import Codec
from ..protocol.streams.handshake import Handshake
from .emitter import Emitter
from .handlers import Handlers
from .inbox import Inbox
from .outbox import Outbox
from .unit_outbox import UnitOutbox


class Session:
    def __init__(self, framing: Framing, source: Any, sink: Any) -> None:
        """Waits for the handshake."""
        self.handlers = Handlers()
        self.inbox = Inbox(source, framing.reader(), self.handlers)
        self.handshake = Handshake(self.inbox.message(), framing.binary)
        self._framing, self._sink = framing, sink

    def open(
        self, is_spout: bool, withholds: bool, one_at_a_time: bool
    ) -> tuple[Codec, Outbox, Emitter]:
        """Makes the way to the host. If it `withholds`, only whole handlers are sent."""
        handshake = self.handshake
        outbox_class: type[Outbox] = Outbox
        emitter_class: type[Emitter] = Emitter
        if withholds:  # Other components start sooner without these.
            from ..state.emitter import CheckingEmitter
            from ..state.outbox import CommittingOutbox

            outbox_class = CommittingOutbox
            emitter_class = CheckingEmitter if handshake.stateful else Emitter
        elif handshake.units and one_at_a_time and not is_spout:
            outbox_class = UnitOutbox
        form = BatchedCodec if handshake.batched else ClassicCodec
        codec = form(self._framing, handshake, is_spout)
        outbox = outbox_class(self._sink, self._framing, codec, handshake.max_frame_bytes)
        return codec, outbox, emitter_class(handshake, self.inbox, outbox, codec.passed_on)
