"""Reads a project's files as people save them."""

import re
from pathlib import Path

from glasscore.toolchain.encoding import read_text

MAX_TEXT_BYTES = 1 << 20
_LONGEST_LINK = 255


def text_of(path: Path) -> str:
    """With plain line ends and no byte order mark. Empty if there is no such file, or it is too big to be a text."""
    path = link_target(path) or path
    try:
        return read_text(path) if path.is_file() and path.stat().st_size <= MAX_TEXT_BYTES else ""
    except OSError:
        return ""


def code_of(path: Path) -> str:
    """A shell script, a Python script or a CMake file, without its lines of comment."""
    return re.sub(r"(?m)^[ \t]*#.*", "", text_of(path))


def readme_of(folder: Path) -> str:
    return "\n".join(text_of(path) for path in sorted(folder.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*")))


def link_target(path: Path) -> Path | None:
    """Git on Windows saves a symbolic link as a file that holds its target."""
    try:
        if not path.is_file() or path.stat().st_size > _LONGEST_LINK:
            return None
        name = path.read_text(encoding="utf-8")
        return path.parent / name if re.fullmatch(r"\.\./[\w./-]+", name) and (path.parent / name).exists() else None
    except (OSError, ValueError):
        return None
