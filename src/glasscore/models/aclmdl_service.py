"""Loads a model for device/operators/aclmdl_call.cpp."""

from collections.abc import Sequence

from glasscore.models.acl_requests import AclError, Json, model_in, refusal
from glasscore.models.acl_requests import error_code as error_code
from glasscore.operators.dtypes import DATA_TYPES, FORMATS
from glasscore.operators.prototype import Operands, Port
from glasscore.operators.registry import Registry
from glasscore.operators.server import Answer
from glasscore.operators.wire import Fields, plan_fields


def serve(request: Json, registry: Registry) -> Answer:
    model = model_in(request)
    if model.is_single_operator:
        advice = "load it with aclopSetModelDir or aclopLoad"
        raise refusal(AclError.PARSE_MODEL, "this model came from `atc --singleop`", advice)
    sizes = model.workspace_bytes, model.weight_bytes
    if request["action"] == "measure":
        return Answer(sizes)
    prototype, call, plan = model.prototype, model.call, model.plan(registry.options)
    description = _tensor_fields(prototype.inputs, call.inputs), _tensor_fields(prototype.outputs, call.outputs)
    return Answer((sizes, description, plan_fields(plan, prototype, call, {})), plan.warnings)


def _tensor_fields(ports: Sequence[Port], operands: Operands) -> Fields:
    return [
        (DATA_TYPES[tensor.dtype].number, FORMATS[tensor.format or "ND"], list(tensor.shape), port.name)
        for port, (tensor,) in zip(ports, operands, strict=True)
    ]
