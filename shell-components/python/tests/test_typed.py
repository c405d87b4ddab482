import pytest

from scripted_host import stream

CLASSES = """
    from dataclasses import dataclass
    from conch import typed
    schema = typed.Schema()
    @schema.record("Point", ("from", "int"))
    @dataclass
    class Point(typed.Typed):
        from_: int
    @schema.stream("In", "in", ("at", "Point"), ("path", "list<Point>"))
    @dataclass
    class In(typed.Stream):
        at: Point
        path: list
    @schema.stream("Out", "out", ("at", "Point"), ("path", "list<Point>"))
    @dataclass
    class Out(typed.Stream):
        at: Point
        path: list
    class Subject(Bolt):
        def process(self, tup):
"""
COLUMNS = {"at.from": "int", "path": {"list": {"record": "Point"}}}
ROW = [1, [{"from": 2}]]


def run(start, form, line, columns=COLUMNS, member="int"):
    host = start(
        form,
        f"{CLASSES}            {line}",
        inputs=[stream("In", columns, "in")],
        outputs=[stream("Other", COLUMNS), stream("Out", columns, "out")],
        records={"Point": [{"name": "from", "type": member}]},
    )
    return host.feed([*ROW, 0][: len(columns)]).settle()


def test_an_instance_is_read_and_goes_to_its_own_stream(start, form):
    line = "got = tup.to(In); self.emit(Out(got.path[0], [got.at]))"
    (emit,) = run(start, form, line).all("emit")
    assert (emit["stream"], emit["tuple"]) == ("out", [2, [{"from": 1}]])


def test_the_class_of_another_stream_is_rejected(start):
    host = run(start, "batched", "self.emit(tup.to(In), stream='Other'); tup.to(Out)")
    assert "In is the class of stream 'In', not of 'Other'" in host.texts("refuse")[0]
    assert "Out is the class of stream 'Out', not of 'In'" in host.texts("error")[0]
    assert not host.all("emit")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"columns": {**COLUMNS, "n": "int"}}, "'n' is absent in the class and int"),
        ({"columns": {"at.from": "int"}}, "'path' is list<Point> in the class and absent"),
        ({"member": "long"}, "'path.from' is int in the class and long"),
    ],
)
def test_a_class_that_is_out_of_date_is_rejected(start, change, expected):
    host = run(start, "batched", "self.emit(Out(Point(1), [])); tup.to(In)", **change)
    assert expected in host.texts("refuse")[0]
    assert expected in host.texts("error")[0]
    assert host.all("refuse")[0]["stream"] == "out"
