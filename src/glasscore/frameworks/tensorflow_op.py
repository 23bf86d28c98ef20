"""An operator as a function of TensorFlow's tensors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from glasscore.frameworks.bridge import Bridge, Gradient, flattened, mapped, regrouped, returned
from glasscore.operators.operator import Operator
from glasscore.operators.prototype import TensorSpec, snake_case

# Sizes to try for a dimension that only the run knows. What differs between the trials is unknown too.
_TRIAL_SIZES = (96, 160)


def adapt(operator: Operator, backward: Operator | None) -> Callable[..., Any]:
    bridge = Bridge(operator)
    gradient = backward and Gradient(bridge.prototype, Bridge(backward).prototype)
    backward_function = backward and adapt(backward, None)

    def call(*positional: Any, **keywords: Any) -> Any:
        values, attributes = bridge.bind(positional, keywords)
        inputs = mapped(tf.convert_to_tensor, values)

        def differentiable(*tensors: Any) -> Any:
            given = regrouped(inputs, tensors)
            outputs = _outputs(bridge, given, attributes)

            def differentiate(*gradients: Any) -> Any:
                if not (gradient and backward_function):
                    raise LookupError(
                        f"{bridge.prototype.type} has no gradient: give to_tensorflow a backward operator"
                    )
                dense = [*map(tf.convert_to_tensor, gradients)]
                results = gradient.apply(backward_function, gradient.kept(given, outputs), dense, attributes)
                return [result for result, value in zip(results, given, strict=True) for _ in flattened([value])]

            return returned(outputs), differentiate

        return tf.custom_gradient(differentiable)(*flattened(inputs))

    call.__name__ = snake_case(bridge.prototype.type)
    return call


def _outputs(bridge: Bridge, inputs: Sequence[Any], attributes: Mapping[str, Any]) -> list[Any]:
    def run(*tensors: Any) -> list[Any]:
        return list(bridge.run(regrouped(inputs, [*map(np.asarray, tensors)]), attributes))

    if tf.executing_eagerly():  # So that a KernelError reaches the caller as it is
        return [*map(tf.convert_to_tensor, run(*flattened(inputs)))]
    expected = _infer(bridge, inputs, attributes)
    dtypes = [each.dtype for each in expected]
    outputs = tf.numpy_function(run, flattened(inputs), dtypes, stateful=False, name=bridge.prototype.type)
    return [tf.ensure_shape(each, spec.shape) for each, spec in zip(tf.nest.flatten(outputs), expected, strict=True)]


def _infer(bridge: Bridge, inputs: Sequence[Any], attributes: Mapping[str, Any]) -> list[Any]:
    if any(tensor.shape.rank is None for tensor in flattened(inputs)):
        raise ValueError(f"{bridge.prototype.type} needs the rank of each input: use tf.ensure_shape")

    def trial(size: int) -> list[TensorSpec]:
        def spec_of(tensor: Any) -> TensorSpec:
            return TensorSpec(tuple(size if extent is None else extent for extent in tensor.shape), tensor.dtype.name)

        return bridge.infer(mapped(spec_of, inputs), attributes)

    return [
        tf.TensorSpec([a if a == b else None for a, b in zip(first.shape, second.shape, strict=True)], first.dtype)
        for first, second in zip(*map(trial, _TRIAL_SIZES), strict=True)
    ]
