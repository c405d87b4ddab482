"""The errors that a component can meet."""


class StormWentAwayError(Exception):
    """The host has closed its end of a pipe."""

    def __init__(self) -> None:
        super().__init__("the host has gone away")


class Retry(Exception):
    """Raise this when the input is not at fault, as in an outage. It is tried again later."""


class EmitError(ValueError):
    """An emit cannot be sent as it is. Only Storm's own host makes `emit` itself raise this."""


class StateError(ValueError):
    """A stateful bolt has done something that cannot be saved."""


class SchemaMismatchError(TypeError):
    """A generated class is not the one for this stream of the running topology."""
