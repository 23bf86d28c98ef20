"""The exception that carries findings."""

from collections.abc import Iterable

from glasscore.findings.model import Finding, Location
from glasscore.findings.render import render


class GlasscoreError(Exception):
    """Something that glasscore reports as findings."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = list(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n" + render(self.findings)


def refusal(code: str, message: str, advice: str = "", locations: Iterable[Location] = ()) -> GlasscoreError:
    """For something that glasscore cannot go on with."""
    return GlasscoreError([Finding(code, "error", message, advice, tuple(locations), fatal=True)])
