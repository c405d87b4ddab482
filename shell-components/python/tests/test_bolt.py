import pytest

from scripted_host import stream

SPLIT = """
    class Subject(Bolt):
        def process(self, tup):
            for word in tup.values.x.split():
                self.emit([word])
"""


def test_emits_are_anchored_and_come_before_the_ack(start, form, framing, tmp_path):
    host = start(form, SPLIT).feed(["the tide"], ["gøes 🌊"]).settle()
    assert host.emits == [(["the"], [1]), (["tide"], [1]), (["gøes"], [2]), (["🌊"], [2])]
    assert host.ids("ack") == [1, 2]
    assert host.seen.index(host.all("emit")[-1]) < host.seen.index(host.all("ack")[-1])
    assert len(host.all("worked")) == (2 if form == "batched" else 0)
    accepted = None if form == "stock" else {"version": 1, "batch": form == "batched"}
    if accepted and framing == "json":
        accepted["nonFinite"] = True
    assert host.seen[0].get("conch") == accepted
    assert (tmp_path / str(host.seen[0]["pid"])).exists()


def test_an_exception_fails_its_tuple_and_the_bolt_carries_on(start, form):
    host = start(form, SPLIT).feed(["a"], [7], ["b"]).settle()
    assert (host.ids("ack"), host.ids("fail")) == ([1, 3], [2])
    [error] = host.texts("error")
    assert (
        "AttributeError" in error
        and "from 'source' on stream 'In'" in error
        and "child.py" in error
    )


def test_exit_on_exception_reports_and_fails_first(start, form):
    host = start(form, SPLIT + "        exit_on_exception = True").feed([7]).until("fail")
    assert len(host.all("error")) == 1
    assert host.exit_status() == 1


def test_only_the_first_verdict_is_sent(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            for verdict in tup.values.x:
                getattr(self, verdict)(tup)
            self.emit([0])
    """
    host = start(form, code).feed([["ack", "ack"]], [["fail"]], [["ack", "oops"]]).settle()
    assert (host.ids("ack"), host.ids("fail")) == ([1, 3], [2])
    assert host.emits == [([0], []), ([0], [])]


def test_held_inputs_can_anchor_the_emit_of_a_tick(start, form):
    code = """
    class Subject(Bolt):
        auto_ack = False
        held = []
        def process(self, tup):
            self.held.append(tup)
        def process_tick(self, tup):
            self.emit([[self.is_tick(tup), tup.stream]], anchors=self.held)
            for held in self.held:
                self.ack(held)
    """
    host = start(form, code).feed([1], [2]).settle()
    assert host.ids("ack") == []
    host.tick().settle()
    assert host.emits == [([[True, "__tick" if form == "stock" else "Tick"]], [1, 2])]
    assert host.ids("ack") == [1, 2]


def test_order_is_kept_across_streams_and_direct_emits(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.emit([1], stream="A")
            self.emit([self.emit([], "B", direct_task=9, need_task_ids=True)], "A")
    """
    outputs = [stream("A", {"a": "any"}), stream("B", {})]
    host = start(form, code, outputs=outputs).feed([0], [0]).settle()
    emits = [(m["stream"], m["tuple"], m.get("task")) for m in host.all("emit")]
    assert emits == [("A", [1], None), ("B", [], 9), ("A", [[9]], None)] * 2
    assert not any(m.get("need_task_ids") for m in host.all("emit"))


def test_task_ids_may_arrive_behind_other_input(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.emit([self.emit([0], need_task_ids=True) if tup.values.x else "later"])
    """
    host = start(form, code).feed([True]).until("emit").feed([False])
    host.send([4, 7])
    assert host.settle().values == [[0], [[4, 7]], ["later"]]


def test_finished_work_does_not_wait_behind_a_stuck_call(start, form):
    code = """
    import threading
    class Subject(Bolt):
        def process(self, tup):
            self.emit(tup.values)
            if tup.values.x == "stuck":
                threading.Event().wait()
    """
    host = start(form, code).feed(["quick"], ["stuck"]).until("emit", 2)
    if not host.all("ack"):
        host.until("ack")
    assert host.ids("ack") == [1]


def test_a_stuck_child_ends_itself_after_the_stop_timeout(start):
    code = """
    import threading
    class Subject(Bolt):
        def process(self, tup):
            threading.Event().wait()
    """
    host = start("batched", code, conf={"conch.stop.timeout.secs": "1"}).feed([0]).end()
    assert host.exit_status() == 1


def test_threads_emit_ack_and_get_task_ids_while_the_loop_is_idle(start, form):
    code = """
    import threading
    class Subject(Bolt):
        auto_ack = False
        def process(self, tup):
            threading.Thread(target=self.work, args=[tup]).start()
        def work(self, tup):
            for n in range(500):
                self.emit([n], anchors=[tup])
            if tup.values.x:
                self.emit([self.emit([-1], anchors=[], need_task_ids=True)], anchors=[])
            self.ack(tup)
    """
    host = start(form, code).feed([False], [False], [False]).until("ack", 3)
    for anchor in (1, 2, 3):
        assert [e.values[0] for e in host.emits if e.anchors == [anchor]] == list(range(500))
    host.feed([True]).until("emit", 501).send([8])
    assert host.until("ack").values[-1] == [[8]]


BATCHING = """
    class Subject({base}):
        secs_between_batches = 0.01
        def group_key(self, tup):
            return tup.values.x
        def process_batch(self, key, tups):
            self.emit([len(tups) // key])
"""


def test_a_batching_bolt_fails_only_the_batch_that_raised(start, form):
    host = start(form, BATCHING.format(base="BatchingBolt")).feed([1], [0], [1], [2])
    assert host.tick().settle().emits == []
    assert host.tick().settle().emits == [([2], [1, 3]), ([0], [4])]
    assert (host.ids("ack"), host.ids("fail")) == ([1, 3, 4], [2])


@pytest.mark.parametrize("base", ["BatchingBolt", "TicklessBatchingBolt"])
@pytest.mark.parametrize("offer", [{}, {"state": {"key": []}}])
def test_a_flush_processes_what_was_gathered_before_its_sync(start, base, offer):
    code = BATCHING.format(base=base).replace("0.01", "1000")
    host = start("batched", code, **offer).settle().feed([1], [0], [1])
    assert host.settle().emits == []
    host.send({"command": "batch", "id": 4, "groups": [], "flush": True})
    assert host.until("sync").emits == [([2], [1, 3])]
    assert (host.ids("ack"), host.ids("fail")) == ([1, 3], [2])
    assert not offer or host.seen[-2]["command"] == "commit"


def test_a_tickless_bolt_needs_no_tick(start, form):
    host = start(form, BATCHING.format(base="TicklessBatchingBolt")).feed([0], [1]).until("ack")
    assert (host.emits, host.ids("fail")) == ([([1], [2])], [1])


@pytest.mark.parametrize("framing", ["json"])
@pytest.mark.parametrize("code", [SPLIT, BATCHING.format(base="BatchingBolt")])
def test_a_pystorm_bolt_does_the_same_after_a_change_of_import(start, code):
    pytest.importorskip("pystorm")
    rows = (["a b"], ["c"]) if code is SPLIT else ([1], [2], [1])
    theirs, ours = (
        start("stock", code, package=package).feed(*rows).tick().tick().settle()
        for package in ("pystorm", "conch")
    )
    assert ours.emits == theirs.emits != []
    assert ours.ids("ack") == theirs.ids("ack")


def test_a_direct_emit_to_no_task_is_refused(start):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            self.emit([1], direct_task=tup.values.x)
    """
    host = start("batched", code).feed([0], [2**31]).settle()
    assert host.emits == []
    assert host.texts("refuse") == [f"direct_task {n} is not a task's id" for n in (0, 2**31)]
