"""A project whose Makefile or build.sh calls the vendor's compiler itself."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.steps import run_with_data
from glasscore.projects.texts import code_of
from glasscore.projects.workspace import Workspace

RANK = 45
NAME = "make"
LOOKS_FOR = "a Makefile or a build.sh that runs bisheng or ccec"
_COMMANDS = {"Makefile": ["make"], "makefile": ["make"], "build.sh": ["bash", "build.sh"]}


def matches(folder: Path) -> bool:
    return _build_file(folder) is not None


def declared_chips(folder: Path) -> Sequence[Chip]:
    return chips_declared_in(folder, _build_file(folder))


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    folder = workspace.folder
    build_file, before = _build_file(folder), _programs(folder)
    # The build may run the program too.
    if build_file and workspace.run(_COMMANDS[build_file.name]) and not workspace.launches:
        run_with_data(workspace, folder, sorted(_programs(folder) - before), folder, arguments)


def _build_file(folder: Path) -> Path | None:
    return next((folder / name for name in _COMMANDS if re.search(r"bisheng|\bccec\b", code_of(folder / name))), None)


def _programs(folder: Path) -> set[Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and os.access(path, os.X_OK))
    return {path for path in files if not {".so", ".o"} & {*path.suffixes} and path.read_bytes().startswith(b"\x7fELF")}
