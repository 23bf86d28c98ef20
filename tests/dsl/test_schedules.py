"""Graphs that take the scheduler's less usual ways, and what it makes of each."""

import numpy as np
import pytest
from dsl.dsl_bench import CHIPS, Bench, Case, program_of, whole_numbers
from tbe import dsl, tvm

from glasscore.dsl.options import Overrides


def standardise(x, gamma):
    mean = dsl.reduce_mean(x, -1, keepdims=True)
    centred = dsl.vsub(x, dsl.broadcast(mean, x.shape))
    variance = dsl.reduce_mean(dsl.vmul(centred, centred), -1, keepdims=True)
    scaled = dsl.vmul(centred, dsl.broadcast(dsl.vrsqrt(variance), x.shape))
    return [dsl.vmul(scaled, dsl.broadcast(gamma, x.shape)), mean, variance]


def standardise_case(shape, overrides=None):
    x, gamma = whole_numbers(shape), whole_numbers(shape[-1])
    mean, variance = x.mean(-1, np.float64, keepdims=True), x.var(-1, np.float64, keepdims=True)
    expected = [each.astype(np.float32) for each in ((x - mean) / np.sqrt(variance) * gamma, mean, variance)]
    return Case(standardise, [x, gamma], expected, 1e-5, overrides)


def chain(x):
    older, newer = x, dsl.vabs(x)
    for _ in range(600):  # Each value returns after six steps
        older, newer = newer, dsl.vsub(newer, older)
    return older


def add_all(*terms):
    return terms[0] if len(terms) == 1 else dsl.vadd(terms[0], add_all(*terms[1:]))


def two_ways(x):
    return dsl.vsub(*(dsl.broadcast(dsl.reduce_max(x, axis, keepdims=True), x.shape) for axis in (0, 1)))


prime, tall, block = whole_numbers(300_007), whole_numbers((48_000, 3), "int32"), whole_numbers((37, 130))
terms = [whole_numbers((9, 50), "float16", seed=seed) for seed in range(12)]

CASES = {
    "layer_norm": standardise_case((100, 1024)),
    "rows_past_ub": standardise_case((3, 40_001)),
    "small_tiles": standardise_case((5, 640), Overrides(tile_length=100, buffers=1, blocks=1)),
    "across_cores": Case(lambda x: dsl.reduce_sum(x, 0), [prime], prime.sum()),
    "across_cores_evenly": Case(lambda x: dsl.reduce_min(x, 0), [tall], tall.min(0)),
    "two_ways": Case(two_ways, [block], block.max(0, keepdims=True) - block.max(1, keepdims=True)),
    "many_inputs": Case(add_all, terms, sum(terms)),
    "long_chain": Case(chain, [block], block),
    "joined": Case(
        lambda x, y: dsl.vadd(dsl.vabs(dsl.concat([x, dsl.vmuls(x, 2)], 1)), dsl.broadcast(y, (37, 260))),
        [block, prime[:260]],
        np.abs(np.hstack([block, 2 * block])) + prime[:260],
    ),
    "split_axis_in_a_dynamic_nest": Case(
        lambda x, y: dsl.vadd(y, dsl.broadcast(dsl.reshape(dsl.transpose(x, (1, 0)), [6]), y.shape)),
        [block[:2, :3], block[:7, :6]],
        block[:7, :6] + block[:2, :3].T.ravel(),
        unknown=[7],
    ),
    "max_with_an_index": Case(
        lambda x: tvm.compute(x.shape, lambda i, j: tvm.max(x[i, j], j)),
        [tall[:5]],
        np.maximum(tall[:5], np.int32([0, 1, 2])),
    ),
    "embedding_bag": Case(
        lambda x, ids: dsl.reduce_sum(dsl.gather(x, ids, 0), 1),
        [block, np.abs(tall[:50])],
        block[np.abs(tall[:50])].sum(1),
    ),
    "few_long_rows": Case(
        lambda x: dsl.topk(x, 9, return_type="index"),
        [prime[:20_000]],
        np.argsort(prime[:20_000], kind="stable")[:9].astype(np.int32),
    ),
    "flattened_transpose": Case(
        lambda x: dsl.vabs(dsl.reshape(dsl.transpose(x, (1, 0)), [x.size])), [block], np.abs(block.T).ravel()
    ),
}
BENCH = Bench(CASES)


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("name", CASES)
def test_graph_matches_numpy(name, soc):
    BENCH.check(name, soc)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("layer_norm", "normalise"),
        ("rows_past_ub", "normalise"),
        ("many_inputs", "element-wise"),
        ("long_chain", "element-wise"),
        ("embedding_bag", "reduce"),
        ("flattened_transpose", "data movement"),
    ],
)
def test_nothing_goes_through_gm(name, pattern):
    program = program_of(CASES[name], name, "Ascend910B1")
    assert (program.patterns, program.workspace_bytes) == ((pattern,), 0)


@pytest.mark.parametrize("name", ["across_cores", "across_cores_evenly"])
def test_a_long_reduction_uses_every_core(name):
    assert program_of(CASES[name], name, "Ascend910B1").blocks == 48


def test_a_concat_is_written_once():
    assert program_of(CASES["joined"], "joined", "Ascend910B1").workspace_bytes == 0


def test_overrides_reach_the_kernel():
    program = program_of(CASES["small_tiles"], "small", "Ascend910B1")
    assert program.blocks == 1
    assert "BUFFERS = 1;" in program.source
    assert "TILE_COLUMNS = 128;" in program.source
