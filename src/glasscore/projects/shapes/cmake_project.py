"""A CMake project with no script: its README has the commands."""

import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.cmake import build_and_run
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.texts import code_of
from glasscore.projects.workspace import Workspace

RANK = 40
NAME = "cmake"
LOOKS_FOR = "a CMakeLists.txt that uses find_package(ASC), ascendc_library, tikicpulib or ascendcl"
_USES_CANN = re.compile(r"find_package\s*\(\s*ASC\b|ascendc_library|tikicpulib|ascendcl|bisheng|LANGUAGES\b.*\bCCE\b")


def matches(folder: Path) -> bool:
    files = [folder / "CMakeLists.txt", *folder.glob("cmake/*.cmake"), *folder.glob("src/CMakeLists.txt")]
    return files[0].is_file() and any(_USES_CANN.search(code_of(file)) for file in files)


def declared_chips(folder: Path) -> Sequence[Chip]:
    return chips_declared_in(folder, folder / "CMakeLists.txt")


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    build_and_run(workspace, workspace.folder, arguments)
