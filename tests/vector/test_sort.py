"""The sorting instructions against NumPy's stable sort."""

from pathlib import Path

import numpy as np
import pytest
from harness import compile_kernels
from hypothesis import given
from hypothesis import strategies as st
from vector.arena import (
    A2,
    A310P,
    FLOATS,
    Arena,
    repeated,
    seeds,
    sizes,
)

DST, SRC, INDICES = 0, 8192, 14336


def kernels(soc=A2):
    return compile_kernels(Path(__file__).with_name("sort_kernels.cpp"), soc)


def scores_for(arena, size, shape):
    """With many ties, both zeros and both infinities."""
    return arena.random.choice([*np.arange(-6, 6) / 3, -0.0, np.inf, -np.inf], shape).astype(FLOATS[size])


def descending(scores):
    return np.argsort(-scores, axis=-1, kind="stable")


def records(arena, start, size, soc):
    """The records from `start` on, a row of bits for each, and a view of their scores."""
    fields, score = (8, 4) if soc == A310P else (8 // size, 0)
    rows = arena.view(start, f"u{size}").reshape(-1, fields)
    return rows, rows.view(FLOATS[size])[:, score]


def sorted_lists(arena, size, soc, lengths):
    """Lays lists end to end from SRC. Returns their addresses, and which list each record is in."""
    rows, scores = records(arena, SRC, size, soc)
    starts = np.cumsum([0, *lengths[:-1]])
    for start, length in zip(starts, lengths, strict=True):
        scores[start : start + length] = np.sort(scores_for(arena, size, length))[::-1]
    return SRC + starts * rows[0].nbytes, np.repeat(range(len(lengths)), lengths)


@given(seed=seeds, size=sizes, repeats=st.integers(0, 6))
def test_sort32(seed, size, repeats):
    arena = Arena(seed)
    scores = scores_for(arena, size, (repeats, 32))
    arena.view(SRC, FLOATS[size])[: scores.size] = scores.ravel()
    call = arena.call(kernels().sort_groups, size, DST, SRC, INDICES, lanes=repeated(repeats))
    order = (descending(scores) + 32 * np.arange(repeats)[:, None]).ravel()
    result = arena.view(DST, np.uint32).reshape(-1, 2)[: order.size]
    result[:, 0], result[:, 1] = scores.ravel().view(f"u{size}")[order], arena.view(INDICES, np.uint32)[order]
    call.check()


@pytest.mark.parametrize(("junk", "spoiled"), [(SRC + 4 * 40, (DST + 256, 256)), (INDICES + 4, (DST + 8 * 30 + 4, 2))])
def test_junk_in_a_score_spoils_its_repeat_and_junk_in_an_index_travels(junk, spoiled):
    arena = Arena()
    arena.view(SRC, np.float32)[:96] = np.arange(96)
    arena.call(kernels().sort_groups, 4, DST, SRC, INDICES, lanes=repeated(3), junk=junk).check_spoils(spoiled)


@given(seed=seeds, size=sizes, repeats=st.integers(0, 6), dst=st.sampled_from([DST, SRC]))
def test_sort_proposals(seed, size, repeats, dst):
    arena = Arena(seed)
    rows, scores = records(arena, SRC, size, A310P)
    scores[:] = scores_for(arena, size, scores.size)
    call = arena.call(kernels(A310P).sort_groups, size, dst, SRC, lanes=repeated(repeats))
    order = (descending(scores.reshape(-1, 16)[:repeats]) + 16 * np.arange(repeats)[:, None]).ravel()
    records(arena, dst, size, A310P)[0][: order.size] = rows[order]
    call.check()


@given(seed=seeds, size=sizes, repeats=st.integers(0, 6), put=st.integers(0, 5), take=st.integers(0, 5))
def test_proposal_fields(seed, size, repeats, put, take):
    arena, count = Arena(seed), 16 * repeats
    call = arena.call(kernels(A310P).move_field, size, DST, SRC, INDICES, put, take, lanes=repeated(repeats))
    rows = records(arena, DST, size, A310P)[0][:count]
    rows[:, put] = arena.view(SRC, rows.dtype)[:count]
    arena.view(INDICES, rows.dtype)[:count] = rows[:, take]
    call.check()


@pytest.mark.parametrize("soc", [A2, A310P])
@given(data=st.data(), seed=seeds, size=sizes, lists=st.integers(2, 4), stops=st.booleans())
def test_merge(soc, data, seed, size, lists, stops):
    lengths = data.draw(st.lists(st.integers(int(stops), 40), min_size=4, max_size=4))
    arena = Arena(seed)
    addresses, owners = sorted_lists(arena, size, soc, lengths)
    call = arena.call(kernels(soc).merge, size, DST, *addresses, *lengths, stops, 2**lists - 1)
    rows, scores = records(arena, SRC, size, soc)
    order = descending(scores[: sum(lengths[:lists])])
    if stops:
        order = order[: 1 + min(np.flatnonzero(owners[order] == owner)[-1] for owner in range(lists))]
    records(arena, DST, size, soc)[0][: order.size] = rows[order]
    results = call.check()
    if stops:
        assert list(results[:4]) == list(np.bincount(owners[order], minlength=4))


@pytest.mark.parametrize("soc", [A2, A310P])
@pytest.mark.parametrize("size", [2, 4])
def test_merge_repeats(soc, size):
    arena = Arena()
    addresses, _ = sorted_lists(arena, size, soc, [10] * 12)
    call = arena.call(kernels(soc).merge, size, DST, *addresses[:4], *[10] * 4, 0, 15, lanes=repeated(3))
    rows, scores = records(arena, SRC, size, soc)
    order = descending(scores[:120].reshape(3, 40)) + 40 * np.arange(3)[:, None]
    records(arena, DST, size, soc)[0][:120] = rows[order.ravel()]
    call.check()


@pytest.mark.parametrize(("stops", "spoiled"), [(0, [(DST + 8 * 6, 16)]), (1, [])])
def test_junk_in_a_list_spoils_a_merge_from_when_it_is_compared(stops, spoiled):
    arena = Arena()
    records(arena, SRC, 4, A2)[1][:8] = [9, 8, 7, 6, 5, 4, 3, 2]
    call = arena.call(kernels().merge, 4, DST, SRC, SRC + 32, 0, 0, 4, 4, 0, 0, stops, 3, junk=SRC + 8 * 6)
    call.check_spoils(*spoiled)


@pytest.mark.parametrize(
    ("dst", "length", "valid", "repeats"), [(SRC, 4, 3, 1), (DST, 4096, 3, 1), (DST, 4, 5, 1), (DST, 4, 3, 2)]
)
def test_merge_limits(dst, length, valid, repeats):
    call = Arena().call(
        kernels().merge, 4, dst, SRC, SRC + 32, 0, 0, 4, length, 0, 0, 0, valid, lanes=repeated(repeats)
    )
    assert call.codes() == ["bad-parameter"]
