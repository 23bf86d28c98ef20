"""profile.json, the summary that a later run is compared with."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from glasscore.findings import refusal
from glasscore.profile.analysis import KernelProfile, Profile
from glasscore.runtime.record import Json

FILE_NAME = "profile.json"
_SCHEMA = 1
_MAX_BYTES = 256 << 20


@dataclass(frozen=True)
class SavedKernel:
    """The figures that a comparison shows. All but the first four are of its main launch."""

    kernel: str
    soc: str
    launches: int
    total_us: float
    estimated_us: float
    block_dim: int
    bottleneck: str
    roofline_us: float
    ub_bytes: int
    pipes_us: dict[str, float]

    @staticmethod
    def of(kernel: KernelProfile) -> "SavedKernel":
        return SavedKernel(
            kernel=kernel.name,
            soc=kernel.capture.chip.name,
            launches=kernel.launches,
            total_us=kernel.total_us,
            estimated_us=kernel.estimated_us,
            block_dim=kernel.block_dim,
            bottleneck=kernel.bottleneck.name,
            roofline_us=kernel.roofline.least_us,
            ub_bytes=sum(memory.used for memory in kernel.memories if memory.space == "UB"),
            pipes_us=kernel.pipes_us,
        )


@dataclass(frozen=True)
class SavedProfile:
    path: Path
    l2: str
    kernels: list[SavedKernel]


def profile_json(profile: Profile) -> str:
    kernels = [
        asdict(SavedKernel.of(kernel))
        | {
            "standing": kernel.standing,
            "lines": [{**asdict(cost.at), "pipe": cost.pipe, "busy_us": cost.busy_us} for cost in kernel.lines],
            "advice": [asdict(advice) for advice in kernel.advice],
        }
        for kernel in profile.kernels
    ]
    return json.dumps({"schema": _SCHEMA, "command": profile.command, "l2": profile.l2, "kernels": kernels}, indent=1)


def read_saved(place: Path) -> SavedProfile:
    """From a folder that `--out` wrote, or its profile.json. Raises GlasscoreError."""
    path = place / FILE_NAME if place.is_dir() else place
    remake = "make one with `glasscore profile TARGET --out DIR`"
    if not path.is_file():
        raise refusal("usage", f"there is no profile at {place}", remake)
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError
        data = json.loads(path.read_bytes())
        if _typed(data["schema"], int) > _SCHEMA:
            raise refusal("usage", f"{path} was written by a newer glasscore", f"upgrade glasscore, or {remake}")
        return SavedProfile(place, _typed(data["l2"], str), [_kernel(kernel) for kernel in data["kernels"]])
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise refusal("usage", f"{path} is damaged, or is not a profile", remake) from None


def _kernel(data: Json) -> SavedKernel:
    texts = {name: _typed(data[name], str) for name in ("kernel", "soc", "bottleneck")}
    counts = {name: _typed(data[name], int) for name in ("launches", "block_dim", "ub_bytes")}
    times = {name: _time(data[name]) for name in ("total_us", "estimated_us", "roofline_us")}
    pipes_us = {pipe: _time(busy) for pipe, busy in data["pipes_us"].items()}
    return SavedKernel(**texts, **counts, **times, pipes_us=pipes_us)


def _typed(value: object, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _time(value: float) -> Any:
    if not 0 <= value < math.inf:
        raise ValueError
    return float(value)
