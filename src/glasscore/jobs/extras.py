"""Libraries that only some users install."""

from importlib import import_module
from typing import Any

from glasscore.findings import refusal


def import_extra(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        message, advice = f"{purpose} needs {module}, which is not installed", f"pip install {module}"
        raise refusal("environment", message, advice) from None
