"""The first phase of an aclnn call, as device/operators/aclnn_call.cpp asks for it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from glasscore.findings import Finding
from glasscore.operators.dtypes import DATA_TYPES, PLAIN_FORMATS, dtype_numbered, format_numbered, pack, unpack
from glasscore.operators.faults import fault
from glasscore.operators.plan import Operand
from glasscore.operators.prototype import Call, Port, Prototype, TensorSpec
from glasscore.operators.registry import Registry
from glasscore.operators.server import Answer
from glasscore.operators.wire import plan_fields

Json = Mapping[str, Any]
_ERROR_CODES = {"bad-parameter": 161002, "unlisted-dtype": 161002, "tiling-failed": 561002, "tiling-key": 561003}
_INNER_ERROR = 561000


def error_code(finding: Finding) -> int:
    return 161001 if finding.message.endswith(" is null") else _ERROR_CODES.get(finding.code, _INNER_ERROR)


def serve(request: Json, registry: Registry) -> Answer:
    # The library is PACKAGE/op_api/lib/libcust_opapi.so, or else lies beside its package's manifest.
    library = Path(request["library"]).resolve()
    operator = registry.find(request["type"], library.parents[:3])
    prototype, given = operator.prototype, dict(request["arguments"])
    try:
        attributes = prototype.attribute_values(
            {each.name: given.get(f"attribute {each.name}") for each in prototype.attributes}
        )
    except TypeError as error:
        raise fault("bad-parameter", str(error), "rebuild the program if the OpDef has changed") from None
    values = [_required(port, "input", given) for port in prototype.inputs]
    on_host = {at: value for at, value in enumerate(values) if _is_on_host(prototype.inputs[at], value)}
    inputs = [() if at in on_host else _tensors(port, values[at]) for at, port in enumerate(prototype.inputs)]
    outputs = tuple(_tensors(port, _required(port, "output", given)) for port in prototype.outputs)
    host_values = {}
    for at, value in on_host.items():
        tensor = _host_tensor(prototype, prototype.inputs[at], value, Call(tuple(inputs), attributes, outputs))
        inputs[at], host_values[Operand("input", at)] = (tensor,), tensor.value or b""
    call = Call(tuple(inputs), attributes, outputs)
    plan = operator.plan(call)
    return Answer(plan_fields(plan, prototype, call, host_values), plan.warnings)


def _required(port: Port, role: str, given: Json) -> Any:
    value = given.get(f"{role} {port.name}")
    if value is None and port.kind != "optional":
        raise fault("bad-parameter", f"the {role} {port.name} is null", "only an OPTIONAL one may be")
    return value


def _is_on_host(port: Port, value: Any) -> bool:
    is_array = port.value_depend and port.kind != "dynamic" and isinstance(value, list)
    return value is not None and (port.form != "tensor" or is_array)


def _tensors(port: Port, value: Any) -> tuple[TensorSpec, ...]:
    return tuple(_tensor(port, each) for each in (value if isinstance(value, list) else filter(None, [value])))


def _tensor(port: Port, said: Json) -> TensorSpec:
    shape, dtype = tuple(said["shape"]), dtype_numbered(said["dtype"])
    layout = format_numbered(said["format"]) if said["format"] >= 0 else ""
    if min(shape, default=0) < 0:
        raise fault("bad-parameter", f"{port.name} has the shape {list(shape)}", "every dimension must be known")
    if layout and layout not in PLAIN_FORMATS:
        return TensorSpec(tuple(said["storage_shape"]), dtype, layout, origin_shape=shape)
    if port.strided != "ignored" and not _is_contiguous(shape, said["strides"]):
        if port.strided == "copied":
            raise fault("unsupported", f"glasscore does not model AutoContiguous, which {port.name} needs")
        raise fault(
            "bad-parameter", f"{port.name} is not contiguous", "copy it, or mark it IgnoreContiguous", port.where
        )
    return TensorSpec(shape, dtype, layout)


def _is_contiguous(shape: Sequence[int], strides: Sequence[int]) -> bool:
    return 0 in shape or all(size == 1 or strides[at] == math.prod(shape[at + 1 :]) for at, size in enumerate(shape))


def _host_tensor(prototype: Prototype, port: Port, value: Any, rest: Call) -> TensorSpec:
    """From an aclScalar, an aclScalarList or an array of numbers. `rest` has the tensors that are known already."""
    items = value if isinstance(value, list) else [value]
    dtype = _host_dtype(prototype, port, items, rest)
    try:
        numbers = [_number_in(item) for item in items]
        return TensorSpec((len(items),) if port.form != "scalar" else (), dtype, value=pack(numbers, dtype))
    except KeyError as error:
        raise fault("unsupported", f"glasscore does not model scalars of {error.args[0]}") from None


def _host_dtype(prototype: Prototype, port: Port, items: Sequence[Any], rest: Call) -> str:
    followed = [tensor.dtype for each, tensor in prototype.tensors_of(rest) if each.name == port.converted_to]
    if followed or port.converted_to in DATA_TYPES:
        return next(iter(followed), port.converted_to)
    if port.form != "tensor" and items:
        return dtype_numbered(items[0]["dtype"])
    listed = [port.dtypes[combination] for combination in prototype.combinations_for(rest)]
    return "int64" if "int64" in listed else listed[0]


def _number_in(item: Any) -> float:
    if not isinstance(item, dict):
        number: float = item
        return number
    return unpack(bytes.fromhex(item["scalar"]), dtype_numbered(item["dtype"]))[0]
