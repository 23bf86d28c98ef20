"""Each piece of advice names the right line, promises about what its twin gains, and is silent on the twin."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from harness import compile_kernels, marked_lines

import glasscore
from glasscore.profile.analysis import analyse
from glasscore.profile.capture import Captures
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import RECORD_VARIABLE, read_record

SOURCE = Path(__file__).with_name("twins.asc")
X, Y = np.zeros(1 << 22, np.float32), np.zeros(1 << 22, np.float32)
WEIGHTS = np.ones(4096, np.float32)


@pytest.fixture
def profile_of(monkeypatch, tmp_path):
    """Profiles one launch, as a script under `glasscore profile` would be."""

    def run(launch, **options):
        folder = tempfile.mkdtemp(dir=tmp_path)
        record = Path(folder, "record")
        for name, value in replace(RunOptions(), profile_folder=folder).environment().items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv(RECORD_VARIABLE, str(record))
        launch(glasscore.compile(SOURCE, strict=True, **options))
        launches = read_record(record).launches
        return analyse(launches, Captures(launches), [], "cold").kernels[0]

    return run


def stream(blocks=1, count=1 << 18, tile=4096, buffers=2, exps=0, barrier=0, skew=0):
    return lambda module: module.stream[blocks](X, Y, count, tile, buffers, exps, barrier, skew)


TWINS = {
    "one buffer": ("no-overlap", stream(buffers=1, exps=2), stream(exps=2)),
    "barriers between stages": ("no-overlap", lambda m: m.staged[1](X, Y, 1 << 18), stream(exps=2)),
    "tiny tiles": ("small-copies", stream(tile=128), stream(tile=4096)),
    "narrow strips": ("short-rows", lambda m: m.strips[1](X, 8), lambda m: m.strips[1](X, 512)),
    "skewed": ("misaligned-copies", stream(tile=8192, skew=8), stream(tile=8192)),
    "two blocks": ("idle-cores", stream(2, 48 << 15), stream(48, 48 << 15)),
    "two blocks that meet": (
        "idle-cores",
        lambda m: m.meeting[2](X, Y, 48 << 15),
        lambda m: m.meeting[48](X, Y, 48 << 15),
    ),
    "a long last block": (
        "unbalanced-cores",
        lambda m: m.lopsided[48](X, Y, 4 * 4096, 96 * 4096),
        lambda m: m.lopsided[48](X, Y, 6 * 4096, 0),
    ),
    "many waves": ("unbalanced-cores", stream(384, 384 * 4096), stream(48, 384 * 4096)),
    "same banks": ("bank-conflicts", lambda m: m.banks[48](Y, 4096), lambda m: m.banks[48](Y, 4096 + 64)),
    "weights for each row": (
        "repeated-loads",
        lambda m: m.weigh[1](X, WEIGHTS, Y, 64, 0),
        lambda m: m.weigh[1](X, WEIGHTS, Y, 64, 1),
    ),
    "by element": ("scalar-loop", lambda m: m.twice[1](X, Y, 1), lambda m: m.twice[1](X, Y, 0)),
    "barrier in the loop": ("needless-barrier", stream(exps=2, barrier=1), stream(exps=2)),
}


def advice_by_code(kernel):
    return {advice.code: advice for advice in kernel.advice}


@pytest.mark.parametrize(("code", "faulty", "improved"), TWINS.values(), ids=TWINS)
def test_the_twin_gains_what_was_advised(profile_of, code, faulty, improved):
    before, after = profile_of(faulty), profile_of(improved)
    advice = advice_by_code(before)[code]
    assert advice.lines[0].line in marked_lines(SOURCE, "launch" if code.endswith("-cores") else code)
    assert advice.gain_us == pytest.approx(before.estimated_us - after.estimated_us, rel=0.15)
    assert code not in advice_by_code(after)


@pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend310B4"])
def test_a_well_tuned_kernel_gets_no_advice(profile_of, soc):
    blocks = RunOptions(soc=soc).chip.vector_cores
    assert profile_of(stream(blocks, blocks << 16, tile=8192), soc=soc).advice == []


@pytest.mark.parametrize("auto_sync", [True, False])
def test_barriers_that_order_data_are_not_called_needless(profile_of, auto_sync):
    for launch in (lambda m: m.twice[1](X, Y, 0), lambda m: m.staged[1](X, Y, 1 << 16)):
        outcome = profile_of(launch, auto_sync=auto_sync, check=False).capture.outcomes.get("fewer_barriers")
        assert not {at.line for at in (outcome.lines if outcome else ())} & marked_lines(SOURCE, "needed")


def test_reloads_of_what_the_launch_writes_are_not_advised_against(profile_of):
    assert "repeated-loads" not in advice_by_code(profile_of(lambda m: m.weigh[1](X, Y, Y, 64, 0), check=False))


def test_profiling_does_not_change_the_estimate(profile_of):
    launch = stream(8, buffers=1, exps=1)
    plain = launch(compile_kernels(SOURCE))
    kernel = profile_of(launch)
    assert kernel.estimated_us == plain.estimated_us
    assert kernel.pipes_us == {pipe: busy for pipe, busy in plain.pipes_us.items() if busy}


def test_the_figures_follow_from_the_kernel(profile_of):
    count, tile, exps = 1 << 18, 4096, 8
    kernel = profile_of(stream(4, count, tile, exps=exps))
    assert kernel.bottleneck.name == "vector"
    assert kernel.lines[0].at.line in marked_lines(SOURCE, "exp")
    assert kernel.lines[0].ops == exps * count // tile
    assert (kernel.roofline.operations, kernel.roofline.gm_bytes) == ((exps + 1) * count, 2 * 4 * count)
    assert [(memory.space, memory.used) for memory in kernel.memories] == [("UB", 4 * tile * 4)]
    assert profile_of(stream(1, 128, 128)).bottleneck.name == "start-up"
    assert profile_of(stream(exps=2, barrier=1)).bottleneck.name == "waiting"
