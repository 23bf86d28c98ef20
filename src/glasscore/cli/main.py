"""Hands the command line to a subcommand, and turns whatever goes wrong into a finding."""

import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

import glasscore
from glasscore.cli import commands
from glasscore.cli.parser import Parser
from glasscore.cli.report import machine_trouble
from glasscore.findings import GlasscoreError, Status
from glasscore.findings.render import print_findings


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    names = sorted(path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py"))
    try:
        if not words or words[0] not in names:
            _top_parser(names).parse_args(words[:1] or ["--help"])
        command = _command(words[0])
        return int(command.main(Parser(prog=f"glasscore {words[0]}", description=command.__doc__), words[1:]))
    except GlasscoreError as error:
        print_findings(error.findings)
        return Status.of(error.findings)
    except (KeyboardInterrupt, BrokenPipeError):
        return Status.FAILED
    except OSError as error:
        print_findings([machine_trouble(error)])
        return Status.REJECTED


def _command(name: str) -> ModuleType:
    """Imported only when it is needed, since start-up is part of the edit loop."""
    return import_module(f"{commands.__name__}.{name}")


def _top_parser(names: Sequence[str]) -> Parser:
    parser = Parser(prog="glasscore", description=glasscore.__doc__)
    parser.add_argument("--version", action="version", version=f"glasscore {glasscore.__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in names:
        subparsers.add_parser(name, help=_command(name).__doc__)
    return parser
