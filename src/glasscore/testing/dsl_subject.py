"""A TBE operator's function: it takes a dict for each input and output, then attributes, and calls `build`."""

import inspect
import math
import traceback
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from glasscore.dsl.api import error_manager, para_check
from glasscore.dsl.api.schedule import intercepting
from glasscore.dsl.errors import DslError
from glasscore.dsl.program import Program
from glasscore.dsl.runner import BuiltKernel
from glasscore.findings import Finding
from glasscore.findings.tracebacks import user_lines
from glasscore.jobs.result import describe
from glasscore.operators.prototype import Port
from glasscore.runtime.options import RunOptions
from glasscore.testing.cases import Case, Tensor
from glasscore.testing.comparison import DEFAULT_RTOL
from glasscore.testing.functions import Function
from glasscore.testing.references import Reference, Sample, description
from glasscore.testing.subject import Binding, Refusal, Retile, Signature, Subject, new_output
from glasscore.testing.usage import require_known, usage

# A function declares no dtypes: it can only be asked. One that refuses none of these is tried with the first two.
_DTYPES_ASKED = ("float16", "float32", "bfloat16", "int32", "int8", "uint8")
_NARROWER = {"float64": "float32", "int64": "int32"}
_CHECKING_FILES = {Path(para_check.__file__), Path(error_manager.__file__)}


class DslSubject(Subject):
    def __init__(self, function: Function, options: RunOptions) -> None:
        self.name, self.options = getattr(function, "__name__", "the operator"), options
        self._function = function
        parameters = dict(inspect.signature(function).parameters)
        parameters.pop("kernel_name", None)
        self.attribute_names = list(parameters)
        self._defaults = {name: each.default for name, each in parameters.items() if each.default is not each.empty}

    def attribute_values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        require_known(given, self.attribute_names, f"{self.name} has no parameter")
        return {**{name: value for name, value in self._defaults.items() if value is not None}, **given}

    def inputs_for(self, reference: Reference, attributes: Collection[str]) -> list[Port]:
        others = {*attributes, *self._defaults}
        names = reference.tensor_names(others)
        tensors = [name for name in self.attribute_names if name not in others]
        if names is not None and len(names) > len(tensors):
            raise usage(f"the reference takes the tensors ({', '.join(names)}), which is more than {self.name} does")
        return [Port(name) for name in tensors[: -1 if names is None else len(names)]]

    def signatures(self, inputs: Sequence[Port], wanted: Sequence[Sequence[str]]) -> list[Signature]:
        """The last dtype of a list stands for the remaining inputs too. Any beyond them are the outputs'."""

        def signature(dtypes: Sequence[str]) -> Signature:
            tensors = (Tensor(port.name, dtypes[min(at, len(dtypes) - 1)]) for at, port in enumerate(inputs))
            outputs = map(Tensor, self.attribute_names[len(inputs) :], dtypes[len(inputs) :])
            return Signature(tuple(tensors), tuple(outputs))

        return [signature(dtypes) for dtypes in wanted or [[dtype] for dtype in _DTYPES_ASKED]]

    def declared(self, probes: Sequence[tuple[Signature, Case, Sample]]) -> list[Signature]:
        """Those that it does not refuse, each given a case. If it refuses all, the first shows why.

        One that checks its dtypes means all that it lets through, even those that then fail to build.
        """
        errors = [(signature, self._error_of(case, sample)) for signature, case, sample in probes]
        has_check = any(isinstance(error, Refusal) for _, error in errors)
        accepted = [each for each, error in errors if error is None or (has_check and not isinstance(error, Refusal))]
        return (accepted[:2] if len(accepted) == len(probes) else accepted) or [probes[0][0]]

    def complete(self, case: Case) -> Case:
        names = iter(self.attribute_names)
        inputs, outputs = (
            tuple(replace(each, name=next(names, each.name)) for each in side) for side in (case.inputs, case.outputs)
        )
        return replace(case, inputs=inputs, outputs=outputs)

    def bind(self, case: Case, sample: Sample, retile: Retile | None) -> Binding:
        overrides = retile({}) if retile else {}
        wanted = self._wanted_outputs(case, sample)
        program = self._build(case, wanted, overrides)
        made = [each for each in program.arguments if each.is_output]
        returned = len(sample.expected or wanted)
        if len(program.arguments) - len(made) != len(case.inputs) or not len(made) == len(wanted) == returned:
            message = (
                f"the tensor_list of {self.name} has {len(program.arguments)} tensors, {len(made)} of them results"
            )
            raise usage(message, f"the reference takes {len(case.inputs)} and returns {returned}")
        outputs = []
        for argument, tensor in zip(made, wanted, strict=True):
            shape, built = tensor.shape or (), tuple(each for each in argument.shape if isinstance(each, int))
            is_other_size = built == argument.shape and math.prod(built) != math.prod(shape)
            outputs.append(new_output(built if is_other_size else shape, argument.dtype))
        supplies = {False: iter(sample.inputs.values()), True: iter(outputs)}
        arrays = [next(supplies[each.is_output]) for each in program.arguments]
        names = [each.name for each in wanted]
        # Its options come from the recording that it runs in.
        return Binding(names, [[each] for each in outputs], lambda _: BuiltKernel(program)(*arrays), overrides)

    def _error_of(self, case: Case, sample: Sample) -> Refusal | DslError | None:
        try:
            self._build(case, self._wanted_outputs(case, sample), {})
        except (Refusal, DslError) as error:
            return error
        return None

    def _wanted_outputs(self, case: Case, sample: Sample) -> list[Tensor]:
        """A reference that computes in a wider type does not mean the output to have it."""
        if sample.expected is None or any(each.shape is not None for each in case.outputs):
            return list(case.outputs)
        outputs, first = [], case.inputs[0].dtype
        names = self.attribute_names[len(case.inputs) :]
        for at, (name, (array, *_)) in enumerate(zip(names, sample.expected, strict=False)):
            dtype = array.dtype.name
            if dtype in DEFAULT_RTOL and first in DEFAULT_RTOL:
                dtype = first
            dtype = case.outputs[at].dtype if at < len(case.outputs) else _NARROWER.get(dtype, dtype)
            outputs.append(Tensor(name, dtype, array.shape))
        return outputs

    def _build(self, case: Case, outputs: Sequence[Tensor], overrides: Mapping[str, int]) -> Program:
        tensors = [description(each.shape or (1,), each.dtype) for each in (*case.inputs, *outputs)]
        try:
            inspect.signature(self._function).bind(*tensors, **case.attributes)
        except TypeError as error:
            message = f"{self.name} cannot take {len(case.inputs)} inputs and {len(outputs)} outputs: {error}"
            raise usage(message, "give each attribute that has no default as --attr NAME=VALUE") from None
        try:
            with intercepting(overrides) as programs:
                self._function(*tensors, **case.attributes)
        except DslError as error:
            if Path(traceback.extract_tb(error.__traceback__)[-1].filename) in _CHECKING_FILES:
                raise Refusal(error.findings) from None
            raise
        except RuntimeError as error:
            raise Refusal([Finding("compile-error", "error", describe(error), "", user_lines(error))]) from None
        if len(programs) != 1:
            raise usage(f"{self.name} built {len(programs)} kernels", "an operator's function calls dsl.build once")
        return programs[0]
