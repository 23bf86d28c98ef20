"""Where Fixpipe reaches UB, the vector stage that follows a product works on each block of sums as it is finished."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glasscore.chips import Chip
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.products import CUBE_KINDS, FRACTAL_ROWS, Product
from glasscore.dsl.ir.sizes import round_up
from glasscore.dsl.ir.stages import Address, Axis, Stage, Store, Value, VectorStage, WholeStage
from glasscore.dsl.ir.tiles import TileProgram
from glasscore.dsl.options import Overrides
from glasscore.dsl.passes.addresses import NotAffineError, SplitNeededError, dense_address, in_order_of, through
from glasscore.dsl.passes.blocking import SIDES, Blocking, choose_blocking
from glasscore.dsl.passes.buffers import assign_slots
from glasscore.dsl.passes.lower import lower
from glasscore.dsl.passes.products import in_strips
from glasscore.dsl.passes.tile import Sizer, suits_columns

_LONGEST_REDUCTION = 256  # A block must span it, and wider blocks leave L0C too few rows

Levels = Sequence[Sequence[Stage]]


def reaches_ub(chip: Chip) -> bool:
    return "fixpipe-to-ub" in chip.support["Cube.features"]


def attach_epilogues(levels: Levels, arguments: Sequence[Tensor], chip: Chip, overrides: Overrides) -> Levels:
    if not reaches_ub(chip):
        return levels
    stages = [stage for level in levels for stage in level]
    readers: dict[Tensor, list[Stage]] = {}
    for stage in stages:
        for tensor in stage.reads:
            readers.setdefault(tensor, []).append(stage)
    replaced: dict[Stage, Stage | None] = {}
    for stage in (each for each in stages if isinstance(each, WholeStage) and each.node.kind in CUBE_KINDS):
        (target,) = stage.writes
        reader, *others = readers.get(target, [stage])
        if others or not isinstance(reader, VectorStage) or reader in replaced:
            continue
        for epilogue in _epilogues(stage.node, target, reader, keeps=target in arguments):
            if _widest(epilogue, chip, overrides):
                replaced[stage], replaced[reader] = None, replace(stage, targets={}, epilogue=epilogue)
                break
    kept = ([each for stage in level if (each := replaced.get(stage, stage))] for level in levels)
    return [level for level in kept if level]


def schedule_product(
    stage: WholeStage, chip: Chip, cores: int, overrides: Overrides
) -> tuple[Blocking, TileProgram | None]:
    """Its blocks, and the tiles in which its epilogue takes each of them."""
    epilogue = stage.epilogue
    if epilogue is None:
        return choose_blocking(stage.node, chip, cores, overrides, None), None
    widest = _widest(epilogue, chip, overrides)
    if epilogue.reduced:
        overrides = replace(overrides, base_n=widest)
    blocking = choose_blocking(stage.node, chip, cores, overrides, widest)
    program, sizer = _lowered(epilogue, chip, overrides)
    columns = 16 if goes_by_strips(epilogue) else blocking.base_n
    heights = (round_up(-(-blocking.base_m // parts), FRACTAL_ROWS) for parts in range(1, blocking.base_m))
    program.geometry = next(filter(sizer.fits, (sizer.geometry(rows, columns) for rows in heights)))
    return blocking, program


def goes_by_strips(epilogue: VectorStage) -> bool:
    return any(axis.name == "strip" for axis in epilogue.axes)


def _lowered(epilogue: VectorStage, chip: Chip, overrides: Overrides) -> tuple[TileProgram, Sizer]:
    axes = {axis.name: axis for axis in epilogue.axes}
    program = lower(epilogue, chip, axes.get("row"), axes["column"], whole=True)
    program.buffers = overrides.buffers or 2
    program.given_axes = [axis for axis in epilogue.kept if not (goes_by_strips(epilogue) and axis is axes["column"])]
    assign_slots(program)
    return program, Sizer(program, chip, 1)


def _widest(epilogue: VectorStage, chip: Chip, overrides: Overrides) -> int | None:
    """The most columns of a block that the epilogue can take, if it can take any that the overrides allow."""
    _, sizer = _lowered(epilogue, chip, overrides)
    widths = [overrides.base_n] if overrides.base_n else list(SIDES)
    if epilogue.reduced:
        length = epilogue.reduced[0].extent
        if not isinstance(length, int) or length > min(_LONGEST_REDUCTION, max(widths)):
            return None
        widths = [round_up(length, 16)]
    strips = goes_by_strips(epilogue)
    return max((each for each in widths if sizer.fits(sizer.geometry(16, 16 if strips else each))), default=None)


def _layouts(product: Product) -> Iterator[tuple[list[Axis], Address]]:
    """The ways to go through a block, each with its address in the tensor that the product would write."""
    if not product.in_strips and product.n != 1:
        axes = [Axis("batch", product.batches), Axis("row", product.m), Axis("column", product.n)]
        axes = [axis for axis in axes if axis.extent != 1]
        yield axes, dense_address(axes)
    if layout := in_strips(product.batches, product.m, product.n, 16):
        yield layout[0], dense_address(layout[0]) if product.in_strips else layout[1]


def _epilogues(node: Tensor, target: Tensor, reader: VectorStage, *, keeps: bool) -> Iterator[VectorStage]:
    """The reader over the product's own axes. With `keeps`, it also stores the product."""
    loads = [value for value in reader.values if value.kind == "load" and value.origin is target]
    is_index = any(value.lookup.indices is target for value in reader.values if value.lookup)
    if len(loads) != 1 or loads[0].lookup or is_index:
        return
    (load,) = loads
    order = in_order_of(
        Address.of(load.address.offset, ((at, load.address.stride(at)) for at in reader.axes)), node.size
    )
    if order is None or len(order) != len(reader.axes):
        return
    for axes, place in _layouts(node.attrs["product"]):
        try:
            epilogue = _reindexed(reader, order, axes, place, load, node)
        except (NotAffineError, SplitNeededError):
            continue
        sums = next(value for value in epilogue.values if value.kind == "sums")
        epilogue.stores += [Store(target, place, sums)] * keeps
        if suits_columns(epilogue, axes[-1]):
            yield epilogue


def _reindexed(
    stage: VectorStage, order: Sequence[Axis], axes: list[Axis], place: Address, load: Value, node: Tensor
) -> VectorStage:
    """The stage's axes, in `order`, count through the product as `axes` do at `place`."""

    def moved(address: Address) -> Address:
        return through(place, [(axis.extent, address.stride(axis)) for axis in order], address.offset)

    reduced = axes[-1:] if stage.reduced else []
    if moved(dense_address(stage.reduced)).axes != {*reduced} or moved(dense_address(stage.kept)).axes & {*reduced}:
        raise NotAffineError
    values = {load: Value("sums", load.dtype, (), place.axes, node)}
    for value in (each for each in stage.values if each is not load):
        inputs = tuple(values[each] for each in value.inputs)
        address = moved(value.address)
        if value.kind == "index" and [stride for _, stride in address.terms] != [1]:
            raise NotAffineError
        lookup = value.lookup and replace(value.lookup, address=moved(value.lookup.address))
        varying = address.axes.union(*(each.axes for each in inputs), lookup.address.axes if lookup else ())
        varying = varying.difference(reduced if value.kind == "reduce" else ())
        values[value] = replace(value, inputs=inputs, axes=varying, address=address, lookup=lookup)
    stores = [Store(each.target, moved(each.address), values[each.value]) for each in stage.stores]
    return VectorStage([axis for axis in axes if axis not in reduced], reduced, stores)
