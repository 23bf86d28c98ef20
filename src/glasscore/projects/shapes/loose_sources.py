"""Sources with no build files, which their author compiles with one command."""

import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.steps import run_with_data
from glasscore.projects.texts import text_of
from glasscore.projects.workspace import Workspace
from glasscore.toolchain.cpu_debug import needs_cpu_debug

RANK = 50
NAME = "sources"
LOOKS_FOR = ".asc or .cpp files with a kernel and a main()"
_MAIN = re.compile(r"^\s*(?:int|int32_t|auto)\s+main\s*\(", re.MULTILINE)


def matches(folder: Path) -> bool:
    texts = _sources(folder).values()
    return any(map(_MAIN.search, texts)) and any("__global__" in text or "<<<" in text for text in texts)


def declared_chips(folder: Path) -> Sequence[Chip]:
    return chips_declared_in(folder, None)


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    """Each source with a main() is a program, linked with those that have none."""
    sources = _sources(workspace.folder)
    included = {name for text in sources.values() for name in re.findall(r'#\s*include\s*"(?:\./)?([^"]+)"', text)}
    mains = [path for path, text in sources.items() if _MAIN.search(text)]
    shared = [path for path in sources if path not in mains and path.name not in included]
    programs = [workspace.folder / f"{main.name}.program" for main in mains]
    for main, program in zip(mains, programs, strict=True):
        mode = "cpu" if needs_cpu_debug(sources[main].encode()) else "npu"
        flags = [f"--npu-soc={workspace.options.soc}", f"--run-mode={mode}", f"-o{program}"]
        if not workspace.run([workspace.root / "bin/bisheng", *flags, main, *shared]):
            return
    run_with_data(workspace, workspace.folder, programs, workspace.folder, arguments)


def _sources(folder: Path) -> dict[Path, str]:
    return {path: text_of(path) for path in sorted(folder.iterdir()) if path.suffix in (".asc", ".cce", ".cpp", ".cc")}
