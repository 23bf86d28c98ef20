"""Changes to the graph that leave it less to compute."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glasscore.models.folding import Array, evaluate
from glasscore.models.graph.nodes import Graph, Node, Value, readers_of
from glasscore.models.terms import Term

_TAKE_A_BIAS = ("Conv2D", "MatMul", "MatMulV2", "BatchMatMul", "BatchMatMulV2")
_SHIFTS = ("Add", "AddV2", "BiasAdd")
_SCALINGS = ("BNInfer", "BatchNorm")


def without_unused(graph: Graph) -> Graph:
    needed, nodes = set(graph.outputs.values()), []
    for node in reversed(graph.nodes):
        if needed.intersection(node.outputs):
            nodes.append(node)
            needed.update(node.sources())
    return replace(graph, nodes=nodes[::-1])


def with_biases_folded(graph: Graph) -> Graph:
    """A constant shift of each channel after a product becomes its bias, and a batch norm changes its filter too."""
    readers, results = readers_of(graph.nodes), set(graph.outputs.values())
    absorbed: set[Node] = set()
    nodes = []
    for node in (node for node in graph.nodes if node not in absorbed):
        while node.built_in and node.type in _TAKE_A_BIAS and node.outputs[0] not in results:
            follower, *others = readers[node.outputs[0]]
            joined = None if others else _absorbing(node, follower)
            if joined is None:
                break
            absorbed.add(follower)
            node = joined
        nodes.append(node)
    return replace(graph, nodes=nodes)


def _absorbing(product: Node, follower: Node) -> Node | None:
    result, (x, (weights,), bias) = product.outputs[0], product.inputs
    is_conv = product.type == "Conv2D"
    scales = is_conv and follower.type in _SCALINGS and follower.inputs[0] == [result] and weights.data is not None
    if not follower.built_in or not (scales or follower.type in _SHIFTS) or "float" not in result.dtype:
        return None
    constants = [value for value in (*follower.sources(), *bias) if value is not result]
    unchanged = (follower.outputs[0].shape, follower.outputs[0].dtype) == (result.shape, result.dtype)
    if not unchanged or any(value.data is None for value in constants):
        return None
    axis = product.attribute("data_format").index("C") if is_conv else result.ndim - 1
    channels = tuple(extent if at == axis else 1 for at, extent in enumerate(result.shape))
    if any(value.size not in (1, result.shape[axis]) or value.shape[-1:] not in ((), (value.size,)) for value in bias):
        return None
    start = np.broadcast_to(np.asarray(bias[0].data, np.float64).ravel() if bias else 0.0, result.shape[axis])
    shifted = _applied(follower, result, start.reshape(channels))
    if shifted.shape != channels:
        return None
    if scales:
        factors = _applied(follower, result, np.ones(channels)) - _applied(follower, result, np.zeros(channels))
        weights = Value.constant((np.asarray(weights.data) * factors.reshape(-1, 1, 1, 1)).astype(weights.dtype))
    inputs: Sequence[list[Value]] = x, [weights], [Value.constant(shifted.ravel().astype(np.float32))]
    return replace(product, inputs=list(inputs), outputs=follower.outputs)


def _applied(node: Node, source: Value, data: Array) -> Array:
    """What the node makes of `data` in the place of `source`, in float64."""
    assert node.built_in

    def term(value: Value) -> Term:
        return Term.constant(np.asarray(data if value is source else value.data, np.float64))

    (result,) = node.built_in.apply([[*map(term, group)] for group in node.inputs], node.attributes)
    return np.asarray(evaluate([result.plain])[0]).reshape(result.shape)
