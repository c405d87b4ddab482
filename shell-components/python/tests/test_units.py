"""A stateless bolt's handlers, where the host offers units."""

import pytest


def test_a_handler_that_raises_sends_none_of_its_emits(start):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            for n in range(20_000 if tup.id == 4 else 1):
                self.emit([tup.id])
                self.emit([-tup.id], anchors=[])
            1 / tup.values.x
        def process_tick(self, tup):
            self.emit(["tick"])
            1 / 0
    """
    host = start("batched", code, units=True).feed([1], [0], [1], [0]).tick().settle()
    assert host.emits == [([1], [1]), ([-1], []), ([3], [3]), ([-3], [])]
    assert (host.ids("ack"), host.ids("fail"), len(host.all("worked"))) == ([1, 3], [2, 4], 5)


def test_a_finished_handler_does_not_wait_for_one_whose_child_dies(start, tmp_path):
    code = """
    import os, time
    class Subject(Bolt):
        def process(self, tup):
            self.emit([tup.id])
            self.ack(tup)
            while tup.id == 2:
                time.sleep(0.001)
                if os.path.exists("die"):
                    os._exit(1)
    """
    host = start("batched", code, units=True).feed([1], [2]).until("worked")
    (tmp_path / "die").touch()
    assert (host.end().values, host.ids("ack")) == ([[1]], [1])


def test_an_input_that_was_acked_before_the_exception_keeps_its_emits(start):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.emit([1])
            self.ack(tup)
            1 / 0
    """
    host = start("batched", code, units=True).feed([1]).settle()
    assert (host.emits, host.ids("ack"), host.ids("fail")) == ([([1], [1])], [1], [])


def test_each_batch_of_a_batching_bolt_is_a_unit(start):
    code = """
    class Subject(BatchingBolt):
        ticks_between_batches = 0
        def group_key(self, tup):
            return tup.values.x
        def process_batch(self, key, tups):
            self.emit([key])
            1 / key
    """
    host = start("batched", code, units=True).feed([1], [0], [2], [0]).tick().settle()
    assert host.emits == [([1], [1]), ([2], [3])]
    assert (host.ids("ack"), host.ids("fail")) == ([1, 3], [2, 4])


def test_an_emit_that_asks_for_task_ids_leaves_at_once(start):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.emit([0])
            self.emit([self.emit([1], need_task_ids=True)])
    """
    host = start("batched", code, units=True).feed([1]).until("emit", 2)
    host.send([7])
    assert host.settle().values == [[0], [1], [[7]]]


def test_a_handler_that_emits_over_16_mib_streams(start):
    code = """
    import time
    class Subject(Bolt):
        def process(self, tup):
            for _ in range(20):
                self.emit(["x" * (1 << 20)])
                time.sleep(0.005)  # The background thread runs in between.
            time.sleep(60)
    """
    host = start("batched", code, units=True).feed([1]).until("emit", 17)
    assert not host.all("worked")


@pytest.mark.parametrize(
    "beside",
    ["asyncio.to_thread(self.finish)", "self.finish_async()"],
)
@pytest.mark.parametrize("ending", ["await asyncio.sleep(60)", "1 / 0"])
def test_the_work_of_another_thread_or_task_is_no_part_of_the_handler(start, beside, ending):
    code = f"""
    import asyncio
    class Subject(Bolt):
        auto_ack = False
        def finish(self):
            self.emit([1], anchors=[1])
            self.emit([2], anchors=[])
            self.ack(1)
        async def finish_async(self):
            self.finish()
        async def later(self):
            await self.go.wait()
            await {beside}
        async def process(self, tup):
            if tup.id == 1:
                self.go = asyncio.Event()
                self.task = asyncio.create_task(self.later())
            else:
                self.go.set()
                await self.task
                {ending}
    """
    host = start("batched", code, units=True).feed([1], [2]).until("ack")
    assert host.emits == [([1], [1]), ([2], [])]


def test_no_emit_is_lost_or_repeated_while_threads_emit_and_handlers_raise(start):
    code = """
    import sys, threading
    sys.setswitchinterval(1e-5)
    class Subject(Bolt):
        def initialize(self, storm_conf, context):
            self.thread = threading.Thread(target=self.count)
        def count(self):
            for n in range(1, 5001):
                self.emit([-n], anchors=[])
        def process(self, tup):
            if tup.id == 1000:
                self.thread.start()
            for _ in range(tup.id % 7):
                self.emit([tup.id])
            1 / (tup.id % 11)
        def process_tick(self, tup):
            self.thread.join()
    """
    host = start("batched", code, units=True)
    for _ in range(4):
        host.feed(*[[0]] * 1500)
    emits = host.tick().settle().emits
    assert [n for (n,), _ in emits if n < 0] == list(range(-1, -5001, -1))
    expected = [([n], [n]) for n in range(1, 6001) if n % 11 for _ in range(n % 7)]
    assert [emit for emit in emits if emit.anchors] == expected
