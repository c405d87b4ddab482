import os
import sys

from conch import BatchingBolt, Bolt, Spout


class Steps(Bolt):
    auto_ack = False

    def process(self, tup):
        step = tup.values[0]
        if step == "crash":
            print("last words", file=sys.stderr, flush=True)
            os._exit(3)
        elif step == "hold":
            return
        elif step == "fail":
            self.fail(tup)
            return
        elif step == "raise":
            raise ValueError("no good")
        elif step == "wrong":
            self.emit([5])
        elif step == "setup":
            self.log("looking", level="warn")
            self.report_metric("looks", 2)
            conf = self.storm_conf
            facts = [os.environ["WHO"], os.environ["CONCH_FRAMING"], conf["own"]]
            facts += [conf["topology.name"], str(conf["topology.message.timeout.secs"])]
            [task] = self.emit([" ".join(facts)], need_task_ids=True)
            self.emit([self.context["task->component"][str(task)]])
        else:
            self.emit([f"{step} from {tup.component}"])
        self.ack(tup)


class Batches(BatchingBolt):
    def process_batch(self, key, tups):
        self.emit(["+".join(tup.values.text for tup in tups)])


class Numbers(Spout):
    n = 0

    def next_tuple(self):
        self.n += 1
        if self.n > 3:
            self.finish()
        else:
            self.emit([self.n], tup_id=self.n)

    def fail(self, tup_id):
        self.log(f"lost {tup_id}")


{"steps": Steps, "batches": Batches, "numbers": Numbers}[sys.argv[1]]().run()
