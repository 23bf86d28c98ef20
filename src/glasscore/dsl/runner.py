"""Launches a Program, through the same compiler and device as a user's kernel."""

import hashlib
import math
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import evaluate, variables_in
from glasscore.dsl.program import MAX_TENSOR_BYTES, Argument, Program
from glasscore.runtime import module
from glasscore.runtime.arrays import borrow
from glasscore.runtime.launch import Launch
from glasscore.toolchain import cache_dir
from glasscore.toolchain.files import replace_file

_POISON = 0xFF  # A NaN in every float type


class BuiltKernel:
    """Call it with one array for each item of tensor_list. It fills the outputs, and returns the launch."""

    def __init__(self, program: Program, source_file: Path | None = None, **options: Any) -> None:
        """`options` are those of glasscore.compile. With no file, the source is kept in the build cache."""
        self._program = program
        self._variables = program.variables
        options.setdefault("soc", program.soc)
        self._kernel = module.compile(source_file or _cached_source(program), **options)[program.entry]

    def __repr__(self) -> str:
        return f"<kernel {self._title()}>"

    def _title(self) -> str:
        return f"{self._program.name}({', '.join(each.name for each in self._program.arguments)})"

    def __call__(self, *arrays: Any, **scalars: float) -> Launch:
        """`scalars` are the values of the operator's `var`s that no shape shows."""
        program = self._program
        if len(arrays) != len(program.arguments):
            raise TypeError(f"{self._title()} takes {len(program.arguments)} arrays, but was given {len(arrays)}")
        pairs = list(zip(program.arguments, arrays, strict=True))
        counts = [self._count(*pair) for pair in pairs]
        values: dict[str, Any] = dict(scalars)
        for (argument, array), count in zip(pairs, counts, strict=True):
            _bind(argument, tuple(getattr(array, "shape", (count,))), values)
        for argument, count in zip(program.arguments, counts, strict=True):
            if count == 0:
                raise ValueError(f"{program.name}: {argument.name} was given no elements")
        self._check_values(values, scalars)
        for argument, count in zip(program.arguments, counts, strict=True):
            self._check_size(argument, count, values)
        blocks, workspace_bytes = evaluate(program.blocks, values), evaluate(program.workspace_bytes, values)
        tiling = [evaluate(size, values) for size in program.tiling.values()]
        extra: list[object] = [np.full(workspace_bytes, _POISON, np.uint8)] if program.workspace_bytes != 0 else []
        if tiling:
            layout = "".join("q" if size.dtype == "int64" else "f" for size in program.tiling.values())
            extra.append(struct.pack(layout + "0q" * ("q" in layout), *tiling))
        inputs = [borrow(array).address for argument, array in pairs if not argument.is_output]
        outputs = [array for argument, array in pairs if argument.is_output and borrow(array).address not in inputs]
        return self._kernel[blocks](*arrays, *extra, outputs=outputs)

    def _count(self, argument: Argument, array: Any) -> int:
        try:
            memory = borrow(array)
        except (TypeError, ValueError) as refusal:
            raise type(refusal)(f"{self._program.name}: {argument.name} {refusal}") from None
        accepted = ("bool", "int8", "uint8", "") if argument.dtype == "bool" else (argument.dtype,)
        if memory.dtype not in accepted and (memory.dtype, argument.dtype) != ("bool", "int8"):
            message = f"{argument.name} takes an array of {argument.dtype}, not of {memory.dtype or 'records'}"
            raise TypeError(f"{self._program.name}: {message}")
        if memory.size > MAX_TENSOR_BYTES:
            raise ValueError(f"{self._program.name}: {argument.name} is 4 GiB or more, which is past the limit")
        return memory.size // dtypes.size_of(argument.dtype)

    def _check_size(self, argument: Argument, count: int, values: Mapping[str, Any]) -> None:
        """Only the count is compared, since operators flatten and reshape what they are given."""
        shape = tuple(evaluate(extent, values) for extent in argument.shape)
        if math.prod(shape) != count:
            raise ValueError(
                f"{self._program.name}: {argument.name} has the shape {shape}, but was given {count} elements"
            )

    def _check_values(self, values: Mapping[str, Any], scalars: Mapping[str, Any]) -> None:
        program, variables = self._program, self._variables
        for name in scalars.keys() - {each.arguments[0] for each in variables}:
            raise TypeError(f"{self._title()} has no variable {name!r}")
        for each in variables:
            name, low, high, _ = each.arguments
            if name not in values:
                raise TypeError(f"{self._title()} also needs a value for {name!r}, as a keyword argument")
            if each.dtype == "int64" and not hasattr(values[name], "__index__"):
                raise TypeError(f"{self._title()} takes a whole number for {name}, not {values[name]!r}")
            if (low is not None and values[name] < low) or (high is not None and values[name] > high):
                reach = (
                    f"from {low} up" if high is None else f"up to {high}" if low is None else f"from {low} to {high}"
                )
                raise ValueError(f"{program.name} was built for {name} {reach}, not for {values[name]}")
        for requirement in program.requirements:
            if evaluate(requirement.margin, values) < 0:
                names = dict.fromkeys(each.arguments[0] for each in variables_in(requirement.margin))
                given = ", ".join(f"{name} = {values[name]}" for name in names)
                raise ValueError(f"{program.name}: with {given}, {requirement.complaint}")


def _bind(argument: Argument, shape: Sequence[int], values: dict[str, Any]) -> None:
    """Takes the values of an argument's variables from an array's shape."""
    for name, axis in argument.variables.items():
        if axis is None:
            values.setdefault(name, math.prod(shape) // argument.fixed_count)
        else:
            values.setdefault(name, shape[axis] if -axis <= len(shape) else 1)


def _cached_source(program: Program) -> Path:
    """A file named by its content, so that the build cache knows it again."""
    text = program.source.encode()
    path = cache_dir() / "dsl" / hashlib.sha256(text).hexdigest()[:24] / f"{program.name}.cpp"
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, text)
    return path
