from pathlib import Path

import numpy as np
from harness import run_program


def test_tensor_prints_and_saves_itself(tmp_path):
    run = run_program(Path(__file__).with_name("cpu_mode.cpp"), "-DASCENDC_CPU_DEBUG=1", cwd=tmp_path)
    assert run.exit_code == 0, run.stderr
    assert "0000: 64 54 44 34 24 14 4 -6\n0008: -16 -26\n" in run.stdout
    np.testing.assert_array_equal(np.fromfile(tmp_path / "tensor.bin", np.int32), 64 - 10 * np.arange(16))
