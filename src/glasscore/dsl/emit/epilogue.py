"""The class of a product's epilogue: a vector stage that is handed its tiles, a block of sums at a time."""

from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.text import block, function
from glasscore.dsl.emit.vector import METHOD, VectorClass
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.products import sum_type
from glasscore.dsl.ir.tiles import TileProgram
from glasscore.dsl.passes.epilogues import goes_by_strips


def epilogue_class(program: TileProgram, scope: Scope, class_name: str, operand_dtype: str) -> StageCode:
    return _EpilogueClass(program, scope, class_name, dtypes.C_TYPES[sum_type(operand_dtype)]).code()


class _EpilogueClass(VectorClass):
    def __init__(self, program: TileProgram, scope: Scope, class_name: str, sum_c_type: str) -> None:
        super().__init__(program, scope, class_name)
        self._sums = f"LocalTensor<{sum_c_type}>"

    def _members(self) -> list[str]:
        return [
            *super()._members(),
            f"{self._sums} sums;  // The tile's part of L0C",
            "int64_t height = 0;  // Of a strip there",
        ]

    def _process(self) -> list[str]:
        program = self._program
        given = {axis.name for axis in program.given_axes}
        strips = goes_by_strips(program.stage)
        first = ["(strip * 16 - block.column) * height"] * strips + ["(row - block.row) * 16"] * ("row" in given)
        body = [f"sums = all[{' + '.join(first)}];" if first else "sums = all;", *self._calls(program.sections[0])]
        if "row" in given:
            tile, end = self._names.size("TILE_ROWS", program.geometry.rows), "block.row + block.rows"
            body = block(
                f"for (row = block.row; row < {end}; row += {tile})", [f"rows = Least({tile}, {end} - row);", *body]
            )
        if strips:
            body = block("for (strip = block.column / 16; strip * 16 < block.column + block.columns; ++strip)", body)
        start = ["height = Ceiling(block.rows, 16) * 16;", *["batch = block.batch;"] * ("batch" in given)]
        start += ["column = block.column;", "columns = block.columns;"] * ("column" in given)
        return function(f"{METHOD} Process(const {self._sums}& all, const Block& block)", start + body)
