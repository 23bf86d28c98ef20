"""From a framework's file to an offline model."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from glasscore.dsl.ir import dtypes
from glasscore.findings import GlasscoreError
from glasscore.models.graph.builder import Builder
from glasscore.models.graph.lowering import lower
from glasscore.models.graph.nodes import Graph, Node, Value
from glasscore.models.importers.foreign import ForeignGraph, ForeignInput, ForeignNode
from glasscore.models.importers.plugins import Plugins
from glasscore.models.library.catalog import BUILT_INS, BuiltInOperator
from glasscore.models.offline import OfflineModel
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.plan import Implementation
from glasscore.operators.registry import Registry, UnknownOperatorError, vendor_folders

MAX_FILE_BYTES = 2 << 30  # What a protocol buffer holds
_READERS = {"ONNX": "onnx", "TensorFlow": "tensorflow"}  # Each names an extra, and its module in importers/


@dataclass(frozen=True)
class Request:
    """What atc's options ask for."""

    shapes: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    input_format: str = "ND"
    half_inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()  # Each is a node's name, a colon and the index of its output; or else a tensor's name
    output_types: Mapping[str, str] = field(default_factory=dict)  # Under the empty name, for every float output
    half_products: bool = True


def convert(path: Path, framework: str, registry: Registry, request: Request) -> OfflineModel:
    """Raises GlasscoreError, which names every node that cannot be converted."""
    foreign = _read(path, framework)
    outputs = [foreign.tensor_named(name) for name in request.outputs] or foreign.outputs
    if not outputs:
        raise fault("usage", f"{path.name} has no outputs")
    importer = _Importer(foreign, registry, request)
    nodes = foreign.nodes_behind(outputs)
    inputs = importer.take_inputs({*outputs, *(name for node in nodes for name in node.inputs)})
    importer.take_nodes(nodes)
    results = importer.take_outputs(outputs, inputs)
    graph = Graph(path.stem, inputs, results, importer.builder.nodes)
    return lower(graph, registry.options, half_products=request.half_products, input_format=request.input_format)


def _read(path: Path, framework: str) -> ForeignGraph:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise fault("usage", f"{path} is over the limit of {MAX_FILE_BYTES >> 30} GiB for a model's file")
    extra = _READERS[framework]
    try:
        reader = import_module(f"glasscore.models.importers.{extra}_file")
    except ModuleNotFoundError as error:
        message = f"reading this {framework} model needs the Python package {error.name}"
        raise fault("environment", message, f"pip install {extra}") from None
    graph: ForeignGraph = reader.read(path)
    return graph


class _Importer:
    def __init__(self, foreign: ForeignGraph, registry: Registry, request: Request) -> None:
        self.builder = Builder(registry, request.half_products)
        self._foreign, self._registry, self._request = foreign, registry, request
        self._plugins = Plugins(vendor_folders(), foreign.framework, registry.options)
        self._values = {name: Value.constant(data) for name, data in foreign.constants.items()}

    def take_inputs(self, used: set[str]) -> dict[str, Value]:
        known = [each.name for each in self._foreign.inputs]
        for name in (*self._request.shapes, *self._request.half_inputs):
            if name not in known:
                raise fault("usage", f"the model has no input named {name}", f"its inputs are {', '.join(known)}")
        inputs = {}
        for each in self._foreign.inputs:
            if each.tensor in used or not self._request.outputs:
                is_half = each.name in self._request.half_inputs
                inputs[each.name] = Value(self._shape_of(each), "float16" if is_half else each.dtype)
                self.builder.name = each.name
                self._values[each.tensor] = self.builder.cast(inputs[each.name], each.dtype)
        return inputs

    def take_nodes(self, nodes: Sequence[ForeignNode]) -> None:
        """Past a node that fails, shapes are unknown, and only the types can be checked."""
        findings = []
        for node in nodes:
            try:
                self._take(node)
            except GlasscoreError as error:
                title = f"node {node.name} ({node.type})"
                findings += [replace(each, message=f"{title}: {each.message}") for each in error.findings]
        if findings:
            raise OperatorError(findings)

    def take_outputs(self, tensors: Sequence[str], inputs: Mapping[str, Value]) -> dict[str, Value]:
        types = {name and self._foreign.tensor_named(name): dtype for name, dtype in self._request.output_types.items()}
        for name in types.keys() - {"", *tensors}:
            raise fault("usage", f"--output_type names {name}, which is not an output")
        results: dict[str, Value] = {}
        for name in dict.fromkeys(tensors):
            self.builder.name, value = name, self._values[name]
            general = types.get("") if dtypes.is_float(value.dtype) else None
            value = self.builder.cast(value, types.get(name) or general or value.dtype)
            if value.data is not None or value in (*inputs.values(), *results.values()):
                copy = BuiltInOperator(BUILT_INS["Identity"], self._registry.options)
                self.builder.nodes.append(Node(name, copy, [[value]], (), [Value(value.shape, value.dtype)]))
                value = self.builder.nodes[-1].outputs[0]
            results[name] = value
        return results

    def _shape_of(self, tensor: ForeignInput) -> tuple[int, ...]:
        own, given = tensor.shape, self._request.shapes.get(tensor.name)
        if given is None:
            if own is None or min(own, default=0) < 0:
                example = ",".join(str(max(extent, 1)) for extent in own or (1, 16))
                advice = f'give it, as in --input_shape="{tensor.name}:{example}"'
                raise fault("usage", f"the model leaves the shape of its input {tensor.name} open", advice)
            return own
        if own is not None and len(own) != len(given):
            raise fault("usage", f"the input {tensor.name} has {len(own)} axes, but --input_shape gives {list(given)}")
        return given

    def _take(self, node: ForeignNode) -> None:
        plugged = self._plugins.parse(node)
        rule = None if plugged else self._foreign.rule_for(node)
        operator = None if rule else self._registry.find(plugged.type) if plugged else self._custom_operator(node)
        if any(name and name not in self._values for name in node.inputs):
            return
        self.builder.name = node.name
        inputs = [self._values[name] if name else None for name in node.inputs]
        if operator:
            results = self.builder.call(operator, inputs, (plugged or node).attributes_for(operator.prototype))
        else:
            assert rule
            results = rule.apply(self.builder, node, inputs)
        if missing := [name for name in node.outputs[len(results) :] if self._foreign.is_used(name)]:
            raise fault("unsupported", f"glasscore does not compute its output {missing[0]}")
        self._values |= zip(node.outputs, results, strict=False)

    def _custom_operator(self, node: ForeignNode) -> Implementation:
        """With no plugin, one of the node's own type. A built-in of that name may mean something else."""
        with contextlib.suppress(UnknownOperatorError):
            operator = self._registry.find(node.type)
            if node.is_custom or not isinstance(operator, BuiltInOperator):
                return operator
        advice = "install a custom operator of that type, or one with a parser plugin for it"
        raise fault("unsupported", "glasscore has no operator for it", advice)
