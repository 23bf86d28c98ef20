"""Pairs an operator project with the programs beside it that call its operators."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from glasscore.operators.ascendc.sources import SOURCE_SUFFIXES
from glasscore.projects.texts import code_of, text_of

_BUILD_FILES = ("run.sh", "CMakeLists.txt", "src/CMakeLists.txt")
_MAX_NEIGHBOURS = 200
_OP_ADD = re.compile(r"^\s*OP_ADD\s*\(\s*(\w+)", re.MULTILINE)
_BY_NAME = re.compile(r"\baclop(?:CompileAnd)?Execute")
_NEEDS_FRAMEWORK = re.compile(r"torch_npu|EXEC_NPU_CMD|tensorflow/")


class Pairing(NamedTuple):
    project: Path
    callers: list[Path]
    others: list[Path]  # Projects that would have served as well


def pairing_for(folder: Path) -> Pairing | None:
    """The folder may be the project, a caller, or the one that holds both."""
    if operator_types(folder):
        near = [folder, *folders_in(folder), *folders_in(folder / "test"), *folders_in(folder.parent)]
        callers = _callers(folder, near)
        launches_directly = (folder / "run.sh").is_file() and (folder / "main.cpp").is_file()
        return None if launches_directly and folder not in callers else Pairing(folder, callers, [])
    is_program = any((folder / name).is_file() for name in _BUILD_FILES)
    inside = folders_in(folder)
    for projects, candidates in ((inside, [folder, *inside]), (folders_in(folder.parent) * is_program, [folder])):
        pairs = [(each, _callers(each, candidates)) for each in projects if operator_types(each)]
        # A project is usually named after its operator, and its variants are not.
        pairs.sort(key=lambda pair: (not pair[1], pair[0].name not in operator_types(pair[0])))
        if pairs and pairs[0][1]:
            return Pairing(*pairs[0], [project for project, callers in pairs[1:] if callers])
    return None


def operator_types(folder: Path) -> list[str]:
    """Those that the folder defines, if it is an operator project."""
    if uses_npu_op(folder):
        files = _sources(folder, ("*", "*/*", "*/*/*"))
    else:
        files = _sources(folder / "op_host", ("*", "*/*"))
    return [op_type for file in files for op_type in _OP_ADD.findall(text_of(file))]


def uses_npu_op(folder: Path) -> bool:
    return "npu_op_package" in code_of(folder / "CMakeLists.txt")


def _callers(project: Path, candidates: list[Path]) -> list[Path]:
    """All that call through aclnn, or else one that calls an operator by its name."""
    types = "|".join(operator_types(project))
    through_aclnn, by_name = [], []
    for folder in dict.fromkeys(candidates):
        if not any((folder / name).is_file() for name in _BUILD_FILES) or (
            folder != project and operator_types(folder)
        ):
            continue
        patterns = ("*", "src/*", "inc/*", "op_verify/src/*")
        code = "".join(text_of(file) for file in _sources(folder, patterns))
        if _NEEDS_FRAMEWORK.search(code):
            continue
        if re.search(rf"\baclnn(?:{types})(?:V\d+)?(?:Tensor)?GetWorkspaceSize", code):
            through_aclnn.append(folder)
        elif _BY_NAME.search(code) and re.search(rf'"(?:{types})"', code):
            by_name.append(folder)
    return through_aclnn or by_name[:1]


def _sources(folder: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    files = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return (file for file in files if file.suffix in (*SOURCE_SUFFIXES, ".c", ".h"))


def folders_in(folder: Path) -> list[Path]:
    """None of a crowded folder, such as /tmp, whose entries have nothing to do with each other."""
    try:
        folders = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    except OSError:
        return []
    return folders if len(folders) <= _MAX_NEIGHBOURS else []
