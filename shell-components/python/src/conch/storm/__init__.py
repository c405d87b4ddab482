"""streamparse's other spelling of the component modules, such as `conch.storm.bolt`."""

import sys

from .. import bolt, component, spout
from ..bolt import *  # noqa: F403
from ..component import *  # noqa: F403
from ..spout import *  # noqa: F403

for _module in bolt, component, spout:
    sys.modules[_module.__name__.replace(".", ".storm.")] = _module
