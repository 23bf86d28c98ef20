"""Run a program as `run` does, and show where its estimated time on the chip goes."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from glasscore.cli.commands import run
from glasscore.cli.parser import Parser
from glasscore.cli.report import Report, machine_trouble
from glasscore.profile.analysis import analyse
from glasscore.profile.capture import Captures, without_capture
from glasscore.profile.comparison import compare
from glasscore.profile.saved import SavedProfile, read_saved
from glasscore.profile.terminal import print_summary
from glasscore.runtime.options import RunOptions


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.add_argument("--out", type=Path, metavar="DIR", help="write report.html, trace.json and CSV tables there")
    parser.add_argument("--compare", type=Path, metavar="DIR", help="set the run beside an earlier --out")
    return run.main(parser, words, partial(_profile, ["glasscore", "profile", *words]))


def _profile(command: Sequence[str], arguments: Namespace, options: RunOptions, start: run.Start) -> Report:
    # A mistake in either shows before a long run, not after it.
    earlier = read_saved(arguments.compare) if arguments.compare else None
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=arguments.out).close()
    with tempfile.TemporaryDirectory(prefix="glasscore-") as folder:
        report = start(replace(options, profile_folder=folder))
        try:
            _show(report, command, options.l2, earlier, arguments.out)
        except OSError as error:
            report.findings.append(machine_trouble(error))
    report.launches = list(map(without_capture, report.launches))
    return report


def _show(report: Report, command: Sequence[str], l2: str, earlier: SavedProfile | None, out: Path | None) -> None:
    profile = analyse(report.launches, Captures(report.launches), command, l2)
    if not profile.kernels:
        unchanged = f", and {out} is unchanged" if out else ""
        print(f"glasscore: no launch ran to its end, so there is no profile{unchanged}", file=sys.stderr)
        return
    comparison = compare(earlier, profile) if earlier else None
    print_summary(profile, comparison)
    if out:
        from glasscore.profile.output import REPORT_NAME, write_all_tables, write_views

        write_all_tables(out, profile)
        write_views(out, profile, report.findings, comparison)
        print(f"glasscore: wrote {out / REPORT_NAME}, with trace.json and the CSV tables beside it", file=sys.stderr)
