"""Python functions that the command line names as FILE.py:FUNC."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from glasscore.findings import GlasscoreError
from glasscore.findings.tracebacks import user_lines
from glasscore.jobs.result import describe
from glasscore.testing.usage import usage
from glasscore.toolchain import DROP_IN_DIR
from glasscore.toolchain.encoding import read_text

Function = Callable[..., Any]


def split_function_name(text: str) -> tuple[Path, str] | None:
    """None if the text names no Python file. A bare file stands for the function that is named as it is."""
    file, _, name = text.rpartition(":")
    if text.lower().endswith(".py"):
        return Path(text), Path(text).stem
    return (Path(file), name) if file.lower().endswith(".py") else None


def load_function(source: str | Function) -> Function:
    """Runs the file, with its folder and `tbe` importable. Raises GlasscoreError."""
    if callable(source):
        return source
    parts = split_function_name(source)
    if parts is None:
        raise usage(f"{source} does not name a function", "write FILE.py:FUNC")
    file, name = parts
    module = _run(file)
    function: object = getattr(module, name, None)
    if not callable(function):
        own = [name for name, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__]
        raise usage(
            f"{file} has no function named {name}", f"write {file}:FUNC, with one of {', '.join(own)}" * bool(own)
        )
    return function


def function_name(source: str | Function) -> str:
    """As FILE.py:FUNC."""
    if isinstance(source, str):
        return source
    return f"{file_of(source) or 'FILE.py'}:{getattr(source, '__name__', 'FUNC')}"


def file_of(source: str | Function) -> Path | None:
    if isinstance(source, str):
        parts = split_function_name(source)
        return parts and parts[0]
    code = getattr(inspect.unwrap(getattr(source, "func", source)), "__code__", None)
    return Path(code.co_filename) if code and Path(code.co_filename).is_file() else None


def _run(file: Path) -> ModuleType:
    if not file.is_file():
        raise usage(f"there is no file {file}")
    file = file.absolute()
    sys.path += [folder for folder in (str(file.parent), str(DROP_IN_DIR)) if folder not in sys.path]
    # Under a name of its own, so that a file such as select.py shadows nothing.
    module = ModuleType(f"glasscore_user_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        exec(compile(read_text(file), file, "exec"), vars(module))
    except GlasscoreError:
        raise
    except (Exception, SystemExit) as error:
        raise usage(f"{file.name} cannot be loaded: {describe(error)}", "", user_lines(error)) from None
    return module
