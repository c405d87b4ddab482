"""Write Apache Storm bolts and spouts in Python, with pystorm's names and signatures."""

from .bolt import BatchingBolt, Bolt, TicklessBatchingBolt
from .column_bolt import ColumnBolt
from .columns import Columns
from .component import Component
from .dsl import Grouping, Stream, Topology
from .dsl.component import JavaBolt, JavaSpout, ShellBolt, ShellSpout
from .exceptions import EmitError, Retry, SchemaMismatchError, StateError, StormWentAwayError
from .runtime import stdio
from .runtime.logs import StormHandler
from .spout import ReliableSpout, Spout
from .tuples import Tuple

__version__ = "0.1.0"

__all__ = [
    "BatchingBolt",
    "Bolt",
    "ColumnBolt",
    "Columns",
    "Component",
    "EmitError",
    "Grouping",
    "JavaBolt",
    "JavaSpout",
    "ReliableSpout",
    "Retry",
    "SchemaMismatchError",
    "ShellBolt",
    "ShellSpout",
    "Spout",
    "StateError",
    "StormHandler",
    "StormWentAwayError",
    "Stream",
    "TicklessBatchingBolt",
    "Topology",
    "Tuple",
]

stdio.guard_stdout()
