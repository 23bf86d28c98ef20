from pathlib import Path

import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of

SOURCE = Path(__file__).with_name("cores.cpp")
NOTHING, HARDWARE, SOFTWARE, FLAGS, RAW_FLAGS, SIGNALS, GROUP, WRONG_PIPE = range(8)


@pytest.fixture(scope="module", params=[1, 2], ids=["one thread", "two threads"])
def module(request):
    return compile_kernels(SOURCE, strict=False, jobs=request.param)


def rows(count):
    return np.arange(count * 16, dtype=np.int32).reshape(count, 16) * 10


def zeros():
    return np.zeros(8192, np.int32)


@pytest.mark.parametrize("way", [HARDWARE, SOFTWARE, FLAGS, RAW_FLAGS, SIGNALS, GROUP])
@pytest.mark.parametrize("blocks", [1, 5, 48])
def test_each_barrier_orders_an_exchange(module, way, blocks):
    data = rows(2 * blocks)
    assert module.exchange[blocks](data, zeros(), way).findings == []
    np.testing.assert_array_equal(data[blocks:], np.roll(rows(blocks), -1, axis=0) + 2)


@pytest.mark.parametrize("way", [NOTHING, WRONG_PIPE])
def test_exchange_races_unless_the_store_is_published(module, way):
    assert_marked(findings_of(lambda: module.exchange[4](rows(8), zeros(), way)), SOURCE, "core-race", "read")


def test_blocks_take_turns(module):
    data = rows(7)
    assert module.take_turns[6](data, zeros() - 1).findings == []
    np.testing.assert_array_equal(data, rows(1) + np.arange(7)[:, None])


@pytest.mark.parametrize("mode", [1, 2, 3], ids=["mode 1", "mode 2", "SyncAll"])
def test_cores_of_one_block_meet(module, mode):
    data = rows(6)
    assert module.pair[3](data, mode).findings == []
    np.testing.assert_array_equal(data[1::2], rows(6)[::2] + 2)


def test_cores_know_their_places(module):
    data = rows(9)
    module.identity[3](data)
    vectors = [[i, 3, i % 2, 2, i // 2] for i in range(6)]
    assert data[:, :5].tolist() == vectors + [[i, 3, 0, 1, i] for i in range(3)]


def test_counter_holds_15(module):
    assert module.batches[3](15, 3).findings == []
    (finding,) = findings_of(lambda: module.batches[3](16, 1))
    assert assert_marked([finding], SOURCE, "flag-misuse", "batches").severity == "error"


def test_producer_that_may_run_ahead_is_warned(module):
    assert module.producer[2](15).findings == []
    (finding,) = findings_of(lambda: module.producer[2](16))
    assert assert_marked([finding], SOURCE, "flag-misuse", "producer").severity == "warning"


@pytest.mark.parametrize(
    ("kernel", "code", "words"),
    [
        ("returns_early", "deadlock", "has ended"),
        ("crossed_flags", "deadlock", "is itself waiting"),
        ("vector_only", "deadlock", "vector-only"),
        ("no_cube_cores", "deadlock", "only one kind"),
        ("never_awaited", "flag-misuse", "no wait"),
        ("scalar_pipe", "bad-parameter", "pipe S"),
        ("reserved_id", "flag-misuse", "11 to 14"),
    ],
)
def test_fault_is_explained(module, kernel, code, words):
    assert words in assert_marked(findings_of(module[kernel][2]), SOURCE, code, kernel).message


@pytest.mark.parametrize(
    ("blocks", "workspace", "way", "code"),
    [
        (49, zeros(), HARDWARE, "deadlock"),
        (49, zeros(), SOFTWARE, "deadlock"),
        (4, zeros() + 1, SOFTWARE, "flag-misuse"),
        (4, zeros()[:31], SOFTWARE, "gm-out-of-bounds"),
    ],
)
def test_barrier_needs_enough_cores_and_a_fit_workspace(module, blocks, workspace, way, code):
    findings = findings_of(lambda: module.exchange[blocks](rows(2 * blocks), workspace, way))
    assert_marked(findings, SOURCE, code, "hardware" if way == HARDWARE else "software")


@pytest.mark.parametrize(
    ("slots", "agrees", "codes"), [(6, True, []), (5, True, ["gm-out-of-bounds"]), (6, False, ["deadlock"])]
)
def test_a_signal_in_a_mix_kernel_counts_both_vector_cores(module, slots, agrees, codes):
    found = findings_of(lambda: module.signal_in_mix[2](np.zeros(8 * slots, np.int32), agrees))
    assert sorted({each.code for each in found}) == codes
