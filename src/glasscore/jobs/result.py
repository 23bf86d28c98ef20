"""How one job ended."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from glasscore.findings import Finding, GlasscoreError, Status, review
from glasscore.findings.tracebacks import user_lines
from glasscore.runtime.record import Json, decode_finding

_LINES_OF_AN_EXCEPTION = 12


@dataclass
class Result:
    status: Status
    findings: list[Finding] = field(default_factory=list)
    silenced: list[Finding] = field(default_factory=list)
    launches: list[Json] = field(default_factory=list)
    details: Json = field(default_factory=dict)  # More fields for its JSON line
    output: str = ""  # The end of what it printed
    lost: bool = False  # Its process died or was killed, so another try may end otherwise

    @staticmethod
    def of(found: Iterable[Finding], launches: Iterable[Json] = (), *, strict: bool = False) -> "Result":
        findings, silenced = review(found, strict=strict)
        return Result(Status.of(findings), findings, silenced, list(launches))

    @staticmethod
    def of_loss(code: str, message: str, advice: str = "") -> "Result":
        return Result(Status.FAILED, [Finding(code, "error", message, advice, fatal=True)], lost=True)

    def to_json(self) -> Json:
        return {
            "status": self.status.name.lower(),
            **self.details,
            "findings": [*map(asdict, self.findings)],
            "silenced": [*map(asdict, self.silenced)],
            "launches": self.launches,
            "output": self.output,
            "lost": self.lost,
        }

    @staticmethod
    def from_json(line: Json) -> "Result":
        details = dict(line)
        status = Status[details.pop("status").upper()]
        findings, silenced = ([*map(decode_finding, details.pop(name))] for name in ("findings", "silenced"))
        launches, output, lost = (details.pop(name) for name in ("launches", "output", "lost"))
        return Result(status, findings, silenced, launches, details, output, lost)


def gravest(statuses: Iterable[Status]) -> Status:
    """Of separate jobs. A fault in one stands, whatever became of the others."""
    return min(statuses, key=(Status.FAILED, Status.REJECTED, Status.UNSUPPORTED, Status.PASSED).index)


def findings_of(error: BaseException) -> list[Finding]:
    """For an exception out of the user's Python."""
    if isinstance(error, GlasscoreError):
        return error.findings
    code = "check-failed" if isinstance(error, AssertionError) else "crash"
    return [Finding(code, "error", describe(error), "", user_lines(error), fatal=True)]


def describe(error: BaseException) -> str:
    text = "\n".join([line for line in str(error).splitlines() if line][:_LINES_OF_AN_EXCEPTION])
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
