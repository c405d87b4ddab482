import builtins
from datetime import timedelta

import pytest

from conch import BatchingBolt, Bolt, ColumnBolt, Retry, Spout
from conch.testing import BoltDriver, SpoutDriver
from conch.testing.clock import EPOCH

STREAMS = {"inputs": {"In": ["x"]}, "outputs": {"Out": ["y"]}}


@pytest.mark.parametrize("concurrency", [1, 2])
def test_a_retry_names_its_input_and_fails_it_whatever_the_bolt_says(start, form, concurrency):
    code = f"""
    class Subject(Bolt):
        auto_fail, exit_on_exception, concurrency = False, True, {concurrency}
        async def process(self, tup):
            raise Retry("it is down") from OSError()
        def process_tick(self, tup):
            raise Retry(TimeoutError())
    """
    host = start(form, code).feed([0]).tick().settle()
    errors = [(error["msg"], list(map(int, error["retry"]))) for error in host.all("error")]
    assert errors == [("it is down", [1]), ("TimeoutError", [])]
    assert (host.ids("fail"), host.ids("ack")) == ([1], [])


@pytest.mark.parametrize("base", [ColumnBolt, BatchingBolt])
def test_a_whole_batch_is_undone_and_retried_after_one_call(base):
    calls = []

    def handle(self, *args):
        calls.append(len(args[-1]))
        self.state["n"] = 1
        self.emit([0])
        raise Retry("busy")

    bolt = type("Subject", (base,), {"process_columns": handle, "process_batch": handle})()
    with BoltDriver(bolt, **STREAMS, state={}) as driver:
        driver.send_batch([[1], [2], [3]])
        driver.flush_batches()
    assert (calls, driver.retried, driver.retries) == ([3], [1, 2, 3], ["busy"])
    assert (driver.failed, driver.errors, driver.emits, driver.state) == ([], [], [], {})


def test_a_retried_timer_stays_set():
    class Subject(Bolt):
        def process(self, tup):
            self.set_timer(EPOCH)

        def process_timer(self, key, at):
            raise Retry

    with BoltDriver(Subject(), **STREAMS, state={}) as driver:
        driver.send([1])
        driver.set_time(EPOCH + timedelta(seconds=1))
        assert (driver.retried, len(driver.timers)) == ([2], 1)


@pytest.mark.skipif(not hasattr(builtins, "ExceptionGroup"), reason="needs Python 3.11")
def test_a_group_is_a_retry_only_if_all_of_it_is():
    class Subject(Bolt):
        def process(self, tup):
            raise builtins.ExceptionGroup("", [Retry("a"), [Retry, OSError][tup.values.x]("b")])

    with BoltDriver(Subject(), **STREAMS, raises=False) as driver:
        driver.send_batch([[0], [1]])
    assert (driver.retried, driver.failed) == ([1], [2])


def test_a_spout_can_ask_for_a_retry():
    class Subject(Spout):
        async def next_tuple(self):
            self.emit([1])
            raise Retry("no source")

    with SpoutDriver(Subject(), outputs=STREAMS["outputs"], state={}) as driver:
        assert (driver.next(), driver.retries, driver.errors) == ([], ["no source"], [])
