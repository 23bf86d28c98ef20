"""Turns a stage's values into a tile program, for one choice of the tile's axes."""

from collections.abc import Sequence

from glasscore.chips import Chip
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import in_order
from glasscore.dsl.ir.sizes import Size, Symbolic
from glasscore.dsl.ir.stages import Axis, Store, Value, VectorStage
from glasscore.dsl.ir.tiles import Constant, Form, Instruction, Local, Section, Slot, TileProgram, Transfer
from glasscore.dsl.passes.legalize import rounding_mode

_WITH_SCALAR = ("add", "mul", "max", "min", "lrelu")
_COMBINED = ("add", "sub", "mul", "div", "max", "min")
_FLOAT_LANES = 64
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
_MOST_FIXED_LOADS = 8


def lower(stage: VectorStage, chip: Chip, rows: Axis | None, columns: Axis | None, *, whole: bool) -> TileProgram:
    """`whole` promises that one tile spans the reduced axes. Otherwise each round of reductions is a pass over them."""
    program = TileProgram(stage, rows, columns, [], [])
    shared: dict[Value, Local] = {}
    if whole:
        program.sections = [_SectionLowering(program, chip, shared, repeated=False).lower([], stage.stores)]
        return program

    rounds: dict[Value, int] = {}  # The passes that must end before a value is known
    for value in stage.values:
        rounds[value] = max((rounds[each] for each in value.inputs), default=0) + (value.kind == "reduce")
    inside = [store for store in stage.stores if stage.reduced[0] in store.address.axes]
    for done in range(max(rounds.values()) + 1):
        reductions = [value for value, count in rounds.items() if value.kind == "reduce" and count == done + 1]
        stores = [store for store in inside if rounds[store.value] == done]
        if reductions or stores:
            program.sections.append(_SectionLowering(program, chip, shared, repeated=True).lower(reductions, stores))
    if after := [store for store in stage.stores if store not in inside]:
        program.sections.append(_SectionLowering(program, chip, shared, repeated=False).lower([], after))
    return program


class _SectionLowering:
    def __init__(self, program: TileProgram, chip: Chip, shared: dict[Value, Local], *, repeated: bool) -> None:
        self._program = program
        self._chip = chip
        self._shared = shared  # What outlives a section: finished reductions and fixed loads
        self._section = Section(repeated)
        self._locals: dict[Value, Local | Constant] = dict(shared)
        self._made: dict[object, Local] = {}

    def lower(self, reductions: Sequence[Value], stores: Sequence[Store]) -> Section:
        roots = [*reductions, *(store.value for store in stores)]
        for value in in_order(roots, lambda value: () if value in self._shared else value.inputs):
            if value not in self._locals:
                self._locals[value] = self._value(value)
        for store in stores:
            self._store(store)
        return self._section

    def _form(self, axes: frozenset[Axis]) -> Form:
        return Form((self._program.row_axis in axes) + 2 * (self._program.column_axis in axes))

    def _add(self, kind: str, model: Local, *operands: Local | Constant, **attrs: object) -> Local:
        result = Local(model.stem, model.dtype, model.form)
        self._section.instructions.append(Instruction(kind, result, operands, attrs))
        return result

    def _value(self, value: Value) -> Local | Constant:
        model = Local(value.origin.given_name or value.origin.kind, value.dtype, self._form(value.axes))
        operands = [self._locals[each] for each in value.inputs]
        if value.kind == "fill":
            return Constant(value.attrs["value"], value.dtype)
        if value.kind == "load":
            return self._load(value, model)
        if value.kind == "sums":
            return self._add("sums", model, relu=value.origin.attrs["product"].relu)
        if value.kind == "index":
            return self._add("index", model, axis=next(iter(value.axes)))
        if value.kind == "reduce":
            return self._reduce(value, model, operands[0])
        if value.kind == "select":
            return self._select(model, value.attrs["comparison"], *operands)
        if value.kind == "bitcast":
            return Local(model.stem, model.dtype, model.form, alias_of=self._spread(operands[0], model.form).root)
        if value.kind == "cast":
            return self._cast(self._spread(operands[0], model.form), model.dtype, value.attrs["mode"], model.stem)
        return self._arithmetic(value.kind, model, operands)

    def _cast(self, source: Local, dtype: str, mode: str | None, stem: str) -> Local:
        round_mode = rounding_mode(self._chip, source.dtype, dtype, mode)
        return self._add("cast", Local(stem, dtype, source.form), source, mode=round_mode)

    def _arithmetic(self, kind: str, model: Local, operands: list[Local | Constant]) -> Local:
        if kind in _WITH_SCALAR[:4] and isinstance(operands[0], Constant):
            operands.reverse()
        last = operands[-1]
        if kind == "sub" and isinstance(last, Constant):
            negated = last.value * -1
            if isinstance(negated, Symbolic) or dtypes.rounded(negated, last.dtype) == negated:
                kind, last = "add", Constant(negated, last.dtype)
        if kind in _WITH_SCALAR and isinstance(last, Constant):
            return self._add(kind, model, self._spread(operands[0], model.form), last)
        if kind not in _COMBINED:
            return self._add(kind, model, *(self._spread(operand, model.form) for operand in operands))
        first, second = (self._walkable(operand, model.form) for operand in operands)
        if first.form == second.form == model.form:
            return self._add(kind, model, first, second)
        return self._add("combine_spread", model, first, second, how=kind)

    def _walkable(self, operand: Local | Constant, form: Form) -> Local:
        """The operand in a layout that strides alone can repeat to `form`."""
        if isinstance(operand, Constant) or operand.form == form:
            return self._spread(operand, form)
        if operand.form == Form.PER_COLUMN:
            return operand
        if "Brcb" not in self._chip.support:
            return self._spread(operand, form)
        if operand not in self._made:
            self._made[operand] = self._add(
                "blocks", Local(operand.stem + "Blocks", operand.dtype, operand.form), operand
            )
            self._made[operand].in_blocks = True
        return self._made[operand]

    def _select(self, model: Local, comparison: str, *operands: Local | Constant) -> Local:
        first, second, then, otherwise = operands
        if isinstance(first, Constant):
            first, second, comparison = second, first, _MIRRORED[comparison]
        key = (first, comparison, second, model.form)
        if key not in self._made:
            compared = self._spread(first, model.form), self._spread_tensor(second, model.form)
            mask = Local("mask", dtypes.MASK, model.form)
            self._made[key] = self._add("compare", mask, *compared, comparison=comparison)
        choices = self._spread(then, model.form), self._spread_tensor(otherwise, model.form)
        return self._add("select", model, self._made[key], *choices)

    def _reduce(self, value: Value, model: Local, operand: Local | Constant) -> Local:
        across = self._form(frozenset(self._program.stage.reduced))
        how = value.attrs["how"]
        model.stem = {"add": "sum", "mul": "product"}.get(how, how)
        part = self._spread(operand, Form.FULL if across == Form.PER_ROW else model.form | across)
        if across == Form.PER_COLUMN and self._fills_repeats(part):
            self._program.column_multiple = _FLOAT_LANES
            parts = Local("parts", part.dtype, part.form, Slot("work", part.form, 32 // 8))
            part = self._add("reduce_by_blocks", model, part, how=how)
            self._section.instructions[-1].scratch = parts
        elif across:
            # Both fold their source in place. The copy goes away if nothing else needs the original.
            kind = "reduce_rows" if across == Form.PER_COLUMN else "fold_rows"
            part = self._add(kind, model, self._add("copy", part, part), how=how)
        if not self._section.repeated:
            return part
        total = self._shared[value] = self._add("accumulate", Local("total", model.dtype, model.form), part, how=how)
        total.slot = Slot("total", total.form, 8 * dtypes.size_of(total.dtype))
        return total

    def _fills_repeats(self, source: Local) -> bool:
        columns = self._program.column_axis.extent if self._program.column_axis else 1
        return source.dtype == "float32" and isinstance(columns, int) and columns % _FLOAT_LANES == 0

    def _spread_tensor(self, operand: Local | Constant, form: Form) -> Local | Constant:
        return operand if isinstance(operand, Constant) else self._spread(operand, form)

    def _spread(self, operand: Local | Constant, form: Form) -> Local:
        """The operand, repeated along the axes of `form` that it lacks."""
        if isinstance(operand, Constant):
            return self._add("fill", Local("constant", operand.dtype, form), operand)
        if operand.form == form:
            return operand
        if (operand, form) not in self._made:
            self._made[operand, form] = self._new_spread(operand, form)
        return self._made[operand, form]

    def _new_spread(self, source: Local, form: Form) -> Local:
        size = dtypes.size_of(source.dtype)
        if size == 1:
            wide = self._spread(self._cast(source, "float16", None, source.stem), form)
            return self._cast(wide, source.dtype, None, source.stem)
        model = Local(source.stem, source.dtype, form)
        if size == 8:
            return self._add("spread_by_scalars", model, source)
        if source.form == Form.PER_COLUMN or "Brcb" in self._chip.support:
            return self._add("spread", model, self._walkable(source, form))
        return self._add("fill_rows", model, source)

    def _load(self, value: Value, local: Local) -> Local:
        program, size = self._program, dtypes.size_of(local.dtype)
        way, width = self._way(value, local.form, size)
        transfer = Transfer(value.origin, value.address, local, way, lookup=value.lookup)
        local.slot = Slot("in", local.form, 8 * size * width, "columns" if way == "columns" else "tile")
        if way == "dense" and not value.lookup and self._is_fixed(value):
            local.slot.home = "fixed"
            self._shared[value] = local
            program.fixed_loads.append(transfer)
            return local
        self._section.loads.append(transfer)
        if value.lookup:
            self._section.instructions.append(Instruction("blank", local, (local,), {"transfer": transfer}))
        if way == "dense":
            return local
        if size in (2, 4):
            transfer.offsets = Local("offsets", "uint32", local.form, Slot("fixed", local.form, 32))
        return self._add("gather", local, local, transfer=transfer)

    def _is_fixed(self, load: Value) -> bool:
        """Whether every tile reads the same elements."""
        program = self._program
        varying = [axis for axis in program.stage.axes if axis in load.axes]
        columns, whole = program.column_axis, not self._section.repeated and not program.sections
        spanned = [columns] if whole and columns in program.stage.reduced else []
        return varying in ([], spanned) and len(program.fixed_loads) < _MOST_FIXED_LOADS

    def _way(self, load: Value, form: Form, size: int) -> tuple[str, int]:
        """How to bring the elements in, and how many elements of UB each then takes."""
        along = self._program.row_axis if form == Form.PER_ROW else self._program.column_axis
        row_stride, step = load.address.stride(self._program.row_axis), load.address.stride(along)
        per_block = dtypes.BLOCK_BYTES // size
        if form == Form.SCALAR or (step == 1 and not (load.lookup and along in load.lookup.address.axes)):
            return "dense", 1
        if load.lookup:
            return "elements", per_block
        if _is_zero_or_one(step):
            return "span", 1
        if form == Form.FULL and row_stride == 1:
            return "columns", 1
        return ("span", step) if isinstance(step, int) and 0 < step <= per_block else ("elements", per_block)

    def _store(self, store: Store) -> None:
        form = self._form(store.address.axes)
        if form == Form.PER_ROW and store.address.stride(self._program.row_axis) != 1:
            form = Form.FULL  # A copy can step only from block to block
        local = self._spread(self._locals[store.value], form)
        if local.root.slot is not None:
            local = self._add("copy", local, local)
        local.root.slot = Slot("out", form, 8 * dtypes.size_of(local.dtype))
        self._section.stores.append(Transfer(store.target, store.address, local))


def _is_zero_or_one(stride: Size) -> bool:
    """The stride of a dynamic dimension that may turn out to be broadcast."""
    return isinstance(stride, Symbolic) and stride.function == "step"
