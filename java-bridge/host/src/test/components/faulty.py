"""A bolt or spout, classic or batched, that commits the fault named by a word.

It uses no library, which would keep it from most of them. A fault is committed once, by whichever
child meets it first, unless its word ends in "!". Arguments: the form, and a fault for a spout or
for start-up.
"""

import json
import os
import signal
import subprocess
import sys
import time

BATCHED = sys.argv[1] == "batched"
OWN_FAULT = sys.argv[2]


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def send(**message):
    write(json.dumps(message).encode() + b"\nend\n")


def receive():
    line = sys.stdin.readline()
    if not sys.stdin.readline():
        sys.exit(0)
    return json.loads(line)


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    while True:
        send(command="log", msg="still here")
        time.sleep(0.1)


def ask_and_never_read():
    for _ in range(20_000):
        send(command="emit", tuple=["asked"])
        send(command="sync")
    hang()


def endless_line():
    while True:
        write(b"x" * 65536)


def start_grandchildren():
    stubborn = ["sh", "-c", "trap '' TERM; while sleep 1; do :; done"]
    for options in ({"env": {"PATH": os.environ["PATH"]}}, {"start_new_session": True}):
        send(command="log", msg=f"grandchild {subprocess.Popen(stubborn, **options).pid}")


FAULTS = {
    "exit": lambda: sys.exit(0),
    "raise": lambda: 1 / 0,
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "close-stdout": lambda: (os.close(1), time.sleep(60)),
    "close-stdin": lambda: (os.close(0), send(command="sync"), time.sleep(60)),
    "truncate": lambda: (write(b'{"command": "emit", "tup'), os._exit(3)),
    "garbage": lambda: write(b'{"command": "emit", "tup\nend\n'),
    "latin1": lambda: write(b'{"command": "log", "msg": "\xe9"}\nend\n'),
    "deep": lambda: write(b'{"command": "emit", "tuple": ' + b"[" * 100_000 + b"\nend\n"),
    "endless": endless_line,
    "hang": hang,
    "freeze": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "quiet": lambda: time.sleep(2.5),
    "deaf": ask_and_never_read,
    "orphans": lambda: (start_grandchildren(), os._exit(3)),
    "family": start_grandchildren,
    "stray": lambda: write(b"debugging {'a': 1}\nno newline "),
    "stderr": lambda: sys.stderr.write("noise\n" * 200_000),
    "slow": lambda: time.sleep(0.3),
    "loading": lambda: time.sleep(2),
}


def commit(word):
    fault = FAULTS.get(word.rstrip("!"))
    if fault and (word.endswith("!") or not os.path.exists(word)):
        open(word, "w").close()
        fault()


def bolt():
    while True:
        message = receive()
        if message.get("groups"):
            for offset, word in enumerate(message["groups"][0]["columns"][0]):
                commit(word)
                anchor = message["id"] + offset
                group = {"count": 1, "columns": [[word]], "anchors": [anchor]}
                send(command="reply", groups=[group], ack=[anchor, 1], worked=1)
        elif message.get("tuple"):
            commit(message["tuple"][0])
            send(command="emit", tuple=message["tuple"], anchors=message["id"], need_task_ids=False)
            send(command="ack", id=message["id"])
        else:
            send(command="sync")


def spout():
    words = ["before", "after"]
    while True:
        if receive()["command"] == "next" and words:
            if len(words) == 1:
                commit(OWN_FAULT)
            send(command="emit", tuple=[words.pop(0)], need_task_ids=False)
        send(command="reply", worked=1) if BATCHED else send(command="sync")


handshake = receive()
open(os.path.join(handshake["pidDir"], str(os.getpid())), "w").close()
send(pid=os.getpid(), **({"conch": {"version": 1, "batch": True}} if BATCHED else {}))
for name, table in handshake["conch"].get("tables", {}).items():
    send(command="log", msg=f"table {name} {table['columns']}")
if handshake["conch"]["role"] == "bolt":
    commit(OWN_FAULT)
    bolt()
else:
    spout()
