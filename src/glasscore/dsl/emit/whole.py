"""Stages whose class is a template in helpers/. What is written for each is the struct of its sizes."""

from collections.abc import Mapping, Sequence

from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.text import indented
from glasscore.dsl.emit.transfers import copied_type
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import ceil_div, round_up
from glasscore.dsl.ir.stages import WholeStage

_TAKE_TILE_BYTES = 16 << 10


def from_template(
    stage: WholeStage, scope: Scope, name: str, template: str, types: Sequence[str], sizes: Mapping[str, int]
) -> list[str]:
    fields = [
        f"static constexpr bool {key} = {str(value).lower()};"
        if isinstance(value, bool)
        else f"static constexpr int64_t {key} = {value};"
        for key, value in sizes.items()
    ]
    return [
        f"// {stage.pattern.capitalize()}: writes {scope.name_of(stage.target)}.",
        f"struct {name}Shape {{",
        *indented(fields),
        "};",
        f"using {name} = {template}<{', '.join([*types, name + 'Shape'])}>;",
    ]


def take_stage(stage: WholeStage, scope: Scope, name: str, cores: int) -> StageCode:
    source, indices = stage.node.inputs
    outer, length, inner = map(int, source.dims)
    batches, count = map(int, indices.dims)
    c_type, words = copied_type(source.dtype)
    size, inner = dtypes.size_of(source.dtype) // words, inner * words
    pitch = min(round_up(inner * size, dtypes.BLOCK_BYTES), _TAKE_TILE_BYTES) // size
    rows = min(_TAKE_TILE_BYTES // (pitch * size), ceil_div(outer * count, cores))
    sizes = {"OUTER": outer, "LENGTH": length, "INNER": inner, "COUNT": count, "OUTER_PER_BATCH": outer // batches}
    sizes |= {"TILE_ROWS": rows, "PITCH": pitch, "WRAPS": stage.node.attrs["wraps"]}
    definition = from_template(stage, scope, name, "TakeStage", [c_type, dtypes.C_TYPES[indices.dtype]], sizes)
    tasks = ceil_div(outer * count, rows) * ceil_div(inner, pitch)
    return StageCode(definition, name, [*stage.reads, stage.target], tasks)


def sort_stage(stage: WholeStage, scope: Scope, name: str) -> StageCode:
    rows, length = map(int, stage.node.inputs[0].dims)
    sizes = {"ROWS": rows, "LENGTH": length, "KEPT": int(stage.node.dims[1])}
    definition = from_template(stage, scope, name, "SortStage", [], sizes)
    return StageCode(definition, name, [*stage.reads, stage.target], rows)
