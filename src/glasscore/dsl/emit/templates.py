"""Stages whose class is a template in helpers/. What is written for each is the struct of its sizes."""

from collections.abc import Mapping, Sequence

from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.text import indented
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import Size, Symbolic
from glasscore.dsl.ir.stages import WholeStage


class ShapeStruct:
    """Its fixed sizes are constants. The others are members, which the kernel fills from the tiling."""

    def __init__(self, stage_name: str, sizes: Mapping[str, Size], scope: Scope) -> None:
        self.name = stage_name + "Shape"
        self.definition = [f"struct {self.name} {{", *indented(_field(*each) for each in sizes.items()), "};"]
        given = (scope.number(size, key) for key, size in sizes.items() if isinstance(size, Symbolic))
        self.value = f"{self.name}{{{', '.join(given)}}}"


def _field(name: str, size: Size) -> str:
    if isinstance(size, Symbolic):
        return f"int64_t {name};"
    return f"static constexpr {'bool' if isinstance(size, bool) else 'int64_t'} {name} = {str(size).lower()};"


def heading(stage: WholeStage, scope: Scope) -> str:
    return f"// {stage.pattern.capitalize()}: writes {', '.join(map(scope.name_of, stage.writes))}."


def alias(name: str, template: str, types: Sequence[str]) -> str:
    return f"using {name} = {template}<{', '.join(types)}>;"


def sort_stage(stage: WholeStage, scope: Scope, name: str) -> StageCode:
    keys = stage.node.inputs[0]
    rows, length = keys.dims
    sizes = {"ROWS": rows, "LENGTH": length, "KEPT": stage.node.dims[1], "ASCENDS": stage.node.attrs["ascends"]}
    shape = ShapeStruct(name, sizes, scope)
    definition = [heading(stage, scope), *shape.definition]
    definition.append(alias(name, "SortStage", [dtypes.C_TYPES[keys.dtype], shape.name]))
    targets = (stage.targets.get(part) for part in ("values", "indices"))
    arguments = [scope.address_of(each) if each else "nullptr" for each in (*stage.operands, *targets)]
    return StageCode(definition, name, [shape.value, *arguments], rows)
