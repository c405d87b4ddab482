"""The host's side of the protobuf framing, from and to the messages of the JSON one."""

import io
import json

from google.protobuf import json_format, proto

from conch.protocol.protobuf.classes import ChildMessage, HostMessage
from conch.protocol.protobuf.values import ValueReader, write_column, write_variants


def encode(message):
    out = HostMessage()
    if isinstance(message, HostMessage):
        out = message
    elif isinstance(message, list):
        out = HostMessage(task_ids={"tasks": message})
    elif "pidDir" in message:
        out.handshake.json = json.dumps(message)
    elif message.get("stream") == "__heartbeat" or message.get("groups") == []:
        out = HostMessage(heartbeat={"flush": message.get("flush")})
    elif "tuple" in message:
        origin = {key: message[key] for key in ("id", "stream", "task")}
        out = HostMessage(tuple={"component": message["comp"], **origin})
        write_variants(out.tuple.values, message["tuple"])
    elif "groups" in message:
        out = HostMessage(batch={"id": message["id"], "order": message.get("order")})
        for group in message["groups"]:
            added = out.batch.groups.add(**{k: group[k] for k in ("input", "task", "count")})
            for column in group["columns"]:
                write_column(added.columns.add(), column)
    elif message["command"] == "state":
        out.state.text = message["state"]
    elif message["command"] == "next" and "room" in message:
        out = HostMessage(request={key: message.get(key) for key in ("room", "ack", "fail")})
    else:
        out = HostMessage(**{message["command"]: {"id": i} if (i := message.get("id")) else {}})
    data = io.BytesIO()
    proto.serialize_length_prefixed(out, data)
    return data.getvalue()


def frames(output):
    counted = _Counted(output)
    while (message := proto.parse_length_prefixed(ChildMessage, counted)) is not None:
        yield counted.size, decode(message)
        counted.size = 0


class _Counted:
    def __init__(self, output):
        self.output, self.size = output, 0

    def read(self, size):
        self.size += size
        return self.output.read(size)


def decode(message):
    if message.HasField("metric"):
        (params,) = map(json_format.MessageToDict, message.metric.parameters)
        return {"command": "metrics", "name": message.metric.name, "params": params}
    kind = message.WhichOneof("kind")
    content = getattr(message, kind)
    fields = _fields(content)
    if kind == "pid":
        if "conch" in fields:
            fields["conch"] = {"batch": False, **_fields(content.conch)}
        return fields
    if "text" in fields:
        fields["msg"] = fields.pop("text")
    if "retry" in fields:
        fields["retry"] = content.retry.ids[:]
    if kind == "emit":
        fields.pop("values", None)
        fields["tuple"] = ValueReader().variants(content.values)
    if "groups" in fields:
        fields["groups"] = list(map(_group, content.groups))
    return {"command": kind, **fields}


def _group(group):
    fields = {**_fields(group), "columns": list(map(ValueReader().column, group.columns))}
    if counts := fields.pop("anchor_counts", None):
        anchors = iter(group.anchors)
        fields["anchors"] = [[next(anchors) for _ in range(n)] or None for n in counts]
    if "ids" in fields:
        fields["ids"] = [id_ or None for id_ in group.ids]
    return fields


def _fields(message):
    return {f.name: value[:] if f.is_repeated else value for f, value in message.ListFields()}
