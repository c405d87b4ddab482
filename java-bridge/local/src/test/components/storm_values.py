"""Does, with Storm's own storm.py, what halts a worker that has Storm's own serializer."""

import sys

sys.modules["simplejson"] = None  # storm.py prefers it, and it refuses NaN.

import storm  # noqa: E402

VALUES = [["a", {"k": ["x"]}], 0.1 + 0.2, 2**70, -5]


def emit_astray(context, **more):
    print("a stray line")
    [sink] = [
        int(task)
        for task, name in context["task->component"].items()
        if name == context["componentid"] + "-sink"
    ]
    storm.emitDirect(sink, VALUES, stream="aimed", **more)


class Bolt(storm.Bolt):
    def initialize(self, conf, context):
        self.context = context

    def process(self, tup):
        emit_astray(self.context, anchors=[tup])
        storm.ack(tup)


class Spout(storm.Spout):
    def initialize(self, conf, context):
        self.context = context

    def nextTuple(self):
        if self.context:
            emit_astray(self.context, id=2**40)
            self.context = None

    def ack(self, id):
        storm.log(f"ack {id!r}")


print("a line before the pid")
{"bolt": Bolt, "spout": Spout}[sys.argv[1]]().run()
