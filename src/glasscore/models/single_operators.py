"""Models of one operator: how one is made, and how a call finds its own among several."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from glasscore.findings import Finding
from glasscore.models.offline import Keeper, OfflineModel, ShapeRange, Task, own_places
from glasscore.operators.faults import OperatorError
from glasscore.operators.plan import Implementation, Plan, Workspace
from glasscore.operators.prototype import Call, Operands, Port, Prototype, TensorSpec
from glasscore.operators.registry import Registry
from glasscore.runtime.options import RunOptions

Part = Literal["type", "inputs", "outputs", "attributes"]
Tensors = Sequence[TensorSpec | None]  # In a row, as ACL takes them; None for an optional one that is absent
_NEAREST_LAST: tuple[Part, ...] = ("type", "inputs", "outputs", "attributes")
_ANY_RANK = (-2,)


class Mismatch(OperatorError):
    """The call does not suit the operator, or any of the models. `part` is what does not."""

    def __init__(self, part: Part, message: str, advice: str = "") -> None:
        super().__init__([Finding("bad-parameter", "error", message, advice, fatal=True)])
        self.part = part


def call_of(prototype: Prototype, inputs: Tensors, outputs: Tensors, attributes: Mapping[str, Any]) -> Call:
    """As with CANN, an attribute that the operator does not declare is ignored. Raises Mismatch."""
    operands = _by_port(prototype, "inputs", inputs), _by_port(prototype, "outputs", outputs)
    given = {each.name: attributes[each.name] for each in prototype.attributes if each.name in attributes}
    for each in prototype.attributes:
        if each.type == "bool" and given.get(each.name) in (0, 1):
            given[each.name] = bool(given[each.name])
    try:
        return Call(operands[0], prototype.attribute_values(given), operands[1])
    except (TypeError, OverflowError) as error:
        raise Mismatch("attributes", str(error)) from None


def single_operator_model(
    operator: Implementation, call: Call, options: RunOptions, shape_ranges: Sequence[ShapeRange] = ()
) -> OfflineModel:
    """Raises GlasscoreError."""
    prototype = operator.prototype
    prototype.combinations_for(call)
    model = OfflineModel(options.chip.name, prototype, call, (), is_single_operator=True)
    if any(_is_open(port, tensor) for port, tensor in prototype.tensors_of(call)):
        return replace(model, shape_ranges=tuple(shape_ranges))
    plan = operator.plan(call)
    task = Task(prototype.type, Keeper().keep(plan.steps), *own_places(call), Workspace(0, plan.workspace_bytes))
    return replace(model, tasks=(task,), workspace_bytes=plan.workspace_bytes, fills=plan.fills, warnings=plan.warnings)


def find_model(
    models: Iterable[OfflineModel],
    op_type: str,
    inputs: Tensors,
    outputs: Tensors,
    attributes: Mapping[str, Any],
    registry: Registry,
) -> tuple[Prototype, Call, Plan]:
    """One with a kernel of its own comes before an open one. Raises Mismatch, and GlasscoreError."""
    advice = "convert it with `atc --singleop`, and give the folder to aclopSetModelDir"
    nearest = Mismatch("type", f"no model of the operator {op_type} is loaded", advice)
    candidates = [model for model in models if model.is_single_operator and model.prototype.type == op_type]
    for model in sorted(candidates, key=lambda model: model.is_open):
        try:
            call = call_of(model.prototype, inputs, outputs, attributes)
            _compare(model, call)
        except Mismatch as mismatch:
            nearest = max(nearest, mismatch, key=lambda each: _NEAREST_LAST.index(each.part))
            continue
        if not model.is_open:
            return model.prototype, model.call, model.plan(registry.options)
        model.check_chip(registry.options.chip)
        operator = registry.find(op_type)
        constants = _flat(model.call.inputs)
        known = [t and replace(t, value=t.value or own.value) for t, own in _paired(inputs, constants)]
        call = call_of(operator.prototype, known, outputs, attributes)
        return operator.prototype, call, operator.plan(call)
    raise nearest


def described(tensors: Iterable[TensorSpec]) -> str:
    return ", ".join(f"{each.dtype}{list(each.shape)} {each.format}".rstrip() for each in tensors) or "none"


def _paired(given: Tensors, own: Sequence[TensorSpec]) -> Iterable[tuple[TensorSpec | None, TensorSpec]]:
    """Each given tensor with the model's. One that is absent has none, so any stands in."""
    remaining = iter(own)
    return [(each, own[0] if each is None else next(remaining)) for each in given]


def _by_port(prototype: Prototype, part: Literal["inputs", "outputs"], tensors: Tensors) -> Operands:
    ports: Sequence[Port] = getattr(prototype, part)
    dynamic = sum(port.kind == "dynamic" for port in ports)
    members = max(len(tensors) - (len(ports) - dynamic), 0) // max(dynamic, 1)  # Dynamic ports share alike
    groups, taken = [], 0
    for port in ports:
        count = members if port.kind == "dynamic" else 1
        groups.append(tuple(tensor for tensor in tensors[taken : taken + count] if tensor is not None))
        taken += count
        if not groups[-1] and port.kind != "optional":
            raise Mismatch(part, f"{prototype} needs the {part[:-1]} {port.name}")
    if any(tensors[taken:]):
        raise Mismatch(part, f"{prototype} cannot take {len(tensors)} {part}")
    return tuple(groups)


def _is_open(port: Port, tensor: TensorSpec) -> bool:
    return min(tensor.shape, default=0) < 0 or (port.is_read_by_host and tensor.value is None)


def _flat(operands: Operands) -> list[TensorSpec]:
    return [tensor for group in operands for tensor in group]


def _compare(model: OfflineModel, call: Call) -> None:
    op_type, ranges = model.prototype.type, iter(model.shape_ranges)
    advice = "add this call to the file that `atc --singleop` converts"
    parts: tuple[Part, ...] = ("inputs", "outputs")
    for part in parts:
        own, given = getattr(model.call, part), getattr(call, part)
        same_counts = [*map(len, own)] == [*map(len, given)]
        pairs = zip(_flat(own), _flat(given), strict=False)
        if not (same_counts and all(_suits(*pair, next(ranges, ())) for pair in pairs)):
            message = f"no model of {op_type} has the {part} {described(_flat(given))}"
            raise Mismatch(part, message, f"one has {described(_flat(own))}; {advice}")
    for attribute, own, given in zip(model.prototype.attributes, model.call.attributes, call.attributes, strict=True):
        if not _are_equal(own, given):
            message = f"no model of {op_type} with these tensors has {attribute.name} = {given!r}"
            raise Mismatch("attributes", message, f"one has {own!r}; {advice}")


def _suits(own: TensorSpec, given: TensorSpec, limits: ShapeRange) -> bool:
    if own.dtype != given.dtype or given.format not in ("", own.format):
        return False
    if None not in (own.value, given.value) and own.value != given.value:
        return False
    if own.shape == _ANY_RANK or len(own.shape) != len(given.shape):
        return own.shape == _ANY_RANK
    for wanted, extent, (least, most) in zip(
        own.shape, given.shape, limits or [(0, -1)] * len(own.shape), strict=False
    ):
        if extent != wanted and not (wanted < 0 and least <= extent and (most < 0 or extent <= most)):
            return False
    return True


def _are_equal(own: Any, given: Any) -> bool:
    """A caller's floats have been through float32."""
    if isinstance(own, tuple):
        return len(own) == len(given) and all(map(_are_equal, own, given))
    return math.isclose(own, given, rel_tol=2**-23) if isinstance(own, float) else bool(own == given)
