"""Compiles an emit for the fields of one stream, as `namedtuple` compiles a constructor.

An emit is most of the library's cost. Compiled, it is one call of Python with no loop. It takes a
list, a tuple or a dict with every field, and leaves all else, and every error, to `slow`.
"""

from __future__ import annotations

from typing import Any

from ..protocol.streams.checks import quick_test
from ..protocol.streams.stream import Output, WrittenRow
from ..protocol.streams.values import OPAQUE, SCALARS, SHORT_TEXT, Type, Types

# How much weight gathers before the outbox is told of it.
WEIGHT_STEP = 1 << 16

# The three ways to treat a value. A scalar cannot change, so the first leaves its checks to the
# codec, which does a whole column at once.
CHECK_LATER = f"""
            if type({{v}}) is str:
                if len({{v}}) >= {SHORT_TEXT}:
                    outbox.weigh(len({{v}}))
            elif {{v}}.bit_length() > 64 if type({{v}}) is int else type({{v}}) not in SCALARS:\
{{write}}"""
CHECK_NOW = """
            if not ({test}):{write}"""
PASS_ONLY_GOOD = """
            if not ({test}):
                break"""

# Two short cuts round `_WRITE`.
_PASSED_TIMESTAMP = """
                if (text := passed_on.timestamps.get(id({v}))) is not None:
                    {v} = text
                else:"""
_SIMPLE_RECORD = """
                if type({v}) is dict and len({v}) == {size} and {tests}:
                    {v} = {v}.copy()
                else:"""
_WRITE = f"""{{short_cut}}
                    {{v}} = {{writer}}.write({{v}}, {{guide!r}})
                    if types.weight > {WEIGHT_STEP}:
                        emitter.pass_weight_on()"""

# The heads of the two functions. Each is followed by `_BODY`.
SENDER = """
def make(route, slow):
  def emit(tup, tag):"""
BOLT_EMIT = """
def make():
  def emit(tup, stream=None, anchors=None, direct_task=None, need_task_ids=False):
    if (anchors is not None or direct_task is not None or need_task_ids or not bolt.auto_anchor
            or not (in_plain_code() or in_awaited_call())):
        return with_options(tup, stream, anchors, direct_task, need_task_ids)
    if stream is not None:
        return senders[stream](tup, tag)"""

_BODY = """
    while True:
        try:
            if type(tup) is list or type(tup) is tuple:
                ({row}) = tup
            elif {is_whole_dict}:
                ({row}) = ({by_name})
            elif isinstance(tup, tuple) and type(tup) is not WrittenRow:
                ({row}) = tup
            else:
                break{steps}
        except (KeyError, ValueError):
            break"""

# The two ways to add the emit to the outbox. The second is described in `flat_emits`.
_ADD_ENTRY = """
        emits.extend((route, ({row}), emitter.current if tag is CURRENT else tag))
        if outbox.asleep or len(emits) > outbox.room:
            outbox.attend()
        return None"""
_ADD_FLAT = """
        emits.{call}
        if outbox.due:
            outbox.attend()
        return None"""
_END = """
    return slow(tup, tag)
  return emit"""


def compile_maker(
    head: str, output: Output | None, step: str | None, flat: bool, **names: Any
) -> Any:
    """Returns the head's `make`. With no output or no step, every emit goes to `slow`."""
    passes_on = names["passed_on"] is not None
    body = _body(output, step, flat, names["types"], passes_on) if output and step else ""
    names.update(SCALARS=SCALARS, WrittenRow=WrittenRow)
    exec(compile(head + body + _END, "<conch emit>", "exec"), names)
    return names["make"]


def _body(output: Output, step: str, flat: bool, types: Types, passes_on: bool) -> str:
    columns = output.columns or ()
    names = [f"v{position}" for position in range(len(columns))]
    # The keys of the emitted dict, and of each flattened record in it.
    keys: dict[str, set[str]] = {"tup": set()}
    by_name = ""
    for column in columns:
        place = "tup"
        for key in column.path:
            keys.setdefault(place, set()).add(key)
            place += f"[{key!r}]"
        by_name += f"{place},"
    row = "".join(f"{name}," for name in names)
    return (_BODY + (_ADD_FLAT if flat else _ADD_ENTRY)).format(
        row=row,
        call="append(v0)" if len(names) == 1 else f"extend(({row}))",
        is_whole_dict=" and ".join(
            f"type({place}) is dict and len({place}) == {len(of)}" for place, of in keys.items()
        ),
        by_name=by_name,
        steps="".join(
            step.format(
                v=name,
                test=quick_test(column.type, name),
                write=_write(name, column.type, types, passes_on),
            )
            for name, column in zip(names, columns)
        ),
    )


def _write(name: str, type_: Type, types: Types, passes_on: bool) -> str:
    core = type_.get("optional", type_) if isinstance(type_, dict) else type_
    short_cut = ""
    if core == "timestamp" and passes_on:
        short_cut = _PASSED_TIMESTAMP.format(v=name)
    elif isinstance(core, dict) and (members := types.records.get(core.get("record", ""))):
        tests = [quick_test(member, f"{name}[{key!r}]") for key, member in members.items()]
        if not any(test.endswith("False") for test in tests):
            tests += [f"id({name}) not in passed_on.frozen"] * passes_on
            all_pass = " and ".join(f"({test})" for test in tests)
            short_cut = _SIMPLE_RECORD.format(v=name, size=len(members), tests=all_pass)
    writer = "passed_on" if passes_on and not types.holds(type_, OPAQUE) else "types"
    return _WRITE.format(v=name, short_cut=short_cut, writer=writer, guide=types.guide(type_))
