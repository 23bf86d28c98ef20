"""The environment variables that point a project at a tree."""

import os
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from glasscore.sdk.dispatch import command_line
from glasscore.toolchain import DROP_IN_DIR

OVERRIDE_AUTO_SYNC = "GLASSCORE_OVERRIDE_AUTO_SYNC"  # If set, the run's --auto-sync counts and not the project's
_ROOT_VARIABLES = "ASCEND_HOME_PATH ASCEND_TOOLKIT_HOME ASCEND_INSTALL_PATH ASCEND_HOME_DIR ASCEND_AICPU_PATH DDK_PATH"


@dataclass(frozen=True)
class Variables:
    values: Mapping[str, str] = field(default_factory=dict)
    prepended: Mapping[str, str] = field(default_factory=dict)  # One more folder for a search path
    defaults: Mapping[str, str] = field(default_factory=dict)  # Only if the variable is empty

    def applied_to(self, environment: Mapping[str, str]) -> dict[str, str]:
        result = {**environment, **self.values}
        for name, folder in self.prepended.items():
            result[name] = os.pathsep.join(filter(None, (folder, result.get(name))))
        return result | {name: value for name, value in self.defaults.items() if not result.get(name)}


def variables_of(root: Path) -> Variables:
    values = dict.fromkeys(_ROOT_VARIABLES.split(), str(root))
    values |= {"NPU_HOST_LIB": str(root / "lib64"), "ASCEND_OPP_PATH": str(root / "opp")}
    values |= {"GLASSCORE_COMPANION": companion_command(), "GLASSCORE_PYTHON": sys.executable}
    prepended = {
        "PATH": root / "bin",
        "LD_LIBRARY_PATH": root / "lib64",
        "LIBRARY_PATH": root / "lib64",
        "PYTHONPATH": DROP_IN_DIR,
    }
    defaults = {"CMAKE_EXPORT_COMPILE_COMMANDS": "ON", "BASH_ENV": str(root / "libexec/before_script.sh")}
    return Variables(values, {name: str(folder) for name, folder in prepended.items()}, defaults)


def companion_command() -> str:
    """For the shell. See device/host/companion.h."""
    return shlex.join(command_line("_companion"))


def shell_lines(variables: Variables) -> str:
    """For any POSIX shell, even under `set -eu`. Reading them twice changes nothing."""
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.values.items()]
    for name, folder in variables.prepended.items():
        quoted = shlex.quote(folder)
        prepend = f'export {name}={quoted}"${{{name}:+:${name}}}"'
        lines.append(f'case ":${{{name}-}}:" in *:{quoted}:*) ;; *) {prepend} ;; esac')
    lines += [f'[ -n "${{{name}-}}" ] || export {name}={shlex.quote(v)}' for name, v in variables.defaults.items()]
    return "".join(f"{line}\n" for line in lines)
