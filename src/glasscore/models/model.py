"""An offline model as a Python function of NumPy arrays."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401 (it teaches NumPy the name bfloat16)
import numpy as np

from glasscore.models.offline import OfflineModel, Place, Places
from glasscore.models.om_file import read_model
from glasscore.operators.execution import Array, Arrays, Executor
from glasscore.operators.operator import recording_failure
from glasscore.operators.plan import Operand, Workspace
from glasscore.operators.prototype import Operands, Port
from glasscore.runtime.launch import KernelError, Launch
from glasscore.runtime.module import StrPath, choose_options, review_build
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recorder import is_recording


class ModelTensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: str


def load_model(path: StrPath, *, soc: str | None = None, **options: Any) -> "Model":
    """Checks an `.om` file and builds its kernels, or takes them from the cache. Trust the file as you would a program.

    The chip is by default the one that the model was converted for. The other options are those of
    `glasscore.compile`, but for `defines` and `include_dirs`. Raises OperatorError and CompileError.
    """
    with recording_failure():
        offline = read_model(Path(os.fspath(path)))
        chosen = choose_options(None, (), soc=soc or (None if is_recording() else offline.soc), **options)
        return Model(offline, chosen)


class Model:
    """Call it with its inputs, in order or by name. It returns its output, or a tuple of them."""

    def __init__(self, offline: OfflineModel, options: RunOptions) -> None:
        self.inputs = _listed(offline.prototype.inputs, offline.call.inputs)
        self.outputs = _listed(offline.prototype.outputs, offline.call.outputs)
        self.last_launches: list[Launch] = []  # Of the last call, in order
        self._offline = offline
        self._plans = offline.plans(options)
        self._executor = Executor(options)
        review_build(dict.fromkeys(warning for plan in self._plans for warning in plan.warnings), options.strict)

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(map(_described, side)) for side in (self.inputs, self.outputs))
        return f"<model {self._offline.prototype.type}({inputs}) -> {outputs} on {self._offline.soc}>"

    def __call__(self, /, *inputs: Any, **named: Any) -> Any:
        self.last_launches = []
        memory = _Memory(self._offline, self._arrays(inputs, named))
        for task, plan in zip(self._offline.tasks, self._plans, strict=True):
            try:
                for launch in self._executor.run(plan, self._offline.call, *memory.of(task.inputs, task.outputs)):
                    self.last_launches.append(launch)
            except KernelError as error:
                self.last_launches.append(error.launch)
                findings = (
                    replace(each, help=f"{each.help}\nthis was in {task.name}".strip()) for each in error.findings
                )
                raise KernelError(findings, error.launch) from None
        results = [array for group in memory.arrays["output"] for array in group]
        return results[0] if len(results) == 1 else tuple(results)

    def _arrays(self, positional: Sequence[Any], named: dict[str, Any]) -> list[Array]:
        names = [tensor.name for tensor in self.inputs]
        if len(positional) > len(names) or sorted(named) != sorted(names[len(positional) :]):
            given = ", ".join([f"{len(positional)} in order", *named])
            raise TypeError(
                f"{self._offline.prototype.type} takes the inputs {', '.join(names)}, but was given {given}"
            )
        return [*map(_checked, self.inputs, [*positional, *(named[name] for name in names[len(positional) :])])]


class _Memory:
    """The arrays of one call."""

    def __init__(self, offline: OfflineModel, inputs: Sequence[Array]) -> None:
        remaining = iter(inputs)
        given = [[next(remaining) for _ in group] for group in offline.call.inputs]
        results = [[np.empty(each.shape, each.dtype) for each in group] for group in offline.call.outputs]
        if offline.is_single_operator:
            for port, group in zip(offline.prototype.outputs, results, strict=True):
                if (changed := offline.prototype.input_of(port)) is not None:  # The caller's array stays as it is
                    given[changed] = group[:] = [array.copy() for array in given[changed]]
        self.arrays = {"input": given, "output": results}
        self._workspace = np.empty(offline.workspace_bytes, np.uint8)

    def of(self, inputs: Places, outputs: Places) -> tuple[Arrays, Arrays]:
        """Those of one task, which may write only its outputs."""
        written = [[self._array(place) for place in group] for group in outputs]
        changed = {id(array) for group in written for array in group}

        def guarded(array: Array) -> Array:
            view = array.view()
            view.flags.writeable = id(array) in changed
            return view

        return [[guarded(self._array(place)) for place in group] for group in inputs], written

    def _array(self, place: Place) -> Array:
        if isinstance(place, Operand):
            return self.arrays[place.role][place.port][place.member]
        if isinstance(place, Workspace):
            return self._workspace[place.offset : place.offset + place.bytes]
        return np.frombuffer(place, np.uint8)


def _listed(ports: Sequence[Port], operands: Operands) -> tuple[ModelTensor, ...]:
    return tuple(
        ModelTensor(f"{port.name}{member}" if port.kind == "dynamic" else port.name, tensor.shape, tensor.dtype)
        for port, tensors in zip(ports, operands, strict=True)
        for member, tensor in enumerate(tensors)
    )


def _described(tensor: ModelTensor) -> str:
    return f"{tensor.name}: {tensor.dtype}{list(tensor.shape)}"


def _checked(tensor: ModelTensor, value: Any) -> Array:
    if not isinstance(value, np.ndarray | np.generic):
        if not hasattr(value, "__dlpack__"):
            raise TypeError(f"the input {tensor.name} takes an array, not {type(value).__name__}")
        value = np.from_dlpack(value)
    if value.dtype != np.dtype(tensor.dtype):
        raise TypeError(f"the input {tensor.name} takes an array of {tensor.dtype}, not of {value.dtype}")
    if value.shape != tensor.shape:
        raise ValueError(f"the input {tensor.name} takes the shape {tensor.shape}, not {value.shape}")
    return np.asarray(value, order="C")
