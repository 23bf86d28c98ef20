"""The CSV tables, with msprof's names and columns."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from glasscore.chips import Chip, find_chip
from glasscore.chips.data import read_table
from glasscore.profile.analysis import Profile
from glasscore.profile.capture import Capture, Core, Tally
from glasscore.profile.counters import Counters, counters_of, mean_of
from glasscore.profile.trace import MSPROF_PIPES
from glasscore.runtime.record import Json

Row = Mapping[str, object]

_TASK_TYPES = {"vector": "AI_VECTOR_CORE", "cube": "AI_CORE", "mix": "MIX_AIC"}
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_text(columns: Sequence[str], rows: Iterable[Row], missing: str = "NA") -> str:
    def cell(value: object) -> object:
        if isinstance(value, str):
            return f"'{value}" if value.startswith(_STARTS_A_FORMULA) or value.lstrip().startswith("=") else value
        return f"{value:.6f}" if isinstance(value, float) else value

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([cell(row.get(column, missing)) for column in columns] for row in rows)
    return text.getvalue()


def op_table_names() -> list[str]:
    return list(_columns()["op"]["split"])


def op_tables(capture: Capture) -> dict[str, str]:
    """What `msprof op` writes for one launch, by name."""
    counters = counters_of(capture)
    if capture.chip.split_cores:
        rows = [
            {"block_id": core.seat, "sub_block_id": f"{core.kind}{core.sub_block}", **_prefixed(core.kind, own)}
            for core, own in counters.items()
        ]
    else:
        rows = [_prefixed("cube", mean_of(counters.values()))]
    basics = {
        "Op Name": capture.launch["kernel"],
        "Op Type": _op_type(capture),
        "Task Duration(us)": capture.estimated_us,
        "Block Dim": capture.launch["block_dim"],
        **({"Mix Block Dim": _vector_blocks(capture)} if _op_type(capture) == "mix" else {}),
        "Device Id": 0,
        "Current Freq": capture.chip.clock_mhz,
        "Rated Freq": capture.chip.clock_mhz,
    }
    tables = _columns()["op"][_layout(capture.chip)]
    return {name: csv_text(columns, [basics] if name == "OpBasicInfo" else rows) for name, columns in tables.items()}


def code_table(capture: Capture, only: Core | None = None) -> str:
    """The simulator's table of source lines."""
    groups: dict[str, list[Tally]] = defaultdict(list)
    for tally in capture.tallies:
        if tally.call.at and only in (None, tally.core):
            groups[f"{tally.call.at.file}:{tally.call.at.line}"].append(tally)
    rows = [{"code": code, **_totals(capture, tallies)} for code, tallies in groups.items()]
    return csv_text(("code", "call_count", "cycles", "running_time(us)"), _slowest_first(rows))


def instruction_table(capture: Capture, core: Core) -> str:
    """The simulator's table of instructions. Here an instruction is an API call."""
    rows = [
        {"instr": tally.call.name, "pipe": MSPROF_PIPES[tally.pipe], **_totals(capture, [tally])}
        for tally in capture.tallies
        if tally.core is core and tally.call.name
    ]
    columns = ("instr", "addr", "pipe", "call_count", "cycles", "running_time(us)", "detail")
    return csv_text(columns, _slowest_first(rows))


def run_tables(profile: Profile, missing: str = "NA") -> dict[str, str]:
    """What plain `msprof` writes for all the launches, by name. Launches are laid end to end."""
    figures: dict[str, Json] = {}
    summary, times = [], []
    start_us = 0.0
    for task, launch in enumerate(profile.launches):
        if profile.captures.has(launch) and launch["profile"] not in figures:
            figures[launch["profile"]] = _launch_figures(profile.captures.read(launch))
        name, time_us = launch["kernel"], float(launch["estimated_us"])
        row = {"Device_id": 0, "Task ID": task, "Op Name": name, "OP Type": name, "Task Start Time(us)": start_us}
        row |= {"Task Duration(us)": time_us, "Block Num": launch["block_dim"], "Block Dim": launch["block_dim"]}
        summary.append(row | figures.get(launch.get("profile", ""), {}))
        kind = {"kernel_type": summary[-1].get("Task Type", missing)}
        span = {"task_time(us)": time_us, "task_start(us)": start_us, "task_stop(us)": start_us + time_us}
        times.append({"Device_id": 0, "kernel_name": name, **kind, "stream_id": missing, "task_id": task, **span})
        start_us += time_us * launch["count"]
    statistics = [
        {
            "Device_id": 0,
            "OP Type": kernel.name,
            "Core Type": _TASK_TYPES[_op_type(kernel.capture)],
            "Count": kernel.launches,
            "Total Time(us)": kernel.total_us,
            "Min Time(us)": kernel.least_us,
            "Avg Time(us)": kernel.total_us / kernel.launches,
            "Max Time(us)": kernel.most_us,
            "Ratio(%)": 100 * kernel.total_us / profile.total_us,
        }
        for kernel in profile.kernels
    ]
    layout = _layout(find_chip(profile.launches[0]["soc"]))
    return {
        "op_summary": csv_text(_columns()["op_summary"][layout], summary, missing),
        "op_statistic": csv_text(list(statistics[0]), statistics),
        "task_time": csv_text(list(times[0]), times),
    }


@cache
def _columns() -> dict[str, Any]:
    return read_table(Path(__file__).with_name("columns.toml"))


def _layout(chip: Chip) -> str:
    return "split" if chip.split_cores else "coupled"


def _prefixed(kind: str, counters: Counters) -> Json:
    """A few columns have no prefix."""
    prefix = "aiv_" if kind == "vector" else "aic_"
    return counters | {prefix + name: value for name, value in counters.items()}


def _op_type(capture: Capture) -> str:
    kinds = {core.kind for core in capture.cores}
    if kinds == {"coupled"}:
        return "cube" if any(core.busy_us["cube"] for core in capture.cores) else "vector"
    return "mix" if len(kinds) > 1 else kinds.pop()


def _vector_blocks(capture: Capture) -> int:
    return sum(core.blocks for core in capture.cores if core.kind == "vector")


def _launch_figures(capture: Capture) -> Json:
    """The means of each kind of core. Plain `msprof` calls the cube `mac`, and spells coupled cores' columns apart."""
    counters = counters_of(capture)
    op_type = _op_type(capture) if capture.chip.split_cores else "cube"
    mixed = _vector_blocks(capture) if op_type == "mix" else 0
    figures: Json = {"Task Type": _TASK_TYPES[op_type], "Mix Block Num": mixed, "Mix Block Dim": mixed}
    for kind in dict.fromkeys(core.kind for core in capture.cores):
        means = mean_of(own for core, own in counters.items() if core.kind == kind)
        means = {name.replace("cube_", "mac_"): value for name, value in means.items()}
        if kind == "coupled":
            figures |= {
                name.replace("_time", "_exe_time").replace("_ratio", "_exe_ratio"): means[name] for name in means
            }
        else:
            figures |= _prefixed(kind, means)
        if kind != "vector":
            figures["aicore_time(us)"] = means["time(us)"]
    return figures


def _totals(capture: Capture, tallies: Sequence[Tally]) -> Json:
    time_us = sum(tally.busy_us for tally in tallies)
    count = round(sum(tally.ops for tally in tallies))
    return {"call_count": count, "cycles": round(time_us * capture.chip.clock_mhz), "running_time(us)": time_us}


def _slowest_first(rows: Iterable[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: -row["cycles"])
