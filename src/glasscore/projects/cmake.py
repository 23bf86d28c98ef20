"""Builds a CMake project that has no script, and runs its programs."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from glasscore.projects.readme import Readme
from glasscore.projects.steps import run_with_data
from glasscore.projects.texts import code_of
from glasscore.projects.workspace import Workspace

_FILE_API = ".cmake/api/v1"


def build_and_run(workspace: Workspace, folder: Path, arguments: Sequence[str]) -> None:
    """`folder` is in the workspace."""
    build = folder / "build"
    (build / _FILE_API / "query").mkdir(parents=True, exist_ok=True)
    (build / _FILE_API / "query/codemodel-v2").touch()
    configure = ["cmake", "--no-warn-unused-cli", f"-S{folder}", f"-B{build}", *_settings(workspace, folder)]
    jobs = len(os.sched_getaffinity(0))
    if workspace.run(configure, folder) and workspace.run(["cmake", "--build", build, "-j", str(jobs)], folder):
        run_with_data(workspace, folder, _programs(build), build, arguments)


def _settings(workspace: Workspace, folder: Path) -> list[str]:
    chip = workspace.options.chip
    values = Readme(folder, workspace.options.defines).cmake_variables()
    values |= {"SOC_VERSION": chip.name, "ASCEND_CANN_PACKAGE_PATH": str(workspace.root)}
    values |= {"RUN_MODE": "npu", "CMAKE_ASC_RUN_MODE": "npu"}
    code = code_of(folder / "CMakeLists.txt")
    values |= {
        name: f"dav-{chip.arch}" for name in ("CMAKE_ASC_ARCHITECTURES", "NPU_ARCH") if name in code or name in values
    }
    # A macro of the command line is a CMake variable too, as in `cmake -DSCENARIO_NUM=2`.
    return [f"-D{name}={value}" for name, value in {**values, **workspace.options.defines}.items()]


def _programs(build: Path) -> list[Path]:
    targets = (json.loads(path.read_bytes()) for path in sorted((build / _FILE_API / "reply").glob("target-*.json")))
    paths = (build / target["artifacts"][0]["path"] for target in targets if target["type"] == "EXECUTABLE")
    return [path for path in paths if path.is_file()]
