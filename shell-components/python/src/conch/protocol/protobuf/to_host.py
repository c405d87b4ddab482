"""Writes the child's messages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable

from google.protobuf.struct_pb2 import ListValue

from .classes import ChildMessage
from .values import write_column, write_variants

Message = dict[str, Any]


def frame(message: Message) -> bytes:
    """Raises ValueError for a lone surrogate."""
    out = ChildMessage()
    _WRITERS[message.get("command", "pid")](out, message)
    data: bytes = out.SerializeToString()
    size = len(data)
    if size < 0x80:
        return size.to_bytes(1, "little") + data
    varint = []
    while size >= 0x80:
        varint.append(size & 0x7F | 0x80)
        size >>= 7
    varint.append(size)
    return bytes(varint) + data


def _reply(out: Any, message: Message) -> None:
    reply = out.reply
    reply.worked = message.get("worked", 0)
    for group in message.get("groups", ()):
        _group(reply.groups.add(), group)
    if "order" in message:
        reply.order.extend(message["order"])
    if "ack" in message:
        reply.ack.extend(message["ack"])
    if "fail" in message:
        reply.fail.extend(message["fail"])
    if "finished" in message:
        reply.finished = message["finished"]
    if "state" in message:
        reply.state = message["state"]
    if "applied" in message:
        reply.applied.extend(message["applied"])
    if "commit" in message:
        reply.commit = message["commit"]


def _group(out: Any, group: Message) -> None:
    _address(out, group)
    out.count = group["count"]
    for values in group["columns"]:
        write_column(out.columns.add(), values)
    if "anchors" in group:
        _anchors(out, group["anchors"])
    if "ids" in group:
        out.ids.extend([id_ or 0 for id_ in group["ids"]])


def _anchors(out: Any, tags: Sequence[Any]) -> None:
    try:
        out.anchors.extend(tags)
    except TypeError:  # Not every tuple has exactly one.
        del out.anchors[:]
        for tag in tags:
            ids = [] if tag is None else tag if isinstance(tag, list) else [tag]
            out.anchors.extend(ids)
            out.anchor_counts.append(len(ids))


def _emit(out: Any, message: Message) -> None:
    emit = out.emit
    _address(emit, message)
    _tag(emit, message)
    write_variants(emit.values, message["tuple"])


def _refuse(out: Any, message: Message) -> None:
    out.refuse.stream = message["stream"]
    out.refuse.text = message["msg"]
    _tag(out.refuse, message)


def _address(out: Any, message: Message) -> None:
    out.stream = message.get("stream", "")
    if "task" in message:
        out.task = message["task"]
    if message.get("need_task_ids"):
        out.need_task_ids = True


def _tag(out: Any, message: Message) -> None:
    if "id" in message:
        out.id = str(message["id"])
    for anchor in message.get("anchors", ()):
        out.anchors.append(str(anchor))


def _pid(out: Any, message: Message) -> None:
    out.pid.pid = message["pid"]
    if accepted := message.get("conch"):
        out.pid.conch.version = accepted["version"]
        out.pid.conch.batch = accepted["batch"]
        out.pid.conch.state = accepted.get("state", False)
        out.pid.conch.concurrency = accepted.get("concurrency", 0)


def _error(out: Any, message: Message) -> None:
    out.error.text = message["msg"]
    if "retry" in message:
        out.error.retry.SetInParent()
        out.error.retry.ids.extend(map(str, message["retry"]))


def _log(out: Any, message: Message) -> None:
    out.log.text = message["msg"]
    out.log.level = message["level"]


def _metric(out: Any, message: Message) -> None:
    out.metric.name = message["name"]
    holder = ListValue()
    holder.append(message["params"])
    # As bytes, because the two classes of Value are from different pools.
    out.metric.parameters.add().MergeFromString(holder.values[0].SerializeToString())


_WRITERS: dict[str, Callable[[Any, Message], None]] = {
    "reply": _reply,
    "emit": _emit,
    "refuse": _refuse,
    "pid": _pid,
    "log": _log,
    "metrics": _metric,
    "ack": lambda out, message: setattr(out.ack, "id", message["id"]),
    "fail": lambda out, message: setattr(out.fail, "id", message["id"]),
    "error": _error,
    "sync": lambda out, _: out.sync.SetInParent(),
    "finish": lambda out, _: out.finish.SetInParent(),
}
