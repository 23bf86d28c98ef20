"""The sizes and the operand types that make helpers/CubeStage.h a matmul or a conv."""

from glasscore.dsl.emit.epilogue import epilogue_class
from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.templates import ShapeStruct, alias, heading
from glasscore.dsl.emit.text import paragraphs
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.products import Product, Window
from glasscore.dsl.ir.sizes import Size
from glasscore.dsl.ir.stages import WholeStage
from glasscore.dsl.ir.tiles import TileProgram
from glasscore.dsl.passes.blocking import Blocking
from glasscore.dsl.passes.epilogues import reaches_ub
from glasscore.dsl.passes.products import has_path


def cube_stage(
    stage: WholeStage, blocking: Blocking, epilogue: TileProgram | None, scope: Scope, name: str
) -> StageCode:
    node = stage.node
    product: Product = node.attrs["product"]
    a, _, *bias = node.inputs
    element = dtypes.C_TYPES[a.dtype]
    sizes = {"M": product.m, "K": product.k, "N": product.n}
    sizes |= dict(zip(("LEFT_BATCHES", "RIGHT_BATCHES"), product.operand_batches, strict=True))
    sizes |= {key.upper(): value for key, value in vars(blocking).items()}
    if bias:
        sizes["BIAS_BATCHES"] = product.operand_batches[1] if product.image else 1
    if epilogue is None:
        sizes |= {"RELU": product.relu, "RESULT_IN_ROWS": not product.in_strips}
    if product.image:
        sizes |= _window_sizes("H", product.image[0], product.windows[0])
        sizes |= _window_sizes("W", product.image[1], product.windows[1])
        sizes["COPIES_TO_L1"] = has_path(scope.chip, "gm-l1")
    shape = ShapeStruct(name, sizes, scope)

    def matrix(side: int) -> str:
        flags = (str(flag).lower() for flag in (side == 0, product.transposed[side]))
        kind = "FractalMatrix" if product.in_fractals[side] else "RowMatrix"
        return f"{kind}<{element}, {shape.name}, {', '.join(flags)}>"

    if epilogue is None:
        parameters = "FixpipeParamsM300" if reaches_ub(scope.chip) else "FixpipeParamsV220"
        in_gm = f"ResultInGm<{dtypes.C_TYPES[node.dtype]}, {parameters}, {shape.name}>"
        output = StageCode([], in_gm, [scope.address_of(stage.writes[0]), shape.value], 0)
    else:
        output = epilogue_class(epilogue, scope, name + "Epilogue", a.dtype)
    left = f"Image<{element}, {shape.name}>" if product.image else matrix(0)
    start = f"BiasRow<{dtypes.C_TYPES[bias[0].dtype]}, {shape.name}>" if bias else "NoBias"
    own = [heading(stage, scope), *shape.definition]
    own.append(alias(name, "CubeStage", [left, matrix(1), start, output.type, shape.name]))
    arguments = [shape.value, *map(scope.address_of, stage.operands), *["nullptr"] * (not bias), *output.arguments]
    return StageCode(paragraphs(output.definition, own), name, arguments, blocking.tasks, on_cube=True)


def _window_sizes(axis: str, extent: Size, window: Window) -> dict[str, Size]:
    sizes = {"IN": extent, "OUT": window.places(extent), "FILTER": window.size, "STRIDE": window.stride}
    sizes |= {"DILATION": window.dilation, "BEFORE": window.before, "AFTER": window.after}
    return {f"{key}_{axis}": value for key, value in sizes.items()}
