"""What C++ reads from a socket, as device/operators/channel.h describes it."""

import os
from collections.abc import Mapping
from typing import Any

from glasscore.operators.plan import Argument, Operand, OperandList, Plan, Workspace, list_header
from glasscore.operators.prototype import Call, Prototype

# A tuple is its items in a row. A list is its length, then its items.
Fields = int | str | bytes | tuple[Any, ...] | list[Any]
_NULL, _OPERAND, _OPERAND_LIST, _WORKSPACE, _CONSTANT = range(5)


def encode(fields: Fields) -> bytes:
    if isinstance(fields, list):
        return encode((len(fields), *fields))
    if isinstance(fields, tuple):
        return b"".join(map(encode, fields))
    data = b"%d" % fields if isinstance(fields, int) else os.fsencode(fields)
    return b"%d:%b" % (len(data), data)


def plan_fields(plan: Plan, prototype: Prototype, call: Call, host_values: Mapping[Operand, bytes]) -> Fields:
    """As device/operators/plan.cpp reads it. `host_values` are the inputs that the caller has no device memory for."""
    ports = {"input": prototype.inputs, "output": prototype.outputs}
    tensors = {"input": call.inputs, "output": call.outputs}

    def key(operand: Operand | OperandList) -> str:
        return f"{operand.role} {ports[operand.role][operand.port].name}"

    def argument_fields(argument: Argument) -> Fields:
        if isinstance(argument, Operand) and argument in host_values:
            argument = host_values[argument]
        if isinstance(argument, Operand):
            return _OPERAND, key(argument), argument.member, 0, b""
        if isinstance(argument, OperandList):
            return _OPERAND_LIST, key(argument), 0, 0, list_header(tensors[argument.role][argument.port])
        if isinstance(argument, Workspace):
            return _WORKSPACE, "", argument.offset, argument.bytes, b""
        return (_NULL, "", 0, 0, b"") if argument is None else (_CONSTANT, "", 0, 0, argument)

    fills = [(key(to), to.member, call.outputs[to.port][to.member].bytes, item) for to, item in plan.fills.items()]
    steps = [
        (
            str(step.module.path),
            step.module.units[0],
            step.kernel,
            step.block_dim,
            [*map(argument_fields, step.arguments)],
        )
        for step in plan.steps
    ]
    return plan.workspace_bytes, fills, steps
