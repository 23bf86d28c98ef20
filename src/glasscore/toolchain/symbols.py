"""Code addresses to source lines."""

import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.findings import Location
from glasscore.toolchain.options import BuildError
from glasscore.toolchain.paths import is_ours

_SYSTEM_HEADER = re.compile(r"/usr/(include|lib)/|.*/include/c\+\+/")


def symbolize(module: str | Path, offsets: Sequence[int]) -> list[Location | None]:
    """For each offset into a program or a module, the innermost line of the user's code, if there is one."""
    from glasscore.toolchain.workshop import Workshop

    try:
        with Workshop() as workshop:
            given = "".join(f"{offset:#x}\n" for offset in offsets)
            output = workshop.require(["addr2line", "--addresses", "--inlines", "-e", module], given)
    except BuildError:
        return [None] * len(offsets)
    return [_innermost(frames) for frames in re.split(r"^0x[0-9a-f]+$", output, flags=re.MULTILINE)[1:]]


def _innermost(frames: str) -> Location | None:
    for file, line in re.findall(r"^(/.*):([1-9]\d*)", frames, re.MULTILINE):
        if not is_ours(file) and not _SYSTEM_HEADER.match(file) and Path(file).is_file():
            return Location(file, int(line))
    return None
