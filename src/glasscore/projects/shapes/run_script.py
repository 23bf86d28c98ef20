"""A project that builds, runs and checks itself with one script."""

import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.script import run_script
from glasscore.projects.shapes import torch_extension
from glasscore.projects.texts import code_of
from glasscore.projects.workspace import Workspace

RANK = 30
NAME = "run-script"
LOOKS_FOR = "a run.sh, in the folder or in its scripts/"
_BUILDS = re.compile(r"\b(c?make|bisheng|ccec|build\.sh)\b")
_PLACES = ("run.sh", "scripts/run.sh")


def matches(folder: Path) -> bool:
    return any((folder / place).is_file() for place in _PLACES)


def declared_chips(folder: Path) -> Sequence[Chip]:
    return chips_declared_in(folder, _script_in(folder))


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    script = _script_in(workspace.folder)
    callers = [path for path in sorted(workspace.folder.glob("*/**/run.sh")) if path != script]
    build = script.with_name("build.sh")
    if build.is_file() and not _BUILDS.search(code_of(script)) and not run_script(workspace, build, ()):
        return
    if run_script(workspace, script, arguments) and not workspace.launches:
        # It only built a library. The examples beside it call that.
        for caller in callers:
            if not torch_extension.matches(caller.parent):
                run_script(workspace, caller, ())


def _script_in(folder: Path) -> Path:
    return next(folder / place for place in _PLACES if (folder / place).is_file())
