"""A core's figures under msprof's column names, less their `aic_` or `aiv_`. What is not here is not modelled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from glasscore.profile.capture import PIPES_OF_KIND, Capture, Core, Tally
from glasscore.profile.roofline import computes, operations_of

Counters = dict[str, float]

_VECTOR_TYPES = {"float": "fp32", "half": "fp16", "int32": "int32", "int16": "int16"}
_ROUTES = (("GM", "L1"), ("L0C", "L1"), ("L0C", "GM"), ("GM", "UB"), ("UB", "GM"))


def counters_of(capture: Capture) -> dict[Core, Counters]:
    tallies: dict[Core, list[Tally]] = defaultdict(list)
    for tally in capture.tallies:
        tallies[tally.core].append(tally)
    return {
        core: {
            "time(us)": core.time_us,
            "total_cycles": round(core.time_us * capture.chip.clock_mhz),
            **_pipes(core, tallies[core]),
            **_arithmetic(core, tallies[core]),
            **_traffic(core, tallies[core]),
            **_l2(tallies[core]),
        }
        for core in capture.cores
    }


def mean_of(rows: Iterable[Mapping[str, float]]) -> Counters:
    """Counts stay whole."""
    columns: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    means = {name: sum(values) / len(values) for name, values in columns.items()}
    return {name: round(mean) if isinstance(columns[name][0], int) else mean for name, mean in means.items()}


def _gigabytes_per_second(tallies: Iterable[Tally], time_us: float) -> float:
    return sum(tally.bytes for tally in tallies) / time_us / 1e3


def _pipes(core: Core, tallies: Sequence[Tally]) -> Counters:
    counters: Counters = {}
    for pipe in PIPES_OF_KIND[core.kind]:
        own = [tally for tally in tallies if tally.pipe == pipe]
        name, busy_us = "vec" if pipe == "vector" else pipe, core.busy_us[pipe]
        waited_us = sum((tally.waited_us for tally in own), 0.0)
        counters[f"{name}_time(us)"] = busy_us
        counters[f"{name}_ratio"] = busy_us / core.time_us
        counters[f"{name}_wait_time(us)"] = waited_us
        counters[f"{name}_wait_ratio"] = waited_us / core.time_us
        counters[f"{name}_instructions"] = round(sum(tally.ops for tally in own))
        if busy_us:
            counters[f"{name}_active_bw(GB/s)"] = _gigabytes_per_second(own, busy_us)
    return counters


def _arithmetic(core: Core, tallies: Sequence[Tally]) -> Counters:
    vector, cube = ([tally for tally in tallies if tally.pipe == pipe] for pipe in ("vector", "cube"))
    integer = [tally for tally in cube if "int" in tally.dtype]

    def ratio(chosen: Iterable[Tally]) -> float:
        return sum(tally.busy_us for tally in chosen) / core.time_us

    counters: Counters = {}
    for dtype, name in _VECTOR_TYPES.items():
        counters[f"vec_{name}_ratio"] = ratio(tally for tally in vector if tally.dtype == dtype and computes(tally))
    instructions, integer_instructions = (round(sum(tally.ops for tally in chosen)) for chosen in (cube, integer))
    return counters | {
        "vec_misc_ratio": ratio(tally for tally in vector if tally.dtype not in _VECTOR_TYPES or not computes(tally)),
        "vec_fops": round(sum(map(operations_of, vector))),
        "vec_total_cflt_ratio": sum(tally.conflict_us for tally in vector) / core.time_us,
        "cube_fp16_ratio": ratio(tally for tally in cube if tally.dtype == "half"),
        "cube_int8_ratio": ratio(tally for tally in cube if tally.dtype == "int8"),
        "cube_fops": round(sum(map(operations_of, cube))),
        "cube_total_instr_number": instructions,
        "cube_fp_instr_number": instructions - integer_instructions,
        "cube_int_instr_number": integer_instructions,
    }


def _traffic(core: Core, tallies: Sequence[Tally]) -> Counters:
    moves = [tally for tally in tallies if tally.pipe not in ("scalar", "vector", "cube")]

    def route(source: str | None, target: str | None) -> list[Tally]:
        return [tally for tally in moves if source in (None, tally.source) and target in (None, tally.target)]

    rates = {
        "main_mem_read": route("GM", None),
        "main_mem_write": route(None, "GM"),
        "gm_to_ub": route("GM", "UB"),
        "ub_to_gm": route("UB", "GM"),
        "l1_read": route("L1", None),
        "l1_write": route(None, "L1"),
        "l0a_write": route(None, "L0A"),
        "l0b_write": route(None, "L0B"),
    }
    amounts = {f"{source}_to_{target}": route(source, target) for source, target in _ROUTES}
    amounts |= {"read_main_memory": route("GM", None), "write_main_memory": route(None, "GM")}
    written_by_vector = [tally for tally in tallies if tally.pipe == "vector"]
    return {
        **{f"{name}_bw(GB/s)": _gigabytes_per_second(chosen, core.time_us) for name, chosen in rates.items()},
        **{f"{name}_datas(KB)": sum(tally.bytes for tally in chosen) / 1024 for name, chosen in amounts.items()},
        "L1_to_GM_datas(KB)(estimate)": sum(tally.bytes for tally in route("L1", "GM")) / 1024,
        "ub_write_bw_vector(GB/s)": _gigabytes_per_second(written_by_vector, core.time_us),
    }


def _l2(tallies: Sequence[Tally]) -> Counters:
    copies = [tally for tally in tallies if tally.reaches_gm and tally.pipe != "scalar"]
    kinds = {
        "read": [tally for tally in copies if tally.target != "GM"],
        "write": [tally for tally in copies if tally.target == "GM"],
        "total": copies,
        "l2_cache": copies,
    }
    return {
        f"{name}_hit_rate(%)": 100 * max(0.0, 1 - sum(tally.missed_bytes for tally in chosen) / moved)
        for name, chosen in kinds.items()
        if (moved := sum(tally.bytes for tally in chosen))
    }
