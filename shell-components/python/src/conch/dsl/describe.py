"""For `conch import`: loads a streamparse topology, and writes what it declares as JSON.

python3 -m conch.dsl.describe TOPOLOGY.py SOURCES RESULT.json
"""

from __future__ import annotations

import importlib
import json
import os
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from .component import ComponentSpec
from .topology import Topology

_MODULES = (
    *("", ".bolt", ".component", ".spout"),
    *(".dsl", ".dsl.component", ".dsl.stream", ".dsl.topology"),
    *(".storm", ".storm.bolt", ".storm.component", ".storm.spout"),
)


def describe(file: str, sources: str) -> dict[str, Any]:
    # With these classes in place of streamparse's, a project that is half converted loads too.
    for name in _MODULES:
        sys.modules["streamparse" + name] = importlib.import_module("conch" + name)
    sys.path[:] = [entry for entry in sys.path if entry != os.getcwd()]
    sys.path += [sources, os.path.dirname(file), os.getcwd()]
    name = Path(file).stem
    found = [
        value
        for value in runpy.run_path(file, run_name=name).values()
        if isinstance(value, type) and issubclass(value, Topology) and value.specs
    ]
    if not found:
        sys.exit(f"{file} has no subclass of Topology with components")
    topology = next((each for each in found if each.__module__ == name), found[0])
    return {"config": topology.config, "components": [_component(each) for each in topology.specs]}


def _component(spec: ComponentSpec) -> dict[str, Any]:
    cls = spec.component_cls
    return {
        "name": spec.name,
        **(spec.launch or {"python_class": f"{cls.__module__}.{cls.__name__}"}),
        "par": spec.par,
        "config": spec.config,
        "outputs": {name: stream.fields for name, stream in spec.outputs.items()},
        "inputs": [
            {"from": source.name, "stream": stream, "grouping": how.kind, "fields": how.keys}
            for (source, stream), how in spec.inputs.items()
        ],
    }


def _explain(error: Exception, file: str, sources: str) -> str:
    """Names the last line of the project's own code that led to the error."""
    place = file
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == file or frame.filename.startswith(sources):
            place = f"{os.path.relpath(frame.filename)}:{frame.lineno}"
    if isinstance(error, SyntaxError) and error.filename:
        return f"{os.path.relpath(error.filename)}:{error.lineno}: SyntaxError: {error.msg}"
    return f"{place}: {type(error).__name__}: {error}"


def main() -> None:
    file, sources, result = sys.argv[1:]
    sources = os.path.abspath(sources)
    try:
        text = json.dumps(describe(file, sources), allow_nan=False)
    except Exception as error:
        sys.exit(_explain(error, file, sources))
    Path(result).write_text(text)
    # A module may have started threads that never end.
    os._exit(0)


if __name__ == "__main__":
    main()
