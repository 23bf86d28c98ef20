"""How an operator's definition, or a call of it, is refused."""

from glasscore.findings import Finding, GlasscoreError, Location


class OperatorError(GlasscoreError):
    """An operator cannot be loaded, or cannot take this call. `findings` says why."""


def fault(code: str, message: str, advice: str = "", *locations: Location | None) -> OperatorError:
    return OperatorError([Finding(code, "error", message, advice, tuple(filter(None, locations)), fatal=True)])
