"""What the stages of one kernel share."""

from dataclasses import dataclass, field

from glasscore.chips import Chip
from glasscore.dsl.emit.text import Names
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic


@dataclass
class Scope:
    chip: Chip
    tiling: dict[Symbolic, str] = field(default_factory=dict)  # What the host works out for each launch
    _tensors: Names = field(default_factory=Names)
    _fields: Names = field(default_factory=Names)

    def name_of(self, tensor: Tensor) -> str:
        return self._tensors.of(tensor, tensor.given_name or tensor.kind, numbered=not tensor.given_name)

    def address_of(self, tensor: Tensor) -> str:
        return self.name_of(tensor) + "Addr"

    def number(self, size: Size, purpose: str) -> str:
        if isinstance(size, int):
            return str(size)
        return "tiling." + self.tiling.setdefault(size, self._fields.of(size, purpose.lower()))


@dataclass(frozen=True)
class StageCode:
    definition: list[str]
    type: str
    arguments: list[str]  # Of its constructor, after the pipe
    tasks: Size  # The most cores that it can keep busy
    on_cube: bool = False
