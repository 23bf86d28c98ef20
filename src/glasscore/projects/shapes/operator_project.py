"""An operator project, which is installed and then checked by the programs beside it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.findings import Finding
from glasscore.operators.ascendc.build_files import preset_value
from glasscore.operators.ascendc.project import Project
from glasscore.operators.ascendc.sources import Sources
from glasscore.operators.installer import checked_vendor
from glasscore.operators.packages import write_package
from glasscore.projects.callers import operator_types, pairing_for, uses_npu_op
from glasscore.projects.cmake import build_and_run
from glasscore.projects.script import run_script
from glasscore.projects.texts import code_of, readme_of
from glasscore.projects.workspace import Workspace
from glasscore.sdk.environment import OVERRIDE_AUTO_SYNC

RANK = 20
NAME = "operator"
LOOKS_FOR = "an operator project (op_host/ with an OP_ADD, or npu_op_package in CMakeLists.txt), or a caller beside one"


def matches(folder: Path) -> bool:
    return pairing_for(folder) is not None


def declared_chips(folder: Path) -> Sequence[Chip]:
    pairing = pairing_for(folder)
    return Sources.of_folder(pairing.project).declared_chips() if pairing else ()


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    pairing = pairing_for(workspace.original)
    assert pairing is not None
    if pairing.others:
        message = f"this ran {pairing.project.name}, and not {', '.join(other.name for other in pairing.others)}"
        workspace.findings.append(Finding("usage", "note", message, "name a project's own folder to run it"))
    project = workspace.copy(pairing.project)
    if uses_npu_op(project):
        if not _build_and_install(workspace, project):
            return
    else:
        _install_from_sources(workspace, project, compile_kernels=not pairing.callers)
    for vendor in sorted((workspace.root / "opp/vendors").glob("*/op_api")):
        _prepend(workspace, "ASCEND_CUSTOM_OPP_PATH", vendor.parent)
        _prepend(workspace, "LD_LIBRARY_PATH", vendor / "lib")
    # Callers are plain CMake projects. This has them built through the cache, and with line numbers for findings.
    workspace.environment["CMAKE_TOOLCHAIN_FILE"] = str(workspace.root / "cmake/caller_toolchain.cmake")
    for caller in pairing.callers:
        folder = workspace.copy(caller)
        _offer_in_place(workspace, folder)
        if (folder / "run.sh").is_file():
            run_script(workspace, folder / "run.sh", arguments or _documented_arguments(caller))
        else:
            build_and_run(workspace, folder if (folder / "CMakeLists.txt").is_file() else folder / "src", arguments)


def _install_from_sources(workspace: Workspace, folder: Path, *, compile_kernels: bool) -> None:
    """An old project's own build needs the vendor's code generators, so it is not run."""
    if not (folder / "CMakeLists.txt").exists():
        from glasscore.operators.scaffold import add_missing_headers

        add_missing_headers(folder, operator_types(folder))
    sources = Sources.of_folder(folder)
    if OVERRIDE_AUTO_SYNC in workspace.environment:
        sources = sources.without_auto_sync_setting()
    project = Project(sources, workspace.options)
    if compile_kernels:
        project.compile_kernels()
    vendor = checked_vendor(preset_value(folder, "vendor_name") or "customize")
    write_package(project, workspace.root / "opp/vendors" / vendor)
    (workspace.root / "opp/vendors/config.ini").write_text(f"load_priority={vendor}\n", encoding="ascii")


def _build_and_install(workspace: Workspace, folder: Path) -> bool:
    build = folder / "build_out"
    presets = {name: preset_value(folder, name) for name in ("vendor_name", "ASCEND_COMPUTE_UNIT")}
    settings = [f"-D{name}={value}" for name, value in presets.items() if value]
    configure = [
        "cmake",
        "--no-warn-unused-cli",
        f"-S{folder}",
        f"-B{build}",
        f"-DASCEND_CANN_PACKAGE_PATH={workspace.root}",
    ]
    if not (workspace.run([*configure, *settings], folder) and workspace.run(["cmake", "--build", build], folder)):
        return False
    return all(workspace.run(["sh", installer], folder) for installer in build.rglob("custom_opp_*.run"))


def _offer_in_place(workspace: Workspace, caller: Path) -> None:
    """A caller may take the library from a build folder beside it, rather than from an install."""
    code = "".join(code_of(caller / name) for name in ("CMakeLists.txt", "run.sh"))
    places = {Path(os.path.normpath(caller / name)) for name in re.findall(r"\.\./[\w/-]+/op_api\b", code)}
    for installed in list((workspace.root / "opp/vendors").glob("*/op_api"))[:1]:
        for place in (place for place in places if not place.exists()):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(installed)


def _prepend(workspace: Workspace, variable: str, folder: Path) -> None:
    workspace.environment[variable] = os.pathsep.join(filter(None, (str(folder), workspace.environment.get(variable))))


def _documented_arguments(caller: Path) -> list[str]:
    """From a line such as `cd CALLER; bash run.sh 0` in the README above it."""
    example = re.search(rf"cd +{re.escape(caller.name)}\W+bash +run\.sh((?: +[\w-]+)+)", readme_of(caller.parent))
    return example[1].split() if example else []
