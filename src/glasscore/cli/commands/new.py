"""Start a project that already runs and passes its own check."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from glasscore.cli.parser import Parser

_TEMPLATES = {
    "kernel": "a vector kernel that its own program launches (default)",
    "operator": "an operator project with an aclnn caller",
    "matmul": "a kernel that uses the Matmul API",
    "dsl": "an operator in the TBE DSL",
}


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.add_argument("name", metavar="NAME", help="a new or empty folder, after which the operator is named")
    choices = "; ".join(f"{name}: {meaning}" for name, meaning in _TEMPLATES.items())
    parser.add_argument("--template", choices=_TEMPLATES, default="kernel", help=choices)
    arguments = parser.parse_args(words)
    if not arguments.name:
        parser.error("NAME is empty")

    from glasscore.projects.starter import start_project  # Late, since `glasscore --help` imports every command

    folder = Path(arguments.name)
    op_type = start_project(folder, arguments.template)
    target = shlex.quote(f"./{folder}" if str(folder).startswith("-") else str(folder))
    print(f"wrote {op_type}. Its README.md says what to change. To build, run and check it:")
    print(f"    glasscore run {target}")
    return 0
