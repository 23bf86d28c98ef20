"""TIK imports, but is not modelled."""

from typing import Any

from glasscore.dsl.api.missing import tik as _tik


def __getattr__(name: str) -> Any:
    return getattr(_tik, name)
