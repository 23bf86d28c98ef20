"""The class of tensors."""

from glasscore.dsl.ir.graph import Tensor
