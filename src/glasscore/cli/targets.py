"""What `glasscore run` can be pointed at, and the command that runs each."""

import sys
from collections.abc import Sequence
from pathlib import Path

from glasscore.findings import Finding, GlasscoreError
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import build_program


def prepare(targets: Sequence[Path], options: RunOptions) -> tuple[list[str], Sequence[Finding]]:
    """The command, and the warnings of its build."""
    for target in targets:
        if not target.exists():
            raise _error("usage", f"there is no file {target}")
        if target.is_dir():
            raise _error("unsupported", f"{target} is a folder", "name the source files of the program")
    if all(target.suffix != ".py" for target in targets):
        program = build_program(targets, options.for_build())
        return [str(program.path)], program.warnings
    if len(targets) > 1:
        raise _error("usage", "a Python script must be the only target", "its own arguments go after `--`")
    # Unbuffered, so that a time-out or a crash loses nothing that it printed.
    return [sys.executable, "-u", str(targets[0].absolute())], ()


def _error(code: str, message: str, advice: str = "") -> GlasscoreError:
    return GlasscoreError([Finding(code, "error", message, advice)])
