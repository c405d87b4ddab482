import os
import subprocess
import sys

import pytest

from scripted_host import SOURCE, TIMEOUT


def test_nothing_printed_reaches_the_protocol(start, form, framing):
    code = """
    import os
    print("early", flush=True)
    os.write(1, b"early raw")
    class Subject(Bolt):
        def process(self, tup):
            print("one", 2)
            self.logger.warning("careful %s", "\\ud800")
            os.system("echo subprocess; cat")
    """
    host = start(form, code).feed([0]).settle()
    if form == "stock":
        while "subprocess" not in host.texts("log"):
            host.until("log")
        if framing == "json":
            assert host.texts("log")[:2] == ["early", "early raw"]
    else:
        host.child.stdin.close()
        assert host.child.stderr.read() == b"early\nearly rawsubprocess\n"
    logs = [(message["msg"], message["level"]) for message in host.all("log")]
    assert ("one 2", 2) in logs and ("careful \\ud800", 3) in logs


def test_a_flood_on_stderr_does_not_block_under_storms_own_host(start):
    code = """
    import sys
    class Subject(Bolt):
        def process(self, tup):
            sys.stderr.write(("x" * 999 + "\\n") * 300)
    """
    assert start("stock", code).feed([0]).settle().ids("ack") == [1]


@pytest.mark.parametrize("variables", [{}, {"CONCH_FRAMING": "json"}])
def test_importing_changes_nothing_in_a_process_that_is_no_child(variables):
    code = """
import atexit, logging, os, signal, sys, threading
def facts():
    return (
        dict(os.environ), os.fstat(1).st_ino, os.listdir("/dev/fd"), sys.stdout,
        signal.getsignal(signal.SIGINT), threading.active_count(), atexit._ncallbacks(),
        logging.root.level, logging.root.handlers[:], logging.basicConfig,
    )
before = facts()
import conch
print(facts() == before, input(), flush=True)
os._exit(0)
"""
    env = {**os.environ, "PYTHONPATH": SOURCE, **variables}
    options = {"capture_output": True, "env": env, "timeout": TIMEOUT}
    done = subprocess.run([sys.executable, "-c", code], input=b'{"id": 1}\n', **options)
    assert done.stdout == b'True {"id": 1}\n'


def test_a_childs_subprocess_that_imports_the_library_keeps_its_output(start, form):
    code = """
    import subprocess, sys
    HELPER = "import conch, signal; print(signal.getsignal(2).__name__, flush=True); input()"
    class Subject(Bolt):
        def process(self, tup):
            with subprocess.Popen([sys.executable, "-c", HELPER], stdin=-1, stdout=-1) as helper:
                self.emit([helper.stdout.readline().decode()])
    """
    assert start(form, code).feed([0]).settle().values == [["default_int_handler\n"]]


def test_a_failed_initialize_follows_the_pid_and_ends_the_process(start, form):
    code = """
    class Subject(Bolt):
        def initialize(self, conf, context):
            raise OSError(f"{self.topology_name} {self.component_name} {self.task_id}")
    """
    host = start(form, code).until("pid")
    assert host.exit_status() == 1
    assert b"OSError: test subject 3" in host.child.stderr.read()


def test_a_bolt_run_as_a_spout_says_so(start):
    host = start("batched", "class Subject(Bolt): pass", role="spout")
    assert host.exit_status() == 1
    assert b"Subject is a bolt" in host.child.stderr.read()


def test_storms_own_host_gets_only_registered_metrics(start, form):
    code = """
    class Subject(Bolt):
        registered_metrics = {"known"}
        def process(self, tup):
            self.report_metric("known", 2)
            self.report_gauge("depth", 1.5)
    """
    host = start(form, code).feed([0], [0]).settle()
    metrics = [(message["name"], message["params"]) for message in host.all("metrics")]
    if form == "stock":
        assert metrics == [("known", 2)] * 2
        assert len(host.all("log")) == 1
    else:
        assert metrics == [("known", 2), ("depth", {"gauge": 1.5})] * 2


def test_a_component_may_log_early_and_have_private_methods_of_its_own(start, framing):
    code = """
    class Subject(Bolt):
        def __init__(self):
            super().__init__()
            self.log("constructed")
        def initialize(self, conf, context):
            self._connect()
        def _connect(self):
            self._outbox = self._codec = "mine"
        def process(self, tup):
            self.emit([self._outbox])
    """
    host = start("stock", code).feed([0]).settle()
    assert host.values == [["mine"]]
    if framing == "json":
        assert host.texts("log") == ["constructed"]
    else:
        assert host.child.stderr.readline() == b"constructed\n"


def test_a_forked_worker_prints_to_the_log(start):
    code = """
    import multiprocessing
    class Subject(Bolt):
        def process(self, tup):
            worker = multiprocessing.get_context("fork").Process(target=print, args=["forked"])
            worker.start()
            worker.join()
    """
    host = start("batched", code).feed([0]).settle()
    host.child.stdin.close()
    assert host.ids("ack") == [1]
    assert host.child.stderr.read() == b"forked\n"


def test_ctrl_c_is_left_to_conch(start):
    code = """
    import os, signal
    class Subject(Bolt):
        def process(self, tup):
            os.kill(os.getpid(), signal.SIGINT)
    """
    assert start("batched", code).feed([0]).settle().ids("ack") == [1]


def test_a_breakpoint_with_no_terminal_is_skipped(start, form):
    code = """
    class Subject(Bolt):
        def process(self, tup):
            breakpoint()
    """
    host = start(form, code).feed([1], [2]).settle()
    (line,) = host.texts("log")
    assert "child.py:5: it needs 'conch try' in a terminal" in line
    assert host.ids("ack") == [1, 2]
