"""Makes a Python function of an ACL function, with pyACL's conventions. glasscore/compat/acl lists them.

Handles and pointers are ints. What C returns through pointers comes first in the result, and the error code last.
"""

import ctypes
import operator
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from glasscore.toolchain import runtime_library

Pointer = Size = ctypes.c_size_t
Int, Int64, UInt, Byte, Float = ctypes.c_int32, ctypes.c_int64, ctypes.c_uint32, ctypes.c_uint8, ctypes.c_float
Text = ctypes.c_char_p


@dataclass(frozen=True)
class Out:
    """A pointer for a result. Python does not pass it."""

    type: Any
    read: Callable[[Any], Any] = operator.attrgetter("value")


@dataclass(frozen=True)
class Items:
    """A list. C takes its length and then an array, or only the array."""

    type: Any
    counted: bool = True


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(runtime_library()))
    library.glasscore_acl_called_from.restype = None
    return library


@cache
def _lasting(file: str) -> bytes:
    return os.fsencode(os.path.abspath(file))  # noqa: PTH100 (it may be such as <string>)


def bind(name: str, *parameters: Any, returns: Any = Int) -> Callable[..., Any]:
    given = [each for each in parameters if not isinstance(each, Out)]

    def call(*values: Any) -> Any:
        if len(values) != len(given):
            raise TypeError(f"{name} takes {len(given)} arguments from Python, but was given {len(values)}")
        arguments: list[Any] = []
        results = []
        remaining = iter(values)
        for parameter in parameters:
            if isinstance(parameter, Out):
                results.append((parameter, parameter.type()))
                arguments.append(ctypes.byref(results[-1][1]))
            else:
                arguments += _converted(parameter, next(remaining))
        function = getattr(_library(), name)
        function.restype = returns
        _name_the_caller()
        returned = function(*arguments)
        if isinstance(returned, bytes):
            return os.fsdecode(returned)
        return (*(out.read(value) for out, value in results), returned) if results else returned

    return call


def _converted(parameter: Any, value: Any) -> Sequence[Any]:
    if isinstance(parameter, Items):
        array = (parameter.type * len(value))(*(_scalar(parameter.type, item) for item in value))
        return (len(array), array) if parameter.counted else (array,)
    return (_scalar(parameter, value),)


def _scalar(kind: Any, value: Any) -> Any:
    if kind is Text:
        return Text(None if value is None else os.fsencode(value))
    if kind is Float:
        return Float(value)
    return kind(0 if value is None and kind is Pointer else operator.index(value))


def _name_the_caller() -> None:
    """So that a finding has the script's line."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in ("acl", "glasscore"):
        frame = frame.f_back
    _library().glasscore_acl_called_from(_lasting(frame.f_code.co_filename), frame.f_lineno)
