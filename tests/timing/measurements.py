"""Published times on silicon, each with a kernel that issues the same operations. docs/timing.md names the sources."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from matmul.stage import as_bytes, tiling_of

import glasscore

B1, B2, B4 = "Ascend910B1", "Ascend910B2", "Ascend910B4"
TWO_SLOTS, BYPASS, BANKS_APART, BY_SCALARS = 1, 2, 4, 8
OWN_BAND, IN_STEP, STAGGERED = range(3)


@dataclass(frozen=True)
class Measurement:
    family: str
    variant: str
    silicon_us: float
    estimate: Callable[[], float]


@cache
def kernels(soc, source="measured_vector.cpp", **options):
    return glasscore.compile(Path(__file__).with_name(source), soc=soc, **options)


def halves(count):
    return np.zeros(count, np.float16)


def static_add(blocks, tile, options):
    # The scalar loop would take minutes at full size, and its time is linear in the rows.
    rows = 32 if options & BY_SCALARS else 8192
    run = kernels(B1, timing_only=not options & BY_SCALARS).static_add[blocks]
    return run(*(halves(rows * 8192) for _ in "xyz"), rows, tile, options).estimated_us * 8192 / rows


def ub_banks(y_at, z_at, block_stride=1, repeat_stride=8):
    ticks = np.zeros(1, np.int64)
    kernels(B2).ub_banks[1](ticks, y_at, z_at, block_stride, repeat_stride)
    return ticks[0] / 50


def gm_to_ub(tile, shape=(12288, 12288), passes=1, panels=1, order=OWN_BAND):
    run = kernels(B1, timing_only=True).gm_to_ub[48]
    return run(halves(shape), *shape, *tile, passes, panels, order).estimated_us


def queued_add(blocks, count, tile):
    run = kernels(B4, timing_only=True).queued_add[blocks]
    return run(*(halves(count) for _ in "xyz"), count, tile).estimated_us


def launch_loop(name, tiles):
    share = -(-tiles // 20)
    run = kernels(B4, l2="warm")[name][-(-tiles // share)]
    arrays = halves(4 * tiles * 8192), halves(tiles * 8192), np.array([tiles, share], np.uint32)
    return [run(*arrays).estimated_us for _ in range(2)][-1]


def matmul_basic(piece_rows):
    run = kernels(B1, "measured_cube.cpp", timing_only=True).matmul_basic[24]
    return run(*(halves((8192, 8192)) for _ in "abc"), piece_rows).estimated_us


def matmul_object(name, blocks, blocks_down, piece, base, steps):
    """One block does a slice of M, since its rows of tiles are all alike."""
    rows = 8192 if blocks > 1 else 1024
    step_a, step_b, copies = steps
    fields = {"singleCoreM": min(piece[0], rows), "singleCoreN": piece[1], "stepKa": step_a, "stepKb": step_b}
    tiling = tiling_of(rows, 8192, 8192, base, depthA1=copies * step_a, depthB1=copies * step_b, dbL0C=1, **fields)
    run = kernels(B1, "measured_matmul.cpp", timing_only=True)[name][blocks]
    return run(*(halves((8192, 8192)) for _ in "abc"), as_bytes(tiling), blocks_down).estimated_us * 8192 / rows


def small_on_310b4(name, count, tile):
    run = kernels("Ascend310B4", "measured_310b.cpp")[name][1]
    return run(halves(4 * count), halves(count), count, tile).estimated_us


def stream_on_310b1(blocks):
    run = kernels("Ascend310B1", "measured_310b.cpp", timing_only=True).stream[blocks]
    return run(halves(64 << 20), 64 << 20, 8192).estimated_us


def _family(name, estimate, rows):
    return [Measurement(name, variant, time, partial(estimate, *arguments)) for variant, time, *arguments in rows]


def _launch_loops(name, times, first_batch=1, tiles_per_batch=12):
    batches = (first_batch << doublings for doublings in range(len(times)))
    rows = [(f"batch {n}", time, name, n * tiles_per_batch) for n, time in zip(batches, times, strict=True)]
    return _family(name, launch_loop, rows)


_MATRIX, _BANDS = (12288, 12288), (6144, 512)

VECTOR = [
    *_family(
        "static_add",
        static_add,
        [
            ("a scalar loop", 1239689.1, 1, 4096, BY_SCALARS),
            ("1 block", 6909.6, 1, 4096, 0),
            ("48 blocks", 306.58, 48, 4096, 0),
            ("tiles of 16,384", 268.5, 48, 16384, 0),
            ("two slots", 264.02, 48, 16384, TWO_SLOTS),
            ("reads bypass L2", 187.68, 48, 16384, TWO_SLOTS | BYPASS),
            ("banks apart", 184.52, 48, 16256, TWO_SLOTS | BYPASS | BANKS_APART),
        ],
    ),
    *_family(
        "ub_banks",
        ub_banks,
        [
            ("no conflict", 47.8, 0x10100, 0x20000),
            ("sources in one bank", 83.34, 0x4000, 0x10000),
            ("sources in one group", 83.34, 0x10000, 0x14100),
            ("write in step", 47.78, 0x10100, 0x4000),
            ("write out of step", 75.02, 0x10100, 0x4020),
            ("in place", 47.8, 0x10100, 0x10100),
            ("broadcast, stepping", 71.68, 0x10100, 0x20000, 0, 1),
            ("broadcast, in step", 47.78, 0x10100, 0x20000, 0, 8),
        ],
    ),
    *_family(
        "gm_to_ub",
        gm_to_ub,
        [
            ("tiles of 1 x 64", 564.84, (1, 64)),
            ("64 x 64", 233.54, (64, 64)),
            ("64 x 1,024", 215.82, (64, 1024)),
            ("misaligned rows", 275.3, (64, 1024), (12288, 12287)),
            ("four passes", 828.06, (64, 1024), _MATRIX, 4),
            ("four passes by panel", 365.74, (64, 1024), _MATRIX, 4, 4),
            ("all read all, in step", 539.42, (128, 64), _BANDS, 1, 1, IN_STEP),
            ("all read all, staggered", 328.88, (128, 64), _BANDS, 1, 1, STAGGERED),
        ],
    ),
    *_family("short_add", queued_add, [("TPipe a member", 5.9, 1, 5120, 512), ("TPipe a local", 5.18, 1, 5120, 512)]),
    *_family(
        "stream_add",
        queued_add,
        [
            ("1 block", 14975.22, 1, 80 << 20, 2048),
            ("8 blocks", 2041.4, 8, 80 << 20, 2048),
            ("tiles of 20,480", 892.02, 8, 80 << 20, 20480),
        ],
    ),
    *_launch_loops("warm_relu", [1.94, 2.16, 2.46, 2.96, 3.96, 5.86, 9.48]),
    *_launch_loops("warm_add4", [2.58, 3.08, 3.68, 4.74, 7.18, 11.98, 21.49]),
    *_launch_loops("warm_not", [2.126, 2.411, 2.801, 3.484, 4.77, 7.313, 12.353]),
    *_launch_loops("warm_div", [12.8, 23.42, 45.66, 95.6, 151.25, 299.63, 680.891], tiles_per_batch=96),
    *_launch_loops("warm_where", [475.983, 713.201, 1187.27, 2372.58, 4743.221, 9247.526], first_batch=2),
]

_TILE, _SINGLE_BUFFERS, _LONG_STEPS = (128, 256, 64), (1, 1, 1), (8, 4, 2)

CUBE = [
    *_family(
        "matmul_object",
        matmul_object,
        [
            ("small tiles", 759363.98, "norm", 1, 1, (8192, 8192), (64, 64, 64), _SINGLE_BUFFERS),
            ("1 block", 249467.08, "norm", 1, 1, (8192, 8192), _TILE, _SINGLE_BUFFERS),
            ("narrow pieces", 12541.22, "norm", 24, 2, (4096, 683), _TILE, _SINGLE_BUFFERS),
            ("24 blocks", 12283.84, "norm", 24, 4, (2048, 1536), _TILE, _SINGLE_BUFFERS),
            ("MDL", 5039.86, "mdl", 24, 4, (2048, 1536), _TILE, (2, 4, 2)),
            ("long steps", 4156.76, "mdl", 24, 4, (2048, 1536), _TILE, _LONG_STEPS),
            ("two pieces", 4088.36, "mdl", 24, 4, (1024, 1536), _TILE, _LONG_STEPS),
            ("constant tiling", 4053.44, "constant", 24, 4, (1024, 1536), _TILE, _LONG_STEPS),
            ("unit flag", 4012.44, "unit_flag", 24, 4, (1024, 1536), _TILE, _LONG_STEPS),
        ],
    ),
    *_family("matmul_basic", matmul_basic, [("one piece", 4121.16, 2048), ("two pieces", 4081.64, 1024)]),
]

# The publications give too little for these kernels to be known to match, and no tile size for addcmul or the streams.
INDICATIVE = [
    *_family(
        "310B4",
        small_on_310b4,
        [
            ("addcmul", 20.521, "addcmul", 16384, 8192),
            ("fast GELU", 10.313, "fast_gelu", 1024, 1024),
            ("MSE loss gradient", 10.667, "mse_loss_grad", 1024, 1024),
            ("scatter and subtract", 12.188, "scatter_sub", 64, 64),
        ],
    ),
    *_family("310B1", stream_on_310b1, [("stream, 1 block", 13130, 1), ("stream, 8 blocks", 13253, 8)]),
]
