"""Arrays that Python lends to a launch."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from harness import compile_kernels, findings_of


@pytest.fixture(scope="module")
def copy():
    return compile_kernels(Path(__file__).with_name("arrays.cpp")).copy


def codes(action):
    return [finding.code for finding in findings_of(action)]


def test_one_array_can_be_two_arguments(copy):
    x = np.arange(128, dtype=np.float32)
    assert copy[2](x, x, None, True).findings == []
    assert np.array_equal(x, np.arange(128))


def test_overlapping_views_are_the_same_memory(copy):
    x = np.arange(192, dtype=np.float32)
    copy[1](x[:64], x[32:96], None, True)
    assert np.array_equal(x[32:96], np.arange(64))
    assert codes(lambda: copy[2](x[:128], x[64:], None, True)) == ["core-race"]


def test_neighbouring_views_keep_their_own_bounds(copy):
    x = np.arange(192, dtype=np.float32)
    assert "gm-out-of-bounds" in codes(lambda: copy[2](np.zeros(128, np.float32), x[:64], x[64:], True))
    assert np.array_equal(x[64:], np.arange(64, 192))


def test_only_the_part_of_an_output_that_no_input_covers_starts_unwritten(copy):
    x = np.arange(128, dtype=np.float32)
    output = x[32:]
    (finding,) = findings_of(lambda: copy[1](x[:64], output, None, True, outputs=[output]))
    assert finding.code == "unwritten-output"
    assert np.array_equal(x[32:96], np.arange(64))


def test_junk_may_stay_only_in_a_workspace(copy):
    x, y = np.zeros((2, 64), np.float32)
    assert codes(lambda: copy[1](x, y, None, False)) == ["uninitialized"]
    assert codes(lambda: copy[1](x, None, y, False)) == []


def test_threads_get_their_own_results(copy):
    def launch(blocks):
        x, y = np.full(64 * blocks, blocks, np.float32), np.empty(64 * blocks, np.float32)
        return copy[blocks](x, y, None, True, outputs=[y]).block_dim, set(y.tolist())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(launch, range(1, 41))) == [(blocks, {blocks}) for blocks in range(1, 41)]


@pytest.mark.parametrize("options", [{}, {"check": False}])
@pytest.mark.parametrize("count", [1016, 1024, 1032, 20008])
def test_a_long_store_into_an_array_larger_than_the_hosts_caches_is_exact_at_both_ends(count, options):
    copy_long = compile_kernels(Path(__file__).with_name("arrays.cpp"), **options).copy_long
    x = np.arange(1, count + 1, dtype=np.float32)
    y = np.zeros(5 << 20, np.float32)
    for at in (*range(16), 15000):
        copy_long[1](x, y, at, count)
        assert np.array_equal(y[: at + count + 64], np.pad(x, (at, 64)))
        y[at : at + count] = 0
