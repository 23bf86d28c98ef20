"""Check that this machine can build and run kernels."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from glasscore import __version__
from glasscore.cli.parser import Parser
from glasscore.findings import Finding, GlasscoreError
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import run_program
from glasscore.toolchain import build_program, cache_dir, probe_compiler, runtime_library


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.parse_args(words)
    options = RunOptions()
    _show("glasscore", f"{__version__}, on Python {sys.version.split()[0]}, with {options.jobs} threads")
    _show("runtime", runtime_library())
    _show("cache", cache_dir())
    _show("gdb", shutil.which("gdb") or "not found; only --gdb needs it")
    compiler = probe_compiler()
    if compiler.problems:
        raise GlasscoreError(Finding("environment", "error", problem) for problem in compiler.problems)
    _show("compiler", f"{compiler.command}: {compiler.version}")
    program = build_program([Path(__file__).with_suffix(".asc")], options.for_build())
    outcome = run_program([str(program.path)], options)
    if outcome.exit_code != 0 or not outcome.launches:
        raise GlasscoreError([Finding("environment", "error", "a trial kernel did not run"), *outcome.findings])
    print("A trial kernel built and ran: glasscore is ready.")
    return 0


def _show(subject: str, value: object) -> None:
    print(f"{subject:<11}{value}", flush=True)
