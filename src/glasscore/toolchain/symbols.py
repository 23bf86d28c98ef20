"""From what a built file records back to the source: code addresses to lines, kernels' keys to names."""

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


def kernel_title(name: str, key: str) -> str:
    """A kernel's name with its namespace and template arguments, such as `ops::add<half, 64>`."""
    qualified = re.search(rf"(?:\w+::)*\b{name}(?=[(<])", key)
    bindings = re.search(r"\[(?:with )?(.*)\]$", key)
    values = re.split(r"(?:^|[;,] )[^=;,]+ = ", bindings[1])[1:] if bindings else []
    arguments = ", ".join(re.sub(r"glasscore::|^[{<](.*)[}>]$", r"\1", value) for value in values)
    return (qualified[0] if qualified else name) + (f"<{arguments}>" if arguments else "")


def _innermost(frames: str) -> Location | None:
    for file, line in re.findall(r"^(/.*):([1-9]\d*)", frames, re.MULTILINE):
        if not is_ours(file) and not _SYSTEM_HEADER.match(file) and Path(file).is_file():
            return Location(file, int(line))
    return None
