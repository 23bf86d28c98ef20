"""An operator as a PyTorch custom op."""

from collections.abc import Mapping
from typing import Any

import ml_dtypes
import numpy as np
import torch

from glasscore.frameworks.bridge import Bridge, Gradient, flattened, mapped, regrouped, returned
from glasscore.operators.operator import Operator
from glasscore.operators.prototype import Attribute, Prototype, TensorSpec, snake_case

_TENSOR_TYPES = {"required": "Tensor", "optional": "Tensor?", "dynamic": "Tensor[]"}


def adapt(operator: Operator, backward: Operator | None, name: str | None) -> Any:
    bridge = Bridge(operator)
    gradient = backward and Gradient(bridge.prototype, Bridge(backward).prototype)
    name = name or f"glasscore::{snake_case(bridge.prototype.type)}"
    count = len(bridge.prototype.inputs)

    def run(*inputs: Any, **attributes: Any) -> Any:
        return returned([*map(_tensor_of, bridge.run(mapped(_array_of, inputs), attributes))])

    def infer(*inputs: Any, **attributes: Any) -> Any:
        specs = mapped(_spec_of, [*inputs, *[None] * (count - len(inputs))])
        outputs = bridge.infer(specs, attributes)
        return returned(
            [torch.empty(each.shape, dtype=getattr(torch, each.dtype), device=_device_of(inputs)) for each in outputs]
        )

    op = torch.library.custom_op(name, run, mutates_args=(), device_types="cpu", schema=_schema(bridge.prototype))
    op.register_fake(infer)
    if backward and gradient:
        _register_gradient(op, bridge, gradient, adapt(backward, None, f"{name}_backward"))
    return op


def _register_gradient(op: Any, bridge: Bridge, gradient: Gradient, backward: Any) -> None:
    def keep(ctx: Any, inputs: Any, output: Any, keyword_only_inputs: Mapping[str, Any] | None = None) -> None:
        kept = gradient.kept(inputs, output if isinstance(output, tuple) else (output,))
        ctx.save_for_backward(*flattened([*kept.values()]))
        ctx.names, ctx.kept_layout = [*kept], mapped(lambda _: True, [*kept.values()])
        ctx.input_layout = mapped(lambda _: True, inputs)
        ctx.attributes = bridge.with_defaults(keyword_only_inputs or {})

    def differentiate(ctx: Any, *gradients: Any) -> Any:
        kept = dict(zip(ctx.names, regrouped(ctx.kept_layout, ctx.saved_tensors), strict=True))
        results = gradient.apply(backward, kept, gradients, ctx.attributes)
        # PyTorch wants nothing for an absent input, and a list for a list.
        pairs = zip(results, ctx.input_layout, strict=True)
        return tuple(result if given is True else given and [None] * len(given) for result, given in pairs)

    op.register_autograd(differentiate, setup_context=keep)


def _schema(prototype: Prototype) -> str:
    inputs = [f"{_TENSOR_TYPES[port.kind]} {port.name}" for port in prototype.inputs]
    for at in reversed(range(len(inputs))):
        if prototype.inputs[at].kind != "optional":
            break
        inputs[at] += "=None"
    attributes = ["*", *map(_parameter, prototype.attributes)] if prototype.attributes else []
    outputs = ", ".join(["Tensor"] * len(prototype.outputs))
    return f"({', '.join([*inputs, *attributes])}) -> {outputs if len(prototype.outputs) == 1 else f'({outputs})'}"


def _parameter(attribute: Attribute) -> str:
    """None stands for the default, which a schema may have no way to spell."""
    kind = attribute.item_type.replace("string", "str") + "[]" * attribute.depth
    return f"{kind} {attribute.name}" if attribute.default is None else f"{kind}? {attribute.name}=None"


def _device_of(inputs: Any) -> Any:
    return next((tensor.device for tensor in flattened(inputs)), "cpu")


def _spec_of(tensor: Any) -> TensorSpec:
    """An operator's own inference takes numbers, so a compiled graph is specialised to these sizes."""
    return TensorSpec(tuple(map(int, tensor.shape)), str(tensor.dtype).removeprefix("torch."))


def _array_of(tensor: Any) -> Any:
    if tensor.dtype is torch.bfloat16:
        return tensor.detach().view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return (tensor.detach() if tensor.requires_grad else tensor).numpy()


def _tensor_of(array: Any) -> Any:
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)
