from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from conch.testing import BoltDriver, load

EXAMPLE = Path(__file__).parents[3] / "examples/trending-hashtags"
START = datetime(2025, 6, 1, tzinfo=timezone.utc)


@pytest.fixture
def counter(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    return BoltDriver(
        load(EXAMPLE / "count.py"),
        inputs={"tags": {"tag": "string", "ts": "timestamp"}, "clock": {"ts": "timestamp"}},
        outputs={"candidates": {"task": "int", "until": "timestamp", "top": "any"}},
        state={},
    )


def post(counter, tag, second):
    counter.send({"tag": tag, "ts": START + timedelta(seconds=second)}, stream="tags")


def top(counter, second):
    counter.send({"ts": START + timedelta(seconds=second)}, stream="clock")
    (emit,) = counter.tick()
    return {entry["tag"]: entry["count"] for entry in emit.record["top"]}


def test_the_state_holds_only_the_tags_of_the_last_five_minutes(counter):
    sizes = []
    for minute in range(20):
        for n in range(10):
            post(counter, f"tag{minute}_{n}", minute * 60)
        top(counter, minute * 60)
        sizes.append(len(counter.state))
    for minute in range(20, 25):
        top(counter, minute * 60)
        sizes.append(len(counter.state))

    assert sizes == [10, 20, 30, 40] + [50] * 16 + [40, 30, 20, 10, 0]


def test_a_late_post_neither_counts_nor_stays(counter):
    post(counter, "tide", 600)
    post(counter, "tide", 300)
    post(counter, "fog", 300)

    assert top(counter, 600) == {"tide": 1}
    assert list(counter.state) == ["tide"]


def test_the_time_is_held_until_a_tick_has_used_it(counter):
    post(counter, "tide", 0)
    assert counter.tick() == []
    counter.send({"ts": START}, stream="clock")
    held = list(counter.acked)

    assert len(counter.tick()) == 1
    assert len(counter.acked) == len(held) + 1
