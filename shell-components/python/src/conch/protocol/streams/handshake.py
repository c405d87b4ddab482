"""What the host's first message says."""

from __future__ import annotations

import sys
from typing import Any

from .stream import Column, Input, Output, untyped
from .values import BadValue, Type, Types

STOP_TIMEOUT_SECS = 30


class Handshake:
    """Reads Conch's offer or, under Storm's own host, what the context tells of the streams."""

    def __init__(self, message: dict[str, Any], binary: bool = False) -> None:
        self.conf: dict[str, Any] = message["conf"]
        self.context: dict[str, Any] = message["context"]
        self.pid_dir: str = message["pidDir"]
        offer = message.get("conch") or {}
        self.offered = bool(offer)
        self.role: str | None = offer.get("role")
        self.batched = bool(offer.get("batch"))
        self.max_frame_bytes: int = offer.get("maxFrameBytes", sys.maxsize)
        self.tables: dict[str, Any] = offer.get("tables", {})
        self.max_depth: int = offer.get("maxDepth", 200)
        self.max_held = int(self.conf.get("conch.max.held") or 1_000_000)
        self.stop_timeout_secs = int(self.conf.get("conch.stop.timeout.secs") or STOP_TIMEOUT_SECS)
        self.stateful = self.batched and "state" in offer
        self.units = self.batched and bool(offer.get("units"))
        self.compact = bool(offer.get("compact")) and not binary
        # The state counts the references to its lists, so a stateful bolt keeps no inputs.
        self.references = self.compact and bool(offer.get("references")) and not self.stateful
        self.state_key: list[Type] = offer.get("state", {}).get("key", [])
        self.types = types = Types(offer.get("records", {}), self.max_depth, self.offered, binary)
        if offer:
            self.inputs = [
                Input(i["component"], i["stream"], i["name"], _columns(i), types)
                for i in offer.get("inputs", ())
            ]
            self._outputs = [
                Output(o["stream"], o["name"], _columns(o), types) for o in offer.get("outputs", ())
            ]
        else:
            self.inputs = [
                Input(component, stream, stream, untyped(fields), types)
                for component, streams in self.context.get("source->stream->fields", {}).items()
                for stream, fields in streams.items()
            ]
            self._outputs = [
                Output(stream, stream, untyped(fields), types)
                for stream, fields in self.context.get("stream->outputfields", {}).items()
            ]

    def answer(self, pid: int, concurrency: int) -> dict[str, Any]:
        if not self.offered:
            return {"pid": pid}
        accepted = {"version": 1, "batch": self.batched}
        if not self.types.binary:
            accepted["nonFinite"] = True
        if self.stateful:
            accepted["state"] = True
        if concurrency > 1:
            accepted["concurrency"] = concurrency
        return {"pid": pid, "conch": accepted}

    def grouping(self, source: Input) -> dict[str, Any]:
        """An input's `type` of grouping, with its `fields`. Empty if the context does not say."""
        groupings = self.context.get("source->stream->grouping", {})
        return dict(groupings.get(source.component, {}).get(source.stream, {}))

    def output(self, name: str | None) -> Output:
        """The stream that an emit means by `name`."""
        name = name or "default"
        matches = [output for output in self._outputs if output.name == name]
        matches += [output for output in self._outputs if output.stream == name]
        if matches:
            return matches[0]
        if name == "default" and len(self._outputs) == 1:
            return self._outputs[0]
        if not self._outputs and "stream->outputfields" not in self.context:
            return Output(name, name, None, self.types)
        raise BadValue(f"not one of the declared streams {[o.name for o in self._outputs]}")


def _columns(stream: dict[str, Any]) -> list[Column]:
    return [Column(column["name"], column["path"], column["type"]) for column in stream["columns"]]
