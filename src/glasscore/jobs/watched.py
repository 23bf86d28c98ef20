"""A job that launches kernels from Python."""

from collections.abc import Callable

from glasscore.findings.model import fault_of
from glasscore.jobs.result import Result, findings_of
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recording import recording


def run_watched(action: Callable[[], object], options: RunOptions) -> Result:
    """Every launch and finding of the action counts, whether it catches the exception or not."""
    raised = []
    with recording(options) as record:
        try:
            action()
        except Exception as error:
            raised = findings_of(error)
    recorded = set(map(fault_of, record.findings))
    findings = record.findings + [finding for finding in raised if fault_of(finding) not in recorded]
    return Result.of(findings, record.launches, strict=options.strict)
