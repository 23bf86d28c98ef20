"""From a tensor graph to a Program: the passes, in their order."""

import re
from collections.abc import Callable, Sequence

from glasscore.chips import Chip
from glasscore.dsl.emit.cube import cube_stage
from glasscore.dsl.emit.kernel import kernel_source, tiling_fields
from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.templates import sort_stage
from glasscore.dsl.emit.vector import vector_stage
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.bounds import Requirement, never_negative
from glasscore.dsl.ir.graph import Tensor, graph_text, tensors_behind
from glasscore.dsl.ir.products import CUBE_KINDS
from glasscore.dsl.ir.sizes import Size, Symbolic, apply, ceil_div, round_up
from glasscore.dsl.ir.stages import Stage, VectorStage
from glasscore.dsl.options import Overrides
from glasscore.dsl.passes.blocking import requirements_of
from glasscore.dsl.passes.epilogues import attach_epilogues, schedule_product
from glasscore.dsl.passes.fuse import fuse
from glasscore.dsl.passes.legalize import legalize
from glasscore.dsl.passes.products import block_products
from glasscore.dsl.passes.sink_joins import sink_joins
from glasscore.dsl.passes.split_reductions import split_reductions
from glasscore.dsl.passes.tile import choose_tile
from glasscore.dsl.program import MAX_TENSOR_BYTES, Argument, Program, entry_of

Show = Callable[[str, Callable[[], str]], None]  # Is given each pass's name, and a way to get the IR after it

MAX_NAME_LENGTH = 200
_WORKSPACE_ALIGNMENT = 512


def compile_graph(
    tensors: Sequence[Tensor], name: str, chip: Chip, overrides: Overrides | None = None, show: Show | None = None
) -> Program:
    """`tensors` are the kernel's arguments: the placeholders are its inputs, and the others its outputs."""
    overrides = overrides or Overrides()
    show = show or (lambda title, text: None)
    _check(tensors, name, chip)
    outputs = [tensor for tensor in tensors if tensor.kind != "placeholder"]
    uses_cube = any(node.kind in CUBE_KINDS for node in tensors_behind(outputs))
    most_blocks = chip.cube_cores if uses_cube else chip.vector_cores
    vectors_per_block = chip.vector_cores // most_blocks
    blocks = overrides.blocks or most_blocks
    if blocks > most_blocks:
        raise error(f"{name} can have at most {most_blocks} blocks on the {chip.name}, not {blocks}", code="usage")
    vector_cores = blocks * vectors_per_block

    show("compute", lambda: graph_text(outputs))
    graph = block_products(outputs, chip)
    show("block products", lambda: graph_text(graph))
    graph = sink_joins(graph)
    show("sink joins", lambda: graph_text(graph))
    graph = legalize(graph, chip)
    show("legalize", lambda: graph_text(graph))
    graph = split_reductions(graph, vector_cores)
    show("split reductions", lambda: graph_text(graph))
    # An argument stands for memory, while the output that it is made from may also be a node that others read.
    arguments = [each if each.kind == "placeholder" else _argument_for(each) for each in tensors]
    fused = fuse(list(zip(graph, (each for each in arguments if each.kind != "placeholder"), strict=True)))
    show("fuse", lambda: "\n".join(str(stage) for level in fused for stage in level))
    levels = attach_epilogues(fused, arguments, chip, overrides)
    stages = [stage for level in levels for stage in level]
    show("attach epilogues", lambda: "\n".join(map(str, stages)))

    requirements = sorted({each for output in outputs for each in output.requirements}, key=repr)
    scope = Scope(chip)
    for argument in arguments:
        scope.name_of(argument)

    def code_for(stage: Stage) -> StageCode:
        title = f"Stage{stages.index(stage) + 1}" if len(stages) > 1 else "Stage"
        if isinstance(stage, VectorStage):
            program = choose_tile(stage, chip, vector_cores, overrides)
            show("tile", lambda: str(program))
            return vector_stage(program, scope, title)
        if stage.node.kind in CUBE_KINDS:
            blocking, epilogue = schedule_product(stage, chip, blocks, overrides)
            show("block", lambda: f"{blocking}\n{epilogue or ''}".rstrip())
            requirements.extend(requirements_of(blocking, stage.node))
            return cube_stage(stage, blocking, epilogue, scope, title)
        return sort_stage(stage, scope, title)

    code = [[code_for(stage) for stage in level] for level in levels]
    workspace, workspace_bytes = _workspace(stages, arguments)
    for tensor in workspace:
        margin = MAX_TENSOR_BYTES - tensor.size * dtypes.size_of(tensor.dtype)
        if isinstance(margin, Symbolic) and not never_negative(margin):
            requirements.append(Requirement(margin, "an intermediate is 4 GiB or more, which is past the limit"))
    source = kernel_source(entry_of(name), scope, arguments, workspace, code)
    busy = [ceil_div(each.tasks, 1 if each.on_cube else vectors_per_block) for level in code for each in level]
    return Program(
        name=name,
        soc=chip.name,
        source=source,
        arguments=tuple(
            Argument(scope.name_of(each), each.dtype, each.dims, each.kind != "placeholder") for each in arguments
        ),
        blocks=overrides.blocks or apply("min", blocks, apply("max", 1, *busy)),
        workspace_bytes=workspace_bytes,
        tiling=tiling_fields(scope),
        patterns=tuple(stage.pattern for stage in stages),
        requirements=tuple(dict.fromkeys(requirements)),
    )


def check_kernel_name(name: object) -> None:
    """The name becomes a file's and a C function's."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or len(name) > MAX_NAME_LENGTH:
        rule = f"use at most {MAX_NAME_LENGTH} letters, digits and underscores, and do not start with a digit"
        raise error(f"{name!r} cannot be a kernel's name", rule)


def _check(tensors: Sequence[Tensor], name: str, chip: Chip) -> None:
    check_kernel_name(name)
    if "DataCopyPad" not in chip.support:
        advice = "it does for the 310B, 910B and 910_93; choose one with --soc"
        raise unsupported(f"glasscore does not compile DSL operators for the {chip.name}", advice)
    for index, tensor in enumerate(tensors):
        if not isinstance(tensor, Tensor):
            raise error(f"item {index} of tensor_list is {type(tensor).__name__}, not a tensor")
        if tensor in tensors[:index]:
            raise error(f"{tensor.name} is in tensor_list twice")
    if all(tensor.kind == "placeholder" for tensor in tensors):
        raise error("tensor_list has no output", "list the inputs, then the results of the computation")
    for node in tensors_behind(tensors):
        if node.kind == "placeholder" and node not in tensors:
            raise error(f"the placeholder {node.name} is used, but is missing from tensor_list")
    for tensor in tensors:
        _check_size(tensor)


def _check_size(tensor: Tensor) -> None:
    if isinstance(tensor.size, int) and tensor.size * dtypes.size_of(tensor.dtype) > MAX_TENSOR_BYTES:
        raise unsupported(f"{tensor.name} is 4 GiB or more, which is past the limit for one tensor", at=tensor.line)


def _argument_for(output: Tensor) -> Tensor:
    argument = Tensor("output", output.dims, output.dtype)
    argument.name, argument.line = output.name, output.line
    argument.given_name = output.given_name or "result"
    return argument


def _workspace(stages: Sequence[Stage], arguments: Sequence[Tensor]) -> tuple[dict[Tensor, Size], Size]:
    """The offset of each tensor that goes from stage to stage, and the bytes of them all."""
    offsets: dict[Tensor, Size] = {}
    end: Size = 0
    for tensor in dict.fromkeys(tensor for stage in stages for tensor in stage.writes if tensor not in arguments):
        _check_size(tensor)
        offsets[tensor] = end
        end += round_up(tensor.size * dtypes.size_of(tensor.dtype), _WORKSPACE_ALIGNMENT)
    return offsets, end
