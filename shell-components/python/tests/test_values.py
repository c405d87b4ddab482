from datetime import datetime, timedelta, timezone

import pytest

from conch.protocol.streams import timestamps
from scripted_host import stream

OFFERED = pytest.mark.parametrize("form", ["batched", "classic"])

EVALUATE = """
    import dataclasses, decimal, enum, types
    from datetime import *
    @dataclasses.dataclass
    class Point:
        X: int
        Blob: bytes
    class Colour(str, enum.Enum):
        RED = "red"
    loop = []
    loop.append(loop)
    class Subject(Bolt):
        def process(self, tup):
            self.emit(eval(tup.values.x))
"""


def test_what_cannot_be_sent_exactly_is_refused_alone(start, form, framing):
    bad = {
        "[{1}]": "field 'y': a value of type set",
        "[{1: 2}]": "field 'y': the key of type int",
        "[datetime.now()]": "datetime",
        "[['a', '\\ud800']]": "field 'y[1]': the string has a lone surrogate",
        "[[1, 10 ** 1000]]": "field 'y[1]': the integer has more than",
        "['\\ud83c\\udf0a']": "field 'y': the string has a lone surrogate",
        "[10 ** 1000]": "more than 1,000 digits",
        "[loop]": "contains itself",
        "[1, 2]": "got 2 values for the fields ['y']",
        "{}": "field 'y': is missing",
        "{'y': 1, 'z': 2}": "is not one of",
        "'y'": "got a value of type str",
    }
    if framing == "json":
        bad["[b'x']"] = "field 'y': a value of type bytes"
    good = "[(Colour.RED, decimal.Decimal('0.5'), 2 ** 70)]"
    rows = [[source] for expression in bad for source in (expression, good)]
    host = start(form, EVALUATE).feed(*rows).settle()
    assert host.emits == [([["red", 0.5, 2**70]], [i]) for i in range(2, len(rows) + 1, 2)]
    if form == "stock":
        reasons = dict(zip(host.ids("fail"), host.texts("error")))
    else:
        reasons = {int(m["anchors"][0]): m["msg"] for m in host.all("refuse")}
    assert len(reasons) == len(bad)
    for position, expected in enumerate(bad.values()):
        assert expected in reasons[2 * position + 1]


def test_later_changes_do_not_reach_an_emit(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            row, inner = [1], {"a": [1]}
            self.emit(row)
            row[0] = inner
            self.emit(row)
            inner["a"].append(2)
            inner["a"][0] = 3
    """
    assert start(form, code).feed([0]).settle().values == [[1], [{"a": [1]}]]


@OFFERED
def test_records_are_emitted_by_name(start, form, framing):
    columns = {"Item.X": "int", "Item.Blob": "bytes", "at": {"optional": "timestamp"}}
    rows = [
        "{'Item': Point(1, b'hi')}",
        "types.SimpleNamespace(Item={'Blob': b'hi', 'X': 1}, at=None, other=0)",
        "{'Item.X': 1, 'Item.Blob': bytearray(b'hi'), 'at': None}",
        "[1, b'', datetime(2024, 5, 1, 14, tzinfo=timezone(timedelta(hours=2)))]",
        "[1, b'', datetime(2024, 5, 1)]",
        "[1, 'aGk=', None]",
        "{'Item': {'X': 1}}",
    ]
    host = start(form, EVALUATE, outputs=[stream("Out", columns)])
    host.feed(*([row] for row in rows)).settle()
    if framing == "json":
        assert host.values == [[1, "aGk=", None]] * 3 + [[1, "", "2024-05-01T12:00:00.000000Z"]]
    else:
        noon = datetime(2024, 5, 1, 12, tzinfo=timezone.utc)
        assert host.values == [[1, b"hi", None]] * 3 + [[1, b"", noon]]
    assert host.texts("refuse") == [
        "field 'at': the datetime has no time zone",
        "field 'Item.Blob': expected bytes, got a value of type str",
        "field 'Item.Blob': is missing",
    ]


@OFFERED
def test_typed_values_make_the_round_trip_under_the_schemas_names(start, form, framing):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.log([tup.stream, tup.values.Item_At.year, tup.record["Item"]["Tree"]])
            self.emit(tup.record, stream="Same")
    """
    columns = {"Item.At": "timestamp", "Item.Tree": {"record": "Tree"}}
    members = {"leaf": "bytes", "kids": {"map": {"list": {"record": "Tree"}}}}
    records = {"Tree": [{"name": name, "type": type_} for name, type_ in members.items()]}
    streams = [stream("Same", columns, wire="on-the-wire")]
    tree = {"leaf": "AP8=", "kids": {"k": [{"leaf": "", "kids": {}}]}}
    row = ["2024-05-01T12:00:00.123456789Z", tree]
    native = {"leaf": b"\x00\xff", "kids": {"k": [{"leaf": b"", "kids": {}}]}}
    too_late = ["+10000-01-01T00:00:00Z", tree]
    if framing == "protobuf":
        row = [timestamps.parse(row[0]), native]
        too_late = [datetime.max.replace(tzinfo=timezone(timedelta(hours=-1))), native]
    host = start(form, code, inputs=streams, outputs=streams, records=records)
    host.feed(too_late, row).settle()
    assert [(m["stream"], m["tuple"]) for m in host.all("emit")] == [("on-the-wire", row)]
    assert host.texts("log") == [str(["Same", 2024, native])]
    assert host.ids("fail") == [1] and "field 'Item.At'" in host.texts("error")[0]


@OFFERED
def test_a_float_is_the_same_number_in_both_framings(start, form, framing):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.log(list(tup.values))
    """
    exact = 0.10000000149011612
    sent = 0.1 if framing == "json" else exact
    inputs = [stream("In", {"one": {"optional": "float"}, "many": {"list": "float"}})]
    host = start(form, code, inputs=inputs).feed([sent, [sent]]).settle()
    assert host.texts("log") == [str([exact, [exact]])]


@OFFERED
def test_an_optional_field_is_checked_as_its_type(start, form):
    host = start(form, EVALUATE, outputs=[stream("Out", {"y": {"list": {"optional": "bytes"}}})])
    assert host.feed(["[['aGk=']]"]).settle().texts("refuse") == [
        "field 'y[0]': expected bytes, got a value of type str"
    ]


def test_odd_field_names_are_usable(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.emit([[tup.record, tup.values.a_b, tup.values.count]])
    """
    names = ["a-b", "a b", "class", "1st", "_x", "", "count", "ﬁ", "fi", "🌊"]
    host = start(form, code, inputs=[stream("In", dict.fromkeys(names, "any"))])
    row = list(range(len(names)))
    assert host.feed(row).settle().values == [[[dict(zip(names, row)), 0, 6]]]


@OFFERED
def test_no_frame_is_over_the_limit(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            print("é" * tup.values.x)
            self.emit(["é" * tup.values.x], need_task_ids=tup.values.x > 400)
    """
    host = start(form, code, maxFrameBytes=1000).feed(*[[300]] * 5, [600], [300]).settle()
    assert [emit.anchors for emit in host.emits] == [[1], [2], [3], [4], [5], [7]]
    assert host.texts("refuse") == ["field 'y': the tuple is over the frame limit of 1000 bytes"]
    assert max(host.frame_sizes) <= 1000
