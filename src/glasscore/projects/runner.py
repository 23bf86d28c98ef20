"""From a folder to one verdict."""

import shlex
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from glasscore.findings import Finding, GlasscoreError
from glasscore.projects.shapes import Shape, shape_of
from glasscore.projects.verdict import Check, judge
from glasscore.projects.workspace import open_workspace
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import Outcome
from glasscore.sdk.environment import OVERRIDE_AUTO_SYNC


@dataclass
class ProjectOutcome(Outcome):
    options: RunOptions = field(default_factory=RunOptions)  # With the chip that it ran on
    shape: str = ""
    command: str = ""  # The project's own, if one does everything
    check: Check = "unchecked"


def run_project(folder: Path, options: RunOptions, arguments: Sequence[str], chosen: Collection[str]) -> ProjectOutcome:
    """Raises GlasscoreError if the folder is no project.

    `arguments` are for its script or its program. Its own `soc` and `auto_sync` count unless `chosen` names them.
    """
    folder = folder.resolve()
    shape = shape_of(folder)
    declared = () if "soc" in chosen else shape.declared_chips(folder)
    first_of_family = {chip.family: chip for chip in reversed(declared)}
    first, *others = [chip.name for chip in declared if chip is first_of_family[chip.family]] or [options.soc]
    outcome = _run_on(folder, shape, replace(options, soc=first), arguments, chosen)
    # Projects keep the list of chips of the template that they began from.
    for soc in others if not arguments and _is_for_another_chip(outcome) else ():
        print(f"glasscore: the project uses what {first} lacks; trying {soc}", file=sys.stderr)
        other = _run_on(folder, shape, replace(options, soc=soc), arguments, chosen)
        if other.launches and not _is_for_another_chip(other):
            message = f"the project declares {first} too, but uses what that chip lacks"
            other.findings.append(Finding("not-on-chip", "note", message, f"`--soc {first}` shows what"))
            return other
    return outcome


def _is_for_another_chip(outcome: Outcome) -> bool:
    return any((finding.code, finding.severity) == ("not-on-chip", "error") for finding in outcome.findings)


def _run_on(
    folder: Path, shape: Shape, options: RunOptions, arguments: Sequence[str], chosen: Collection[str]
) -> ProjectOutcome:
    with open_workspace(folder, options) as workspace:
        if "auto_sync" in chosen:
            workspace.environment[OVERRIDE_AUTO_SYNC] = "1"
        try:
            shape.run(workspace, arguments)
        except GlasscoreError as error:
            workspace.findings += error.findings
        check, verdict = judge(workspace)
        findings = [workspace.with_original_paths(finding) for finding in (*workspace.findings, *verdict)]
    chips = [launch["soc"] for launch in workspace.launches]
    if chips and options.soc not in chips:
        if "soc" in chosen and not arguments:
            message = f"the project builds for {chips[-1]}, so it did not run on {options.soc}"
            findings.append(Finding("usage", "error", message, "change the chip in its build files, or drop --soc"))
        options = replace(options, soc=chips[-1])
    return ProjectOutcome(
        findings=findings,
        launches=workspace.launches,
        exit_code=workspace.exit_code,
        options=options,
        shape=shape.NAME,
        command=shlex.join(workspace.command),
        check=check,
    )
