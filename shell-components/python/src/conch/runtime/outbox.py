"""Finished work on its way to the host."""

from __future__ import annotations

import os
import threading
import time
from contextlib import AbstractContextManager
from typing import Any

from ..protocol.framing import Framing
from ..protocol.messages import Codec, Refusal, Reply

_FLUSH_DELAY_SECS = 0.002

# How much may wait before the thread that adds more has to send it, and so waits for the host.
MOST_EMITS = 8192
MOST_BYTES = 2 << 20
_REFUSAL_BYTES = 500


class Outbox:
    """Collects work from any thread, and sends it as replies.

    Adding is one list operation, which needs no lock, followed by `if asleep: wake()`. The
    component's loop flushes when it runs out of input. A background thread flushes what would
    otherwise wait behind slow user code, and sleeps while there is nothing to send.
    Whoever adds an emit also minds `room`, and calls `weigh` for a large one.
    """

    # Whether what a handler does waits here until the handler ends.
    withholds = False

    def __init__(self, stream: Any, framing: Framing, codec: Codec, max_frame_bytes: int) -> None:
        self.framing = framing
        self.emits: list[Any] = []  # route, row, tag, route, row, tag, ...
        self.refusals: list[Refusal] = []
        self.acks: list[Any] = []
        self.fails: list[Any] = []
        self.frames: list[bytes] = []
        self.worked = 0
        self.finished = False
        self.asleep = False
        self.closing = False
        self.encode = codec.encode
        # The length of `emits` past which `attend` is due.
        self.room = 3 * MOST_EMITS
        self._weight = 0
        self._flushes = 0
        self._reported_worked = 0
        self._reported_finished = False
        self._stream = getattr(stream, "buffer", stream)
        self._limit = max_frame_bytes
        self._pid = os.getpid()
        self._writing = threading.RLock()
        self._alarm = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._flush_forever, name="conch-flusher", daemon=True).start()

    def wake(self) -> None:
        if self.closing:
            self.flush()
        else:
            self.asleep = False
            self._alarm.set()

    def attend(self) -> None:
        if self.asleep:
            self.wake()
        if len(self.emits) > self.room:
            self._make_room()

    def weigh(self, size: int) -> None:
        self._weight += size
        if self._weight > MOST_BYTES:
            self._make_room()

    def queue(self, message: dict[str, Any]) -> None:
        """Sends a message with the next reply."""
        frame = self.framing.frame(message)
        self.weigh(len(frame))
        self.frames.append(frame)
        if self.asleep:
            self.wake()

    def refuse(self, refusal: Refusal) -> None:
        self.weigh(_REFUSAL_BYTES)
        self.refusals.append(refusal)
        self.wake()

    def close(self) -> None:
        """From now on all is sent at once, since the process may end at any moment."""
        self.closing = self.asleep = True
        self.flush()

    def _make_room(self) -> None:
        self.flush()

    def flush(self) -> bool:
        """Sends all that is finished, and returns whether there was any."""
        if os.getpid() != self._pid:
            return False  # A forked worker has no pipe, and the lock may be held for ever.
        with self._writing:
            reply = self._take_reply()
            frames = _take(self.frames)
            if not (reply or frames):
                return False
            self._flushes += 1
            self._send_reply(frames, reply)
            return True

    def flush_all(self) -> None:
        """Sends the running handler's work too."""
        self.flush()

    def _send_reply(self, frames: list[bytes], reply: Reply | None) -> None:
        self._write(b"".join(frames + self.encode(reply) if reply else frames))

    def _take_reply(self) -> Reply | None:
        # Later steps are taken first, so an ack never leaves before the emits it follows.
        worked = self.worked - self._reported_worked
        finished = self._take_finish(worked)
        acks, fails, refusals = _take(self.acks), _take(self.fails), _take(self.refusals)
        emits, self._weight = _take(self.emits), 0
        self._reported_worked += worked
        if not (worked or acks or fails or refusals or emits):
            return None
        routes, rows, tags = emits[0::3], emits[1::3], emits[2::3]
        return Reply(routes, rows, tags, refusals, acks, fails, worked, finished)

    def _take_finish(self, worked: int) -> bool:
        """A spout's finish is told once, at the end of a command."""
        finished = worked > 0 and self.finished and not self._reported_finished
        self._reported_finished |= finished
        return finished

    def log(self, text: str, level: int = 2) -> None:
        self._send_text({"command": "log", "msg": text, "level": level})

    def error(self, text: str) -> None:
        self._send_text({"command": "error", "msg": text})

    def retry(self, reason: str, ids: list[Any]) -> None:
        """Says that these inputs, whose fails follow, are not at fault."""
        self._send_text({"command": "error", "msg": reason, "retry": ids})

    def paused(self) -> AbstractContextManager[object]:
        """What is added within this leaves together."""
        return self._writing

    def send(self, message: dict[str, Any]) -> None:
        self._write(self.framing.frame(message))

    def _send_text(self, message: dict[str, Any]) -> None:
        if os.getpid() == self._pid:
            self._write(self.framing.text_frame(message, self._limit))
        else:
            os.write(2, f"{message['msg']}\n".encode(errors="backslashreplace"))

    def _write(self, data: bytes) -> None:
        """Sends whole frames at once, so that a crash just afterwards does not lose them."""
        with self._writing:
            rest = memoryview(data)
            try:
                while rest:
                    rest = rest[self._stream.write(rest) :]
                self._stream.flush()
            except (BrokenPipeError, ConnectionResetError):
                pass  # The host has gone, and the end of stdin ends the process.

    def _flush_forever(self) -> None:
        while not self.closing:
            self._alarm.clear()
            self.asleep = True
            if not self._has_work():
                self._alarm.wait()
            self.asleep = False
            while True:
                flushes = self._flushes
                time.sleep(_FLUSH_DELAY_SECS)
                # While the component's loop keeps flushing, this would only cut its replies up.
                if flushes == self._flushes and not self.flush():
                    break
        self.close()

    def _has_work(self) -> bool:
        queues = (self.emits, self.refusals, self.acks, self.fails, self.frames)
        return any(queues) or self.worked != self._reported_worked


def _take(items: list[Any]) -> list[Any]:
    """Removes what is in the list now, while other threads may be adding to it."""
    taken = items[:]
    del items[: len(taken)]
    return taken
