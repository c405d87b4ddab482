import pytest

from conch import ColumnBolt, EmitError
from conch.testing import BoltDriver
from scripted_host import stream


def driver(handler, outputs=("y",), **options):
    bolt = type("Subject", (ColumnBolt,), {"process_columns": handler})()
    return BoltDriver(bolt, inputs={"In": ["x"]}, outputs={"Out": list(outputs)}, **options)


def feed(bolt, *values):
    return [(e.values, e.anchors) for e in bolt.send_batch([value] for value in values)]


def test_only_the_inputs_that_raise_alone_are_failed(start, form):
    code = """
    import time
    class Subject(ColumnBolt):
        def process_columns(self, batch):
            self.emit_columns({"y": batch["x"]})
            time.sleep(0.005)
            batch["x"][:] = [1 / x for x in batch[0]]
        def process_tick(self, tup):
            self.emit_columns([("a", "b")])
    """
    host = start(form, code).feed([1], [0], [2], [3], [0]).tick().settle()
    assert host.emits == [([1], [1]), ([2], [3]), ([3], [4]), (["a"], []), (["b"], [])]
    assert (host.ids("ack"), host.ids("fail")) == ([1, 3, 4], [2, 5])
    assert ["ZeroDivisionError" in text for text in host.texts("error")] == [True, True]
    assert len(host.all("worked")) == (6 if form == "batched" else 0)
    assert not host.all("commit")


def test_interleaved_inputs_keep_their_order_and_frames_stay_under_the_limit(start):
    code = """
    class Subject(ColumnBolt):
        def process_columns(self, batch):
            self.emit_columns([[f"{batch.stream}{len(batch)}{x * 300}" for x in batch[0]]])
    """
    inputs = [stream(name, {"x": "string"}) for name in "AB"]
    host = start("batched", code, inputs=inputs, maxFrameBytes=1000)
    parts = [(0, 1, ["a", "c", "e"]), (0, 2, ["b"]), (1, 1, ["d"])]
    groups = [{"input": i, "task": t, "count": len(c), "columns": [c]} for i, t, c in parts]
    host.send({"command": "batch", "id": 1, "groups": groups, "order": [0, 1, 0, 2, 0]})
    seen = [(values[0][:3], *anchors) for values, anchors in host.settle().emits]
    assert seen == [("A3a", 1), ("A3b", 2), ("A3c", 3), ("B1d", 4), ("A1e", 5)]
    assert max(host.frame_sizes) <= 1000


def test_emits_keep_their_order_and_the_values_of_the_call():
    def handler(self, batch):
        column, nested = ["a", 2**70], [[1], [2]]
        self.emit_columns([column])
        self.emit(["all"])
        column[0] = None
        self.emit_columns([column], rows=[1, 1])
        self.emit_columns([[]], rows=[])
        self.emit_columns([nested])
        nested[0].clear()

    assert feed(driver(handler), 0, 0) == [
        (["a"], [1]),
        ([2**70], [2]),
        (["all"], [1, 2]),
        ([None], [2]),
        ([2**70], [2]),
        ([[1]], [1]),
        ([[2]], [2]),
    ]


@pytest.mark.parametrize("bad", ["\ud800", {1}, 10**1000], ids=type)
def test_a_bad_value_fails_only_its_own_input(bad):
    bolt = driver(lambda self, _: self.emit_columns([[1, bad, 3]]), raises=False)
    assert feed(bolt, 0, 0, 0) == [([1], [1]), ([3], [3])]
    assert (bolt.acked, bolt.failed) == ([1, 3], [2])
    assert "field 'y'" in bolt.errors[0]


@pytest.mark.parametrize(
    ("columns", "rows", "problem"),
    [
        ([[1, 2]], None, "column 0 has 2 values, but the batch has 1"),
        ({"y": [1]}, [0, 0], "column 'y' has 1 values, but rows has 2"),
        ([[1]], [-1], "rows go from -1"),
        ([[1]], [False], "not a mask"),
        (["a"], None, "a column is a sequence"),
        ({"z": [1]}, None, "field 'y': is missing"),
        ([[1], [2]], None, "got 2 values"),
    ],
)
def test_columns_of_the_wrong_shape_are_an_error(columns, rows, problem):
    with pytest.raises(EmitError, match=problem):
        feed(driver(lambda self, _: self.emit_columns(columns, rows=rows)), 0)


def test_a_call_is_a_transaction_and_is_tried_again_with_the_inputs_as_they_came():
    def handler(self, batch):
        for items in batch["x"]:
            self.state["sum"] = self.state.get("sum", 0) + items.pop()

    bolt = driver(handler, state={}, raises=False)
    feed(bolt, [1], [2], [], [4])
    assert (bolt.state, bolt.acked, bolt.failed) == ({"sum": 7}, [1, 2, 4], [3])


def test_an_input_that_has_its_verdict_is_no_anchor():
    def handler(self, batch):
        self.fail(batch.ids[0])
        self.emit_columns([batch[0]])

    bolt = driver(handler)
    assert feed(bolt, "a", "b") == [(["a"], []), (["b"], [2])]
    assert (bolt.acked, bolt.failed) == ([2], [1])


def test_numpy_arrays_are_columns():
    import numpy as np

    def handler(self, batch):
        x = np.asarray(batch["x"])
        kept = np.flatnonzero(x > 1)
        self.emit_columns({"z": np.eye(3)[kept], "y": x[kept]}, rows=kept)
        self.emit_columns([x[:1] / 10, np.array(["é"])], rows=[np.int64(0)])
        self.emit_columns([x[:1], np.array([5], "datetime64[ns]")], rows=[1])

    bolt = driver(handler, outputs="yz", raises=False)
    assert feed(bolt, 1, 0, 2**62 + 1) == [([2**62 + 1, [0, 0, 1]], [3]), ([0.1, "é"], [1])]
    assert bolt.failed == [2]


@pytest.mark.parametrize(
    ("tasks", "calls"),
    [((2, 3, 4), [[1, 3, 5], [2, 4]]), ((2, 3, 3), [[1], [2], [3], [4], [5]])],
)
def test_a_stream_is_one_call_unless_that_would_reorder_a_tasks_tuples(start, tasks, calls):
    code = """
    class Subject(ColumnBolt):
        def process_columns(self, batch):
            assert list(batch.ids) == batch[0]
            self.emit([batch[0]])
    """
    host = start("batched", code, inputs=[stream("A", {"x": "int"}), stream("B", {"x": "int"})])
    parts = zip((0, 0, 1), tasks, ([1], [3, 5], [2, 4]))
    groups = [{"input": i, "task": t, "count": len(x), "columns": [x]} for i, t, x in parts]
    order = [0, 2, 1, 2, 1]
    host.send({"command": "batch", "id": 1, "groups": groups, "order": order})
    assert [values[0] for values in host.settle().values] == calls
    assert (sorted(host.ids("ack")), len(host.all("worked"))) == ([1, 2, 3, 4, 5], 5)
