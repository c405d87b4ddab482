"""Runs a bolt or spout inside a test, or a whole topology beside it."""

from .drivers import BoltDriver, SpoutDriver
from .host import Emit, Log, Metric
from .scripts import load
from .topology import TopologyError, TopologyRun, run_topology

__all__ = [
    "BoltDriver",
    "Emit",
    "Log",
    "Metric",
    "SpoutDriver",
    "TopologyError",
    "TopologyRun",
    "load",
    "run_topology",
]
