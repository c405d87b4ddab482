"""Runs a command in a terminal. Each argument before `--` is TEXT=LINE, a cue and what to type."""

import os
import pty
import sys
import time

split = sys.argv.index("--")
pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[split + 1], sys.argv[split + 1 :])
cues = [argument.encode().split(b"=", 1) for argument in sys.argv[1:split]]
unmatched = b""
try:
    while data := os.read(terminal, 4096):
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        unmatched += data
        while cues and cues[0][0] in unmatched:
            cue, line = cues.pop(0)
            unmatched = unmatched.partition(cue)[2]
            if line == b"SLOW":
                time.sleep(3)
            os.write(terminal, {b"EOF": b"\x04", b"SLOW": b"c\n"}.get(line, line + b"\n"))
except OSError:
    pass  # This is how Linux tells that the command has closed its terminal.
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
