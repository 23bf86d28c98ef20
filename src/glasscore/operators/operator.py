"""An operator as a Python function of NumPy arrays."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (it teaches NumPy the name bfloat16)
import numpy as np

from glasscore.findings import GlasscoreError
from glasscore.operators.execution import Array, Arrays, Executor
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.plan import Implementation, Plan
from glasscore.operators.prototype import Call, Operands, Port, TensorSpec
from glasscore.operators.registry import default_chip, operators_in
from glasscore.runtime.launch import CompileError, KernelError, Launch
from glasscore.runtime.module import StrPath, choose_options, review_build
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recorder import append_to_record, is_recording
from glasscore.toolchain import BuildError

_PLANS_KEPT = 256


@dataclass(frozen=True)
class OperatorLaunch(Launch):
    """A launch, with what the operator's tiling decided for it."""

    tiling: Mapping[str, Any] = field(default_factory=dict)  # By field; empty for a plain struct
    tiling_data: bytes = b""
    tiling_key: int = 0
    workspace_bytes: int = 0


def load_operator(
    folder: StrPath,
    *,
    name: str | None = None,
    soc: str | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: StrPath | Iterable[StrPath] = (),
    **options: Any,
) -> "Operator":
    """Loads an operator project, an installed package or a folder with op-info. Calls build the kernels they need.

    `name` is the operator's type, for a project that has several. The chip is by default one that the project
    declares. The other options are those of `glasscore.compile`. Raises CompileError and OperatorError.
    """
    with recording_failure():
        path = Path(os.fspath(folder)).absolute()
        if soc is None and not is_recording() and (chip := default_chip(path, name)):
            soc = chip.name
        chosen = choose_options(defines, include_dirs, soc=soc, **options)
        operators = operators_in(path, chosen, override_auto_sync=options.get("auto_sync") is not None)
        if name is None and len(operators) == 1:
            (name,) = operators
        if name is None or name not in operators:
            problem = "has several operators" if name is None else f"has no operator named {name}"
            raise fault("usage", f"{folder} {problem}", f"give name= one of {', '.join(operators)}")
        return Operator(operators[name](), chosen)


class Operator:
    """Call it with its inputs, then its attributes by name. It returns its output, or a tuple of them.

    A dynamic input is a list of arrays. `outputs=[...]` gives arrays to write into, instead of inferring new ones.
    """

    def __init__(self, implementation: Implementation, options: RunOptions) -> None:
        self.last_launch: OperatorLaunch | None = None  # None if the last call launched nothing
        self._implementation = implementation
        self._prototype = implementation.prototype
        self._options = options
        self._executor = Executor(options)
        self._decide = lru_cache(_PLANS_KEPT)(self._decide_anew)

    def __repr__(self) -> str:
        return f"<operator {self._prototype} on {self._options.soc}>"

    def __call__(self, /, *inputs: Any, outputs: Sequence[Any] | None = None, **keywords: Any) -> Any:
        self.last_launch = None
        prototype = self._prototype
        values = self._input_values(inputs, keywords)
        attributes = prototype.attribute_values(keywords)
        with recording_failure():
            arrays = self._input_arrays(values)
            results = [] if outputs is None else self._given_outputs(outputs)
            call = Call(_specs(prototype.inputs, arrays), attributes, _specs(prototype.outputs, results))
            call, plan = self._decide(call, repr(attributes))
        results = results or self._new_outputs(call, arrays)
        self._launch(plan, call, self._inputs_for_kernel(arrays, results), results)
        returned = [
            list(group) if port.kind == "dynamic" else next(iter(group), None)
            for port, group in zip(prototype.outputs, results, strict=True)
        ]
        return tuple(returned) if len(returned) > 1 else next(iter(returned), None)

    def _decide_anew(self, call: Call, _attributes: str) -> tuple[Call, Plan]:
        """The attributes come as text too, since 0.0 equals -0.0."""
        if not call.outputs:
            call = replace(call, outputs=self._implementation.infer(call))
        plan = self._implementation.plan(call)
        return call, replace(plan, warnings=tuple(review_build(plan.warnings, self._options.strict)))

    def _launch(self, plan: Plan, call: Call, inputs: Arrays, outputs: Arrays) -> None:
        def note(launch: Launch) -> OperatorLaunch:
            decisions = {
                name: getattr(plan, name) for name in ("tiling", "tiling_data", "tiling_key", "workspace_bytes")
            }
            fields: dict[str, Any] = vars(launch) | decisions | {"findings": [*launch.findings, *plan.warnings]}
            self.last_launch = OperatorLaunch(**fields)
            return self.last_launch

        try:
            for launch in self._executor.run(plan, call, inputs, outputs):
                note(launch)
        except KernelError as error:
            error.launch = note(error.launch)
            raise

    def _input_values(self, positional: Sequence[Any], keywords: dict[str, Any]) -> list[Any]:
        """Takes the inputs out of the keywords."""
        ports = self._prototype.inputs
        if len(positional) > len(ports):
            raise TypeError(f"{self._prototype} takes {len(ports)} inputs, but was given {len(positional)}")
        for port in ports[: len(positional)]:
            if port.name in keywords:
                raise TypeError(f"{self._prototype} was given the input {port.name} twice")
        values = [*positional, *(keywords.pop(port.name, None) for port in ports[len(positional) :])]
        for port, value in zip(ports, values, strict=True):
            if value is None and port.kind != "optional":
                raise TypeError(f"{self._prototype} needs the input {port.name}")
        return values

    def _input_arrays(self, values: Sequence[Any]) -> Arrays:
        """Python's numbers, for an input that the host reads, take the dtype that goes with the arrays."""
        ports = self._prototype.inputs
        loose = [port.is_read_by_host and _is_loose(port, value) for port, value in zip(ports, values, strict=True)]
        arrays = [[] if loose[at] else _arrays_of(port, values[at]) for at, port in enumerate(ports)]
        if any(loose):
            combination = self._prototype.combinations_for(Call(_specs(ports, arrays), ()))[0]
            for at in (at for at in range(len(ports)) if loose[at]):
                arrays[at] = [np.array(values[at], ports[at].dtypes[combination])]
        return [[np.asarray(array, order="C") for array in group] for group in arrays]

    def _given_outputs(self, outputs: Sequence[Any]) -> Arrays:
        ports = self._prototype.outputs
        if not isinstance(outputs, list | tuple) or len(outputs) != len(ports):
            names = ", ".join(port.name for port in ports)
            raise TypeError(f"{self._prototype.type}: outputs takes a list, as in outputs=[{names}]")
        arrays = [_arrays_of(port, value) for port, value in zip(ports, outputs, strict=True)]
        for port, group in zip(ports, arrays, strict=True):
            if not group and port.kind != "optional":
                raise TypeError(f"{self._prototype} needs the output {port.name}")
            if not all(array.flags.c_contiguous and array.flags.writeable for array in group):
                raise ValueError(f"{self._prototype.type}: the output {port.name} must be C-contiguous and writable")
        return arrays

    def _new_outputs(self, call: Call, inputs: Arrays) -> Arrays:
        """An input that the operator changes in place is copied, so that the caller's stays as it is."""
        outputs = []
        for port, tensors in zip(self._prototype.outputs, call.outputs, strict=True):
            changed = self._prototype.input_of(port)
            outputs.append(list(map(_empty, tensors)) if changed is None else [each.copy() for each in inputs[changed]])
        return outputs

    def _inputs_for_kernel(self, inputs: Arrays, outputs: Arrays) -> Arrays:
        """Read-only, unless changing them is all that the operator can do."""
        if not self._prototype.outputs:
            return inputs
        views = [[_read_only(array) for array in group] for group in inputs]
        for port, group in zip(self._prototype.outputs, outputs, strict=True):
            if (changed := self._prototype.input_of(port)) is not None:
                for array, start in zip(group, inputs[changed], strict=True):
                    np.copyto(array, start)
                views[changed] = list(group)
        return views


@contextlib.contextmanager
def recording_failure() -> Iterator[None]:
    """So that `glasscore run` knows why its script failed."""
    try:
        yield
    except BuildError as error:
        append_to_record(error.findings)
        raise CompileError(error.findings) from None
    except OperatorError as error:
        append_to_record(error.findings)
        raise


def _is_loose(port: Port, value: Any) -> bool:
    return isinstance(value, int | float | list | tuple) or (port.converted_to != "" and value is not None)


def _arrays_of(port: Port, value: Any) -> list[Array]:
    if value is None:
        return []
    if port.kind == "dynamic" and not isinstance(value, list | tuple):
        raise TypeError(f"{port.name} takes a list of arrays, not {type(value).__name__}")
    return [_array(port, each) for each in (value if port.kind == "dynamic" else [value])]


def _array(port: Port, value: Any) -> Array:
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value)
    if hasattr(value, "__dlpack__"):
        return np.from_dlpack(value)
    raise TypeError(f"{port.name} takes an array, not {type(value).__name__}")


def _specs(ports: Sequence[Port], arrays: Arrays) -> Operands:
    return tuple(tuple(_spec(port, array) for array in group) for port, group in zip(ports, arrays, strict=False))


def _spec(port: Port, array: Array) -> TensorSpec:
    return TensorSpec(array.shape, _name_of(array.dtype), value=array.tobytes() if port.is_read_by_host else None)


@lru_cache
def _name_of(dtype: np.dtype[Any]) -> str:
    if dtype.name in ("int4", "int2", "uint2"):
        raise _unpacked(dtype.name)
    return dtype.name


def _empty(tensor: TensorSpec) -> Array:
    if tensor.dtype not in np.sctypeDict:
        raise _unpacked(tensor.dtype)
    _name_of(np.dtype(tensor.dtype))
    return np.empty(tensor.shape, tensor.dtype)


def _unpacked(dtype: str) -> GlasscoreError:
    return fault("unsupported", f"NumPy has no array that holds {dtype} as the chip does", "call it through aclnn")


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
