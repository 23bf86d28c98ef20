"""What testing and tuning need of an operator, however it is written."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from glasscore.findings import Finding, GlasscoreError
from glasscore.operators.execution import Array
from glasscore.operators.prototype import Port
from glasscore.runtime.options import RunOptions
from glasscore.testing.cases import Case, Shape, Tensor, numpy_dtype
from glasscore.testing.references import Outputs, Reference, Sample

BLOCKS = "blocks"  # Among a tuner's choices, the number of blocks


class Refusal(GlasscoreError):
    """The operator itself says that it does not take the call."""


class Signature(NamedTuple):
    """Names and dtypes that go together."""

    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]

    @property
    def dtypes(self) -> tuple[str, ...]:
        return tuple(each.dtype for each in (*self.inputs, *self.outputs))


@dataclass
class Binding:
    """A call that is ready to launch, any number of times."""

    names: Sequence[str]  # Of the outputs
    outputs: Outputs
    launch: Callable[[RunOptions], object]
    tiling: Mapping[str, Any] = field(default_factory=dict)  # Its fields that are one number
    findings: Sequence[Finding] = ()


# Gives the values that a tuner wants instead of the operator's own, from those.
Retile = Callable[[Mapping[str, Any]], Mapping[str, Any]]


class Subject(ABC):
    """Its methods raise GlasscoreError."""

    name: str
    options: RunOptions
    attribute_names: Sequence[str]

    @abstractmethod
    def attribute_values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """With the defaults."""

    @abstractmethod
    def inputs_for(self, reference: Reference, attributes: Collection[str]) -> list[Port]:
        """Those that the reference takes. `attributes` names the ones that the user gave."""

    @abstractmethod
    def signatures(self, inputs: Sequence[Port], wanted: Sequence[Sequence[str]]) -> list[Signature]:
        """`wanted` has lists of dtypes that a signature's must start with. With none, all are wanted."""

    @abstractmethod
    def complete(self, case: Case) -> Case:
        """A case from a file, with the operator's names for its tensors."""

    @abstractmethod
    def bind(self, case: Case, sample: Sample, retile: Retile | None) -> Binding:
        """Raises Refusal."""


def new_output(shape: Shape, dtype: str) -> Array:
    """Full of NaN, or of -1."""
    array = np.empty(shape, numpy_dtype(dtype))
    array.reshape(-1).view(np.uint8).fill(0xFF)
    return array
