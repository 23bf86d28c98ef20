"""A TBE project as an operator package. It holds the project's sources, and kernels are built when they are called."""

import json
import shutil
from pathlib import Path

from glasscore.operators.faults import fault
from glasscore.operators.op_info.layout import Layout
from glasscore.operators.op_info.project import read_declaration
from glasscore.operators.packages import FORMAT, MANIFEST, copy_plugins


def write_op_info_package(project: Path, folder: Path) -> None:
    """Checks every op-info file first. Raises OperatorError."""
    layout = Layout(project)
    declared = layout.declarations()
    if not declared:
        raise fault("usage", f"{project} declares no operator", "add tbe/op_info_cfg/ai_core/CHIP/NAME.ini")
    for op_type, files in declared.items():
        for path in files.values():
            read_declaration(layout, op_type, path)
    for part in (part for part in ("tbe", "op_proto") if (project / part).is_dir()):
        shutil.copytree(
            project / part, folder / part, ignore=shutil.ignore_patterns(".*", "__pycache__", "kernel_meta")
        )
    copy_plugins(project, folder)
    manifest = {"format": FORMAT, "operators": list(declared), "op_info": True}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="ascii")
