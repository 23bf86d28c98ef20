"""Broadcasts, gathers and transposes against NumPy's indexing."""

from pathlib import Path

import numpy as np
import pytest
from harness import compile_kernels
from hypothesis import given, settings
from hypothesis import strategies as st
from vector.arena import (
    A2,
    A310B,
    A310P,
    BYTES,
    INSIDE,
    OUTSIDE,
    UNSIGNED,
    Arena,
    Lanes,
    lanes_of,
    repeated,
    seeds,
    sizes,
)
from vector.workbench import Kind

DST, TABLE, SRC = 0, 8192, 12288
TILE, TO_NHWC, TO_NCHW = 10, 11, 12
PATTERNS = ["10", "01", "1000", "0100", "0010", "0001", "1"]
any_size = st.sampled_from([1, 2, 4])
few = settings(max_examples=25)


def kernels(soc=A2):
    return compile_kernels(Path(__file__).with_name("rearrange_kernels.cpp"), soc)


def blocks(arena, start):
    return arena.view(start, np.uint8).reshape(-1, 32)


def block_numbers(repeats, block, step):
    return (np.arange(repeats)[:, None] * step + np.arange(8) * block).ravel()


def table_for(arena, lanes, offsets):
    """Lanes that are not selected keep random offsets, far out of bounds."""
    arena.view(TABLE, np.uint32)[np.flatnonzero(lanes.selected)] = offsets


@pytest.mark.parametrize(("soc", "raw"), [(A2, False), (A2, True), (A310P, False)])
@few
@given(seed=seeds, size=sizes, repeats=st.integers(0, 6), block=st.integers(1, 3), gap=st.integers(0, 5))
def test_brcb(soc, raw, seed, size, repeats, block, gap):
    arena, step = Arena(seed), 8 * block + gap
    call = arena.call(kernels(soc).brcb, size, DST, SRC, block, step, raw, lanes=repeated(repeats))
    values = arena.view(SRC, UNSIGNED[size])[: 8 * repeats]
    blocks(arena, DST).view(UNSIGNED[size])[block_numbers(repeats, block, step)] = values[:, None]
    call.check()


def test_brcb_spreads_junk_to_one_block_and_refuses_to_work_in_place():
    Arena().call(kernels().brcb, 2, DST, SRC, 1, 8, False, junk=SRC + 6).check_spoils((DST + 96, 32))
    assert Arena().call(kernels().brcb, 2, SRC, SRC, 1, 8, False).codes() == ["bad-parameter"]


@pytest.mark.parametrize("soc", [A2, A310B])
@given(data=st.data(), seed=seeds, base=st.integers(0, 100), step=st.integers(8, 12), span=st.integers(1, 900))
def test_gather(soc, data, seed, base, step, span):
    size = data.draw(any_size if soc == A310B else sizes)
    lanes = data.draw(lanes_of(min(256 // size, 128), (Kind.COUNT, *INSIDE, *OUTSIDE * (soc == A2))))
    arena = Arena(seed)
    picks = arena.random.integers(0, span, lanes.selected.sum())
    table_for(arena, lanes, picks * size)
    call = arena.call(kernels(soc).gather, size, DST, SRC, TABLE, base * size, step, lanes=lanes)
    dst, src = arena.view(DST, UNSIGNED[size]), arena.view(SRC, UNSIGNED[size])
    dst[lanes.elements(size, 1, step)] = src[base + picks]
    call.check()


@pytest.mark.parametrize(
    ("offset", "junk", "code"),
    [
        (BYTES - SRC, -1, "local-out-of-bounds"),
        (2**32 - 4, -1, "local-out-of-bounds"),
        (6, -1, "misaligned"),
        (0, TABLE + 10, "uninitialized"),
    ],
)
def test_gather_reports_a_bad_offset_once(offset, junk, code):
    arena, lanes = Arena(), Lanes(Kind.COUNT, 4)
    table_for(arena, lanes, [0, BYTES - SRC - 4, offset, 8])
    arena.ignore(TABLE, 16)
    assert arena.call(kernels().gather, 4, DST, SRC, TABLE, 0, 8, lanes=lanes, junk=junk).codes() == [code]


@pytest.mark.parametrize(("junk", "spoiled"), [(SRC + 10, [(DST, 2), (DST + 4, 2)]), (SRC + 12, []), (TABLE + 12, [])])
def test_gather_carries_junk_only_from_what_it_picks(junk, spoiled):
    arena, lanes = Arena(), Lanes(Kind.COUNT, 3, width=128)
    table_for(arena, lanes, [10, 14, 10])
    arena.call(kernels().gather, 2, DST, SRC, TABLE, 0, 8, lanes=lanes, junk=junk).check_spoils(*spoiled)


@pytest.mark.parametrize("soc", [A310B, A310P])
@few
@given(data=st.data(), seed=seeds, base=st.integers(0, 100), step=st.integers(0, 12))
def test_scatter(soc, data, seed, base, step):
    size = data.draw(any_size if soc == A310B else sizes)
    lanes = data.draw(lanes_of(min(256 // size, 128), (Kind.COUNT, *INSIDE)))
    arena = Arena(seed)
    places = arena.random.permutation(1500)[: lanes.selected.sum()]
    table_for(arena, lanes, places * size)
    call = arena.call(kernels(soc).scatter, size, DST, SRC, TABLE, base * size, step, lanes=lanes)
    dst, src = arena.view(DST, UNSIGNED[size]), arena.view(SRC, UNSIGNED[size])
    dst[base + places] = src[lanes.elements(size, 1, step)]
    call.check()


def test_scatter_reports_a_repeated_offset():
    arena, lanes = Arena(), Lanes(Kind.COUNT, 3)
    table_for(arena, lanes, [8, 4, 8])
    assert arena.call(kernels(A310P).scatter, 4, DST, SRC, TABLE, 0, 8, lanes=lanes).codes() == ["bad-parameter"]


@given(seed=seeds, size=sizes, raw=st.booleans(), repeats=st.integers(0, 6), block=st.integers(0, 3))
def test_gather_blocks(seed, size, raw, repeats, block):
    arena = Arena(seed)
    picks = arena.random.integers(0, 128, 8 * repeats)
    arena.view(TABLE, np.uint32)[: picks.size] = picks * 32
    call = arena.call(kernels().gather_blocks, size, DST, SRC, TABLE, block, 25, raw, lanes=repeated(repeats))
    blocks(arena, DST)[block_numbers(repeats, max(block, 1), 25)] = blocks(arena, SRC)[picks]
    call.check()


@pytest.mark.parametrize(("soc", "raw"), [(A2, False), (A2, True), (A310P, False)])
@given(data=st.data(), seed=seeds, size=sizes, repeats=st.integers(1, 4), count=st.just(0) | st.integers(1, 200))
def test_gather_mask(soc, raw, data, seed, size, repeats, count):
    pattern = data.draw(st.just(0) | st.integers(1, 7 if soc == A2 else 6))
    block, step, pattern_step = (data.draw(st.integers(0, most)) for most in (2, 20, 3))
    arena = Arena(seed)
    call = arena.call(
        kernels(soc).gather_mask,
        size,
        DST,
        SRC,
        TABLE,
        pattern,
        count,
        block,
        step,
        pattern_step,
        raw,
        lanes=repeated(repeats),
    )

    if count and soc == A310P:
        rows = Lanes(Kind.COUNTER_INSIDE, count, 1, 256 // size)
    else:
        rows = Lanes(Kind.LEADING, count or 256 // size, repeats, count or 256 // size)
    repeat, lane = np.indices(rows.selected.shape)
    if pattern:
        keep = np.resize([bit == "1" for bit in PATTERNS[pattern - 1]], rows.width)[lane]
    else:
        keep = np.unpackbits(arena.view(TABLE, np.uint8), bitorder="little")[repeat * pattern_step * 256 + lane] == 1
    kept = arena.view(SRC, UNSIGNED[size])[rows.elements(size, block, step)[keep[rows.selected]]]
    arena.view(DST, UNSIGNED[size])[: kept.size] = kept
    assert call.check()[0] == kept.size


def test_gather_mask_works_in_place_unless_it_overtakes_its_source():
    arena, lanes = Arena(), repeated(4)
    assert arena.call(kernels().gather_mask, 2, SRC + 256, SRC, TABLE, 2, 0, 1, 8, 0, False, lanes=lanes).codes() == [
        "bad-parameter"
    ]
    call = arena.call(kernels().gather_mask, 2, SRC, SRC, TABLE, 2, 0, 1, 8, 0, False, lanes=lanes)
    values = arena.view(SRC, np.uint16)
    values[:256] = values[1:512:2].copy()
    call.check()


def test_gather_mask_minds_junk_only_in_kept_elements_and_used_bits():
    def call(pattern, count, junk):
        return Arena().call(kernels().gather_mask, 2, DST, SRC, TABLE, pattern, count, 1, 8, 0, False, junk=junk)

    call(1, 0, SRC + 8).check_spoils((DST + 4, 2))
    call(1, 0, SRC + 10).check_spoils()
    call(0, 16, TABLE + 2).check_spoils()
    used = call(0, 17, TABLE + 2)
    used.arena.ignore(TABLE + 2, 2)
    assert used.codes() == ["uninitialized"]


@given(data=st.data(), seed=seeds, size=sizes, mode=st.integers(0, 2), right=st.booleans(), block=st.integers(0, 2))
def test_vector_padding(data, seed, size, mode, right, block):
    lanes = data.draw(lanes_of(256 // size, (Kind.COUNT, *INSIDE, *OUTSIDE)))
    arena = Arena(seed)
    call = arena.call(kernels(A310P).padding, size, DST, SRC, mode, right, 2, block, 17, 9, lanes=lanes)
    source = blocks(arena, SRC).view(UNSIGNED[size])
    width = source.shape[1]
    padded = np.pad(source, ((0, 0), (width, width)), ["edge", "symmetric", "reflect"][mode])
    if mode == 2:
        padded[:, [0, -1]] = 0
    padding = (padded[:, -width:] if right else padded[:, :width]).ravel()
    arena.view(DST, UNSIGNED[size])[lanes.elements(size, 2, 17)] = padding[lanes.elements(size, block, 9)]
    call.check()


@pytest.mark.parametrize("soc", [A2, A310P])
@few
@given(
    lanes=lanes_of(128, (Kind.LEADING, Kind.BITS)),
    seed=seeds,
    terms=st.integers(1, 2),
    per_block=st.booleans(),
    block=st.integers(1, 2),
)
def test_bilinear_interpolation(soc, lanes, seed, terms, per_block, block):
    arena, weights_at, work = Arena(seed), TABLE + 1024, 2816
    source, weights = blocks(arena, SRC).view(np.float16), arena.view(weights_at, np.float16)[:80]
    source[:], weights[:] = arena.random.normal(size=source.shape), arena.random.normal(size=80)
    picks = arena.random.integers(0, 128, (lanes.repeats, terms, 8))
    arena.view(TABLE, np.uint32)[: picks.size] = picks.ravel() * 32
    call = arena.call(
        kernels(soc).bilinear, DST, SRC, weights_at, TABLE, work, terms, per_block, block, 272, lanes=lanes
    )
    shape = (lanes.repeats, terms, 8 if per_block else 1, 1)
    products = source[picks] * weights[: np.prod(shape)].reshape(shape)
    sums = np.add.accumulate(products, axis=1)[:, -1].reshape(-1, 128)
    arena.view(DST, np.float16)[lanes.elements(2, block, 17)] = sums[lanes.selected]
    arena.ignore(work, TABLE - work)
    call.check()


@pytest.mark.parametrize("dst", [DST, SRC])
def test_transpose(dst):
    arena = Arena()
    call = arena.call(kernels().transpose, dst, SRC)
    arena.view(dst, np.uint16)[:256] = arena.view(SRC, np.uint16)[:256].reshape(16, 16).T.ravel()
    call.check()


def test_transpose_moves_junk_with_its_element():
    Arena().call(kernels().transpose, DST, SRC, junk=SRC + 2 * 35).check_spoils((DST + 2 * 50, 2))


@pytest.mark.parametrize("soc", [A2, A310P])
@few
@given(seed=seeds, size=any_size, to_nhwc=st.booleans(), n=st.integers(0, 3), c=st.integers(1, 3), h=st.integers(1, 5))
def test_transpose_channels(soc, seed, size, to_nhwc, n, c, h):
    arena, w = Arena(seed), 32 // size
    needed = ((c + 2) if to_nhwc else (2 * c + 1)) * (32 if size == 1 else 16) * 32
    dst, src, kind = 0, 2048, TO_NHWC if to_nhwc else TO_NCHW
    call = arena.call(kernels(soc).transpose_shaped, size, dst, src, BYTES - needed, n, c, h, w, kind)
    values = arena.view(src, UNSIGNED[size])[: n * c * h * w]
    result = (
        values.reshape(n, c, h, w).transpose(0, 2, 3, 1)
        if to_nhwc
        else values.reshape(n, h, w, c).transpose(0, 3, 1, 2)
    )
    arena.view(dst, UNSIGNED[size])[: values.size] = result.ravel()
    arena.ignore(BYTES - needed, needed)
    call.check()
    short = arena.call(kernels(soc).transpose_shaped, size, dst, src, BYTES - needed + 32, n, c, h, w, kind)
    assert short.codes() == ["local-out-of-bounds"] * (soc == A2 and n > 0)


def test_transpose_of_a_tile_by_params_takes_only_uint16():
    arena = Arena()
    assert arena.call(kernels().transpose_shaped, 4, DST, SRC, TABLE, 0, 0, 16, 16, TILE).codes() == ["not-on-chip"]
    call = arena.call(kernels().transpose_shaped, 2, DST, SRC, TABLE, 0, 0, 16, 16, TILE)
    arena.view(DST, np.uint16)[:256] = arena.view(SRC, np.uint16)[:256].reshape(16, 16).T.ravel()
    call.check()


@pytest.mark.parametrize("spelling", range(3), ids=["tensors", "addresses", "addresses-in-a-tensor"])
@few
@given(
    seed=seeds,
    size=any_size,
    dst_high=st.booleans(),
    src_high=st.booleans(),
    repeats=st.integers(0, 4),
    step=st.integers(0, 20),
)
def test_trans_data(spelling, seed, size, dst_high, src_high, repeats, step):
    arena = Arena(seed)
    to, source = arena.random.permutation(32)[:16], SRC // 32 + arena.random.integers(0, 60, 16)
    arguments = size, spelling, dst_high, src_high, 32, step, TABLE, *to * 32, *source * 32
    call = arena.call(kernels().transpose_lists, *arguments, lanes=repeated(repeats))
    memory = blocks(arena, 0).view(UNSIGNED[size])
    written, read = (slice(16 * (high and size == 1), 16 + 16 * (high and size == 1)) for high in (dst_high, src_high))
    for repeat in [1] if repeats == 1 else range(repeats):
        memory[to + 32 * repeat, written] = memory[source + step * repeat, read].T.reshape(16, -1)
    arena.ignore(TABLE, 256)
    call.check()


@pytest.mark.parametrize("spelling", range(2))
@pytest.mark.parametrize(("last", "code"), [(BYTES - 32, "local-out-of-bounds"), (SRC + 16, "misaligned")])
def test_trans_data_checks_every_entry(spelling, last, code):
    arena = Arena()
    arena.wanted[:] = 0
    addresses = *range(SRC, SRC + 480, 32), last, *range(0, 512, 32)
    call = arena.call(kernels().transpose_lists, 2, spelling, 0, 0, 16, 16, TABLE, *addresses, lanes=repeated(2))
    assert call.codes() == [code]
