import json
import logging
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

import pytest

from conch import Bolt, EmitError, ReliableSpout, Spout, TicklessBatchingBolt, typed
from conch.testing import BoltDriver, SpoutDriver, load

PYTHON = Path(__file__).parents[1]
SPLIT = PYTHON.parents[1] / "examples/word-count/split.py"
NOON = datetime(2024, 5, 1, 12, tzinfo=timezone.utc)

generated = typed.Schema()


@generated.record("Point", ("x", "int"), ("at", "timestamp"))
@dataclass
class Point(typed.Typed):
    x: int
    at: datetime


@generated.stream("Walk", "walk", ("start", "Point"), ("rest", "list<Point>"))
@dataclass
class Walk(typed.Stream):
    start: Point
    rest: list


def fields(**types):
    return [{"name": name, "type": type_} for name, type_ in types.items()]


COLUMNS = fields(**{"start.x": "int", "start.at": "timestamp", "rest": "list<Point>"})
SCHEMA = {
    "streams": [{"name": "Walk", "wireName": "walk", "fields": COLUMNS}],
    "records": {"Point": fields(x="int", at="timestamp")},
}


def drive(process, **options):
    bolt = type("Subject", (Bolt,), {"process": process})()
    return BoltDriver(bolt, **{"inputs": {"In": ["v"]}, "outputs": {"Out": ["v"]}, **options})


def test_a_script_with_no_main_guard_is_loaded_afresh_each_time():
    assert load(SPLIT) is not load(SPLIT)
    split = BoltDriver(load(SPLIT), inputs={"Line": ["text"]}, outputs={"Word": ["word"]})
    emits = split.send({"text": "The tide"})
    assert [(e.stream, e.values, e.anchors) for e in emits] == [
        ("Word", ["the"], [1]),
        ("Word", ["tide"], [1]),
    ]
    assert (split.acked, split.failed) == ([1], [])


def test_handlers_run_in_the_tests_thread_and_leave_nothing_behind():
    def process(self, tup):
        self.emit([threading.get_ident()])
        self.emit([self.emit([tup.component], need_task_ids=True)], direct_task=9)
        self.logger.warning("got %s", self.storm_conf["k"])
        self.report_gauge("depth", 2)

    before = (threading.active_count(), list(logging.getLogger().handlers))
    bolt = drive(process, conf={"k": 5}, task_ids=[4], sources=["a", "b"])
    assert [(e.values, e.task) for e in bolt.send([0], source="b")] == [
        ([threading.get_ident()], None),
        (["b"], None),
        ([[4]], 9),
    ]
    assert (bolt.logs, bolt.metrics) == ([("warn", "got 5")], [("depth", {"gauge": 2})])
    assert (threading.active_count(), logging.getLogger().handlers) == before


def test_an_exception_reaches_the_test_and_the_bolt_carries_on():
    bolt = drive(lambda self, tup: self.emit([1 / tup.values.v]))
    with pytest.raises(ZeroDivisionError) as raised:
        bolt.send([0])
    assert raised.traceback[-1].name == "<lambda>"
    assert bolt.send([2])[0].record == {"v": 0.5}
    assert (bolt.failed, bolt.acked) == ([1], [2])

    quiet = drive(lambda self, tup: 1 / 0, raises=False)
    quiet.send([0])
    assert "ZeroDivisionError" in quiet.errors[0]


@pytest.mark.parametrize(
    ("type_", "value", "words"),
    [
        ("string", 1, "field 'v': expected string, got 1"),
        ("int", 2**31, "out of range"),
        ("long", True, "expected long"),
        ("map<list<double>>", {"k": [1, None]}, r"'v.k\[1\]': expected double"),
        ("any", {1}, "set"),
    ],
)
def test_what_the_host_would_refuse_is_refused(type_, value, words):
    bolt = drive(lambda self, tup: self.emit([value]), outputs={"Out": {"v": type_}})
    with pytest.raises(EmitError, match=words):
        bolt.send([0])
    assert (bolt.emits, bolt.acked, bolt.failed) == ([], [], [1])
    with pytest.raises(ValueError, match=f"cannot send this input: .*{words}"):
        drive(None, inputs={"In": {"v": type_}}).send([value])


@pytest.mark.parametrize("from_file", [False, True])
def test_generated_classes_go_in_and_come_out(tmp_path, from_file):
    def process(self, tup):
        walk = tup.to(Walk)
        self.emit(Walk(walk.rest[0], [walk.start]))

    (tmp_path / "fields.json").write_text(json.dumps(SCHEMA))
    streams, schema = (["Walk"], tmp_path / "fields.json") if from_file else ([Walk], None)
    bolt = drive(process, inputs=streams, outputs=streams, schema=schema)
    (emit,) = bolt.send(Walk(Point(1, NOON), [Point(2, NOON)]))
    assert emit.to(Walk) == Walk(Point(2, NOON), [Point(1, NOON)])
    assert emit.record["start"] == {"x": 2, "at": NOON}


def test_ticks_and_timers_are_the_tests_to_give():
    class Sum(TicklessBatchingBolt):
        def process_batch(self, key, tups):
            self.emit([sum(tup.values.v for tup in tups)])

    bolt = Sum()
    driver = BoltDriver(bolt, inputs={"In": ["v"]}, outputs={"Out": ["v"]})
    assert driver.send([1]) + driver.send([2]) + driver.tick() == []
    bolt.process_batches()
    assert [(e.values, e.anchors) for e in driver.flush()] == [([3], [1, 2])]
    assert driver.acked == [1, 2]


def test_a_spout_replays_what_the_test_fails():
    class Once(ReliableSpout):
        def next_tuple(self):
            self.emit(["a"], tup_id=("line", 1))
            self.finish()

    spout = Once()
    driver = SpoutDriver(spout, outputs={"Out": ["v"]})
    (first,) = driver.next()
    (again,) = driver.fail(first)
    assert (again.id, again.values, driver.finished) == (("line", 1), ["a"], True)
    assert driver.ack(("line", 1)) + driver.next() == []
    assert not spout.unacked_tuples
    with pytest.raises(ValueError, match="not pending"):
        driver.ack(again)


def test_a_spouts_refused_tuple_is_failed_with_the_next_command():
    class Wrong(Spout):
        def next_tuple(self):
            self.emit([1], tup_id="x")

        def fail(self, tup_id):
            self.log(tup_id)

    driver = SpoutDriver(Wrong(), outputs={"Out": {"v": "string"}}, raises=False)
    assert driver.next() + driver.next() == []
    assert driver.logs == [("info", "x")]


def test_a_test_between_two_pipes_keeps_its_standard_output():
    code = "import os, conch.testing; print('seen', flush=True); os._exit(0)"
    env = {**os.environ, "PYTHONPATH": str(PYTHON / "src")}
    done = subprocess.run([sys.executable, "-c", code], input=b"", capture_output=True, env=env)
    assert done.stdout == b"seen\n"
