"""Python imports this before a script of `glasscore run`. It records an adapter whose import ends the script.

A stand-in module would do that too, but would fool a library that only looks for the adapter.
"""

import contextlib
import importlib
import sys
from types import TracebackType

_report = sys.excepthook


def _record_missing_adapter(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, ModuleNotFoundError):
        import traceback

        from glasscore.findings import Location
        from glasscore.frameworks.adapters import ADVICE, missing_adapter
        from glasscore.runtime.recorder import append_to_record

        if error.name in ADVICE:
            frame = traceback.extract_tb(trace)[-1]
            append_to_record([missing_adapter(error.name, Location(frame.filename, frame.lineno or 0))])
    _report(kind, error, trace)


def _give_way() -> None:
    """To the sitecustomize that this one hides, if there is one."""
    sys.path.remove(__file__.rpartition("/")[0])
    own = sys.modules.pop(__name__)
    with contextlib.suppress(ModuleNotFoundError):
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, own)


sys.excepthook = _record_missing_adapter
_give_way()
