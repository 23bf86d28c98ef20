"""Order between the pipes of one core, with auto-sync on and off, on chips with separate and with coupled cores."""

import pytest
from checks.twins import Fault, Twins

AUTOMATIC = Twins("pipes.cpp")
MANUAL = Twins("pipes.cpp", auto_sync=False)
COUPLED = Twins("pipes.cpp", auto_sync=False, soc="Ascend310B4")

NEVER_AUTOMATIC = [
    Fault("compute_before_load", "pipe-race", "SetFlag<HardEvent::MTE2_V>"),
    Fault("store_before_compute", "pipe-race", "SetFlag<HardEvent::V_MTE3>"),
    Fault("refill_during_store", "pipe-race", "SetFlag<HardEvent::MTE3_MTE2>"),
    Fault("load_over_fill", "pipe-race", "bytes 0 to 31 of"),
    Fault("flag_points_backwards", "pipe-race", "MTE2_V"),
    Fault("flag_set_too_early", "pipe-race", "MTE2_V"),
    Fault("chain_out_of_turn", "pipe-race", "MTE2_MTE3"),
    Fault("wait_on_another_pipe", "pipe-race", "MTE2_MTE3"),
    Fault("masks_share_a_lane", "pipe-race", "bytes 92 to 95 of"),
    Fault("two_loads_overlap", "pipe-race", "PipeBarrier<PIPE_MTE2>"),
    Fault("two_stores_overlap", "pipe-race", "bytes 52 to 63 of `y`"),
    Fault("two_stores_agree", "pipe-race", "the values are equal", "warning"),
    Fault("two_loads_far_apart", "pipe-race", "21 instructions apart", "note"),
    Fault("load_of_own_store", "pipe-race", "MTE3_MTE2"),
    Fault("zeroing_before_atomic", "pipe-race", "PipeBarrier<PIPE_MTE3>"),
    Fault("store_from_input_queue", "pipe-race", "a VECIN queue orders only"),
    Fault("load_after_the_enque", "pipe-race", "`weights`"),
    Fault("wait_with_no_set", "deadlock", "set the flag once before the first iteration"),
    Fault("wait_on_another_id", "deadlock", "`WaitFlag<HardEvent::V_S>(1)` never ends"),
    Fault("wait_takes_a_later_set", "unsupported", "the chip hangs: add `SetFlag<HardEvent::MTE2_V>(0)`"),
    Fault("set_with_no_wait", "flag-misuse", "never waited for"),
    Fault("fetched_id_set_twice", "flag-misuse", "set already"),
    Fault("id_shared_with_queue", "flag-misuse", "AllocEventID", "warning"),
    Fault("id_past_seven", "bad-parameter", "from 0 to 7"),
    Fault("barrier_on_scalar_pipe", "bad-parameter", "PIPE_S"),
]
WITH_THE_SCALAR_PIPE = [
    Fault("scalar_after_vector", "pipe-race", "V_S"),
    Fault("vector_after_scalar", "pipe-race", "S_V"),
    Fault("store_after_scalar", "pipe-race", "S_MTE3"),
    Fault("scalar_over_store", "pipe-race", "MTE3_S"),
    Fault("load_over_scalar", "pipe-race", "or build with auto-sync on"),
]
VECTOR_CHAIN = Fault("vector_chain", "pipe-race", "PipeBarrier<PIPE_V>")


@pytest.mark.parametrize("twins", [AUTOMATIC, MANUAL, COUPLED], ids=["automatic", "manual", "310B"])
@pytest.mark.parametrize("fault", NEVER_AUTOMATIC, ids=str)
def test_a_fault_that_the_compiler_never_mends(twins, fault):
    twins.check(fault)


@pytest.mark.parametrize("fault", WITH_THE_SCALAR_PIPE, ids=str)
def test_only_auto_sync_orders_the_scalar_pipe(fault):
    MANUAL.check(fault)
    COUPLED.check(fault)
    assert AUTOMATIC.run(fault.kernel, fixed=False) == []


def test_vector_calls_need_a_barrier_unless_the_compiler_or_the_chip_orders_them():
    MANUAL.check(VECTOR_CHAIN)
    assert AUTOMATIC.run("vector_chain", fixed=False) == []
    assert COUPLED.run("vector_chain", fixed=False) == []


@pytest.mark.parametrize("kernel", ["scalar_in_uninlined_function", "vector_after_uninlined_function"])
def test_auto_sync_leaves_out_a_function_that_is_not_inlined(kernel):
    AUTOMATIC.check(Fault(kernel, "pipe-race", "make the function `inline`"))


def test_a_copy_within_local_memory_runs_on_the_vector_pipe():
    AUTOMATIC.check(Fault("local_copy_is_vector_work", "pipe-race", "MTE2_V"))


def test_a_tensor_is_not_named_after_another_variable():
    (finding,) = AUTOMATIC.run("compute_before_load", fixed=False)
    assert "`x`" not in finding.message


def test_an_automatic_wait_is_a_real_edge():
    assert AUTOMATIC.run("scalar_after_load", fixed=False) == []
    to_scalar, to_vector = MANUAL.run("scalar_after_load", fixed=False)
    MANUAL.assert_found(Fault("scalar_after_load", "pipe-race", "MTE2_S"), [to_scalar])
    assert "MTE2_V" in to_vector.help
    assert MANUAL.run("scalar_after_load", fixed=True) == []
