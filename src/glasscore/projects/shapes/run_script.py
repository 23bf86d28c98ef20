"""A project that builds, runs and checks itself with one script."""

from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.script import run_script
from glasscore.projects.shapes import torch_extension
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
    script = _script_in(workspace.folder)
    callers = [path for path in sorted(workspace.folder.glob("*/**/run.sh")) if path != script]
    if run_script(workspace, script, arguments) and not workspace.launches:
        # It only built a library. The examples beside it call that.
        for caller in callers:
            if not torch_extension.matches(caller.parent):
                run_script(workspace, caller, ())


def _script_in(folder: Path) -> Path:
    return next(folder / place for place in _PLACES if (folder / place).is_file())
