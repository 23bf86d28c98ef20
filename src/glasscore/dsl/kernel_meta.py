"""kernel_meta/NAME.{cpp,o,json}: what `build` writes and `glasscore.load` reads."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from glasscore.dsl.compiler import check_kernel_name
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.program import Program
from glasscore.dsl.runner import BuiltKernel
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import Artifact, BuildOptions, build_module
from glasscore.toolchain.files import replace_file

FORMAT = 1


def write(program: Program, folder: Path) -> None:
    options = replace(RunOptions.inherited(), soc=program.soc).for_build()
    write_kernel(folder, program.name, program.source, options, lambda _: _description(program))


def write_kernel(
    folder: Path, name: str, source: str, options: BuildOptions, describe: Callable[[Artifact], dict[str, Any]]
) -> None:
    """Either all three files are new, or the folder is as it was."""
    paths = {suffix: folder / (name + suffix) for suffix in (".cpp", ".o", ".json")}
    content = source.encode(errors="surrogateescape")
    made_folder = not folder.exists()
    earlier = {path: path.read_bytes() for path in paths.values() if path.is_file()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if earlier.get(paths[".cpp"]) != content:
            replace_file(paths[".cpp"], content)
        module = build_module([paths[".cpp"]], options)
        description = {"binFileName": name, "binFileSuffix": ".o"} | describe(module)
        replace_file(paths[".o"], module.path.read_bytes())
        replace_file(paths[".json"], (json.dumps(description, indent=2) + "\n").encode())
    except BaseException as failure:
        for path in filter(Path.is_file, paths.values()):
            if path not in earlier:
                path.unlink()
            elif path.read_bytes() != earlier[path]:
                replace_file(path, earlier[path])
        if made_folder and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
        if isinstance(failure, OSError):
            raise error(f"cannot write {name} into {folder}: {failure.strerror}", code="environment") from None
        raise


def _description(program: Program) -> dict[str, Any]:
    """The keys that scripts read from the vendor's file, and glasscore's own under one more."""
    workspace = program.workspace_bytes if isinstance(program.workspace_bytes, int) else -1
    return {
        "kernelName": program.entry,
        "blockDim": program.blocks if isinstance(program.blocks, int) else -1,
        "workspace": {"num": int(workspace != 0), "size": [workspace] * (workspace != 0)},
        "glasscore": {"format": FORMAT, **program.to_json()},
    }


def read(path: Path) -> tuple[Program, Path]:
    """The program that a .json describes, and its source file, which the user may have edited since."""
    try:
        description = json.loads(path.read_bytes())
        if "glasscore" not in description:
            advice = "glasscore cannot run the vendor's binaries: run the operator's Python under `glasscore run`"
            raise unsupported(f"{path} was not written by glasscore", advice)
        own = description["glasscore"]
        if own["format"] > FORMAT:
            message = f"{path} has format {own['format']}, and this glasscore reads formats up to {FORMAT}"
            raise error(message, "upgrade glasscore, or build the operator again", code="usage")
        check_kernel_name(own["name"])
        source_file = path.with_name(own["name"] + ".cpp")
        return Program.from_json(own, source_file.read_bytes().decode("utf-8-sig", "replace")), source_file
    except OSError as failure:
        raise error(f"cannot read {failure.filename}: {failure.strerror}", code="usage") from None
    except (KeyError, TypeError, ValueError) as failure:
        raise error(f"{path} is damaged: {failure}", "build the operator again", code="usage") from None


def load(
    path: str | os.PathLike[str],
    *,
    auto_sync: bool | None = None,
    check: bool | None = None,
    strict: bool | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    l2: str | None = None,
    timing_only: bool | None = None,
) -> BuiltKernel:
    """The kernel that `dsl.build` described in this .json, on the chip that it was built for.

    It runs the .cpp beside that file. The options are those of `compile`.
    """
    program, source_file = read(Path(path))
    switches = {"auto_sync": auto_sync, "check": check, "strict": strict, "timing_only": timing_only}
    return BuiltKernel(program, source_file, jobs=jobs, timeout=timeout, l2=l2, **switches)
