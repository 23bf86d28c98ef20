"""Help for common mistakes."""

import re
import sys
from functools import cache
from pathlib import Path

from glasscore.findings import Finding, Location
from glasscore.findings.source import source_line

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_LINES_TO_TELL_BY = 5


def advice_for(message: str, where: Location | None) -> str:
    line = (source_line(where.file, where.line) if where else None) or ""
    matches = (
        rule for rule in _rules() if re.search(rule["pattern"], message) and re.search(rule.get("source", ""), line)
    )
    return next((rule["advice"] for rule in matches), "")


def pasting_fault(file: str) -> Finding | None:
    """What copying from a web page left in the file. It causes so many errors that they are not worth showing."""
    lines = [source_line(file, number) or "" for number in range(1, _LINES_TO_TELL_BY + 1)]
    start = [Location(file, 1)]
    if all(line.lstrip().startswith(str(number)) for number, line in enumerate(lines, 1)):
        message = "this file looks pasted with its line numbers"
        return Finding("compile-error", "error", message, "delete the number at the start of each line", start)
    if button := re.match(r"```\S*|(cpp|c\+\+|c)? ?(复制(代码)?|Copy( code)?\b)", lines[0]):
        message = f"'{button[0]}' looks like part of the web page that this file was copied from"
        return Finding("compile-error", "error", message, "delete it", start)
    return None


@cache
def _rules() -> list[dict[str, str]]:
    rules: list[dict[str, str]] = tomllib.loads((Path(__file__).parent / "data/advice.toml").read_text("utf-8"))["rule"]
    return rules
