"""Chooses the kernels of a single operator's call, for device/operators/single_operator.cpp."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from glasscore.models.acl_requests import AclError, Json, model_at, model_in, refusal
from glasscore.models.acl_requests import error_code as error_code
from glasscore.models.offline import OfflineModel
from glasscore.models.single_operators import Mismatch, Tensors, call_of, find_model, single_operator_model
from glasscore.operators.dtypes import DATA_TYPES, PLAIN_FORMATS, dtype_numbered, format_numbered
from glasscore.operators.plan import Operand, Plan, Role
from glasscore.operators.prototype import Call, Operands, Prototype, TensorSpec
from glasscore.operators.registry import Registry
from glasscore.operators.server import Answer
from glasscore.operators.wire import Fields, plan_fields

_MODEL_PATTERNS = ("*.om", "*/*.om", "*/*/*.om")
_MISMATCH_CODES = {
    "type": AclError.OP_NOT_FOUND,
    "inputs": AclError.OP_INPUT_NOT_MATCH,
    "outputs": AclError.OP_OUTPUT_NOT_MATCH,
    "attributes": AclError.OP_ATTR_NOT_MATCH,
}
_UNDEFINED = -1

_loaded: list[OfflineModel] = []


def serve(request: Json, registry: Registry) -> Answer:
    if request["action"] == "load":
        _loaded.extend(_models_in(request))
        return Answer(())
    try:
        call = _Request.read(request, registry)
        return {"prepare": call.prepare, "infer": call.infer, "run": call.run}[request["action"]]()
    except Mismatch as mismatch:
        finding = mismatch.findings[0]
        raise refusal(_MISMATCH_CODES[mismatch.part], finding.message, finding.help) from None


def _models_in(request: Json) -> list[OfflineModel]:
    if "path" not in request:
        return [model_in(request)]
    folder = Path(request["path"])
    if not folder.is_dir():
        advice = "`atc --singleop` makes it; a relative path starts from the program's current folder"
        raise refusal(AclError.READ_MODEL_FAILURE, f"there is no folder {folder}", advice)
    return [model_at(path) for pattern in _MODEL_PATTERNS for path in sorted(folder.glob(pattern))]


@dataclass(frozen=True)
class _Request:
    op_type: str
    inputs: Tensors
    outputs: Tensors
    attributes: dict[str, Any]
    on_host: frozenset[int]  # The places of the inputs that have no device memory
    compiles: bool
    registry: Registry

    @staticmethod
    def read(request: Json, registry: Registry) -> "_Request":
        inputs, outputs = ([*map(_tensor, request[side])] for side in ("inputs", "outputs"))
        on_host = frozenset(at for at, said in enumerate(request["inputs"]) if said["on_host"])
        attributes = dict(request["attributes"])
        return _Request(request["type"], inputs, outputs, attributes, on_host, request["compile"], registry)

    def prepare(self) -> Answer:
        if self.compiles:
            operator = self.registry.find(self.op_type)
            _loaded.append(single_operator_model(operator, self._call(operator.prototype), self.registry.options))
        else:
            self._choose()
        return Answer(())

    def infer(self) -> Answer:
        return Answer(tuple((DATA_TYPES[each.dtype].number, list(each.shape)) for each in self._inferred_outputs()))

    def run(self) -> Answer:
        if wanted := self._inputs_to_fetch():
            return Answer(wanted)
        prototype, call, plan = self._with_known_outputs()._choose()
        inputs = [*_operands("input", self.inputs, call.inputs)]
        outputs = [*_operands("output", self.outputs, call.outputs)]
        host_values = {}
        for at in self.on_host:
            if (operand := inputs[at]) and (tensor := self.inputs[at]):
                host_values[operand], inputs[at] = tensor.value or b"", None
        bindings = ([_binding(prototype, call, operand) for operand in side] for side in (inputs, outputs))
        return Answer(([], *bindings, plan_fields(plan, prototype, call, host_values)), plan.warnings)

    def _call(self, prototype: Prototype) -> Call:
        return call_of(prototype, self.inputs, self.outputs, self.attributes)

    def _choose(self) -> tuple[Prototype, Call, Plan]:
        self._require_known_inputs()
        if not self.compiles:
            return find_model(_loaded, self.op_type, self.inputs, self.outputs, self.attributes, self.registry)
        operator = self.registry.find(self.op_type)
        call = self._call(operator.prototype)
        return operator.prototype, call, operator.plan(call)

    def _require_known_inputs(self) -> None:
        for tensor in (tensor for tensor in self.inputs if tensor and _is_unknown(tensor)):
            raise refusal(AclError.INVALID_PARAM, f"an input has the shape {list(tensor.shape)}", "give its real shape")

    def _inputs_to_fetch(self) -> list[int]:
        """The places of those whose data inference or tiling reads, and which are in device memory."""
        prototypes = [model.prototype for model in _loaded if model.prototype.type == self.op_type]
        if self.compiles:
            prototypes = [self.registry.find(self.op_type).prototype]
        if not prototypes or not any(port.is_read_by_host for port in prototypes[0].inputs):
            return []
        call = self._call(prototypes[0])
        return [
            at
            for at, (operand, tensor) in enumerate(
                zip(_operands("input", self.inputs, call.inputs), self.inputs, strict=True)
            )
            if operand and tensor and tensor.value is None and prototypes[0].inputs[operand.port].is_read_by_host
        ]

    def _with_known_outputs(self) -> "_Request":
        if not any(tensor and _is_unknown(tensor) for tensor in self.outputs):
            return self
        pairs = zip(self.outputs, self._inferred_outputs(), strict=True)
        return replace(self, outputs=[given and replace(given, shape=found.shape) for given, found in pairs])

    def _inferred_outputs(self) -> list[TensorSpec]:
        self._require_known_inputs()
        operator = self.registry.find(self.op_type)
        stand_ins = [TensorSpec((), "float32")] * len(self.outputs)
        call = replace(call_of(operator.prototype, self.inputs, stand_ins, self.attributes), outputs=())
        inferred = [tensor for group in operator.infer(call) for tensor in group]
        if len(inferred) < len(self.outputs):
            raise Mismatch("outputs", f"{operator.prototype} cannot take {len(self.outputs)} outputs")
        return inferred[: len(self.outputs)]


def _tensor(said: Json) -> TensorSpec | None:
    """None for an optional one that is absent."""
    if said["dtype"] == _UNDEFINED:
        return None
    layout = "" if said["format"] == _UNDEFINED else format_numbered(said["format"])
    is_reshaped = layout not in ("", *PLAIN_FORMATS) and said["origin_shape"] is not None
    value = None if said["value"] is None else bytes.fromhex(said["value"])
    origin = tuple(said["origin_shape"]) if is_reshaped else None
    tensor = TensorSpec(tuple(said["shape"]), dtype_numbered(said["dtype"]), layout, value, origin)
    if value is not None and len(value) != tensor.bytes:
        raise refusal(AclError.INVALID_PARAM, f"a constant has {len(value)} bytes, and its tensor {tensor.bytes}")
    return tensor


def _is_unknown(tensor: TensorSpec) -> bool:
    return min(tensor.shape, default=0) < 0


def _operands(role: Role, given: Sequence[object | None], grouped: Operands) -> Iterator[Operand | None]:
    """What each of the caller's tensors became."""
    present = (Operand(role, port, member) for port, group in enumerate(grouped) for member in range(len(group)))
    return (None if tensor is None else next(present) for tensor in given)


def _binding(prototype: Prototype, call: Call, operand: Operand | None) -> Fields:
    if operand is None:
        return "", [], 0
    ports, tensors = (prototype.inputs, call.inputs) if operand.role == "input" else (prototype.outputs, call.outputs)
    tensor = tensors[operand.port][operand.member]
    return f"{operand.role} {ports[operand.port].name}", list(tensor.shape), tensor.bytes
