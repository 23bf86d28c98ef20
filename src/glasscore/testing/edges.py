"""The sizes at which kernels break."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from glasscore.chips import Chip
from glasscore.operators.dtypes import DATA_TYPES
from glasscore.testing.space import Sizes, Space, Variant
from glasscore.testing.subject import BLOCKS
from glasscore.testing.usage import usage

_BLOCK_BYTES, _REPEAT_BYTES, _MOST_REPEATS = 32, 256, 255
_FRACTAL = 16
_USUAL_TILE = 2048
_PRIMES = (7, 127, 1009, 10007, 100003)
_MOST_TILING_FIELDS = 4
_MOST_LISTED = 2000


def edge_sizes(space: Space, variant: Variant, chip: Chip) -> list[Sizes]:
    """The smallest first."""
    if not space.names:
        return [{}]
    *others, length = space.names
    widths = {max(DATA_TYPES[dtype].bits // 8, 1) for dtype in variant.signature.dtypes}
    block, repeat, ub = (size // min(widths) for size in (_BLOCK_BYTES, _REPEAT_BYTES, chip.capacity["UB"]))
    cores = chip.vector_cores
    edges = {size // width for size in (_BLOCK_BYTES, _REPEAT_BYTES) for width in widths}
    lengths = [1, 2, *_PRIMES, *_around(*edges, cores, _USUAL_TILE, cores * block, ub)]
    # More repeats than an instruction takes; then so much that every core goes round its loop, and has a tail.
    lengths += [_MOST_REPEATS * repeat + 1, cores * _USUAL_TILE, min(cores * ub, space.request.max_elements - 64) + 37]
    counts = [2, 3, 7, *_around(_FRACTAL, cores), 2 * cores, _MOST_REPEATS + 2, 4099]
    short_rows = itertools.cycle([block + 1, 7, repeat + 1, block, 1])

    wanted = [dict.fromkeys(others, 1) | {length: each} for each in lengths]
    for name, count in itertools.product(others, counts):
        wanted.append(dict.fromkeys(others, 3) | {length: next(short_rows), name: count})
    for rows, columns in [(17, 17), (64, 128), (131, 131), (cores + 1, 1009), (3, ub + 1), (2 * cores + 1, 10007)]:
        wanted.append(dict.fromkeys(others, rows) | {length: columns})
    return _settled(space, wanted)


def tiling_sizes(space: Space, tilings: Iterable[Mapping[str, Any]]) -> list[Sizes]:
    """Either side of the operator's own tiles: the numbers that its tiling keeps for its two largest cases."""
    if not space.names:
        return []
    first, *rest = [set(tiling.items()) for tiling in tilings] or [set()]
    kept = sorted({value for name, value in first.intersection(*rest) if name != BLOCKS and type(value) is int})
    tiles = [value for value in kept if value >= _FRACTAL][-_MOST_TILING_FIELDS:]
    blocks = dict(first).get(BLOCKS, 1)
    lengths = _around(*tiles, *(tile * blocks for tile in tiles))
    return _settled(space, [dict.fromkeys(space.names, 1) | {space.names[-1]: each} for each in lengths])


def volume(sizes: Sizes) -> tuple[int, ...]:
    """An order of cases by their cost."""
    return math.prod(sizes.values()), *sizes.values()


def _around(*edges: int) -> list[int]:
    return [edge + step for edge in edges for step in (-1, 0, 1) if edge + step > 0]


def _settled(space: Space, wanted: list[dict[str, int]]) -> list[Sizes]:
    """Every combination of the sizes that the user has listed is among them."""
    listed = {name: space.domains[name] for name in space.names if space.is_listed(name)}
    if math.prod(map(len, listed.values())) > _MOST_LISTED:
        raise usage(f"the sizes have over {_MOST_LISTED:,} combinations", "give a range, such as 1..4096, to sample it")
    combinations = [dict(zip(listed, values, strict=True)) for values in itertools.product(*listed.values())]
    found = (space.nearest(sizes | each) for sizes in wanted for each in combinations)
    usable = {volume(sizes): sizes for sizes in found if sizes and space.is_affordable(sizes)}
    return [usable[key] for key in sorted(usable)]
