"""Moves element-wise work from after a concat or a padding to before it, so that the joined tensor is written once."""

from collections.abc import Sequence

from glasscore.dsl.ir import ops
from glasscore.dsl.ir.bounds import never_negative
from glasscore.dsl.ir.graph import ELEMENTWISE, Tensor, rewrite, tensors_behind

_MOST_PIECES = 8  # Each gets its own copy of the work


def sink_joins(outputs: Sequence[Tensor]) -> list[Tensor]:
    # By name, which rewriting keeps: what must be whole in GM anyway, if it is a join.
    needed = {each.name for node in tensors_behind(outputs) if node.kind not in ELEMENTWISE for each in node.inputs}

    def is_movable(node: Tensor) -> bool:
        if node.kind != "assemble" or len(node.inputs) > _MOST_PIECES or node.name in needed:
            return False
        # An empty piece would lie outside the other operands.
        return all(never_negative(extent - 1) for piece in node.inputs for extent in piece.dims)

    def rule(node: Tensor) -> Tensor:
        join = next(filter(is_movable, node.inputs), None)
        if node.kind not in ELEMENTWISE or join is None:
            return node
        pieces = [
            Tensor(node.kind, piece.dims, node.dtype, [_part(each, join, at) for each in node.inputs], **node.attrs)
            for at, piece in enumerate(join.inputs)
        ]
        result = Tensor("assemble", node.dims, node.dtype, pieces, **join.attrs)
        for each in (*pieces, result):
            each.name, each.given_name, each.line = node.name, node.given_name, node.line
        return result

    return rewrite(outputs, rule)


def _part(operand: Tensor, join: Tensor, at: int) -> Tensor:
    """The elements of the operand that lie where a piece of the join does."""
    dims, place = join.inputs[at].dims, join.attrs["places"][at]
    if operand.kind == "assemble":
        for piece, own_place in zip(operand.inputs, operand.attrs["places"], strict=True):
            if (piece.dims, own_place) == (dims, place):
                return piece
    return ops.view(operand, dims, *place)
