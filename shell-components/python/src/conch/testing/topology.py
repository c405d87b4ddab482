"""Runs a whole topology file for a test. The work is done by `conch run --rows`."""

from __future__ import annotations

import base64
import json
import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any


class TopologyError(Exception):
    """The topology did not run, or its result cannot be trusted. The message is the run's log."""


@dataclass(frozen=True)
class TopologyRun:
    ok: bool
    """Whether the run ended by itself, with nothing lost."""
    log: str = field(repr=False)
    """What `conch run` printed: the components' logs, the errors and the summary."""
    _emits: dict[str, dict[str, Any]] = field(repr=False)

    def emitted(self, component: str, stream: str | None = None) -> list[dict[str, Any]]:
        """The records of one stream, or of all in turn. For a sink, those that it was given."""
        streams = _choose(self._emits, component, "the topology has no component")
        if stream is not None:
            streams = {stream: _choose(streams, stream, f"'{component}' has no stream")}
        for name, records in streams.items():
            if isinstance(records, str):
                raise TopologyError(f"cannot read the stream '{name}' of '{component}': {records}")
        return [record for records in streams.values() for record in records]


def run_topology(
    file: str | os.PathLike[str],
    inputs: Mapping[str, Iterable[Any] | Mapping[str, Iterable[Any]]] | None = None,
    *,
    vars: Mapping[str, Any] | None = None,
    timeout: float = 60,
    raises: bool = True,
) -> TopologyRun:
    """Runs the file with `inputs` in place of those sources. No sink writes anything."""
    command = ["conch", "run", "--rows=-", f"--for={round(timeout * 1000)}ms"]
    command += [f"--var={name}={value}" for name, value in (vars or {}).items()]
    rows = json.dumps(inputs or {}, default=_plain).encode()
    try:
        done = subprocess.run([*command, "--", file], input=rows, capture_output=True, check=False)
    except FileNotFoundError:
        raise TopologyError("conch is not on the PATH; run the tests with 'conch exec'") from None
    log = done.stderr.decode(errors="replace")
    if not done.stdout or (raises and done.returncode):
        raise TopologyError(log)
    return TopologyRun(done.returncode == 0, log, json.loads(done.stdout))


def _plain(value: Any) -> Any:
    """Spells a value as a `jsonl` file does."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, (bytes, bytearray)):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        return asdict(value)
    return dict(value) if isinstance(value, Mapping) else list(value)


def _choose(options: dict[str, Any], name: str, complaint: str) -> Any:
    if name not in options:
        raise ValueError(f"{complaint} '{name}', only {list(options)}")
    return options[name]
