"""Tiling keys that stand for template arguments, as ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL declare them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from glasscore.operators.dtypes import DATA_TYPES, dtype_numbered

INVALID_KEY = (1 << 64) - 1
_LISTED, _ANY_OF_A_PORT = 1, 0x10000  # As in template_argument.h
_MAX_VALUES_IN_A_RANGE = 1 << 16


class Instance(NamedTuple):
    arguments: tuple[str, ...]  # In C++
    kernel_type: int | None  # As in KernelMetaType


class _Parameter(NamedTuple):
    kind: str
    name: str
    bits: int
    values: list[int]

    def allows(self, value: int) -> bool:
        return value in self.values or (self.kind in ("type", "number") and max(self.values) >= _ANY_OF_A_PORT)


class TemplateKeys:
    def __init__(self, said: Mapping[str, Any]) -> None:
        self.op_type: str = said["type"]
        self._parameters = [_parameter(*each) for each in said["parameters"]]
        self._selections = [[_parameter(*each) for each in selection] for selection in said["selections"]]

    def encode(self, arguments: Sequence[int]) -> int:
        if self._selection_of(arguments) is None:
            return INVALID_KEY
        key = 0
        for parameter, value in reversed(list(zip(self._parameters, arguments, strict=True))):
            code = parameter.values.index(value) if parameter.kind == "uint" else value
            key = key << parameter.bits | code % (1 << parameter.bits)
        return key & INVALID_KEY

    def decode(self, key: int) -> Instance | None:
        """None if no selection has this key."""
        arguments, rest = [], key
        for parameter in self._parameters:
            rest, code = divmod(rest, 1 << parameter.bits)
            arguments += parameter.values[code : code + 1] if parameter.kind == "uint" else [code]
        selection = self._selection_of(arguments)
        if rest or selection is None:
            return None
        pairs = list(zip(self._parameters, arguments, strict=True))
        types = [value for parameter, value in pairs if parameter.kind == "kernel_type"]
        types += [each.values[0] for each in selection if each.kind == "kernel_type"]
        spelled = (
            DATA_TYPES[dtype_numbered(value)].kernel_type if p.kind == "type" else str(value) for p, value in pairs
        )
        return Instance(tuple(spelled), next(iter(types), None))

    def describe(self, arguments: Sequence[int]) -> str:
        if len(arguments) != len(self._parameters):
            return f"{len(arguments)} arguments for {len(self._parameters)} parameters"
        return ", ".join(f"{each.name}={value}" for each, value in zip(self._parameters, arguments, strict=True))

    def _selection_of(self, arguments: Sequence[int]) -> list[_Parameter] | None:
        if len(arguments) != len(self._parameters) or not all(map(_Parameter.allows, self._parameters, arguments)):
            return None
        named = {parameter.name: value for parameter, value in zip(self._parameters, arguments, strict=True)}
        fitting = (each for each in self._selections if all(p.allows(named[p.name]) for p in each if p.name in named))
        return next(fitting, None)


def _parameter(kind: str, name: str, bits: int, values: list[int]) -> _Parameter:
    if kind == "uint":
        mode, *values = values
        if mode != _LISTED and values:
            ends, listed = values[1 : 1 + 2 * values[0]], values[1 + 2 * values[0] :]
            ranges = (range(low, high + 1) for low, high in zip(ends[::2], ends[1::2], strict=False))
            values = [*(value for each in ranges for value in each[:_MAX_VALUES_IN_A_RANGE]), *listed]
    return _Parameter(kind, name, bits, values)
