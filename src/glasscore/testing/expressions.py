"""Arithmetic that users write in options: an extent, a condition, or a value that follows from others."""

import ast
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from types import CodeType
from typing import Any

from glasscore.testing.usage import usage

_FUNCTIONS = {"min": min, "max": max, "abs": abs, "ceil": math.ceil, "floor": math.floor}
_FUNCTIONS |= {"align": lambda value, unit: math.ceil(value / unit) * unit}
_NODES = (ast.Expression, ast.Constant, ast.Name, ast.Load, ast.List, ast.Tuple, ast.Call, ast.IfExp)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


@dataclass(frozen=True)
class Expression:
    """In Python's syntax. Raises GlasscoreError."""

    text: str

    def __post_init__(self) -> None:
        _compiled(self.text)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Less the functions that it calls. A bare `max` or `floor` is a name like any other."""
        called = {name for name in _FUNCTIONS if re.search(rf"\b{name}\s*\(", self.text)}
        return tuple(name for name in _compiled(self.text).co_names if name not in called)

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        try:
            return eval(_compiled(self.text), {"__builtins__": _FUNCTIONS}, values)
        except (ArithmeticError, NameError, TypeError, ValueError) as error:
            known = ", ".join(f"{name}={value}" for name, value in values.items())
            raise usage(f"`{self.text}` has no value: {error}", f"given {known}" if known else "") from None


@cache
def _compiled(text: str) -> CodeType:
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError):
        tree = None
    if tree is None or not all(isinstance(node, _NODES + _OPERATIONS) for node in ast.walk(tree)):
        advice = f"use numbers, names, Python's operators, and {', '.join(_FUNCTIONS)}"
        raise usage(f"`{text}` is not an expression", advice)
    return compile(tree, "<option>", "eval")
