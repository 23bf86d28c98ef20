"""The folders that the vendor's profiler leaves, with glasscore's report beside the tables."""

import random
import string
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from glasscore.findings import Finding
from glasscore.profile.analysis import Profile, analyse
from glasscore.profile.capture import Captures
from glasscore.profile.msprof_command import Request
from glasscore.profile.output import folder_names, write_file, write_tables, write_views
from glasscore.profile.tables import code_table, instruction_table, op_tables, run_tables
from glasscore.profile.terminal import print_summary
from glasscore.profile.trace import trace_json
from glasscore.runtime.record import Json
from glasscore.runtime.recorder import is_recording


def write_results(request: Request, launches: Sequence[Json], findings: Sequence[Finding], l2: str) -> None:
    profile = analyse(request.chosen(launches), Captures(launches), ["msprof", *request.words], l2)
    if not profile.kernels:
        print("glasscore: msprof found no launch to profile", file=sys.stderr)
        return
    stamp = time.strftime("%Y%m%d%H%M%S")
    prefix = "PROF_000001" if request.mode == "run" else "OPPROF"
    root = request.output / f"{prefix}_{stamp}_{''.join(random.choices(string.ascii_uppercase, k=16))}"
    if request.mode == "run":
        write_tables(root / "mindstudio_profiler_output", run_tables(profile, missing="N/A"), f"_{stamp}")
    else:
        for launch, folder in _launch_folders(profile, root):
            if request.mode == "simulator":
                _write_simulation(folder / "simulator", analyse([launch], profile.captures, profile.command, l2))
            else:
                write_tables(folder, op_tables(profile.captures.read(launch)), "" if folder == root else f"_{stamp}")
            _print_basics(launch)
    write_views(root, profile, findings, None)
    if not is_recording():
        print_summary(profile)
    # A project runs in a copy, whose absolute paths are shown as the original's.
    print(f"Profiling results saved in {root if is_recording() else root.absolute()}", flush=True)


def _launch_folders(profile: Profile, root: Path) -> Iterator[tuple[Json, Path]]:
    launches = list(filter(profile.captures.has, profile.launches))
    names = folder_names(launch["kernel"] for launch in launches)
    seen: Counter[str] = Counter()
    for launch in launches:
        name = names[launch["kernel"]]
        yield launch, root if len(launches) == 1 else root / name / str(seen[name])
        seen[name] += 1


def _write_simulation(folder: Path, profile: Profile) -> None:
    capture = profile.kernels[0].capture
    write_file(folder / "trace.json", trace_json(profile))
    for core in capture.cores:
        tables = {"instr_exe": instruction_table(capture, core), "code_exe": code_table(capture, core)}
        write_tables(folder / core.name, {f"{core.name}_{name}": text for name, text in tables.items()})
        write_file(folder / core.name / "trace.json", trace_json(profile, only=core))


def _print_basics(launch: Json) -> None:
    """Scripts search the output for these labels."""
    print(f"Operator basic information, estimated by glasscore ({launch['standing']} model):")
    print(f"\tOp Name: {launch['kernel']}")
    print(f"\tTask Duration(us): {launch['estimated_us']:.6f}")
    print(f"\tBlock Dim: {launch['block_dim']}")
