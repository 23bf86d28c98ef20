"""Reads a frozen TensorFlow graph."""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")  # Or importing it prints about the CPU

import numpy as np
import tensorflow as tf
from google.protobuf.message import DecodeError

from glasscore.models.importers.foreign import ForeignGraph, ForeignInput, ForeignNode
from glasscore.models.importers.tensorflow_rules import RULES
from glasscore.operators.dtypes import DATA_TYPES
from glasscore.operators.faults import fault

_NOT_FROZEN = ("Variable", "VariableV2", "VarHandleOp", "ReadVariableOp")
_GIVE_NOTHING = ("NoOp", "Assert")


def read(path: Path) -> ForeignGraph:
    """Raises OperatorError, and OSError."""
    try:
        return _graph(tf.compat.v1.GraphDef.FromString(path.read_bytes()).node)
    except (DecodeError, ValueError, TypeError, KeyError) as error:
        advice = "it must be a GraphDef in binary, not a SavedModel"
        raise fault("usage", f"{path} cannot be read as a TensorFlow graph: {error}", advice) from None


def _graph(definitions: Any) -> ForeignGraph:
    sources = {each.name: tuple(_tensor(name) for name in each.input if name[:1] != "^") for each in definitions}
    counts: dict[str, int] = defaultdict(int)  # The file does not say how many outputs a node has
    for producer, _, index in (name.rpartition(":") for names in sources.values() for name in names):
        counts[producer] = max(counts[producer], int(index) + 1)
    inputs, constants, nodes = [], {}, []
    outputs: list[str] = []
    for each in definitions:
        attributes = {name: _plain(value) for name, value in each.attr.items()}
        if each.op in _NOT_FROZEN:
            advice = "freeze it first, with convert_variables_to_constants"
            raise fault("usage", f"the graph is not frozen: {each.name} is a variable", advice)
        if each.op == "Placeholder":
            inputs.append(_input(each.name, attributes))
        elif each.op == "Const":
            constants[_tensor(each.name)] = attributes["value"]
        elif each.op not in _GIVE_NOTHING:
            results = tuple(f"{each.name}:{index}" for index in range(counts[each.name] or 1))
            nodes.append(ForeignNode(each.name, each.op, sources[each.name], results, attributes, origin_type=each.op))
            outputs += [] if counts[each.name] else results
    return ForeignGraph("TENSORFLOW", inputs, constants, nodes, outputs, RULES)


def _tensor(name: str) -> str:
    return name if ":" in name else f"{name}:0"


def _input(name: str, attributes: dict[str, Any]) -> ForeignInput:
    if attributes["dtype"] not in DATA_TYPES:
        raise fault("unsupported", f"the input {name} is not a tensor of numbers")
    return ForeignInput(name, _tensor(name), attributes["dtype"], attributes.get("shape"))


def _plain(value: Any) -> Any:
    """A type becomes its name."""
    kind = value.WhichOneof("value")
    if kind == "list":
        return [*value.list.i, *value.list.f, *value.list.b, *(each.decode(errors="replace") for each in value.list.s)]
    if kind == "shape":
        return None if value.shape.unknown_rank else tuple(each.size for each in value.shape.dim)
    if kind == "tensor":
        return np.asarray(tf.make_ndarray(value.tensor))
    if kind == "type":
        return tf.as_dtype(value.type).name
    return value.s.decode(errors="replace") if kind == "s" else kind and getattr(value, kind)
