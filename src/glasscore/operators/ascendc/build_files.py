"""What an operator project's CMake files say, read without running CMake."""

import re
from collections.abc import Iterator
from pathlib import Path

from glasscore.operators.json_file import read_json
from glasscore.toolchain.encoding import read_text

_COMMAND = re.compile(r"^\s*(\w+)\s*\(([^()]*(?:\([^()]*\)[^()]*)*)\)", re.MULTILINE)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def preset_value(folder: Path, variable: str) -> str:
    """From the first preset of the folder's CMakePresets.json that sets it. Raises OperatorError, and OSError."""
    path = folder / "CMakePresets.json"
    _, content = read_json(path) if path.is_file() else ("", {})
    try:
        presets = (each.get("cacheVariables") or {} for each in content["configurePresets"])
        value = next((each[variable] for each in presets if each.get(variable)), "")
        return str(value["value"] if isinstance(value, dict) else value)
    except (LookupError, TypeError, AttributeError):
        return ""


def kernel_option_calls(project: Path, kernel_folder: Path) -> Iterator[list[str]]:
    """The arguments, from the operator's type on, of each call that sets a kernel's options under no condition."""
    variables = {key: [str(project)] for key in ("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR")}
    for folder in dict.fromkeys([project, kernel_folder]):
        variables |= {key: [str(folder)] for key in ("CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR")}
        for command, arguments in _unconditional_commands(folder / "CMakeLists.txt"):
            match [command, *_expanded(arguments, variables)]:
                case ["set", name, *values]:
                    variables[name] = values[: values.index("CACHE")] if "CACHE" in values else values
                case ["list", "APPEND", name, *values]:
                    variables[name] = [*variables.get(name, ()), *values]
                case ["add_ops_compile_options", *words] | ["npu_op_kernel_options", _, *words] if words:
                    yield [word for word in words if "${" not in word] or ["ALL"]


def _unconditional_commands(script: Path) -> Iterator[tuple[str, str]]:
    depth = 0
    for command, arguments in _COMMAND.findall(re.sub(r"#.*", "", read_text(script)) if script.is_file() else ""):
        depth += {"if": 1, "endif": -1}.get(command.lower(), 0)
        if depth == 0:
            yield command.lower(), arguments


def _expanded(arguments: str, variables: dict[str, list[str]]) -> Iterator[str]:
    """A variable that is not known stays as it is written."""
    for word in re.findall(r'(?:"[^"]*"|\S)+', arguments):
        text = _VARIABLE.sub(lambda name: ";".join(variables.get(name[1], [name[0]])), word.replace('"', ""))
        yield from filter(None, text.split(";"))
