"""Runs a plan on NumPy arrays, in this process."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from glasscore.operators.plan import Argument, Operand, OperandList, Plan, Role, Step, Workspace, list_header
from glasscore.operators.prototype import Call
from glasscore.runtime.arguments import ArrayList, Scratch
from glasscore.runtime.launch import Launch
from glasscore.runtime.library import load_kernels
from glasscore.runtime.module import Kernel, Module
from glasscore.runtime.options import RunOptions

Array = np.ndarray[Any, Any]
Arrays = Sequence[Sequence[Array]]  # As Operands


class Executor:
    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._kernels: dict[tuple[object, str], Kernel] = {}

    def run(self, plan: Plan, call: Call, inputs: Arrays, outputs: Arrays) -> Iterator[Launch]:
        """Launches each step as it is asked for. Raises KernelError.

        An output must be written whole, unless it is filled first, shares an input's memory or serves several steps.
        """
        memory = _Memory(plan, call, {"input": inputs, "output": outputs})
        for step in plan.steps:
            values = [memory.value_of(argument) for argument in step.arguments]
            fresh = [memory.array(each) for each in step.arguments if isinstance(each, Operand) and memory.is_new(each)]
            yield self._kernel(step)[step.block_dim](*values, outputs=fresh)

    def _kernel(self, step: Step) -> Kernel:
        key = step.module.path, step.kernel
        if key not in self._kernels:
            self._kernels[key] = Module(load_kernels(step.module), self._options)[step.kernel]
        return self._kernels[key]


class _Memory:
    def __init__(self, plan: Plan, call: Call, arrays: Mapping[Role, Arrays]) -> None:
        self._plan, self._arrays = plan, arrays
        self._tensors = {"input": call.inputs, "output": call.outputs}
        self._uses = Counter(argument for step in plan.steps for argument in step.arguments)
        self._workspace = np.empty(plan.workspace_bytes, np.uint8)
        self._used_parts: set[Workspace] = set()
        for operand, item in plan.fills.items():
            array = self.array(operand)
            array[...] = np.frombuffer(item, array.dtype)[0]

    def array(self, operand: Operand) -> Array:
        return self._arrays[operand.role][operand.port][operand.member]

    def is_new(self, operand: Operand) -> bool:
        if operand.role != "output" or operand in self._plan.fills or self._uses[operand] > 1:
            return False
        array = self.array(operand)
        return not any(np.may_share_memory(array, each) for group in self._arrays["input"] for each in group)

    def value_of(self, argument: Argument) -> object:
        if isinstance(argument, Operand):
            return self.array(argument)
        if isinstance(argument, OperandList):
            arrays = self._arrays[argument.role][argument.port]
            fresh = [self.is_new(Operand(argument.role, argument.port, member)) for member in range(len(arrays))]
            return ArrayList(list_header(self._tensors[argument.role][argument.port]), arrays, fresh)
        if isinstance(argument, Workspace):
            part = self._workspace[argument.offset : argument.offset + argument.bytes]
            unwritten = argument not in self._used_parts
            self._used_parts.add(argument)
            return Scratch(part) if unwritten else part
        return argument
