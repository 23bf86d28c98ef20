"""What an operator decides for one call: which kernels run, on how many blocks, and with what arguments."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from glasscore.findings import Finding
from glasscore.operators.prototype import Call, Operands, Prototype, TensorSpec
from glasscore.toolchain import Artifact

Role = Literal["input", "output"]
_RANK_OF_NO_SHAPES = 0


@dataclass(frozen=True)
class Operand:
    """One of the call's tensors."""

    role: Role
    port: int
    member: int = 0


@dataclass(frozen=True)
class OperandList:
    """All the tensors of a dynamic port, as ListTensorDesc reads them: `list_header`, then their addresses."""

    role: Role
    port: int


@dataclass(frozen=True)
class Workspace:
    """A part of the call's workspace. It starts unwritten, and keeps its contents from step to step."""

    offset: int
    bytes: int


# Bytes are put in device memory, and the kernel gets their address. None is a null pointer.
Argument = Operand | OperandList | Workspace | bytes | None


@dataclass(frozen=True)
class Step:
    module: Artifact  # From build_module, of one source
    kernel: str
    block_dim: int
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    workspace_bytes: int = 0
    fills: Mapping[Operand, bytes] = field(default_factory=dict)  # Outputs, and the element that they start full of
    warnings: tuple[Finding, ...] = ()
    tiling_layout: Mapping[str, Any] | None = None  # Of the last argument, if that is a struct with known fields
    # For people to read:
    tiling: Mapping[str, Any] = field(default_factory=dict)
    tiling_data: bytes = b""
    tiling_key: int = 0


class Implementation(ABC):
    """An operator, for one chip and one set of options. Its methods raise GlasscoreError."""

    prototype: Prototype

    @abstractmethod
    def infer(self, call: Call) -> Operands:
        """The outputs of a call that has none yet."""

    @abstractmethod
    def plan(self, call: Call) -> Plan:
        """For a call with its outputs. Compiles whatever is not in the cache."""


def list_header(tensors: Sequence[TensorSpec]) -> bytes:
    """The offset of the addresses, then each tensor's rank, index and shape. Shapes of unequal rank are left out."""
    if len({len(tensor.shape) for tensor in tensors}) == 1 and tensors[0].shape:
        words = [word for at, tensor in enumerate(tensors) for word in (at << 32 | len(tensor.shape), *tensor.shape)]
    else:
        words = [len(tensors) << 32 | _RANK_OF_NO_SHAPES, 0xFFFFFFFF]
    return struct.pack(f"<{len(words) + 1}Q", 8 * (len(words) + 1), *words)
