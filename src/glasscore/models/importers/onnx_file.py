"""Reads an ONNX file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from onnx import AttributeProto, helper, numpy_helper
from onnx.checker import ValidationError

from glasscore.models.importers.foreign import ForeignGraph, ForeignInput, ForeignNode
from glasscore.models.importers.onnx_rules import RULES
from glasscore.operators.dtypes import DATA_TYPES
from glasscore.operators.faults import fault

_OWN_DOMAIN = "ai.onnx"
_OLDEST_OPSET = 7  # Before it, broadcasting had rules of its own
_JSON_KEYS = {
    AttributeProto.FLOAT: "f",
    AttributeProto.INT: "i",
    AttributeProto.STRING: "s",
    AttributeProto.FLOATS: "floats",
    AttributeProto.INTS: "ints",
    AttributeProto.STRINGS: "strings",
}


def read(path: Path) -> ForeignGraph:
    """Raises OperatorError, and OSError."""
    try:
        model = onnx.load(path, format="protobuf")  # It refuses external data outside the file's folder
        graph = model.graph
        versions = {each.domain or _OWN_DOMAIN: each.version for each in model.opset_import}
        constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        inputs = [_input(each) for each in graph.input if each.name not in constants]
        nodes = [_node(node, index, versions) for index, node in enumerate(graph.node)]
    except (DecodeError, ValidationError, ValueError, TypeError, KeyError) as error:
        raise fault("usage", f"{path} cannot be read as an ONNX model: {error}") from None
    if versions.get(_OWN_DOMAIN, _OLDEST_OPSET) < _OLDEST_OPSET:
        raise fault(
            "unsupported", f"{path.name} is of opset {versions[_OWN_DOMAIN]}; glasscore reads {_OLDEST_OPSET} and up"
        )
    return ForeignGraph("ONNX", inputs, constants, nodes, [each.name for each in graph.output], RULES)


def _input(info: onnx.ValueInfoProto) -> ForeignInput:
    tensor = info.type.tensor_type
    dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type).name if tensor.elem_type else ""
    if dtype not in DATA_TYPES:
        raise fault("unsupported", f"the input {info.name} is not a tensor of numbers")
    shape = tuple(each.dim_value if each.dim_value > 0 else -1 for each in tensor.shape.dim)
    return ForeignInput(info.name, info.name, dtype, shape if tensor.HasField("shape") else None)


def _node(node: onnx.NodeProto, index: int, versions: Mapping[str, int]) -> ForeignNode:
    domain = node.domain or _OWN_DOMAIN
    version = versions.get(domain, 1)
    attributes = {each.name: _plain(helper.get_attribute_value(each)) for each in node.attribute}
    described = [_described(each, attributes[each.name]) for each in node.attribute if each.type in _JSON_KEYS]
    return ForeignNode(
        name=node.name or f"{node.op_type}_{index}",
        type=node.op_type,
        inputs=tuple(node.input),
        outputs=tuple(node.output),
        attributes=attributes,
        origin_type=f"{domain}::{version}::{node.op_type}",
        version=version,
        is_custom=domain != _OWN_DOMAIN,
        plugin_attributes={"attribute": json.dumps({"attribute": described})} if described else {},
    )


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_plain, value)]
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _described(attribute: AttributeProto, value: Any) -> dict[str, Any]:
    """As the vendor's parser gives it to a plugin, where one float is text."""
    shown = repr(value) if attribute.type == AttributeProto.FLOAT else value
    return {"name": attribute.name, "type": attribute.type, _JSON_KEYS[attribute.type]: shown}
