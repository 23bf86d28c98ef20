"""The built-in operators, under CANN's names. Each is a function of terms; `catalog.py` makes an operator of it."""

from glasscore.models.library import arithmetic, functions, images, movement, products, reductions  # noqa: F401
from glasscore.models.library.catalog import BUILT_INS, BuiltInOperator
from glasscore.operators.plan import Implementation
from glasscore.runtime.options import RunOptions


def built_in(op_type: str, options: RunOptions) -> Implementation | None:
    """The registry asks for it when no package has the type."""
    return BuiltInOperator(BUILT_INS[op_type], options) if op_type in BUILT_INS else None
