"""streamparse's way to describe a topology. Only `conch import` reads such a description."""

from .stream import Grouping, Stream
from .topology import Topology

__all__ = ["Grouping", "Stream", "Topology"]
