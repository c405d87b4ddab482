"""Emits from threads, tasks and callbacks, and the inputs that they are anchored to."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

import pytest

from conch import BatchingBolt, Bolt, ColumnBolt
from conch.testing import BoltDriver

STREAMS = {"inputs": {"In": ["x"]}, "outputs": {"Out": ["y"]}}


@pytest.mark.parametrize("units", [False, True])
def test_a_thread_is_not_anchored_to_the_input_in_hand(start, units):
    code = """
    import contextvars, threading
    class Subject(Bolt):
        def process(self, tup):
            if tup.id == 1:
                run = contextvars.copy_context().run
                self.thread = threading.Thread(target=run, args=[self.emit, ["stray"]])
            else:
                self.thread.start()
                self.thread.join()
                self.emit(["own"])
    """
    host = start("batched", code, units=units).feed([1], [2]).settle()
    assert host.emits == [(["stray"], []), (["own"], [2])]
    assert "anchors=[tup]" in host.texts("log")[0]


@pytest.mark.parametrize("state", [None, {}])
@pytest.mark.parametrize("concurrency", [1, 2])
def test_what_a_handler_starts_is_its_own_only_while_it_runs(concurrency, state):
    class Subject(Bolt):
        async def say(self, word):
            self.emit([word])
            await asyncio.to_thread(self.emit, [word])
            asyncio.get_running_loop().call_soon(self.emit, [word])
            await asyncio.sleep(0)

        async def late(self):
            await self.go.wait()
            await self.say("late")

        async def process(self, tup):
            if tup.id == 1:
                self.go, self.task = asyncio.Event(), asyncio.create_task(self.late())
            else:
                self.go.set()
                await self.task
                await asyncio.create_task(self.say("own"))

    Subject.concurrency = concurrency
    with BoltDriver(Subject(), **STREAMS, state=state) as driver:
        emits = [(*emit.values, emit.anchors) for emit in driver.send_batch([[1], [2]])]
    assert emits == [("late", [])] * 3 + [("own", [2])] * 3


def test_the_tasks_that_a_plain_handler_returns_are_its_own():
    class Subject(Bolt):
        async def initialize(self, conf, context):
            pass

        async def say(self):
            self.emit([0])

        def process(self, tup):
            return asyncio.gather(self.say(), self.say())

    with BoltDriver(Subject(), **STREAMS) as driver:
        assert [emit.anchors for emit in driver.send([1])] == [[1], [1]]


def test_a_thread_beside_a_column_bolt_gets_no_anchors_and_no_key():
    class Subject(ColumnBolt):
        def process_columns(self, batch):
            with ThreadPoolExecutor() as pool:
                pool.submit(self.emit_columns, [[7, 8, 9]]).result()
                error = pool.submit(self.emit_columns, [[7]], rows=[0]).exception()
                assert "only the handler" in str(error)
                error = pool.submit(self.set_timer, datetime.now(timezone.utc)).exception()
                assert "needs a current key" in str(error)

    with BoltDriver(Subject(), **STREAMS, state={}) as driver:
        assert [emit.anchors for emit in driver.send_batch([[1], [2]])] == [[], [], []]


def test_batches_that_a_thread_asks_for_are_anchored():
    class Subject(BatchingBolt):
        def process_batch(self, key, tups):
            self.emit([len(tups)])

    bolt = Subject()
    with BoltDriver(bolt, **STREAMS) as driver, ThreadPoolExecutor() as pool:
        driver.send_batch([[1], [2]])
        pool.submit(bolt.process_batches).result()
        assert [emit.anchors for emit in driver.flush()] == [[1, 2]]
