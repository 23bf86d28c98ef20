"""For a project with no script: generates the data, runs the programs and verifies, as its README does."""

from collections.abc import Sequence
from pathlib import Path

from glasscore.findings import refusal
from glasscore.projects.readme import Readme
from glasscore.projects.texts import code_of
from glasscore.projects.workspace import Workspace


def run_with_data(
    workspace: Workspace, folder: Path, programs: Sequence[Path], where: Path, arguments: Sequence[str]
) -> None:
    """`folder` has the README and the scripts. Everything runs in `where`."""
    if not programs:
        advice = "call its kernels from Python with glasscore.compile, or add a main()"
        raise refusal("usage", "the project builds, but it has no program to run", advice)
    readme = Readme(folder, workspace.options.defines)
    generate, verify = _script(folder, "gen*.py"), _script(folder, "verify*.py")
    for name in ("input", "output") if generate or verify else ():
        (where / name).mkdir(exist_ok=True)
    if generate and not workspace.run(["python3", generate, *readme.script_arguments(generate)], where):
        return
    for program in programs:
        if not workspace.run([program, *(arguments or readme.program_arguments(program))], where):
            return
    if verify:
        words = readme.script_arguments(verify)
        if not words and "sys.argv" in code_of(verify):
            files = sorted((where / "output").iterdir(), key=lambda path: ("golden" in path.name, path.name))
            words = [str(path.relative_to(where)) for path in files]
        workspace.run(["python3", verify, *words], where)


def _script(folder: Path, pattern: str) -> Path | None:
    return min((*folder.glob(f"scripts/{pattern}"), *folder.glob(pattern)), default=None)
