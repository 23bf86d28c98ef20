"""Print the shell lines that stand in for CANN's set_env.sh."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.chips import DEFAULT_CHIP, find_chip
from glasscore.cli.parser import Parser
from glasscore.runtime.options import RunOptions
from glasscore.sdk.environment import Variables, shell_lines, variables_of
from glasscore.sdk.tree import shared_tree

_FINDS_NUMPY = "import importlib.util, sys; sys.exit(importlib.util.find_spec('numpy') is None)"


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.epilog = "Use it as: source <(glasscore env)"
    parser.add_argument(
        "--soc", default=DEFAULT_CHIP, metavar="NAME", help="the chip, where a project names none or only its family"
    )
    parser.add_argument("--no-check", action="store_true", help="turn the checks off")
    parser.add_argument("--strict", action="store_true", help="count warnings as errors")
    arguments = parser.parse_args(words)
    options = RunOptions(find_chip(arguments.soc).name, check=not arguments.no_check, strict=arguments.strict)
    root = shared_tree()
    variables = variables_of(root)
    lines = shell_lines(replace(variables, values={**variables.values, **options.environment()}))
    if not _python_has_numpy():
        lines += shell_lines(Variables(prepended={"PATH": str(root / "python/bin")}))
    if not shutil.which("cmake"):  # pip installs one beside Python
        lines += f'export PATH="$PATH":{shlex.quote(str(Path(sys.executable).parent))}\n'
    print(lines, end="")
    if sys.stdout.isatty():
        print("# To use these lines: source <(glasscore env)")
    return 0


def _python_has_numpy() -> bool:
    """Projects make their data with `python3`. If the shell's will not do, they get glasscore's own."""
    python = shutil.which("python3")
    return python is not None and subprocess.run([python, "-c", _FINDS_NUMPY], capture_output=True).returncode == 0
