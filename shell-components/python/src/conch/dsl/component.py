"""A component's place in a `Topology`, and the components that are not Python classes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from .stream import Grouping, Stream


class StreamId(NamedTuple):
    """What `spec["name"]` gives."""

    source: ComponentSpec
    stream: str


class ComponentSpec:
    """What `spec()` returns. An argument that is None comes from the class's attribute."""

    def __init__(
        self,
        component_cls: type,
        name: str | None,
        inputs: Any,
        par: Any,
        config: Any,
        outputs: Any = None,
        **launch: Any,
    ) -> None:
        def given(value: Any, attribute: str, default: Any) -> Any:
            value = getattr(component_cls, attribute, None) if value is None else value
            return default if value is None else value

        self.component_cls = component_cls
        self.name = name
        self.inputs = _subscriptions(inputs)
        self.par = given(par, "par", 1)
        self.config = given(config, "config", {})
        self.outputs = _streams(given(outputs, "outputs", ()))
        # The command and script, or the Java class and arguments. Empty for a Python class.
        self.launch = launch
        if not isinstance(self.config, dict):
            raise TypeError(f"the config of {component_cls.__name__} must be a dict")

    def __getitem__(self, stream: str) -> StreamId:
        if stream not in self.outputs:
            owner = self.name or self.component_cls.__name__
            raise KeyError(f"{owner} has no stream {stream!r}, only {list(self.outputs)}")
        return StreamId(self, stream)


def _streams(outputs: Any) -> dict[str, Stream]:
    if not isinstance(outputs, (list, tuple)):
        raise TypeError("outputs must be a list of field names or of Streams")
    streams: dict[str, Stream] = {}
    for output in outputs:
        if isinstance(output, str):
            streams.setdefault("default", Stream()).fields.append(output)
        elif isinstance(output, Stream):
            streams[output.name] = Stream(output.fields, output.name, output.direct)
        else:
            raise TypeError(f"an output must be a field name or a Stream, not {output!r}")
    return streams


def _subscriptions(inputs: Any) -> dict[StreamId, Grouping]:
    if isinstance(inputs, (ComponentSpec, StreamId)):
        inputs = [inputs]
    result = {}
    for each in inputs or ():
        stream = each["default"] if isinstance(each, ComponentSpec) else each
        if not isinstance(stream, StreamId):
            raise TypeError(f"an input must be a spec() or one of its streams, not {each!r}")
        direct = stream.source.outputs[stream.stream].direct
        usual = Grouping.DIRECT if direct else Grouping.SHUFFLE
        result[stream] = inputs[each] if isinstance(inputs, Mapping) else usual
        if not isinstance(result[stream], Grouping):
            raise TypeError(f"{result[stream]!r} is not a Grouping")
    return result


class ShellBolt:
    """A bolt that a command starts."""

    @classmethod
    def spec(
        cls,
        name: str | None = None,
        command: str | None = None,
        script: str | None = None,
        inputs: Any = None,
        par: Any = None,
        config: Any = None,
        outputs: Any = None,
    ) -> ComponentSpec:
        if not command:
            raise ValueError(f"{cls.__name__}.spec() needs a command")
        launch = {"command": command, "script": script or ""}
        return ComponentSpec(cls, name, inputs, par, config, outputs, **launch)


class ShellSpout:
    """A spout that a command starts."""

    @classmethod
    def spec(
        cls,
        name: str | None = None,
        command: str | None = None,
        script: str | None = None,
        par: Any = None,
        config: Any = None,
        outputs: Any = None,
    ) -> ComponentSpec:
        if not command:
            raise ValueError(f"{cls.__name__}.spec() needs a command")
        launch = {"command": command, "script": script or ""}
        return ComponentSpec(cls, name, None, par, config, outputs, **launch)


class JavaBolt:
    """A bolt that is a Java class."""

    @classmethod
    def spec(
        cls,
        name: str | None = None,
        serialized_java: bytes | None = None,
        full_class_name: str | None = None,
        args_list: Any = None,
        inputs: Any = None,
        par: Any = 1,
        config: Any = None,
        outputs: Any = None,
    ) -> ComponentSpec:
        launch = _java(serialized_java, full_class_name, args_list)
        return ComponentSpec(cls, name, inputs, par, config, outputs, **launch)


class JavaSpout:
    """A spout that is a Java class."""

    @classmethod
    def spec(
        cls,
        name: str | None = None,
        serialized_java: bytes | None = None,
        full_class_name: str | None = None,
        args_list: Any = None,
        par: Any = 1,
        config: Any = None,
        outputs: Any = None,
    ) -> ComponentSpec:
        launch = _java(serialized_java, full_class_name, args_list)
        return ComponentSpec(cls, name, None, par, config, outputs, **launch)


def _java(serialized: bytes | None, class_name: str | None, args: Any) -> dict[str, Any]:
    if serialized is None and not class_name:
        raise ValueError("a Java component needs a full_class_name")
    return {"java_class": class_name if serialized is None else None, "args": list(args or ())}
