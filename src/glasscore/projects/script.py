"""Works out the arguments that a project's run.sh wants, and runs it."""

import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.declared import CHIP_NAME, chip_named
from glasscore.projects.texts import code_of, readme_of, text_of
from glasscore.projects.workspace import Workspace

_FUNCTION = re.compile(r"^(?:function\s+\w+|\w+\s*\(\))[^\n]*\n.*?^\}", re.MULTILINE | re.DOTALL)
_POSITIONAL = re.compile(r"^\s*(?:export\s+)?(\w+)=\"?\$\{?([1-9])(?::?-([^}]*))?", re.MULTILINE)
# Words in capitals are placeholders.
_EXAMPLE = re.compile(r"run\.sh((?: +(?![A-Z_]+\b)\w[\w.-]*)+) *(?:[`\"']|$)", re.MULTILINE)
_CUBE_WORK = re.compile(r"\b(Matmul|Mmad|LoadData)\b")


def run_script(workspace: Workspace, script: Path, arguments: Sequence[str]) -> bool:
    """`script` is in the workspace. Without `arguments`, it runs in npu mode on the workspace's chip."""
    words = arguments or _arguments_for(script, workspace)
    command = ["bash", str(script.relative_to(_home_of(script))), *words]
    workspace.command = workspace.command or command
    return workspace.run(command, _home_of(script))


def _home_of(script: Path) -> Path:
    return script.parent.parent if script.parent.name == "scripts" else script.parent


def _arguments_for(script: Path, workspace: Workspace) -> list[str]:
    code = code_of(script)
    # npu mode follows the rules of the real compiler, which cpu mode waives.
    modes = re.search(r"RUN_MODE_LIST=(.*)", code)
    mode = next((mode for mode in ("npu", "sim", "cpu") if not modes or mode in modes[1]), "npu")
    soc = _spelling_of(workspace.options.chip, code)
    options = [*_option(code, "r", "run[-_]mode", mode), *_option(code, "v", "soc(?:[-_]version)?", soc)]
    if options or re.search(r"\bgetopts?\b", code):
        return options
    return _positionals(code, _home_of(script), workspace.options.chip, mode, soc)


def _option(code: str, letter: str, long_name: str, value: str) -> list[str]:
    """The option and its value, if a `case` of the script takes it."""
    if match := re.search(rf"^[\s(]*(?:-\w\s*\|\s*)?(--{long_name})(=\*)?\s*[|)]", code, re.MULTILINE):
        return [f"{match[1]}={value}"] if match[2] else [match[1], value]
    takes_letter = re.search(rf"^[\s(]*-?{letter}\s*[|)][^;]*?(?i:{long_name})=", code, re.MULTILINE)
    return [f"-{letter}", value] if takes_letter else []


def _spelling_of(chip: Chip, code: str) -> str:
    """Older scripts know a chip only by another name, such as ascend910."""
    keys = re.findall(r"VersionMap\[\"?(\w+)\"?\]=\"?(\w+)", code)
    names = [key for key, _ in keys] or re.findall(CHIP_NAME, code)
    spellings = [name for name in names if name.startswith(("A", "a")) and chip_named(name) is chip]
    spellings += [key for key, value in keys if chip_named(value) is chip]
    return chip.name if chip.name in spellings or not spellings else spellings[0]


def _positionals(code: str, folder: Path, chip: Chip, mode: str, soc: str) -> list[str]:
    """Each is known by the variable that the script puts it in, or else taken from an example or a list of choices."""
    example = _EXAMPLE.search(f"{readme_of(folder)}\n{code}")
    shown = dict(enumerate(example[1].split() if example else [], 1))
    words = {}
    kernels = [
        path for path in sorted(folder.glob("*.cpp")) if path.name != "main.cpp" and "__global__" in text_of(path)
    ]
    on_cube = not chip.split_cores or any(_CUBE_WORK.search(text_of(path)) for path in kernels)
    known = {
        "SOC|CHIP": soc,
        "^(RUN_)?MODE$": mode,
        "CORE": "AiCore" if on_cube else "VectorCore",
        "(FILE|KERNEL)_NAME": kernels[0].stem if kernels else "",
    }
    for name, position, default in _POSITIONAL.findall(_FUNCTION.sub("", code)):
        value = next((value for pattern, value in known.items() if re.search(pattern, name, re.IGNORECASE)), "")
        choices = re.search(rf"\b{name}\b[^\n$=]*\[ ?([a-z]\w*)[ /|,]", code)
        words[int(position)] = value or shown.get(int(position), default or (choices[1] if choices else ""))
    last = max((position for position, word in words.items() if word), default=0)
    return [words.get(position, "") for position in range(1, last + 1)]
