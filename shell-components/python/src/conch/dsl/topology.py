"""The class whose attributes are a topology's components."""

from __future__ import annotations

from typing import Any, ClassVar

from .component import ComponentSpec


class Topology:
    """Subclass this, and assign the result of each component's `spec()` to an attribute."""

    config: ClassVar[dict[str, Any]] = {}
    specs: ClassVar[list[ComponentSpec]] = []

    def __init_subclass__(cls) -> None:
        named: dict[str, ComponentSpec] = {}
        for attribute, spec in vars(cls).items():
            if isinstance(spec, ComponentSpec):
                spec.name = spec.name or attribute
                if spec.name in named:
                    raise ValueError(f"two components are named {spec.name!r}")
                named[spec.name] = spec
        cls.specs = list(named.values())
