"""Search for the tiling with the lowest estimated time, among those that are correct."""

import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from glasscore.cli.ending import conclude
from glasscore.cli.operator_flags import add_operator_flags, assignments, examiner_for, request_for
from glasscore.cli.options import add_build_flags, add_job_flags, chosen_options, run_options
from glasscore.cli.parser import Parser
from glasscore.cli.report import JobsReport, Report
from glasscore.findings import Finding
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import interrupted
from glasscore.runtime.record import Json
from glasscore.testing.expressions import Expression
from glasscore.testing.usage import usage
from glasscore.testing.values import parse_values

if TYPE_CHECKING:
    from glasscore.tuning.candidates import Candidate, Tuning
    from glasscore.tuning.targets import Target

_RESULTS = Path("tune-results.jsonl")
_OPERATOR_FLAGS = ("name", "dtype", "shape", "size", "attr", "range", "value", "rtol", "atol")


def main(parser: Parser, words: Sequence[str]) -> int:
    split = words.index("--") if "--" in words else len(words)
    _add_arguments(parser)

    def tune(report: Report) -> Report:
        arguments = parser.parse_intermixed_args(words[:split])
        report.options = run_options(parser, arguments)
        if arguments.plot and arguments.plot.suffix != ".svg":
            parser.error("--plot takes the name of a .svg file")
        if arguments.plot:  # A mistake shows before a long search, not after it
            tempfile.TemporaryFile(dir=arguments.plot.parent).close()
        return _tune(arguments, _target(arguments, report.options, words[split + 1 :]))

    # The results file is named too, so that the record cannot overwrite it by default.
    return conclude(parser, [*words[:split], str(_RESULTS)], tune)


def _add_arguments(parser: Parser) -> None:
    from glasscore.tuning.searches import LARGEST_GRID
    from glasscore.tuning.tuner import TIMEOUT

    parser.usage = "%(prog)s TARGET... --vary NAME=VALUES... [options] [-- ARGS]"
    parser.epilog = "TARGET is what `run` takes, or FILE.py:FUNC; with --reference, it is what `test` takes."
    add = parser.add_argument
    add("targets", nargs="+", metavar="TARGET", help="a program, a project, a function or an operator")
    add("--vary", action="append", default=[], metavar="NAME=VALUES", help="as in 1,2 or 8..48:8 or 128..8192:x2")
    add("--derive", action="append", default=[], metavar="NAME=EXPRESSION", help="a value that follows from others")
    add("--where", action="append", default=[], metavar="CONDITION", help="try only the candidates that meet it")
    add("--search", choices=("grid", "optuna"), help=f"default: a grid for up to {LARGEST_GRID} candidates")
    add("--budget", type=int, metavar="N", help="the most candidates to try")
    add("--results", type=Path, default=_RESULTS, metavar="FILE", help=f"to resume from (default: {_RESULTS})")
    add("--fresh", action="store_true", help="use none of the earlier results")
    add("--plot", type=Path, metavar="FILE.svg", help="draw the time against each parameter")
    add_operator_flags(parser)
    add_build_flags(parser)
    add_job_flags(parser, TIMEOUT)


def _target(arguments: Namespace, options: RunOptions, passed_on: Sequence[str]) -> "Target":
    from glasscore.cli.each import TargetRunner
    from glasscore.cli.program_target import ProgramTarget
    from glasscore.tuning.targets import FunctionTarget, OperatorTarget

    first, *others = arguments.targets
    derived = {name: Expression(text) for name, text in assignments("--derive", arguments.derive)}
    if not arguments.reference and (flags := [name for name in _OPERATOR_FLAGS if getattr(arguments, name)]):
        raise usage(f"--{flags[0]} describes the call of an operator, which needs --reference FILE.py:FUNC")
    if not arguments.reference and ".py:" not in first.lower():
        names = [*(name for name, _ in assignments("--vary", arguments.vary)), *derived]
        runner = TargetRunner(options, passed_on, chosen_options(arguments))
        return ProgramTarget([*map(Path, arguments.targets)], runner, derived, names)
    if others or passed_on:
        raise usage("an operator or a function must be the only target, and takes no ARGS")
    if arguments.reference:
        return OperatorTarget(examiner_for(arguments, first, options), request_for(arguments), derived)
    return FunctionTarget(first, options, derived)


def _tune(arguments: Namespace, target: "Target") -> Report:
    from glasscore.tuning.text import summary_lines
    from glasscore.tuning.tuner import Settings, Tuner

    parameters = {name: parse_values(text) for name, text in assignments("--vary", arguments.vary)}
    conditions = [Expression(text).evaluate for text in arguments.where]
    named = ("search", "budget", "seed", "results", "fresh", "scheduler")
    tuner = Tuner(target, Settings(conditions, **{name: getattr(arguments, name) for name in named}))
    findings = []
    try:
        tuner.run(parameters)
    except KeyboardInterrupt:
        findings.append(replace(interrupted(), help=f"the same command goes on from {arguments.results}"))
    tuning = tuner.outcome()
    lines = [f"tuning {target}: " + "\n".join(summary_lines(tuning))]
    if arguments.plot and tuning.best:
        tuning.plot(arguments.plot)
    winner = tuning.best and tuner.result_of(tuning.best.values)
    if tuning.code:
        print(tuning.code, flush=True)
    summary = (
        f"the best takes an estimated {tuning.best.estimated_us:,.2f} us" if tuning.best else "no usable candidate"
    )
    return JobsReport(
        target.options,
        findings + (_why_none_is_left(tuning) if tuning.discarded and not winner else []),
        launches=winner.launches if winner else [],
        more=_fields(tuning),
        lines=lines,
        summary=summary + f" ({tuner.resumed} results from {arguments.results})" * bool(tuner.resumed),
    )


def _why_none_is_left(tuning: "Tuning") -> list[Finding]:
    """The findings of a candidate with the commonest fault."""
    from glasscore.tuning.text import spelled

    ((reason, _),) = Counter(each.reason for each in tuning.discarded).most_common(1)
    example = next(each for each in tuning.discarded if each.reason == reason)
    first, *rest = example.findings
    return [replace(first, severity="error", message=f"{first.message}\nwith {spelled(example.values)}"), *rest]


def _fields(tuning: "Tuning") -> Json:
    def entry(candidate: "Candidate") -> Json:
        return {
            "values": candidate.values,
            "estimated_us": candidate.estimated_us,
            "discarded_for": candidate.reason or None,
        }

    return {
        "best": tuning.best and entry(tuning.best) | {"code": tuning.code},
        "baseline": tuning.baseline and entry(tuning.baseline),
        "ties": len(tuning.ties),
        "space_size": tuning.size,
        "candidates": [*map(entry, (*tuning.candidates, *tuning.discarded))],
    }
