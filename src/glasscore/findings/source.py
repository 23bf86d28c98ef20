"""The lines of users' source files, and what they tell about a finding."""

import os
import re
from functools import lru_cache
from pathlib import Path

from glasscore.findings.model import Finding, Location

_LINES_IN_A_STATEMENT = 4
_NAME = r"[A-Za-z_]\w*(?:(?:\.|->)\w+|\[[^\]]*\])*"
_NAMING_STATEMENTS = (
    rf"\b(?:InitBuffer|InitBufPool|aclrtMalloc\w*)\s*(?:<[^(]*>)?\(\s*(?:\([^)]*\)|\w+_cast<[^(]*\()?[\s&]*({_NAME})",
    rf"({_NAME})\s*=(?!=)",
    r"\b(?:LocalTensor|GlobalTensor|TQue|TQueBind|TBuf|TBufPool)\s*<.*?>\s+(\w+)\s*[({;,]",
    rf"({_NAME})\s*(?:\.|->)\s*(?:template\s+)?\w+\s*[<(]",
)
_OPENS_A_BODY = re.compile(r"(?:^|\))\s*\{ *\n")
_IGNORE_COMMENT = re.compile(r"(?://|/\*).*?\bglasscore:\s*ignore\[([^\]]*)\]")


def source_line(file: str, line: int) -> str | None:
    """None if the file or the line is not there."""
    lines = _lines(file)
    return lines[line - 1] if 0 < line <= len(lines) else None


def variable_at(location: Location) -> str | None:
    """The variable that the statement at this line sets up."""
    lines = _lines(location.file)[max(location.line - 1, 0) :][:_LINES_IN_A_STATEMENT]
    code = "\n".join(line.partition("//")[0] for line in lines)
    # A member's own initialiser is placed at its constructor, whose body sets up other variables.
    statement = _OPENS_A_BODY.split(code)[0].replace("\n", " ").partition(";")[0] + ";"
    for pattern in _NAMING_STATEMENTS:
        if match := re.search(pattern, statement):
            return match[1].removeprefix("this->")
    return None


def is_silenced(finding: Finding) -> bool:
    """Whether one of the finding's lines says `// glasscore: ignore[its-code]`."""
    if finding.fatal:
        return False
    lines = (source_line(location.file, location.line) or "" for location in finding.locations)
    lists = (codes for line in lines for codes in _IGNORE_COMMENT.findall(line))
    return any(finding.code in re.split(r"[\s,]+", codes) for codes in lists)


def _lines(file: str) -> list[str]:
    try:
        path = Path(file)
        return _read(path.absolute(), path.stat().st_mtime_ns) if path.is_file() else []
    except (OSError, ValueError):
        return []


@lru_cache(maxsize=32)
def _read(path: Path, _modified: int) -> list[str]:
    content = path.read_bytes()
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = content.decode("utf-16", errors="replace").encode()
    # Bytes split only at CR and LF, as the compiler counts lines.
    return [_decode(line) for line in content.splitlines()]


def _decode(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("gb18030", errors="replace")


def short_path(file: str) -> str:
    """The path from the current folder, if the file is inside it."""
    try:
        return file.removeprefix(f"{Path.cwd()}{os.sep}")
    except OSError:
        return file
