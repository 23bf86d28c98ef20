"""Turn a built DSL operator into an Ascend C operator project."""

from collections.abc import Sequence
from pathlib import Path

from glasscore.cli.parser import Parser


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.add_argument("kernel", metavar="KERNEL.json", type=Path, help="what dsl.build wrote into kernel_meta/")
    parser.add_argument("--out", metavar="DIR", type=Path, help="a new folder; by default it is named as the operator")
    parser.add_argument("--name", metavar="TYPE", help="the operator's type; by default AddCustom for a kernel add")
    arguments = parser.parse_args(words)
    if arguments.kernel.suffix == ".py":
        parser.error(f"first build it with `glasscore run {arguments.kernel}`, then export its kernel_meta/NAME.json")

    from glasscore.dsl import kernel_meta  # Late, since `glasscore --help` imports every command
    from glasscore.operators.export import export
    from glasscore.operators.prototype import custom_type

    program, _ = kernel_meta.read(arguments.kernel)
    op_type = arguments.name or custom_type(program.name)
    folder = arguments.out or Path(op_type)
    export(program, folder.absolute(), op_type)
    print(f"wrote the operator {op_type} to {folder}")
    return 0
