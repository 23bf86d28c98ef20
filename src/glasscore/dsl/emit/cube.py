"""The sizes and the operand types that make helpers/CubeStage.h a matmul or a conv."""

from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.whole import from_template
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.stages import WholeStage
from glasscore.dsl.passes.cube import Blocking, Product, Window, has_path


def cube_stage(stage: WholeStage, blocking: Blocking, scope: Scope, name: str) -> StageCode:
    node = stage.node
    product: Product = node.attrs["product"]
    a, _, *bias = node.inputs
    element = dtypes.C_TYPES[a.dtype]
    sizes = {"BATCHES": product.batches, "M": product.m, "K": product.k, "N": product.n}
    sizes |= {key.upper(): value for key, value in vars(blocking).items()}
    sizes |= {"RELU": product.relu, "RESULT_IN_ROWS": node.kind == "matmul"}

    def matrix(side: int) -> str:
        batched = node.kind == "matmul" and node.inputs[side].dims[0] != 1
        flags = (str(flag).lower() for flag in (side == 0, product.transposed[side], batched))
        kind = "FractalMatrix" if product.in_fractals[side] else "RowMatrix"
        return f"{kind}<{element}, {name}Shape, {', '.join(flags)}>"

    left = matrix(0)
    if product.image:
        left = f"Image<{element}, {name}Shape>"
        sizes |= _window_sizes("H", product.image[0], product.windows[0])
        sizes |= _window_sizes("W", product.image[1], product.windows[1])
        sizes["COPIES_TO_L1"] = has_path(scope.chip, "gm-l1")
    start = f"BiasRow<{dtypes.C_TYPES[bias[0].dtype]}, {name}Shape>" if bias else "NoBias"
    types = [left, matrix(1), start, dtypes.C_TYPES[node.dtype]]
    definition = from_template(stage, scope, name, "CubeStage", types, sizes)
    return StageCode(definition, name, [*stage.reads[:2], stage.target, *stage.reads[2:]], blocking.tasks, on_cube=True)


def _window_sizes(axis: str, extent: int, window: Window) -> dict[str, int]:
    sizes = {"IN": extent, "OUT": window.places(extent), "FILTER": window.size, "STRIDE": window.stride}
    sizes |= {"DILATION": window.dilation, "BEFORE": window.before, "AFTER": window.after}
    return {f"{key}_{axis}": value for key, value in sizes.items()}
