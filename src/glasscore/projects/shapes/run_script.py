"""A project that builds, runs and checks itself with one script."""

from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.script import run_script
from glasscore.projects.workspace import Workspace

RANK = 30
NAME = "run-script"
LOOKS_FOR = "a run.sh, in the folder or in its scripts/"
_PLACES = ("run.sh", "scripts/run.sh")


def matches(folder: Path) -> bool:
    return any((folder / place).is_file() for place in _PLACES)


def declared_chips(folder: Path) -> Sequence[Chip]:
    return chips_declared_in(folder, _script_in(folder))


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    run_script(workspace, _script_in(workspace.folder), arguments)


def _script_in(folder: Path) -> Path:
    return next(folder / place for place in _PLACES if (folder / place).is_file())
