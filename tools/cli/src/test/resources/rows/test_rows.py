import math
import unittest
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

from conch.testing import TopologyError, run_topology


def sale(amount, time, **more):
    return {"shop": "kiosk", "amount": Decimal(amount), "__timestamp": time, **more}


class Rows(unittest.TestCase):
    def test_rows_stand_in_for_kafka_and_no_sink_writes(self):
        noon = datetime(2025, 6, 1, 12, tzinfo=timezone.utc)
        rows = [
            sale("0.10", noon, receipt=b"\xff", paid=noon),
            sale("0.20", "2025-06-01T12:00:30Z"),
            sale("5", int(noon.timestamp()) * 1000 + 60_000),
        ]

        run = run_topology("topology.yaml", {"sales": iter(rows)}, vars={"output": "a b.jsonl"})

        self.assertEqual([row["total"] for row in run.emitted("totals")], ["0.30", "5"])
        self.assertEqual(
            run.emitted("sales", "Sale")[0],
            {"shop": "kiosk", "amount": "0.10", "receipt": "/w==", "paid": "2025-06-01T12:00:00Z"},
        )
        self.assertEqual(run.emitted("file"), run.emitted("sales"))
        self.assertFalse(Path("a b.jsonl").exists())

    def test_a_late_row_is_reported(self):
        rows = [sale("1", 600_000), sale("2", 0)]

        run = run_topology("topology.yaml", {"sales": rows}, raises=False)

        self.assertFalse(run.ok)
        self.assertRegex(run.log, "row 2: .*late")
        self.assertEqual([row["total"] for row in run.emitted("totals")], ["1"])

    def test_a_spout_gets_rows_by_stream(self):
        run = run_topology("streams.yaml", {"numbers": {"default": [2**70], "extra": [math.nan]}})

        self.assertEqual(run.emitted("echo", "default"), [{"n": 2**70}])
        self.assertTrue(math.isnan(run.emitted("echo", "extra")[0]["n"]))
        self.assertTrue(math.isnan(run.emitted("numbers", "extra")[0]["n"]))
        self.assertRaisesRegex(TopologyError, "direct stream", run.emitted, "echo", "aimed")
        self.assertRaisesRegex(ValueError, "no component 'eko'", run.emitted, "eko")

    def test_mistakes_are_named(self):
        for file, inputs, message in [
            ("topology.yaml", {}, "'sales' never ends"),
            ("topology.yaml", {"sale": []}, "no source 'sale'.*sales"),
            ("topology.yaml", {"sales": [{"shop": "a"}]}, "row 1 of 'sales'.*amount.*missing"),
            ("topology.yaml", {"sales": [["a", "1", None, None]]}, "'__timestamp'"),
            ("streams.yaml", {"numbers": {"other": []}}, "no stream 'other'"),
            ("streams.yaml", {"numbers": [1, "bad"]}, "not a number"),
            ("streams.yaml", {}, "stopped before its sources had ended"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(TopologyError, message):
                run_topology(file, inputs, timeout=60 if inputs else 0.2)
