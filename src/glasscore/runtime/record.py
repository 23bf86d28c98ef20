"""Reads the record of a run, as device/host/record.h describes it."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, Location
from glasscore.findings.source import variable_at
from glasscore.toolchain import symbolize

SCHEMA = 1  # Of the JSON that the commands write
RECORD_VARIABLE = "GLASSCORE_RECORD"
Json = dict[str, Any]


@dataclass
class Record:
    findings: list[Finding] = field(default_factory=list)
    launches: list[Json] = field(default_factory=list)


def read_record(path: Path) -> Record:
    latest: dict[tuple[str, str, int], Json] = {}
    with path.open(encoding="utf-8", errors="surrogateescape") as lines:
        for line in lines:
            try:
                event = json.loads(line)
            except ValueError:
                raise OSError(f"the record of the run is cut short: is the disk of {path.parent} full?") from None
            latest[event["event"], event["process"], event.get("id", 0)] = event
    record = Record()
    for (kind, _, _), event in latest.items():
        if kind == "finding":
            record.findings.append(decode_finding(event["finding"]))
        elif kind == "launch":
            record.launches.append(_decode_launch(event["launch"]) | {"count": event["count"]})
    return record


def _decode_launch(data: Json) -> Json:
    """Looks up the sites of a profiled launch while its program still exists."""
    if "sites" not in data:
        return data
    return data | {"sites": [{"file": at.file, "line": at.line} if at else {} for at in _resolve(data["sites"])]}


def decode_finding(data: Json) -> Finding:
    """Looks up code addresses and variable names."""
    places = _resolve(data["locations"])

    def name(match: re.Match[str]) -> str:
        place = places[int(match[1])] if int(match[1]) < len(places) else None
        if place is None:
            return "(unnamed)"
        variable = variable_at(place)
        return f"`{variable}`" if variable else f"the tensor of line {place.line}"

    def fill(text: str) -> str:
        return re.sub(r"\{name (\d+)\}", name, text)

    locations = (Location(place.file, place.line, fill(place.label), place.column) for place in places if place)
    return Finding(
        code=data["code"],
        severity=data["severity"],
        message=fill(data["message"]),
        help=fill(data.get("help", "")),
        locations=tuple(dict.fromkeys(locations)),
        core=data.get("core", ""),
        count=data.get("count", 1),
        fatal=data.get("fatal", False),
    )


def _resolve(locations: list[Json]) -> list[Location | None]:
    """None for a code address that is not in the user's source."""
    places = [Location(**data) if "file" in data else None for data in locations]
    for module in {data["module"] for data in locations if "module" in data}:
        indices = [index for index, data in enumerate(locations) if data.get("module") == module]
        for index, found in zip(indices, symbolize(module, [locations[i]["offset"] for i in indices]), strict=True):
            places[index] = found and Location(found.file, found.line, locations[index]["label"])
    return places
