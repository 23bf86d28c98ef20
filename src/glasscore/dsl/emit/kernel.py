"""The whole source: helpers, the class of each stage, and the kernel that runs them in turn."""

from collections.abc import Mapping, Sequence

from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.text import block, function, helpers_for, indented, paragraphs, wrapped
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic

Levels = Sequence[Sequence[StageCode]]


def kernel_source(
    entry: str, scope: Scope, arguments: Sequence[Tensor], workspace: Mapping[Tensor, Size], levels: Levels
) -> str:
    body = [f"KERNEL_TASK_TYPE_DEFAULT({_task_type(levels)});"] * scope.chip.split_cores
    for tensor, offset in workspace.items():
        body.append(f"GM_ADDR {scope.address_of(tensor)} = workspace + {scope.number(offset, 'offset')};")
    body = paragraphs([*body, "TPipe pipe;"], *_runs(levels, scope))
    parameters = [f"GM_ADDR {scope.address_of(tensor)}" for tensor in arguments]
    parameters += ["GM_ADDR workspace"] * bool(workspace) + ["Tiling tiling"] * bool(scope.tiling)
    kernel = function(f'extern "C" __global__ __aicore__ void {entry}({", ".join(parameters)})', body)
    stages = [stage.definition for level in levels for stage in level]
    head = [
        f"// Written by glasscore for the {scope.chip.name}.",
        *(f"//   {scope.name_of(tensor)}: {tensor.dtype}{list(tensor.dims)}" for tensor in arguments),
        '#include "kernel_operator.h"',
    ]
    helpers = helpers_for("\n".join(line for stage in stages for line in stage))
    lines = paragraphs(head, ["using namespace AscendC;"], _tiling_struct(scope), *helpers, *stages, kernel)
    return "".join(piece + "\n" for line in lines for piece in wrapped(line))


def tiling_fields(scope: Scope) -> dict[str, Symbolic]:
    """The wide ones first, so that the struct has no gaps."""
    return {name: size for size, name in sorted(scope.tiling.items(), key=lambda field: field[0].dtype != "int64")}


def _tiling_struct(scope: Scope) -> list[str]:
    types = {"int64": "int64_t", "float32": "float"}
    fields = [f"{types[size.dtype]} {name};  // {size}" for name, size in tiling_fields(scope).items()]
    return ["// The host works these out for each launch.", "struct Tiling {", *indented(fields), "};"] * bool(fields)


def _units(levels: Levels) -> set[bool]:
    return {stage.on_cube for level in levels for stage in level}


def _task_type(levels: Levels) -> str:
    if len(_units(levels)) == 2:
        return "KERNEL_TYPE_MIX_AIC_1_2"
    unit = "AIC" if True in _units(levels) else "AIV"
    return f"KERNEL_TYPE_MIX_{unit}_1_0" if len(levels) > 1 else f"KERNEL_TYPE_{unit}_ONLY"  # SyncAll needs MIX


def _runs(levels: Levels, scope: Scope) -> list[list[str]]:
    mixed = scope.chip.split_cores and len(_units(levels)) == 2
    barrier = "SyncAll<false>();" if True in _units(levels) else "SyncAll();"
    runs: list[list[str]] = []
    for level in levels:
        for stage in level:
            lines = ["PipeBarrier<PIPE_ALL>();", "pipe.Reset();"] if runs else []
            if runs and stage is level[0] and scope.chip.split_cores:
                lines.append(barrier)
            arguments = ", ".join(["pipe", *stage.arguments])
            cores = "GetBlockNum() * 2" if mixed and not stage.on_cube else "GetBlockNum()"
            variable = stage.type[0].lower() + stage.type[1:]
            run = [f"{stage.type} {variable}({arguments});", f"{variable}.Process(GetBlockIdx(), {cores});"]
            runs.append(lines + (block(f"if ASCEND_IS_AI{'C' if stage.on_cube else 'V'}", run) if mixed else run))
    return runs
