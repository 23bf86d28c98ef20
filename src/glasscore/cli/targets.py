"""What `glasscore run` can be pointed at, and how each is run."""

import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.cli.report import Report
from glasscore.findings import refusal, review
from glasscore.frameworks.adapters import STARTUP_DIR
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import Child, Outcome, run_program
from glasscore.toolchain import DROP_IN_DIR, build_program

_RUN_ALONE = {".py": "a Python script", ".om": "an offline model"}


def run_targets(
    targets: Sequence[Path], options: RunOptions, arguments: Sequence[str] = (), chosen: Collection[str] = ()
) -> Report:
    """Builds and runs one job. `chosen` names the options that the user gave, which override a project's own.

    Raises GlasscoreError if nothing could be run.
    """
    for target in targets:
        if not target.exists():
            raise refusal("usage", f"there is no file {target}")
        if len(targets) > 1 and (target.is_dir() or target.suffix in _RUN_ALONE):
            kind = "a project's folder" if target.is_dir() else _RUN_ALONE[target.suffix]
            raise refusal("usage", f"{kind} must be the only target", "its own arguments go after `--`")
    if targets[0].is_dir():
        return _run_folder(targets[0], options, arguments, chosen)
    if targets[0].suffix == ".py":
        return _report(_run_script(targets[0], options, arguments), options)
    if targets[0].suffix == ".om":
        return _run_model(targets[0], options, arguments, chosen)
    program = build_program(targets, options.for_build())
    outcome = run_program([str(program.path), *arguments], options)
    outcome.findings[:0] = program.warnings
    return _report(outcome, options)


def _run_script(script: Path, options: RunOptions, arguments: Sequence[str]) -> Outcome:
    from glasscore.sdk.environment import Variables
    from glasscore.sdk.tree import shared_tree

    # The commands and the installed operators, but not the libraries, which a framework would take for a real CANN.
    root = shared_tree()
    folders = {"PATH": str(root / "bin"), "PYTHONPATH": f"{STARTUP_DIR}{os.pathsep}{DROP_IN_DIR}"}
    variables = Variables(prepended=folders, defaults={"ASCEND_OPP_PATH": str(root / "opp")})
    # Unbuffered, so that a time-out or a crash loses nothing that it printed.
    command = [sys.executable, "-u", str(script.absolute()), *arguments]
    return run_program(command, options, Child(environment=variables.applied_to(os.environ)))


def _run_model(path: Path, options: RunOptions, arguments: Sequence[str], chosen: Collection[str]) -> Report:
    from glasscore.models.om_file import read_model
    from glasscore.sdk.dispatch import command_line

    model = read_model(path)
    options = options if "soc" in chosen else replace(options, soc=model.soc)
    model.check_chip(options.chip)
    return _report(run_program([*command_line("_run_model"), str(path), *arguments], options), options)


def _run_folder(folder: Path, options: RunOptions, arguments: Sequence[str], chosen: Collection[str]) -> Report:
    from glasscore.projects import run_project

    if options.debug:
        advice = "under `glasscore env`, build the project in cpu mode and run gdb on its program"
        raise refusal("usage", "--gdb cannot be used with a project's folder", advice)
    outcome = run_project(folder, options, arguments, chosen)
    report = _report(outcome, outcome.options)
    report.project = {"shape": outcome.shape, "command": outcome.command, "check": outcome.check}
    return report


def _report(outcome: Outcome, options: RunOptions) -> Report:
    findings, silenced = review(outcome.findings, strict=options.strict)
    return Report(options, findings, silenced, outcome.launches, outcome.exit_code)
