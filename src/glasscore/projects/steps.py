"""For a project with no script: generates the data, runs the programs and verifies, as its README does."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from glasscore.projects.texts import code_of, readme_of
from glasscore.projects.workspace import Workspace


def run_with_data(
    workspace: Workspace, folder: Path, programs: Sequence[Path], where: Path, arguments: Sequence[str]
) -> None:
    """`folder` has the README and the scripts. Everything runs in `where`."""
    readme = readme_of(folder)
    generate, verify = _script(folder, "gen*.py"), _script(folder, "verify*.py")
    for name in ("input", "output") if generate or verify else ():
        (where / name).mkdir(exist_ok=True)
    if generate and not workspace.run(["python3", generate, *_readme_arguments(readme, generate.name)], where):
        return
    for program in programs:
        if not workspace.run([program, *(arguments or _readme_arguments(readme, f"./{program.name}"))], where):
            return
    if verify:
        words = _readme_arguments(readme, verify.name)
        if not words and "sys.argv" in code_of(verify):
            files = sorted((where / "output").iterdir(), key=lambda path: ("golden" in path.name, path.name))
            words = [str(path.relative_to(where)) for path in files]
        workspace.run(["python3", verify, *words], where)


def _script(folder: Path, pattern: str) -> Path | None:
    return min((*folder.glob(f"scripts/{pattern}"), *folder.glob(pattern)), default=None)


def _readme_arguments(readme: str, command: str) -> list[str]:
    """What follows the command in the README's first use of it, with the variables that the README sets."""
    lead = "" if command.startswith("./") else r"python3?\s+\S*?"
    match = re.search(rf"(?:^|[;&])\s*{lead}{re.escape(command)}(?=[\s;]|$)([^#;&|>\n]*)", readme, re.MULTILINE)
    values = dict(reversed(re.findall(r"(?m)^\s*(?:export\s+)?(\w+)=([\w.-]+)", readme)))
    try:
        return shlex.split(re.sub(r"\$\{?(\w+)\}?", lambda name: values.get(name[1], ""), match[1])) if match else []
    except ValueError:
        return []
