"""A kernel in kernel_meta/, from the DSL or from `compile_op`, as a plan for one call."""

import math
from collections.abc import Sequence
from pathlib import Path

from glasscore.dsl import kernel_meta
from glasscore.dsl.ir import dtypes
from glasscore.dsl.program import Program
from glasscore.operators.faults import fault
from glasscore.operators.op_info.compile_op import CompiledKernel
from glasscore.operators.plan import Operand, OperandList, Plan, Role, Step, Workspace
from glasscore.operators.prototype import Call, Prototype, TensorSpec
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import build_module

_BYTE_TYPES = {"bool", "int8", "uint8"}  # TBE operators take a bool for either of the others


def tensor_names(description: Path) -> list[str]:
    if compiled := CompiledKernel.read(description):
        return list(compiled.tensors)
    return [argument.name for argument in kernel_meta.read(description)[0].arguments]


def plan_of_built(description: Path, prototype: Prototype, call: Call, options: RunOptions) -> Plan:
    """Raises GlasscoreError."""
    if compiled := CompiledKernel.read(description):
        return _plan_of_compiled(compiled, prototype, call, options)
    program, source = kernel_meta.read(description)
    if program.soc != options.chip.name:
        advice = f"build it again for the {options.chip.name}, or choose the {program.soc}"
        raise fault("not-on-chip", f"{description} was built for the {program.soc}", advice, prototype.where)
    return plan_of_program(program, source, prototype, call, options)


def plan_of_program(program: Program, source: Path, prototype: Prototype, call: Call, options: RunOptions) -> Plan:
    blocks, workspace_bytes = program.blocks, program.workspace_bytes
    if program.tiling or not (isinstance(blocks, int) and isinstance(workspace_bytes, int)):
        advice = "let its entry function build a kernel for the shapes that it is given"
        message = f"the kernel of {prototype.type} has shapes or numbers that only a launch gives"
        raise fault("unsupported", message, advice, prototype.where)
    _check_tensors(program, prototype, call)
    operands = [
        Operand(role, port, member)
        for role, groups in _sides(call)
        for port, group in enumerate(groups)
        for member in range(len(group))
    ]
    workspace = [Workspace(0, workspace_bytes)] if workspace_bytes else []
    module = build_module([source], options.for_build())
    return Plan((Step(module, program.entry, blocks, (*operands, *workspace)),), workspace_bytes)


def _sides(call: Call) -> Sequence[tuple[Role, Sequence[Sequence[TensorSpec]]]]:
    return ("input", call.inputs), ("output", call.outputs)


def _check_tensors(program: Program, prototype: Prototype, call: Call) -> None:
    """Only the counts of elements are compared, since operators flatten and reshape what they are given."""
    given = list(prototype.tensors_of(call))
    if len(given) != len(program.arguments):
        message = (
            f"the kernel of {prototype.type} takes {len(program.arguments)} tensors, and the call has {len(given)}"
        )
        raise fault("bad-operator", message, "tensor_list must have each input, then each output", prototype.where)
    for argument, (port, tensor) in zip(program.arguments, given, strict=True):
        shape = [extent for extent in argument.shape if isinstance(extent, int)]
        same_type = argument.dtype == tensor.dtype or (
            "bool" in (argument.dtype, tensor.dtype) and {argument.dtype, tensor.dtype} <= _BYTE_TYPES
        )
        if not same_type or math.prod(shape) * dtypes.size_of(argument.dtype) != tensor.bytes:
            message = (
                f"the kernel of {prototype.type} has {argument.dtype}{shape} for {port.name}, "
                f"which is {tensor.dtype}{list(tensor.shape)} in this call"
            )
            advice = "the kernel, the op-info and the shape inference must agree"
            raise fault("bad-operator", message, advice, port.where or prototype.where)


def _plan_of_compiled(kernel: CompiledKernel, prototype: Prototype, call: Call, options: RunOptions) -> Plan:
    ports = {"input": prototype.inputs, "output": prototype.outputs}
    operands = [
        (OperandList if ports[role][at].kind == "dynamic" else Operand)(role, at) if group else None
        for role, groups in _sides(call)
        for at, group in enumerate(groups)
    ]
    if len(operands) != len(kernel.tensors):
        message = f"{kernel.entry} takes the tensors {', '.join(kernel.tensors)}, and the op-info says {prototype}"
        raise fault("bad-operator", message, "it must take each input, then each output", prototype.where)
    extras = {"workspace": Workspace(0, kernel.workspace_bytes) if kernel.workspace_bytes else None}
    arguments = (*operands, *(extras.get(name, kernel.tiling_data) for name in kernel.extras))
    module = kernel.recipe.build(options)
    return Plan(
        (Step(module, kernel.entry, kernel.block_dim, arguments),),
        kernel.workspace_bytes,
        warnings=module.warnings,
        tiling_data=kernel.tiling_data,
        tiling_key=kernel.tiling_key,
    )
