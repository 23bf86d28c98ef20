"""Build, run and check Ascend C operators on an ordinary CPU."""

from importlib import import_module
from typing import TYPE_CHECKING

from glasscore.findings import Finding, GlasscoreError, Location

if TYPE_CHECKING:
    from glasscore.dsl.kernel_meta import load
    from glasscore.models.model import Model, load_model
    from glasscore.operators.decorator import define_operator
    from glasscore.operators.faults import OperatorError
    from glasscore.operators.operator import Operator, OperatorLaunch, load_operator
    from glasscore.runtime.launch import CompileError, KernelError, KernelWarning, Launch
    from glasscore.runtime.module import Kernel, Module, compile
    from glasscore.tuning.api import tune
    from glasscore.tuning.candidates import Candidate, Tuning

__version__ = "0.1.0"
__all__ = [
    "Candidate",
    "CompileError",
    "Finding",
    "GlasscoreError",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Launch",
    "Location",
    "Model",
    "Module",
    "Operator",
    "OperatorError",
    "OperatorLaunch",
    "Tuning",
    "compile",
    "define_operator",
    "load",
    "load_model",
    "load_operator",
    "tune",
]
_HOMES = {
    "dsl.kernel_meta": ("load",),
    "models.model": ("Model", "load_model"),
    "operators.decorator": ("define_operator",),
    "operators.operator": ("Operator", "OperatorError", "OperatorLaunch", "load_operator"),
    "tuning.api": ("tune",),
    "tuning.candidates": ("Candidate", "Tuning"),
}


def __getattr__(name: str) -> object:
    """Imports NumPy only when it is needed: the command line starts through this module too."""
    if name not in __all__:
        raise AttributeError(f"module 'glasscore' has no attribute '{name}'")
    module = next((home for home, names in _HOMES.items() if name in names), "runtime.module")
    return getattr(import_module(f"glasscore.{module}"), name)


def __dir__() -> list[str]:
    return __all__
