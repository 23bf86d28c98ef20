"""A command that tutorials name and CANN does not have: it compiles a kernel to an object."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from glasscore.sdk.driver import build
from glasscore.sdk.invocation import Invocation

_NO_SUCH_COMMAND = (
    "glasscore: CANN has no ascend_compiler. Its compiler is bisheng (formerly ccec): "
    "`bisheng -c -x asc SOURCE --npu-arch=dav-2201 -o OBJECT`."
)


def main(words: Sequence[str]) -> int:
    print(_NO_SUCH_COMMAND, file=sys.stderr)
    parser = ArgumentParser(prog="ascend_compiler", description=__doc__, allow_abbrev=False)
    parser.add_argument("--kernel-name", help="ignored: every kernel of the source is compiled")
    parser.add_argument("--soc-version", default="", help="the chip")
    arguments, others = parser.parse_known_args(words)
    invocation = Invocation.parse(["-c", "-x", "asc", *others])
    invocation.soc = arguments.soc_version
    build(invocation)
    return 0
