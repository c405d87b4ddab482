"""What a stateful bolt keeps out of its commits."""

import pytest

from conch import Bolt, ColumnBolt, StateError
from conch.testing import BoltDriver
from scripted_host import stream

STREAMS = {"inputs": {"In": ["x"]}, "outputs": {"Out": ["y"]}}
TYPES = ["any", "string", "int", "long", "float", "double", "bool", "bytes", "decimal"]


def test_an_emit_that_the_host_would_refuse_undoes_only_its_handler(start, framing):
    code = """
    import json
    class Subject(Bolt):
        auto_fail = False
        def process(self, tup):
            self.state["n"] = self.state.get("n", 0) + 1
            self.emit([self.state["n"]], "long")
            eval(f"self.emit({tup.values.x})")
    """
    bad = {
        "['\\ud800'], 'any'": "lone surrogate",
        "['\\ud800'], 'string'": "lone surrogate",
        "[json.loads('[' * 6 + ']' * 6)], 'any'": "nested more than 5",
        "['x' * 9000], 'string'": "frame limit",
        "[1], 'string'": "expected string",
        "[None], 'bytes'": "expected bytes",
        "[2 ** 31], 'int'": "out of range",
        "[2 ** 63], 'long'": "out of range",
        "[1.0], 'long'": "expected long",
        "[True], 'long'": "expected long",
        "[1e39], 'float'": "out of range",
        "[2 ** 53 + 1], 'double'": "would be rounded",
        "[1], 'bool'": "expected bool",
        "[1.5], 'decimal'": "expected a Decimal",
        "[[1, 2 ** 31]], 'list'": "'y[1]': the number is out of range",
        "[1, 2], 'any'": "got 2 values",
        "[1], 'nowhere'": "not one of the declared streams",
        "[1], 'any', anchors=[1]": "already acked or failed",
        "[1], 'direct'": "names no task",
        "[1], 'direct', direct_task=3": "does not subscribe",
        "[1], 'any', direct_task=4": "is not direct",
        "1 / 0": "ZeroDivisionError",
    }
    good = [
        "[-2 ** 31], 'int'",
        "[10 ** 22], 'double'",
        "[1], 'direct', direct_task=4",
        "[1], 'any', anchors=self.ack(tup) or [tup]",
    ]
    outputs = [stream(name, {"y": name}) for name in TYPES]
    outputs += [stream("list", {"y": {"list": "int"}}), stream("direct", {"y": "any"})]
    targets = {"direct": {"next": {"type": "DIRECT"}}, "any": {"next": {"type": "SHUFFLE"}}}
    context = {"stream->target->grouping": targets, "task->component": {"4": "next"}}
    offer = {"state": {"key": []}, "maxDepth": 5, "maxFrameBytes": 8000}
    host = start("batched", code, outputs=outputs, context=context, **offer).settle()
    host.feed(*([source] for source in [good[0], *bad, *good])).settle()
    assert host.ids("fail") == list(range(2, 2 + len(bad))) and not host.all("refuse")
    for expected, error in zip(bad.values(), host.texts("error")):
        assert expected in error
    assert host.values[::2] == [[1], [2], [3], [4], [5]]


def test_a_bad_value_in_a_column_fails_only_its_input():
    class Subject(ColumnBolt):
        def process_columns(self, batch):
            self.state["n"] += len(batch)
            self.emit_columns([batch[0]])

    outputs = {"Out": {"y": "int"}}
    driver = BoltDriver(
        Subject(), inputs={"In": ["x"]}, outputs=outputs, state={"n": 0}, raises=False
    )
    driver.send_batch([[1], [2**31], [3]])
    assert (driver.acked, driver.failed, driver.state) == ([1, 3], [2], {"n": 2})


class Keeper(Bolt):
    def process(self, tup):
        self.kept = self.state.setdefault("kept", [])
        assert tup.values.x


def test_a_change_between_handlers_is_saved_or_raises():
    bolt = Keeper()
    driver = BoltDriver(bolt, **STREAMS, state={}, raises=False)
    driver.send([True])
    for change in (lambda: bolt.state.update(a="b"), bolt.state.clear):
        with pytest.raises(StateError, match="outside a handler"):
            change()
    bolt.kept.append(1)
    bolt.emit(["between"])
    assert [emit.values for emit in driver.send([False])] == [["between"]]
    assert driver.state == {"kept": [1]}
    bolt.kept.append(2)
    driver.close()
    assert "outside a handler" in driver.errors[-1]


def test_a_bad_emit_between_handlers_fails_its_anchors():
    bolt = Keeper()
    bolt.auto_ack = False
    driver = BoltDriver(bolt, **STREAMS, state={})
    driver.send([True])
    bolt.emit([{1}], anchors=[1])
    driver.flush()
    assert driver.failed == [1] and "refused an emit on stream 'Out'" in driver.errors[0]
