"""Writes a profile's files."""

import contextlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from glasscore.findings import Finding
from glasscore.profile import saved
from glasscore.profile.analysis import Profile
from glasscore.profile.comparison import Comparison
from glasscore.profile.report import report_html
from glasscore.profile.tables import code_table, op_table_names, op_tables, run_tables
from glasscore.profile.trace import trace_json
from glasscore.toolchain.files import replace_file

REPORT_NAME = "report.html"
_KERNELS_FOLDER = "kernels"
_LONGEST_NAME = 80


def write_views(folder: Path, profile: Profile, findings: Sequence[Finding], comparison: Comparison | None) -> None:
    """The report, the trace and the summary."""
    write_file(folder / REPORT_NAME, report_html(profile, findings, comparison))
    write_file(folder / "trace.json", trace_json(profile))
    write_file(folder / saved.FILE_NAME, saved.profile_json(profile))


def write_all_tables(folder: Path, profile: Profile) -> None:
    """Those of one launch are for the kernel with most time. If there are several, each also has a folder."""
    _remove_kernel_tables(folder / _KERNELS_FOLDER)
    write_tables(folder, run_tables(profile))
    names = folder_names(kernel.name for kernel in profile.kernels)
    for kernel in profile.kernels:
        tables = op_tables(kernel.capture) | {"code_exe": code_table(kernel.capture)}
        if kernel is profile.kernels[0]:
            write_tables(folder, tables)
        if len(profile.kernels) > 1:
            write_tables(folder / _KERNELS_FOLDER / names[kernel.name], tables)


def write_tables(folder: Path, tables: Mapping[str, str], suffix: str = "") -> None:
    for name, text in tables.items():
        write_file(folder / f"{name}{suffix}.csv", text)


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text.encode(errors="replace"))


def folder_names(kernels: Iterable[str]) -> dict[str, str]:
    """A different name for each kernel, safe in any file system."""
    names: dict[str, str] = {}
    for kernel in dict.fromkeys(kernels):
        name = re.sub(r"\W+", "_", kernel)[:_LONGEST_NAME].rstrip("_") or "kernel"
        names[kernel] = f"{name}-{len(names)}" if name.lower() in map(str.lower, names.values()) else name
    return names


def _remove_kernel_tables(parent: Path) -> None:
    """Those of an earlier run would pass for this one's. Nothing else is removed."""
    for name in (*op_table_names(), "code_exe"):
        for table in parent.glob(f"*/{name}.csv"):
            table.unlink()
            with contextlib.suppress(OSError):
                table.parent.rmdir()
                parent.rmdir()
