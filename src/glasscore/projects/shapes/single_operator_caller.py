"""A program that calls single operators by type, and runs in run/out/ beside its test_data/."""

import os
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.operators.op_info.layout import Layout
from glasscore.projects.callers import folders_in
from glasscore.projects.texts import text_of
from glasscore.projects.workspace import Workspace

RANK = 25
NAME = "single operator"
LOOKS_FOR = "a caller of aclop functions, with src/CMakeLists.txt and run/out/test_data/"


def matches(folder: Path) -> bool:
    has_layout = (folder / "src/CMakeLists.txt").is_file() and (folder / "run/out/test_data").is_dir()
    return has_layout and any("aclop" in text_of(file) for file in (folder / "src").glob("*.cpp"))


def declared_chips(folder: Path) -> Sequence[Chip]:
    return ()


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    """Such a sample has no script: these are the steps of its README."""
    environment, folder = workspace.environment, workspace.folder
    places = (environment.get("ASCEND_CUSTOM_OPP_PATH"), *map(str, _tbe_projects_near(workspace.original)))
    environment["ASCEND_CUSTOM_OPP_PATH"] = os.pathsep.join(filter(None, places))
    environment["CMAKE_TOOLCHAIN_FILE"] = str(workspace.root / "cmake/caller_toolchain.cmake")
    out, build = folder / "run/out", folder / "build/intermediates/host"
    data = out / "test_data/data"
    lists = (file for file in sorted(out.glob("test_data/config/*.json")) if '"input_desc"' in text_of(file))
    convert = ["atc", f"--soc_version={workspace.options.soc}", "--output=op_models"]
    earlier = {file: file.stat().st_mtime_ns for file in out.iterdir()}
    if not (
        all(workspace.run([*convert, f"--singleop={file}"], out) for file in lists)
        and all(workspace.run(["python3", script], data) for script in sorted(data.glob("gen*.py")))
        and workspace.run(["cmake", "--no-warn-unused-cli", f"-S{folder / 'src'}", f"-B{build}"], folder)
        and workspace.run(["cmake", "--build", build], folder)
    ):
        return
    built = (file for file in sorted(out.iterdir()) if file.is_file() and earlier.get(file) != file.stat().st_mtime_ns)
    if all(workspace.run([program, *arguments], out) for program in built if os.access(program, os.X_OK)):
        for script in sorted(data.glob("check*.py")):
            workspace.run(["python3", script], data)


def _tbe_projects_near(caller: Path) -> list[Path]:
    """Beside the caller, or beside the folder of callers."""
    near = (folder for parent in caller.parents[:2] for folder in folders_in(parent))
    return [folder for folder in near if (folder / "tbe/op_info_cfg").is_dir() and Layout(folder).declarations()]
