"""report.html: one page that needs no network."""

import base64
import hashlib
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import jinja2

from glasscore.findings import Finding, Location
from glasscore.findings.source import source_line, variable_at
from glasscore.profile import roofline_chart, wording
from glasscore.profile.analysis import KernelProfile, Profile
from glasscore.profile.capture import PIPES, PIPES_OF_KIND, Buffer, Capture, Line
from glasscore.profile.comparison import Comparison
from glasscore.profile.listing import listings
from glasscore.runtime.record import Json

_PAGE = Path(__file__).with_name("page")
# These keep the page quick to open, however large the run.
_MAX_KERNELS, _MAX_SLICES, _MAX_FINDINGS = 30, 300_000, 100


def report_html(profile: Profile, findings: Sequence[Finding], comparison: Comparison | None) -> str:
    script = "".join((_PAGE / name).read_text(encoding="utf-8") for name in ("timeline.js", "report.js"))
    room = _MAX_SLICES
    sections: list[Json] = []
    for kernel in profile.kernels[:_MAX_KERNELS]:
        slices = sum(len(lane.slices) + len(lane.bins) for lane in kernel.capture.lanes)
        has_timeline = bool(slices) and (slices <= room or not sections)
        room -= slices * has_timeline
        sections.append(_section(kernel, findings, has_timeline))
    return (
        _environment()
        .get_template("report.html")
        .render(
            profile=profile,
            command=shlex.join(profile.command),
            sections=sections,
            findings=findings[:_MAX_FINDINGS],
            more_findings=len(findings[_MAX_FINDINGS:]),
            comparison=comparison,
            style=(_PAGE / "report.css").read_text(encoding="utf-8"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "duration": lambda us: wording.duration(us).replace("us", "µs"),
        "size": wording.size,
        "percent": wording.percent,
        "counted": wording.counted,
        "key": _key,
        "label": lambda at: f"{Path(at.file).name}:{at.line}",
        "text": lambda at: (source_line(at.file, at.line) or "").strip(),
        "variable": _variable,
        "points": lambda points: " ".join(f"{x},{y}" for x, y in points),
    }
    environment.globals |= {"STANDINGS": wording.STANDINGS, "PIPES_OF_KIND": PIPES_OF_KIND, "plot": roofline_chart}
    return environment


def _key(at: Line | Location) -> str:
    """What links an op, a piece of advice or a buffer to its row of the source."""
    return f"{os.path.normpath(at.file)}:{at.line}"


def _variable(buffer: Buffer) -> str:
    return (buffer.at and variable_at(Location(buffer.at.file, buffer.at.line))) or ""


def _section(kernel: KernelProfile, findings: Sequence[Finding], has_timeline: bool) -> Json:
    marked = [(at, advice.code) for advice in kernel.advice for at in advice.lines]
    files = {cost.at.file for cost in kernel.lines}
    for finding in findings[:_MAX_FINDINGS]:
        places = (Line(os.path.normpath(at.file), at.line) for at in finding.locations)
        marked += [(at, finding.code) for at in places if at.file in files]
    return {
        "kernel": kernel,
        "listings": listings(kernel, marked),
        "chart": roofline_chart.roofline_chart(kernel),
        "ops": round(sum(tally.ops for tally in kernel.capture.tallies)),
        "timeline": _timeline(kernel.capture) if has_timeline else None,
    }


def _timeline(capture: Capture) -> Json:
    """As page/timeline.js reads it."""
    cores: dict[str, list[Json]] = {}
    for lane in capture.lanes:
        cores.setdefault(lane.core.name, []).append({"pipe": lane.pipe, "slices": lane.slices, "bins": lane.bins})
    calls = [
        {"name": call.name}
        | ({"key": _key(call.at), "label": f"{Path(call.at.file).name}:{call.at.line}"} if call.at else {})
        for call in capture.calls
    ]
    last_us = max(capture.estimated_us, *(core.end_us for core in capture.cores))
    return {
        "clockMhz": capture.chip.clock_mhz,
        "cycles": last_us * capture.chip.clock_mhz,
        "binCycles": capture.bin_cycles,
        "pipes": PIPES,
        "calls": calls,
        "cores": [{"name": name, "lanes": lanes} for name, lanes in cores.items()],
    }
