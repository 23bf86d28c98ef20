"""Hands the command line to a subcommand, and turns whatever goes wrong into a finding."""

import signal
import sys
from collections.abc import Sequence

import glasscore
from glasscore.cli import chips, doctor, explain, run
from glasscore.cli.parser import Parser
from glasscore.cli.report import machine_trouble, print_findings
from glasscore.findings import GlasscoreError, Status


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    parser = Parser(prog="glasscore", description=glasscore.__doc__)
    parser.add_argument("--version", action="version", version=f"glasscore {glasscore.__version__}")
    commands = {"run": run, "explain": explain, "chips": chips, "doctor": doctor}
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, command in commands.items():
        subparsers.add_parser(name, help=command.__doc__)
    try:
        if not words or words[0] not in commands:
            parser.parse_args(words[:1] or ["--help"])
        command = commands[words[0]]
        return int(command.main(Parser(prog=f"glasscore {words[0]}", description=command.__doc__), words[1:]))
    except GlasscoreError as error:
        print_findings(error.findings)
        return Status.of(error.findings)
    except (KeyboardInterrupt, BrokenPipeError):
        return Status.FAILED
    except OSError as error:
        print_findings([machine_trouble(error)])
        return Status.REJECTED
