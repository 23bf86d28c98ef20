"""Reductions against NumPy, bit for bit, in the manual's order of addition."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from harness import compile_kernels, findings_of
from hypothesis import given, settings
from hypothesis import strategies as st
from vector.arena import (
    A2,
    A310B,
    A310P,
    BYTES,
    FLOATS,
    INSIDE,
    OUTSIDE,
    UNSIGNED,
    Arena,
    Lanes,
    lanes_of,
    seeds,
    sizes,
)
from vector.workbench import Kind

SUM, MAX, MIN = range(3)
PAIR, BLOCK, REPEAT = range(3)
CANN9, CANN8, RAW, REPEAT_REDUCE_SUM = range(4)
VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX = range(4)
ORDERS = {A2: range(4), A310B: (VALUE_INDEX, ONLY_VALUE), A310P: (VALUE_INDEX, INDEX_VALUE)}
NEUTRAL = {SUM: 0, MAX: -np.inf, MIN: np.inf}
SRC, DST, WORK = 0, 12288, 15360


def kernels(soc=A2):
    return compile_kernels(Path(__file__).with_name("reduce_kernels.cpp"), soc)


def filled(seed, size, kind=SUM):
    """Extremes get few distinct values, so that ties are common."""
    arena = Arena(seed)
    source = arena.view(SRC, FLOATS[size])[: DST // size]
    source[:] = arena.random.normal(0, 8, source.size) if kind == SUM else arena.random.integers(-40, 40, source.size)
    return arena, source


def table_of(values, lanes, kind):
    table = np.full(lanes.selected.shape, NEUTRAL[kind], values.dtype)
    table[lanes.selected] = values
    return table


def pairwise(values):
    """Sums the last axis as a binary tree of neighbours, rounding each sum to the array's type."""
    while values.shape[-1] > 1:
        if values.shape[-1] % 2:
            values = np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1)
        values = values[..., 0::2] + values[..., 1::2]
    return values[..., 0]


def in_turn(values):
    return np.add.accumulate(values)[-1]


def reduced(values, kind):
    """The result along the last axis, and where an extreme first stands."""
    if kind == SUM:
        return pairwise(values), None
    return (values.max(-1), values.argmax(-1)) if kind == MAX else (values.min(-1), values.argmin(-1))


def work_bytes(lanes, size, kind, with_index):
    """The manual's formula."""
    repeats = max(lanes.mask // lanes.width, 1) if lanes.kind == Kind.COUNT else len(lanes.selected)
    rounds = [repeats if kind == SUM else 2 * repeats]
    if with_index:
        rounds.append(-(-rounds[0] // lanes.width) * 2)
        if rounds[1] > 2:
            rounds.append(-(-rounds[1] // lanes.width) * 2)
    return sum(-(-count * size // 32) * 32 for count in rounds)


@pytest.mark.parametrize("soc", [A2, A310B, A310P])
@pytest.mark.parametrize("group", [PAIR, BLOCK, REPEAT], ids=["pair", "block", "repeat"])
@given(data=st.data(), seed=seeds, size=sizes, to=st.integers(1, 3), block=st.integers(0, 3), step=st.integers(0, 26))
def test_groups(soc, group, data, seed, size, to, block, step):
    kind = SUM if group == PAIR else data.draw(st.sampled_from([SUM, MAX, MIN]))
    indexed = group == REPEAT and kind != SUM
    order = data.draw(st.sampled_from(ORDERS[soc])) if indexed else ONLY_VALUE
    lanes = data.draw(lanes_of(256 // size, (*INSIDE, *OUTSIDE)))
    spellings = [CANN9, CANN8]
    if soc == A2 and lanes.kind in OUTSIDE:
        spellings.append(RAW)
    if soc == A2 and (lanes.kind, group, kind) == (Kind.LEADING, REPEAT, SUM):
        spellings.append(REPEAT_REDUCE_SUM)
    arena, source = filled(seed, size, kind)
    spelling = data.draw(st.sampled_from(spellings))
    call = arena.call(kernels(soc).groups, size, DST, SRC, spelling, group, kind, order, to, block, step, lanes=lanes)

    shape = (len(lanes.selected), -1, {PAIR: 2, BLOCK: 32 // size, REPEAT: lanes.width}[group])
    values = table_of(source[lanes.elements(size, block, step)], lanes, kind)
    value, index = reduced(values.reshape(shape), kind)
    written = lanes.selected.reshape(shape).any(-1)
    if soc == A310B:
        value, written = np.clip(value, -65504, 65504) if size == 2 else value, np.ones_like(written)
    fields = [value.view(UNSIGNED[size])]
    if order == ONLY_INDEX:
        fields = [index.astype(np.uint32)]
    elif order != ONLY_VALUE:
        fields.insert(order == VALUE_INDEX, index.astype(UNSIGNED[size]))
    results = np.stack(fields, axis=-1)
    repeat, position = np.nonzero(written)
    out = arena.view(DST, results.dtype).reshape(-1, len(fields))
    out[repeat * to * written.shape[1] + position] = results[written]
    call.check()


@pytest.mark.parametrize("soc", [A2, A310B])
@settings(max_examples=120)
@given(data=st.data(), seed=seeds, size=sizes, kind=st.sampled_from([SUM, MAX, MIN]), index=st.booleans())
def test_whole_tensor(soc, data, seed, size, kind, index):
    lanes = data.draw(lanes_of(256 // size, (Kind.COUNT, Kind.LEADING, Kind.BITS)))
    step = 8
    if lanes.counts:
        lanes = replace(lanes, mask=lanes.mask + data.draw(st.sampled_from([0, 30, 36])) * lanes.width)
    else:
        lanes = replace(lanes, repeats=data.draw(st.sampled_from([lanes.repeats, 70, 300])))
        step = data.draw(st.integers(0, min(12, 370 // lanes.repeats)))
    index = index and kind != SUM
    accumulates = (soc, kind, lanes.kind) == (A2, SUM, Kind.COUNT)
    needed = 0 if accumulates else work_bytes(lanes, size, kind, index)
    arena, source = filled(seed, size, kind)
    dst = DST + 2 * size
    call = arena.call(kernels(soc).whole, size, dst, SRC, BYTES - max(needed, 32), kind, index, step, lanes=lanes)

    elements = lanes.elements(size, 1, step)
    values = table_of(source[elements], lanes, kind)
    if kind == SUM:
        value = (in_turn if accumulates else pairwise)(pairwise(values))
    else:
        value, position = reduced(source[elements], kind)
    arena.view(dst, FLOATS[size])[0] = value
    if index:
        arena.view(dst, UNSIGNED[size])[1] = elements[position]
    arena.ignore(BYTES - needed, needed)
    call.check()
    if needed:
        short = arena.call(kernels(soc).whole, size, dst, SRC, BYTES - needed + 32, kind, index, step, lanes=lanes)
        assert short.codes() == ["local-out-of-bounds"]


def test_sum_takes_its_count_from_the_mask_register():
    arena, source = filled(1, 4)
    call = arena.call(kernels().whole, 4, DST, SRC, WORK, SUM, 0, 8, lanes=Lanes(Kind.COUNTER_OUTSIDE, 192))
    arena.view(DST, np.float32)[0] = in_turn(pairwise(source[:192].reshape(3, 64)))
    call.check()


def test_result_work_and_source_may_be_one_tensor():
    arena, source = filled(2, 4, MAX)
    call = arena.call(kernels().whole, 4, SRC, SRC, SRC, MAX, 1, 8, lanes=Lanes(Kind.COUNT, 640))
    source[0], source.view(np.uint32)[1] = source[:640].max(), source[:640].argmax()
    arena.ignore(8, 120)
    call.check()
    arena.wanted[4] = 1
    assert call.codes() == ["uninitialized"]


@pytest.mark.parametrize(("soc", "total"), [(A2, np.inf), (A310P, 35616)])
def test_half_sum_overflows_or_saturates_at_each_step(soc, total):
    arena = Arena()
    arena.view(SRC, np.float16)[:4] = [60000, 60000, -30000, 112]
    lanes = Lanes(Kind.LEADING, 4)
    call = arena.call(kernels(soc).groups, 2, DST, SRC, CANN8, BLOCK, SUM, 0, 1, 1, 8, lanes=lanes)
    arena.view(DST, np.float16)[0] = total
    call.check()


@pytest.mark.parametrize("kind", [MAX, MIN])
def test_first_nan_is_the_extreme(kind):
    arena, source = filled(3, 4)
    source[[5, 9, 70, 200]] = [np.inf, -np.inf, np.nan, np.nan]
    call = arena.call(kernels().whole, 4, DST, SRC, WORK, kind, 1, 8, lanes=Lanes(Kind.COUNT, 256))
    arena.view(DST, np.uint32)[:2] = [0x7FFFFFFF, 70]
    arena.ignore(WORK, 64)
    call.check()


@pytest.mark.parametrize("soc", [A2, A310P])
@pytest.mark.parametrize("size", [2, 4])
def test_result_registers(soc, size):
    arena, source = filled(4, size)
    rows = source[: 5 * 256 // size].reshape(5, -1)
    call = arena.call(kernels(soc).registers, size, DST, SRC, lanes=Lanes(Kind.LEADING, rows.shape[1], 5))
    arena.ignore(DST, 64)
    sums = [in_turn(pairwise(rows)), pairwise(rows[0])] if soc == A2 else []
    expected = [*np.array([*sums, rows.min()]).view(UNSIGNED[size]), rows.argmin() if soc == A2 else 0]
    assert list(call.check()[: len(expected)]) == expected


def test_junk_in_a_result_register_is_reported():
    arena, _ = filled(5, 4)
    arena.wanted[:] = 0
    call = arena.call(kernels(A310P).registers, 4, DST, SRC, lanes=Lanes(Kind.LEADING, 64, 2), junk=300)
    assert call.codes() == ["uninitialized"]


@given(data=st.data(), group=st.sampled_from([PAIR, BLOCK, REPEAT]))
def test_junk_spoils_only_its_own_group(data, group):
    lanes = data.draw(lanes_of(64, INSIDE))
    element = data.draw(st.integers(0, lanes.selected.size - 1))
    arena, _ = filled(6, 4)
    call = arena.call(kernels().groups, 4, DST, SRC, CANN8, group, SUM, 0, 1, 1, 8, lanes=lanes, junk=4 * element)
    result = (DST + element // {PAIR: 2, BLOCK: 8, REPEAT: 64}[group] * 4, 4)
    call.check_spoils(*([result] if lanes.selected.flat[element] else []))


@pytest.mark.parametrize("kind", [SUM, MAX])
@pytest.mark.parametrize(("element", "spoiled"), [(99, [(DST, 4)]), (100, [])])
def test_junk_spoils_a_whole_reduction_only_within_its_count(kind, element, spoiled):
    arena, _ = filled(7, 4)
    arena.ignore(WORK, 32)
    call = arena.call(kernels().whole, 4, DST, SRC, WORK, kind, 0, 8, lanes=Lanes(Kind.COUNT, 100), junk=4 * element)
    call.check_spoils(*spoiled)


@pytest.mark.parametrize(
    ("soc", "dst", "group", "order", "lanes", "codes"),
    [
        (A2, SRC, REPEAT, ONLY_VALUE, Lanes(Kind.LEADING, 64, 4), []),
        (A2, SRC + 256, REPEAT, ONLY_VALUE, Lanes(Kind.LEADING, 64, 4), ["bad-parameter"]),
        (A2, DST, REPEAT, ONLY_VALUE, Lanes(Kind.LEADING, 64, 256), ["bad-parameter"]),
        (A2, DST + 4, REPEAT, VALUE_INDEX, Lanes(Kind.LEADING, 64), ["misaligned"]),
        (A2, DST + 16, BLOCK, ONLY_VALUE, Lanes(Kind.LEADING, 64), ["misaligned"]),
        (A310B, DST, REPEAT, ONLY_INDEX, Lanes(Kind.LEADING, 64), ["not-on-chip"]),
    ],
)
def test_limits(soc, dst, group, order, lanes, codes):
    arena, _ = filled(8, 4)
    assert arena.call(kernels(soc).groups, 4, dst, SRC, CANN8, group, MAX, order, 1, 1, 8, lanes=lanes).codes() == codes


@pytest.mark.parametrize(("soc", "is_sum", "races"), [(A2, True, False), (A2, False, True), (A310B, True, True)])
def test_only_the_counted_sum_on_a2_orders_itself_before_a_copy(soc, is_sum, races):
    out = np.zeros(8, np.float32)
    findings = findings_of(lambda: kernels(soc).unsynchronised[1](out, is_sum))
    assert {finding.code for finding in findings} == ({"pipe-race"} if races else set())
    assert out[0] == (300 if is_sum else 3)
