"""The examples that use the Matmul API. Each checks its own result."""

import pytest
from harness import ROOT, run_program

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize(
    ("example", "soc"),
    [
        ("matmul/matmul.asc", "Ascend910B1"),
        ("matmul/matmul.asc", "Ascend310P3"),
        ("matmul_leaky_relu/run.py", "Ascend910B1"),
        ("flash_attention/run.py", "Ascend910B1"),
    ],
)
def test_an_example_runs_clean(example, soc):
    run = run_program(EXAMPLES / example, "--soc", soc, "--strict", "--auto-sync", "off")
    assert (run.exit_code, run.codes) == (0, []), run.stderr
    assert "PASS" in run.stdout


def test_a_forgotten_tail_overruns_the_matrices():
    assert "gm-out-of-bounds" in run_program(EXAMPLES / "matmul/matmul.asc", "-DFORGET_THE_TAIL").codes
