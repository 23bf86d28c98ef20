"""Errors that point at the user's own line."""

import sys
from functools import cache
from pathlib import Path
from types import FrameType, TracebackType

from glasscore.findings import Finding, GlasscoreError, Location
from glasscore.runtime.recorder import append_to_record, is_recording

_PACKAGE = str(Path(__file__).parent.parent) + "/"


class DslError(GlasscoreError, RuntimeError):
    """A graph that is wrong, or that cannot be built. TBE operators expect a RuntimeError."""

    def __str__(self) -> str:
        if is_recording():  # `glasscore run` prints the whole finding after the traceback
            return "; ".join(finding.message for finding in self.findings)
        return super().__str__()


def user_line() -> Location | None:
    """The innermost caller outside glasscore."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    return frame and Location(frame.f_code.co_filename, frame.f_lineno)


def error(message: str, help: str = "", *, at: Location | None = None, code: str = "compile-error") -> DslError:
    _record_when_uncaught()
    where = at or user_line()
    return DslError([Finding(code, "error", message, help, [where] if where else [])])


def unsupported(message: str, help: str = "", *, at: Location | None = None) -> DslError:
    return error(message, help, at=at, code="unsupported")


@cache
def _record_when_uncaught() -> None:
    """Operators probe with try and except, so only an error that ends the script belongs in the run's record."""
    if not is_recording():
        return
    previous = sys.excepthook

    def hook(kind: type[BaseException], exception: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(exception, DslError):
            append_to_record(exception.findings)
        previous(kind, exception, traceback)

    sys.excepthook = hook
