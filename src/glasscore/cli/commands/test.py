"""Check an operator against a NumPy function, over its dtypes and the shapes that break kernels."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.cli.ending import conclude
from glasscore.cli.operator_flags import add_operator_flags, examiner_for, request_for
from glasscore.cli.options import add_build_flags, add_job_flags, run_options
from glasscore.cli.parser import Parser
from glasscore.cli.report import JobsReport, Report
from glasscore.runtime.options import RunOptions

_SWEEP_FLAGS = ("dtype", "shape", "size", "where", "attr", "range", "value")


def main(parser: Parser, words: Sequence[str]) -> int:
    from glasscore.testing.space import MAX_ELEMENTS
    from glasscore.testing.sweep import TIMEOUT

    parser.epilog = "Exit status: 0 passed, 1 failed, 2 rejected, 3 unsupported."
    add = parser.add_argument
    add("target", metavar="OP", help="an operator project's folder, or a DSL operator as FILE.py:FUNC")
    add_operator_flags(parser)
    add("--where", action="append", default=[], metavar="CONDITION", help="on the sizes, as in 'n %% 16 == 0'")
    add("--max-elements", type=int, default=MAX_ELEMENTS, metavar="N", help=f"of a tensor (default: {MAX_ELEMENTS})")
    add("--keep-going", action="store_true", help="go on to larger shapes after a failure")
    add("--cases", metavar="FILE", help="run the cases of this msopst file instead of a sweep")
    add("--case", action="append", default=[], metavar="NAME", help="only this case of the file")
    add("--results", type=Path, metavar="FILE", help="add a JSON line for each case as it ends")
    add_build_flags(parser)
    add_job_flags(parser, TIMEOUT)

    def test(report: Report) -> Report:
        arguments = parser.parse_args(words)
        if arguments.cases and (flags := [name for name in _SWEEP_FLAGS if getattr(arguments, name)]):
            parser.error(f"--{flags[0]} cannot be used with --cases")
        if arguments.case and not arguments.cases:
            parser.error("--case needs --cases FILE")
        if not (arguments.reference or arguments.cases):
            parser.error("give --reference FILE.py:FUNC, or --cases FILE")
        report.options = run_options(parser, arguments)
        return _test(arguments, report.options)

    return conclude(parser, words, test)


def _test(arguments: Namespace, options: RunOptions) -> Report:
    from glasscore.testing.msopst import read_cases, select_cases
    from glasscore.testing.space import Space
    from glasscore.testing.summary import repeat_command, summary_lines
    from glasscore.testing.sweep import Session

    op_type, cases = read_cases(Path(arguments.cases)) if arguments.cases else ("", [])
    examiner = examiner_for(arguments, arguments.target, options, op_type or None)
    session = Session(examiner, arguments.scheduler, arguments.results, arguments.keep_going, is_command=True)
    request = replace(request_for(arguments), where=arguments.where, max_elements=arguments.max_elements)
    if cases:
        outcome = session.run_cases([*map(examiner.subject.complete, select_cases(cases, arguments.case))])
        title = f"{examiner.subject.name}, with the cases of {arguments.cases}"
    else:
        space = Space(examiner, request)
        outcome = session.sweep(space)
        shapes = ", ".join(f"{name}: {pattern.text}" for name, pattern in space.patterns.items())
        title = f"{examiner.subject.name}({shapes})"
    commands = [repeat_command(examiner, each.case, arguments.cases or request) for each in outcome.failures]
    cases_json = [{"status": each.result.status.name.lower(), **each.result.details} for each in outcome.tried]
    failures = [
        each.case.to_json() | {"command": command} for each, command in zip(outcome.failures, commands, strict=True)
    ]
    return JobsReport(
        examiner.subject.options,
        outcome.findings,
        outcome.silenced,
        [launch for each in outcome.tried for launch in each.result.launches],
        more={"operator": examiner.subject.name, "cases": cases_json, "failures": failures},
        verdict=outcome.status,
        lines=[title, *(f"  {line}" for line in summary_lines(outcome, commands))],
        summary=f"{len(outcome.tried)} case{'s' * (len(outcome.tried) != 1)}",
    )
