"""Turns a linker's messages into findings."""

from glasscore.findings import Finding


def link_findings(messages: str) -> list[Finding]:
    return [Finding("compile-error", "error", messages[:4000])]
