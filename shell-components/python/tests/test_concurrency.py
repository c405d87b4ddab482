import asyncio
import json
import random
from datetime import timedelta
from types import SimpleNamespace

import pytest

from conch import BatchingBolt, Bolt, ColumnBolt, Retry, StateError
from conch.runtime.schedule import Schedule
from conch.testing import BoltDriver
from conch.testing.clock import EPOCH
from scripted_host import stream

STREAMS = {"inputs": {"In": ["k", "x"]}, "outputs": {"Out": ["y"]}}
KEYED = {
    "inputs": [stream("In", {"k": "string", "x": "any"})],
    "state": {"key": ["string"]},
    "context": {
        "source->stream->grouping": {"source": {"In": {"type": "FIELDS", "fields": ["k"]}}}
    },
}


def driver_of(process, concurrency=4, state=None, raises=True, **members):
    bolt = type("Subject", (Bolt,), {"process": process, "concurrency": concurrency, **members})()
    return BoltDriver(bolt, **STREAMS, state=state, key="k", raises=raises)


async def turns(count):
    for _ in range(count):
        await asyncio.sleep(0)


def test_each_handler_has_its_own_emits_and_verdict_and_a_sync_waits_for_all(start, form):
    code = """
    import asyncio
    class Subject(Bolt):
        concurrency = 3
        async def initialize(self, conf, context):
            self.go = asyncio.Event()
        async def process(self, tup):
            self.emit(["before"])
            if tup.values.x == "go":
                return self.go.set()
            if tup.values.x == "wait":
                await self.go.wait()
                await asyncio.sleep(0.02)
            await asyncio.to_thread(self.emit, ["after"])
            assert tup.values.x != "bad"
    """
    host = start(form, code).feed(["wait"], ["bad"], ["quick"]).until("ack")
    assert (host.ids("ack"), host.all("worked")) == ([3], [])
    host.feed(["go"]).settle()
    assert host.seen[0].get("conch", {}).get("concurrency") == (None if form == "stock" else 3)
    assert sorted(host.emits, key=lambda emit: emit.anchors) == [
        (["before"], [1]),
        (["after"], [1]),
        (["before"], [3]),
        (["after"], [3]),
        (["before"], [4]),
    ]
    assert (host.ids("ack"), host.ids("fail")) == ([3, 4, 1], [2])
    assert len(host.all("worked")) == (4 if form == "batched" else 0)


def test_handlers_end_before_close_and_can_ask_for_task_ids(start):
    code = """
    import asyncio
    class Subject(Bolt):
        concurrency = 2
        async def process(self, tup):
            if tup.id == 1:
                self.emit([self.emit([0], need_task_ids=True)])
            await asyncio.sleep(0.02)
        async def close(self):
            self.log("closed")
    """
    host = start("batched", code, units=True).feed([1], [2], [3]).until("emit")
    host.send([7])
    assert (host.end().values, sorted(host.ids("ack"))) == ([[0], [[7]]], [1, 2, 3])
    assert (host.seen[-1]["msg"], host.exit_status()) == ("closed", 0)


def test_a_commit_holds_nothing_of_a_running_handler(start):
    code = """
    import asyncio
    class Subject(Bolt):
        concurrency = 2
        async def process(self, tup):
            self.state[tup.values.k] = [tup.id]
            self.emit([tup.id])
            await asyncio.sleep(tup.values.x)
    """
    host = start("batched", code, **KEYED).settle()
    host.feed(["a", 60], ["a", 0], ["b", 0]).until("commit")
    assert (host.emits, host.ids("ack"), host.all("worked")) == ([([3], [3])], [3], [])
    assert host.all("state") == [{"command": "state", "keys": ["b"], "values": [[3]]}]


@pytest.mark.parametrize("seed", range(5))
def test_a_stateful_bolt_gives_what_it_would_one_at_a_time(seed):
    async def process(self, tup):
        key, (pause, ending) = tup.values
        seen = self.state.setdefault(key, [])
        await turns(pause)
        seen.append(tup.id)
        self.state[key, tup.id % 3] = {"last": tup.id}
        self.state.pop((key, pause), None)
        self.emit([[seen, sorted(part for (_, part), _ in self.state.under(key))]])
        self.set_timer(EPOCH + timedelta(seconds=pause))
        await turns(pause)
        if ending < 2:
            raise [ValueError, Retry][ending]("no")

    async def process_timer(self, key, at):
        await turns(2)
        self.emit([[key, len(self.state[key])]])

    chance = random.Random(seed)
    rows = [
        [chance.choice("aaabcd"), [chance.randrange(5), chance.randrange(8)]] for _ in range(99)
    ]
    results = []
    for concurrency in (1, 3):
        with driver_of(process, concurrency, {}, False, process_timer=process_timer) as driver:
            driver.send_batch(rows)
            driver.set_time(EPOCH + timedelta(days=1))
        emits = sorted((emit.anchors, json.dumps(emit.values)) for emit in driver.emits)
        verdicts = list(map(sorted, (driver.acked, driver.failed, driver.retried)))
        results.append((driver.state, verdicts, [e for e in emits if e[0][0] < 100], len(emits)))
    assert results[0] == results[1] and all(verdicts)


@pytest.mark.parametrize("seed", range(20))
def test_the_schedule_keeps_order_and_leaves_no_slot_idle_that_could_be_used(seed):
    chance, schedule = random.Random(seed), Schedule(3)
    waiting, running = [], []

    def may_start(item):
        earlier = [other for other in waiting + running if other.number < item.number]
        same_key = item.key is not None and item.key in [other.key for other in earlier]
        return not (same_key or any(other.alone or item.alone for other in earlier))

    for number in range(300):
        if running and chance.random() < 0.5:
            schedule.end(running.pop(chance.randrange(len(running))))
        else:
            key = chance.choice([None, "hot", "hot", "hot", "a", "b", "c"])
            alone = key is None and chance.random() < 0.5
            waiting.append(SimpleNamespace(number=number, key=key, alone=alone))
            schedule.add(waiting[-1])
        while item := schedule.start_next():
            assert may_start(item)
            waiting.remove(item)
            running.append(item)
        assert len(running) == 3 or (len(running) < 3 and not any(map(may_start, waiting)))


@pytest.mark.parametrize(
    "use",
    [
        lambda state: state.get("b"),
        lambda state: state.update(b=1),
        lambda state: ("b", 1) in state,
        lambda state: state.under("b"),
        len,
        list,
    ],
)
def test_only_a_tick_can_use_another_keys_entries(use):
    async def process(self, tup):
        use(self.state)

    with driver_of(process, state={"b": 0}, process_tick=process) as driver:
        with pytest.raises(StateError, match="with concurrency, only a tick"):
            driver.send(["a", 0])
        driver.tick()
    assert (driver.failed, len(driver.errors)) == ([1], 1)


def test_a_change_through_a_kept_reference_is_never_lost_in_silence():
    async def initialize(self, conf, context):
        self.kept = self.state["a"] = []

    async def process(self, tup):
        self.kept.append(1)

    driver = driver_of(process, state={}, initialize=initialize)
    with pytest.raises(SystemExit, match="through a reference"):
        driver.send(["a", 0])
    assert (driver.state, driver.acked) == ({"a": []}, [])


def test_an_input_that_was_acked_before_an_exception_keeps_its_emits():
    async def process(self, tup):
        self.emit([tup.id])
        if tup.values.x:
            self.ack(tup)
        raise asyncio.CancelledError

    with driver_of(process, raises=False) as driver:
        assert [emit.values for emit in driver.send_batch([["a", 0], ["a", 1]])] == [[2]]
    assert (driver.acked, driver.failed) == ([2], [1])


@pytest.mark.parametrize("state", [None, {}])
def test_a_refused_emit_fails_only_its_own_input(state):
    async def process(self, tup):
        self.emit([tup.values.x or {0}])
        await turns(1)

    with driver_of(process, state=state, raises=False) as driver:
        driver.send_batch([["a", 0], ["b", 1]])
    assert (driver.acked, driver.failed, len(driver.errors)) == ([2], [1], 1)


async def nothing(*_):
    pass


@pytest.mark.parametrize(
    ("base", "members", "problem"),
    [
        *((Bolt, {"concurrency": bad}, "must be an int") for bad in (0, "2", 2.0, True, 10**9)),
        (Bolt, {"concurrency": 2, "process": print}, "not an 'async def'"),
        (ColumnBolt, {"concurrency": 2}, "one call at a time"),
        (BatchingBolt, {"concurrency": 2}, "one call at a time"),
        (Bolt, {"initialize": lambda self, *_: setattr(self, "concurrency", 2)}, "too late"),
    ],
)
def test_a_bad_concurrency_is_refused_at_the_start(base, members, problem):
    with pytest.raises(SystemExit, match=problem):
        BoltDriver(type("Subject", (base,), {"process": nothing, **members})(), **STREAMS)
