"""A compiled graph: its Ascend C, and all that a launch needs to know."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.bounds import Requirement
from glasscore.dsl.ir.sizes import Size, Symbolic, from_json, to_json, variables_in

MAX_TENSOR_BYTES = (1 << 32) - 1  # A copy's strides have 32 bits


@dataclass(frozen=True)
class Argument:
    name: str
    dtype: str
    shape: tuple[Size, ...]
    is_output: bool

    @property
    def fixed_count(self) -> int:
        return math.prod(extent for extent in self.shape if isinstance(extent, int))

    @property
    def variables(self) -> dict[str, int | None]:
        """Those that an array shows, each with its axis, counted from the end. A lone one follows from the count."""
        unknown = {axis: each for axis, each in enumerate(self.shape, -len(self.shape)) if isinstance(each, Symbolic)}
        return {
            each.arguments[0]: axis if len(unknown) > 1 else None
            for axis, each in unknown.items()
            if each.function == "variable"
        }


@dataclass(frozen=True)
class Program:
    """The kernel takes the arguments, then a workspace if it needs one, then a struct if `tiling` has fields."""

    name: str
    soc: str
    source: str
    arguments: tuple[Argument, ...]
    blocks: Size
    workspace_bytes: Size
    tiling: Mapping[str, Symbolic]
    patterns: tuple[str, ...]  # Of its stages
    requirements: tuple[Requirement, ...] = ()

    @property
    def variables(self) -> list[Symbolic]:
        """Each that a launch needs a value for."""
        extents = (extent for each in self.arguments for extent in each.shape)
        margins = (each.margin for each in self.requirements)
        sizes = [*self.tiling.values(), *extents, *margins, self.blocks, self.workspace_bytes]
        return list(dict.fromkeys(each for size in sizes for each in variables_in(size)))

    @property
    def entry(self) -> str:
        return entry_of(self.name)

    def to_json(self) -> dict[str, Any]:
        """All but the source."""
        arguments = [
            {"name": each.name, "dtype": each.dtype, "shape": [*map(to_json, each.shape)], "output": each.is_output}
            for each in self.arguments
        ]
        return {
            "name": self.name,
            "soc": self.soc,
            "arguments": arguments,
            "blocks": to_json(self.blocks),
            "workspace_bytes": to_json(self.workspace_bytes),
            "tiling": {name: to_json(size) for name, size in self.tiling.items()},
            "patterns": list(self.patterns),
            "requirements": [
                {"margin": to_json(each.margin), "complaint": each.complaint} for each in self.requirements
            ],
        }

    @staticmethod
    def from_json(data: Mapping[str, Any], source: str) -> "Program":
        """Raises KeyError, TypeError or ValueError for what to_json cannot have written."""
        arguments = tuple(
            Argument(str(each["name"]), each["dtype"], (*map(from_json, each["shape"]),), bool(each["output"]))
            for each in data["arguments"]
        )
        tiling = {name: from_json(size) for name, size in dict(data["tiling"]).items()}
        fields = {name: size for name, size in tiling.items() if isinstance(size, Symbolic) and name.isidentifier()}
        if fields != tiling or any(each.dtype not in dtypes.C_TYPES for each in arguments):
            raise ValueError("a dtype or a tiling field is wrong")
        sizes = from_json(data["blocks"]), from_json(data["workspace_bytes"])
        requirements = (Requirement(from_json(each["margin"]), str(each["complaint"])) for each in data["requirements"])
        name, soc, patterns = str(data["name"]), str(data["soc"]), (*data["patterns"],)
        return Program(name, soc, source, arguments, *sizes, fields, patterns, (*requirements,))


def entry_of(name: str) -> str:
    """The kernel's function. The suffix is TBE's, and keeps a name such as `exp` clear of C's own."""
    return f"{name}__kernel0"
