"""What a launch from Python gives back, or raises."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from glasscore.findings import Finding, GlasscoreError
from glasscore.runtime.recorder import is_recording


@dataclass(frozen=True)
class Launch:
    """A finished run of a kernel."""

    kernel: str
    block_dim: int
    findings: list[Finding]
    output: str  # What the kernel printed
    estimated_us: float | None = None  # None if the launch did not run to its end
    pipes_us: Mapping[str, float] = field(default_factory=dict)


class _RecordedError(GlasscoreError):
    def __str__(self) -> str:
        if is_recording():  # `glasscore run` prints the whole of each finding after the traceback
            return "; ".join(f"[{finding.code}] {finding.message}" for finding in self.findings)
        return super().__str__()


class CompileError(_RecordedError):
    """The source does not compile for the chip. `findings` says why."""


class KernelError(_RecordedError):
    """A launch had an error finding. `findings` has them all, and `launch` the rest."""

    def __init__(self, findings: Iterable[Finding], launch: Launch) -> None:
        super().__init__(findings)
        self.launch = launch
        self.args = (self.findings, launch)  # For pickle


class KernelWarning(UserWarning):
    """A launch had a warning finding."""
