"""`msopgen gen`, which starts an operator project from a description in JSON, and `msopgen compile`."""

import re
import subprocess
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import find_chip
from glasscore.operators.ascendc.sources import unit_of
from glasscore.operators.descriptions import read_descriptions
from glasscore.operators.faults import fault
from glasscore.operators.scaffold import write_project, write_tbe_project

_FRAMEWORKS = ("tf", "tensorflow", "pytorch", "onnx", "caffe", "ms", "mindspore", "aclnn")


def main(words: Sequence[str]) -> int:
    if list(words[:1]) == ["sim"]:
        raise fault("unsupported", "glasscore's msopgen has no `sim`", "`glasscore profile` writes a trace")
    arguments = _parser().parse_args(words)
    if arguments.command == "compile":
        return subprocess.call(["bash", arguments.input.absolute() / "build.sh"])
    _generate(arguments)
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="msopgen", description="glasscore's stand-in for the vendor's project generator")
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("gen", help="start a project").add_argument
    add("-i", "--input", type=Path, required=True, help="the operators, in JSON")
    add("-c", "--compute_unit", required=True, help="such as ai_core-Ascend910B1; several are separated by commas")
    add("-f", "--framework", type=str.lower, choices=_FRAMEWORKS, default="tf")
    add("-lan", "--language", type=str.lower, choices=("py", "cpp"), default="py", help="py for TBE, cpp for Ascend C")
    add("-out", "--output", type=Path, default=Path(), help="the project's folder")
    add("-m", "--mode", type=int, choices=(0, 1), default=0, help="1 adds to a project")
    add("-op", "--operator", help="the one operator to take from the file")
    add = commands.add_parser("compile", help="run a project's build.sh").add_argument
    add("-i", "--input", type=Path, required=True, help="the project's folder")
    add("-c", "--cann", help="ignored")
    add("-q", "--quiet", action="store_true", help="ignored")
    return parser


def _generate(arguments: Namespace) -> None:
    units = list(dict.fromkeys(map(_unit, arguments.compute_unit.split(","))))
    if not arguments.input.is_file():
        raise fault("usage", f"there is no file {arguments.input}")
    prototypes = read_descriptions(arguments.input.absolute())
    chosen = [prototype for prototype in prototypes if arguments.operator in (None, prototype.type)]
    if not chosen:
        known = ", ".join(prototype.type for prototype in prototypes)
        raise fault("usage", f"{arguments.input} does not describe {arguments.operator}", f"it describes {known}")
    adding = arguments.mode == 1
    if arguments.language == "py":
        write_tbe_project(arguments.output, chosen, units, adding=adding)
    else:
        write_project(arguments.output, chosen, units, adding=adding, aclnn_only=arguments.framework == "aclnn")
    print(f"msopgen: wrote {', '.join(prototype.type for prototype in chosen)} to {arguments.output}")


def _unit(word: str) -> str:
    if word.strip().lower() == "aicpu":
        raise fault("unsupported", "glasscore does not model AI CPU operators")
    match = re.fullmatch(r"(?:ai|vector)_?core-(.+)", word.strip(), re.IGNORECASE)
    if not match:
        raise fault("usage", f"-c cannot take {word!r}", "write ai_core- and a chip, as in ai_core-Ascend910B1")
    return unit_of(find_chip(match[1]))
