"""`msprof`, `msprof op` and `msprof op simulator`: runs a program, and writes the vendor's tables with estimates."""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace

from glasscore.chips import find_chip
from glasscore.findings import Status, review
from glasscore.findings.render import print_findings
from glasscore.profile.capture import without_capture
from glasscore.profile.msprof_command import USAGE, Request, parse
from glasscore.profile.msprof_output import write_results
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import Outcome, run_program
from glasscore.runtime.recorder import append_to_record, is_recording


def main(words: Sequence[str]) -> int:
    request = parse(words)
    if request is None:
        print(USAGE)
        return Status.PASSED
    if not request.program:
        print("glasscore: msprof has nothing to export: it writes its tables when it runs a program", file=sys.stderr)
        return Status.PASSED
    request.output.mkdir(parents=True, exist_ok=True)
    inherited = RunOptions.inherited()
    with tempfile.TemporaryDirectory(prefix="glasscore-") as folder:
        options = _options(request, inherited, folder)
        outcome = run_program(request.program, options)
        findings, _ = review(outcome.findings, strict=options.strict)
        if is_recording():
            _pass_on(outcome, with_captures=bool(inherited.profile_folder))
        else:
            print_findings(findings)
        write_results(request, outcome.launches, findings, options.l2)
    # Under `glasscore run`, findings wait for its verdict, as they do without msprof.
    status = Status.PASSED if is_recording() else Status.of(findings)
    return status or (Status.FAILED if outcome.exit_code is None else outcome.exit_code)


def _options(request: Request, inherited: RunOptions, folder: str) -> RunOptions:
    """A `glasscore run` that is under way keeps its own chip and L2."""
    options = replace(inherited, profile_folder=inherited.profile_folder or folder, debug=False)
    if is_recording():
        return options
    return replace(options, soc=find_chip(request.soc or options.soc).name, l2=request.l2)


def _pass_on(outcome: Outcome, with_captures: bool) -> None:
    append_to_record(outcome.findings)
    for launch in outcome.launches:
        for _ in range(launch["count"]):
            append_to_record((), launch if with_captures else without_capture(launch))
