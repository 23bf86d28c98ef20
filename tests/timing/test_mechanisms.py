"""What the timing model does besides pricing single ops. Expected times follow from the manual's cycle counts."""

from pathlib import Path

import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of, run_program
from timing.measurements import B1, halves, kernels

SOURCE = Path(__file__).with_name("mechanisms.asc")
CALLS = 10_000
WORK_US = CALLS * (64 + 22) / 1850


def near(microseconds):
    return pytest.approx(microseconds, rel=0.03)


def test_a_launch_has_its_time_and_each_pipes():
    launch = compile_kernels(SOURCE).work[4](CALLS)
    assert launch.estimated_us == near(WORK_US)
    assert launch.pipes_us["vector"] == near(WORK_US)
    assert set(launch.pipes_us) == {"scalar", "vector", "mte2", "mte3", "mte1", "cube", "fixpipe"}
    assert launch.pipes_us["mte2"] == launch.pipes_us["cube"] == 0


@pytest.mark.parametrize(
    ("soc", "mhz", "blocks", "waves"), [(B1, 1850, 48, 1), (B1, 1850, 49, 2), ("Ascend910B3", 1800, 121, 4)]
)
def test_blocks_beyond_the_cores_run_in_waves(soc, mhz, blocks, waves):
    assert compile_kernels(SOURCE, soc).work[blocks](4000).estimated_us == near(waves * 4000 * 86 / mhz)


@pytest.mark.parametrize(("meets", "stages"), [(False, 1), (True, 2)])
def test_a_core_waits_for_the_one_it_synchronises_with(meets, stages):
    assert compile_kernels(SOURCE).relay[8](CALLS, meets).estimated_us == near(stages * WORK_US)


def test_polling_is_a_wait():
    launch = compile_kernels(SOURCE).relay_by_polling[2](np.zeros(16, np.int32), CALLS)
    assert launch.estimated_us == near(2 * WORK_US)


def test_polls_in_vain_cost_nothing_however_long_the_host_takes():
    def estimate(jobs, delay):
        launch = compile_kernels(SOURCE, jobs=jobs).relay_by_copying[2](np.zeros(16, np.int32), 100, delay)
        return launch.estimated_us, launch.pipes_us

    assert estimate(2, 20_000_000) == estimate(1, 0)


def test_work_between_polls_is_not_taken_for_waiting():
    launch = compile_kernels(SOURCE).steps_after_a_flag[2](np.zeros(16, np.int32), 100, CALLS // 100)
    assert launch.estimated_us == near(WORK_US)


def test_threads_and_checks_change_no_estimate():
    def estimates(**options):
        arrays = [halves(1 << 20) for _ in "xyz"]
        stream = kernels(B1, **options).queued_add[64](*arrays, 1 << 20, 1024)
        module = compile_kernels(SOURCE, **options)
        launches = stream, module.relay[8](100, True), module.relay_by_polling[2](np.zeros(16, np.int32), 100)
        return [(launch.estimated_us, launch.pipes_us) for launch in launches]

    assert estimates(jobs=1) == estimates(jobs=8) == estimates(check=False) == estimates(timing_only=True)


def test_a_log_too_long_to_keep_is_extrapolated():
    # 48 cores share the room for logs. A call has 11.5 repeats on average.
    launch = compile_kernels(SOURCE, check=False).irregular[48](50_000)
    assert launch.estimated_us == near(50_000 * (11.5 + 22) / 1850)


def test_a_warm_l2_serves_the_second_launch():
    arrays = [halves(1 << 22) for _ in "xyz"]
    warm, cold = (kernels(B1, l2=state).queued_add[32] for state in ("warm", "cold"))
    first, second = (cold(*arrays, 1 << 22, 16384).estimated_us for _ in range(2))
    warm(*arrays, 1 << 22, 16384)
    assert warm(*arrays, 1 << 22, 16384).estimated_us < 0.6 * first
    assert second == first


@pytest.mark.parametrize("use", [1, 2, 3])
def test_timing_only_refuses_to_steer_by_skipped_data(use):
    x, y = np.ones((2, 4096), np.float32)
    findings = findings_of(lambda: compile_kernels(SOURCE, timing_only=True).steered[1](x, y, use))
    assert_marked(findings, SOURCE, "unsupported", str(use))


@pytest.mark.parametrize("use", [0, 4])
def test_timing_only_steers_by_inputs_and_skips_the_data(use):
    x, y = np.full(4096, CALLS, np.float32), np.zeros(4096, np.float32)
    assert compile_kernels(SOURCE, timing_only=True).steered[1](x, y, use).estimated_us == near(WORK_US)
    assert not y.any()


def test_events_and_the_record_follow_the_estimate():
    run = run_program(SOURCE)
    (launch,) = run.record["launches"]
    assert float(run.stdout) * 1000 == near(WORK_US)
    assert launch["estimated_us"] == near(WORK_US)
    assert launch["standing"] == "calibrated"
