"""An operator as a function of PyTorch, TensorFlow or MindSpore. See docs/frameworks.md.

Each function imports its framework when it is called.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glasscore.operators.operator import Operator

__all__ = ["to_mindspore", "to_tensorflow", "to_torch"]


def to_torch(operator: "Operator", *, name: str | None = None, backward: "Operator | None" = None) -> Any:
    """Registers a custom op, and returns it. `name` is by default `glasscore::` and the type in snake case."""
    return _adapter("torch")(operator, backward, name)


def to_tensorflow(operator: "Operator", *, backward: "Operator | None" = None) -> Any:
    """A function of tensors, for eager code and for `tf.function`."""
    return _adapter("tensorflow")(operator, backward)


def to_mindspore(operator: "Operator", *, backward: "Operator | None" = None) -> Any:
    """A function of tensors on the CPU."""
    return _adapter("mindspore")(operator, backward)


def _adapter(framework: str) -> Callable[..., Any]:
    if find_spec(framework) is None:
        raise ModuleNotFoundError(f"this needs {framework}: pip install {framework}", name=framework)
    adapt: Callable[..., Any] = import_module(f"glasscore.frameworks.{framework}_op").adapt
    return adapt
