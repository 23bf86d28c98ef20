"""From the faults that were seen to the findings that count."""

from collections.abc import Iterable
from dataclasses import replace

from glasscore.findings.model import Finding, fault_of
from glasscore.findings.source import is_silenced

_SEVERITY_ORDER = ("error", "warning", "note")


def review(findings: Iterable[Finding], *, strict: bool) -> tuple[list[Finding], list[Finding]]:
    """The findings that stand, gravest first and one for each fault, and those that a comment silences."""
    standing: list[Finding] = []
    silenced: list[Finding] = []
    for finding in sorted(_merge(findings), key=lambda finding: _SEVERITY_ORDER.index(finding.severity)):
        if is_silenced(finding):
            silenced.append(finding)
        else:
            standing.append(replace(finding, severity="error") if strict and finding.severity == "warning" else finding)
    return standing, silenced


def _merge(findings: Iterable[Finding]) -> Iterable[Finding]:
    faults: dict[object, Finding] = {}
    for finding in findings:
        key = fault_of(finding)
        first = faults.get(key)
        faults[key] = replace(first, count=first.count + finding.count) if first else finding
    return faults.values()
