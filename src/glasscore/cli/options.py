"""The flags that run, profile, test and tune share."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from glasscore.chips import DEFAULT_CHIP, find_chip
from glasscore.cli.parser import Parser
from glasscore.runtime.options import RunOptions


def add_build_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--soc", metavar="NAME", help=f"the chip (default: the project's, else {DEFAULT_CHIP})")
    add("-D", action="append", default=[], dest="defines", metavar="NAME[=VALUE]", help="define a macro")
    add("-I", action="append", default=[], dest="include_dirs", metavar="DIR", help="search DIR for headers")
    add("--auto-sync", choices=("on", "off"), help="bisheng's --cce-auto-sync (default: the project's, else on)")
    add("--strict", action="store_true", help="count warnings as errors")
    add(
        "--l2", choices=("cold", "warm"), default="cold", help="empty L2 before each launch, or keep it (default: cold)"
    )
    add("--json", metavar="FILE", help="write the record of the run, whatever its outcome")


def add_job_flags(parser: Parser, timeout: float) -> None:
    add = parser.add_argument
    add("--timeout", type=float, default=timeout, metavar="SECONDS", help=f"for one launch (default: {timeout:g})")
    add("--jobs", type=int, metavar="N", help="worker processes (default: one for each CPU)")
    add_scheduler_flag(parser)


def add_scheduler_flag(parser: Parser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on this Dask cluster")


def run_options(parser: Parser, arguments: Namespace) -> RunOptions:
    defines = {}
    for definition in arguments.defines:
        name, equals, value = definition.partition("=")
        defines[name] = value if equals else "1"
    try:
        options = RunOptions(
            soc=find_chip(DEFAULT_CHIP if arguments.soc is None else arguments.soc).name,
            defines=defines,
            include_dirs=tuple(str(Path(folder).absolute()) for folder in arguments.include_dirs),
            auto_sync=arguments.auto_sync != "off",
            strict=arguments.strict,
            timeout=arguments.timeout or 0,
            l2=arguments.l2,
        )
        return options if arguments.jobs is None else replace(options, jobs=arguments.jobs)
    except ValueError as error:
        parser.error(str(error))


def chosen_options(arguments: Namespace) -> list[str]:
    """Those that the user gave, which override a project's own."""
    return [name for name in ("soc", "auto_sync") if getattr(arguments, name) is not None]
