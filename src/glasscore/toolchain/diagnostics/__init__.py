"""Turns a compiler's messages into findings."""

from collections.abc import Collection

from glasscore.chips import Chip
from glasscore.findings import Finding


def compiler_findings(messages: str, user_files: Collection[str], chip: Chip, *, failed: bool = True) -> list[Finding]:
    return [Finding("compile-error", "error", messages[:4000])] if failed else []
