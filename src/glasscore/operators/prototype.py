"""What an operator takes and gives, wherever it was defined, and one call of it."""

import numbers
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from glasscore.findings import Location
from glasscore.operators.dtypes import DATA_TYPES, PLAIN_FORMATS
from glasscore.operators.faults import fault

Kind = Literal["required", "optional", "dynamic"]
MAX_RANK = 25
_MAX_COMBINATIONS_SHOWN = 12
_MAX_STEM = 60  # So that the names of an operator's files stay legal
_ITEM_TYPES: dict[str, tuple[type, Any]] = {  # What is taken, and what it becomes
    "bool": (bool, bool),
    "int": (numbers.Integral, int),
    "float": (numbers.Real, float),
    "string": (str, str),
}


@dataclass(frozen=True)
class TensorSpec:
    """A tensor less its memory."""

    shape: tuple[int, ...]
    dtype: str
    format: str = ""  # Empty for whichever the operator lists
    value: bytes | None = None  # Only where the host may read it
    origin_shape: tuple[int, ...] | None = None  # Where the format changes the shape

    @property
    def bytes(self) -> int:
        return DATA_TYPES[self.dtype].bytes_of(self.shape)


# For each input, or each output, its tensors: none for an absent one, and any number for a dynamic one.
Operands = tuple[tuple[TensorSpec, ...], ...]


@dataclass(frozen=True)
class Call:
    inputs: Operands
    attributes: tuple[Any, ...]  # From Prototype.attribute_values
    outputs: Operands = ()  # Empty until they are inferred or given


@dataclass(frozen=True)
class Port:
    """An input or an output. Entry i of every port's `dtypes` and `formats` is one combination; none means any."""

    name: str
    dtypes: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    kind: Kind = "required"
    form: Literal["tensor", "scalar", "scalar_list"] = "tensor"  # In which a caller gives it
    converted_to: str = ""  # For a scalar: a dtype, or the name of the input whose dtype it takes
    value_depend: bool = False  # Inference or tiling reads its data
    strided: Literal["refused", "copied", "ignored"] = "refused"  # What becomes of a tensor with gaps
    version: int = 0  # Of the aclnn functions, from which they take it
    where: Location | None = None

    @property
    def is_read_by_host(self) -> bool:
        return self.value_depend or self.form != "tensor"


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # bool, int, float or string, after `list_` for each level of lists
    default: Any = None  # None if it is required
    version: int = 0

    @property
    def depth(self) -> int:
        return self.type.count("list_")

    @property
    def item_type(self) -> str:
        return self.type.rpartition("_")[2]

    @property
    def empty_value(self) -> Any:
        """The default of an optional one that states none."""
        return () if self.depth else _ITEM_TYPES[self.item_type][1]()

    def convert(self, value: Any) -> Any:
        """Lists become tuples. Raises TypeError and OverflowError."""
        return self._convert(value, self.depth)

    def _convert(self, value: Any, depth: int) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value
        if depth and isinstance(value, list | tuple | range):
            return tuple(self._convert(item, depth - 1) for item in value)
        taken, stored = _ITEM_TYPES[self.item_type]
        if depth or not isinstance(value, taken):
            raise TypeError(f"the attribute {self.name} takes {self.type.replace('_', ' of ')}, not {value!r}")
        result = stored(value)
        if isinstance(result, int) and not -(1 << 63) <= result < 1 << 63:
            raise OverflowError(f"the attribute {self.name} is an int64: {value} does not fit")
        return result


@dataclass(frozen=True)
class Prototype:
    type: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]  # One that has an input's name is that input, changed in place
    attributes: tuple[Attribute, ...] = ()
    strict_formats: bool = False  # NCHW and the like do not pass for ND
    where: Location | None = None

    def __str__(self) -> str:
        inputs = [port.name + {"optional": "=None", "dynamic": "[...]"}.get(port.kind, "") for port in self.inputs]
        attributes = [each.name + ("" if each.default is None else f"={each.default!r}") for each in self.attributes]
        outputs = ", ".join(port.name for port in self.outputs) or "None"
        return f"{self.type}({', '.join([*inputs, *['*'] * bool(attributes), *attributes])}) -> {outputs}"

    def input_of(self, output: Port) -> int | None:
        """The place of the input that this output changes in place."""
        return next((index for index, port in enumerate(self.inputs) if port.name == output.name), None)

    def attribute_values(self, given: Mapping[str, Any]) -> tuple[Any, ...]:
        """In order, with defaults for those that are missing or None. Raises TypeError and OverflowError."""
        if unknown := sorted(given.keys() - {each.name for each in self.attributes}):
            raise TypeError(f"{self} has no input or attribute named {unknown[0]}")
        values = [each.default if given.get(each.name) is None else given[each.name] for each in self.attributes]
        for attribute, value in zip(self.attributes, values, strict=True):
            if value is None:
                raise TypeError(f"{self} needs the attribute {attribute.name}")
        return tuple(attribute.convert(value) for attribute, value in zip(self.attributes, values, strict=True))

    def combinations_for(self, call: Call) -> list[int]:
        """Those that fit the call's tensors, best first. Raises OperatorError if there is none."""
        given = list(self.tensors_of(call))
        count = max((len(port.dtypes) for port in (*self.inputs, *self.outputs)), default=0) or 1
        typed = [at for at in range(count) if all(port.dtypes[at : at + 1] in ((), (t.dtype,)) for port, t in given)]
        exact = [at for at in typed if all(_fits(port, at, tensor, exactly=True) for port, tensor in given)]
        if not (exact or self.strict_formats):
            exact = [at for at in typed if all(_fits(port, at, tensor, exactly=False) for port, tensor in given)]
        if exact:
            return exact
        raise self._unlisted(given, count, with_formats=bool(typed))

    def settle_formats(self, call: Call, combination: int) -> Call:
        """The call, with the combination's format for each tensor."""

        def settled(ports: Sequence[Port], operands: Operands) -> Operands:
            return tuple(
                tuple(replace(t, format=port.formats[combination] if port.formats else t.format or "ND") for t in group)
                for port, group in zip(ports, operands, strict=False)
            )

        return Call(settled(self.inputs, call.inputs), call.attributes, settled(self.outputs, call.outputs))

    def tensors_of(self, call: Call) -> Iterator[tuple[Port, TensorSpec]]:
        for port, tensors in zip((*self.inputs, *self.outputs), (*call.inputs, *call.outputs), strict=False):
            yield from ((port, tensor) for tensor in tensors)

    def _unlisted(self, given: list[tuple[Port, TensorSpec]], count: int, *, with_formats: bool) -> Exception:
        def entry(port: Port, dtype: str, layout: str) -> str:
            return f"{port.name}: {dtype}" + (f" {layout}" if with_formats and layout else "")

        ports = [port for port in dict.fromkeys(port for port, _ in given) if port.dtypes]
        rows = dict.fromkeys(
            ", ".join(entry(port, port.dtypes[at], "".join(port.formats[at : at + 1])) for port in ports)
            for at in range(count)
        )
        shown = [*list(rows)[:_MAX_COMBINATIONS_SHOWN], *["..."] * (len(rows) > _MAX_COMBINATIONS_SHOWN)]
        call = ", ".join(dict.fromkeys(entry(port, tensor.dtype, tensor.format) for port, tensor in given))
        culprit = next((port for port, tensor in given if port.dtypes and tensor.dtype not in port.dtypes), None)
        where = culprit.where if culprit else self.where
        return fault("unlisted-dtype", f"{self.type} does not list ({call})", "\n".join(["it takes:", *shown]), where)


def snake_case(op_type: str) -> str:
    """The name of the operator's files and of its kernel. As with the vendor's tools, Conv2D gives conv2_d."""
    return re.sub(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op_type).lower()


def custom_type(name: str) -> str:
    """An operator's type for any text: LeakyReluCustom for leaky_relu. The suffix keeps clear of built-in names."""
    words = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))
    stem = words.lstrip("0123456789").removesuffix("Custom")[:_MAX_STEM] or "My"
    return f"{stem[0].upper()}{stem[1:]}Custom"


def _fits(port: Port, combination: int, tensor: TensorSpec, *, exactly: bool) -> bool:
    if not port.formats or tensor.format in ("", port.formats[combination]):
        return True
    return not exactly and {tensor.format, port.formats[combination]} <= PLAIN_FORMATS
