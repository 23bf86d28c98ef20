"""From tensors of the DSL to steps that are ready to launch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from glasscore.chips import Chip
from glasscore.dsl.compiler import compile_graph
from glasscore.dsl.errors import DslError
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Tensor, tensors_behind
from glasscore.dsl.ir.sizes import dense_strides
from glasscore.dsl.program import Program
from glasscore.models.folding import data_of, fold_constants
from glasscore.models.offline import in_parallel
from glasscore.operators.faults import fault
from glasscore.operators.generated import generated_file
from glasscore.operators.plan import Argument, Step, Workspace
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import Artifact, build_module

_KERNEL_START = 'extern "C" __global__'


class Scheduled(NamedTuple):
    program: Program
    inputs: list[Tensor]  # The placeholders that it reads, constants among them, in the order of its arguments


def schedule(outputs: Sequence[Tensor], name: str, chip: Chip) -> Scheduled:
    """Folds constants, and writes the kernel. Equal computations give equal text. Raises OperatorError."""
    # A view of its own makes an argument even of an input, or of a tensor that is there twice.
    results = [ops.view(each, each.dims, dense_strides(each.dims)) for each in fold_constants(outputs)]
    inputs = [tensor for tensor in tensors_behind(results) if tensor.kind == "placeholder"]
    for index, tensor in enumerate(inputs):
        tensor.given_name = f"{'input' if data_of(tensor) is None else 'constant'}{index}"
    for index, tensor in enumerate(results):
        tensor.given_name = f"output{index}"
    if any(0 in tensor.dims for tensor in tensors_behind(results)):
        raise fault("unsupported", "glasscore's built-in operators do not take an empty tensor")
    try:
        return Scheduled(compile_graph([*inputs, *results], name, chip), inputs)
    except DslError as error:  # What the vector and cube units lack, CANN would run on the AI CPU
        reason = error.findings[0].message
        raise fault("unsupported", reason.partition(": ")[2] or reason, error.findings[0].help) from None


def step_of(program: Program, arguments: Sequence[Argument], options: RunOptions) -> Step:
    """For a program of fixed shapes. Its workspace is added to the arguments. Raises BuildError."""
    return steps_of({program.entry: (program, arguments)}, options)[program.entry]


def steps_of(launches: Mapping[str, tuple[Program, Sequence[Argument]]], options: RunOptions) -> dict[str, Step]:
    """Each key becomes a kernel's name. Launches of equal programs share one source, and so one compile."""
    sharers: dict[str, list[str]] = {}
    for name, (program, _) in launches.items():
        sharers.setdefault(program.source, []).append(name)

    def build(names: list[str]) -> Artifact:
        program = launches[names[0]][0]
        classes, start, function = program.source.rpartition(_KERNEL_START)
        functions = (start + function.replace(program.entry, name, 1) for name in names)
        source = generated_file(f"{names[0]}.cpp", classes + "\n".join(functions))
        return build_module([source], replace(options.for_build(), defines={}, include_dirs=()))

    steps = {}
    for names, module in zip(sharers.values(), in_parallel(build, list(sharers.values()), options), strict=True):
        for name in names:
            program, arguments = launches[name]
            workspace = [Workspace(0, int(program.workspace_bytes))] if program.workspace_bytes else []
            steps[name] = Step(module, name, int(program.blocks), (*arguments, *workspace))
    return steps
