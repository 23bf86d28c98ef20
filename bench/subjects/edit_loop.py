"""The waits between saving a file and seeing its result."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import glasscore
from bench.measure import KERNELS, Row, side_by_side

EXAMPLE = Path(__file__).parents[2] / "examples" / "add" / "add.asc"
HELLO = "#include <iostream>\n#include <vector>\nint main() { std::cout << std::vector<int>(3).size(); }\n"


def cold_compile():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hello.cpp").write_text(HELLO)

        def ours():
            with patch.dict(os.environ, GLASSCORE_CACHE_DIR=tempfile.mkdtemp(dir=folder)):
                glasscore.compile(KERNELS / "softmax.cpp")

        return side_by_side(ours, lambda: _run("g++", "-O1", "hello.cpp", cwd=folder), rounds=5)


def cached_run():
    command = Path(sys.executable).with_name("glasscore")
    return side_by_side(lambda: _run(command, "run", EXAMPLE), lambda: _run(sys.executable, "-c", "import numpy"))


def _run(*command, cwd=None):
    subprocess.run(command, check=True, capture_output=True, cwd=cwd)


ROWS = [
    Row("compile one kernel, empty cache", "g++ -O1 on <iostream> and <vector>", 1.5, cold_compile),
    Row("run an unchanged program", "python -c 'import numpy'", 2, cached_run),
]
