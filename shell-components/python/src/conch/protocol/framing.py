"""How messages become bytes. In either framing, a message is the dict that the JSON one shows."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple, Protocol

from . import json_frames


class Reader(Protocol):
    def feed(self, data: bytes) -> list[Any]:
        """Takes bytes, cut anywhere, and returns the messages that they complete."""


class Framing(NamedTuple):
    # Raises ValueError for a value that the framing cannot carry.
    frame: Callable[[Any], bytes]
    reader: Callable[[], Reader]
    # Whether bytes and timestamps travel as themselves, and stray text is fatal.
    binary: bool

    def text_frame(self, message: dict[str, Any], limit: int) -> bytes:
        """Frames a message whose `msg` is free text, which is escaped and shortened as needed."""
        text = message["msg"].encode(errors="backslashreplace").decode()
        while len(data := self.frame({**message, "msg": text})) > limit and len(text) > 16:
            # The end of a traceback says most.
            keep = min(len(text), limit) // 3
            text = f"{text[:keep]}...{text[-keep:]}"
        return data


def framing_named(name: str) -> Framing:
    """Raises LookupError, with words for the user, if this process cannot speak it."""
    if name == "json":
        return Framing(json_frames.frame, json_frames.FrameReader, binary=False)
    if name != "protobuf":
        raise LookupError(f"CONCH_FRAMING is {name!r}, but must be 'json' or 'protobuf'")
    try:
        from .protobuf import from_host, to_host
    except ImportError as error:
        raise LookupError(
            "the protobuf framing needs the package protobuf, the extra of conch-storm[protobuf]: "
            f"run pip install 'protobuf>=4.25' ({error})"
        ) from None
    return Framing(to_host.frame, from_host.FrameReader, binary=True)
