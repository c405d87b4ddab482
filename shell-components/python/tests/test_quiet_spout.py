import time

import pytest

WAITS = [
    ("def", "queue.Queue().get()"),
    ("def", "os.read(os.pipe()[0], 1)"),
    ("async def", "time.sleep(60)"),
    ("async def", "await asyncio.Event().wait()"),
    ("async def", "await asyncio.to_thread(queue.Queue().get)"),
]


@pytest.fixture
def framing():
    return "json"


@pytest.mark.parametrize("offer", [{}, {"state": {"key": []}}])
@pytest.mark.parametrize(("define", "wait"), WAITS)
def test_a_waiting_spout_has_sent_its_tuples_and_closes_at_the_end(start, define, wait, offer):
    code = f"""
    import asyncio, os, queue, time
    class Subject(Spout):
        calls = 0
        {define} next_tuple(self):
            self.calls += 1
            if self.calls == 1:
                return self.emit([1])
            try:
                self.log("waiting")
                {wait}
            finally:
                self.log("stopped")
        def close(self):
            self.log("closed")
    """
    host = start("batched", code, "spout", **offer)
    host.send(*[{"command": "next", "room": 5}] * 2)
    host.until("log")
    if not host.emits:
        host.until("emit")
    assert (host.end().texts("log"), host.all("error")) == (["waiting", "stopped", "closed"], [])
    assert (host.exit_status(), host.child.stderr.read()) == (0, b"")


def test_a_large_value_does_not_keep_tuples_behind_a_wait(start):
    code = """
    import time
    class Subject(Spout):
        def initialize(self, conf, context):
            self.state["seen"] = list(range(1000))
        def next_tuple(self):
            if len(self.state["seen"]) == 1003:
                time.sleep(60)
            self.state["seen"].append(0)
            self.emit([len(self.state["seen"])])
    """
    host = start("batched", code, "spout", state={"key": []})
    host.send(*[{"command": "next", "room": 5}] * 4)
    assert host.until("emit", 3).values == [[1001], [1002], [1003]]


def test_verdicts_arrive_while_an_async_call_is_pending(start, form):
    code = """
    import asyncio
    class Subject(Spout):
        async def initialize(self, conf, context):
            self.queue = asyncio.Queue()
        async def next_tuple(self):
            self.emit(["first"], tup_id="a")
            self.emit([await self.queue.get()])
            raise OSError("at last")
        async def fail(self, tup_id):
            await self.queue.put(tup_id)
    """
    host = start(form, code, "spout").command("next").command("next")
    host.command("fail", host.all("emit")[0]["id"]).command("next")
    assert host.values == [["first"], ["a"]]
    assert "at last" in host.texts("error")[0]


def test_a_spout_that_always_raises_is_slowed(start):
    host = start("batched", "class Subject(Spout): pass", "spout").command("next")
    began = time.monotonic()
    for _ in range(9):
        host.command("next")
    assert time.monotonic() - began > 0.3
    assert len(host.all("error")) == 10
