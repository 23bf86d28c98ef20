"""How near a launch comes to the least time that its arithmetic and its traffic allow."""

from dataclasses import dataclass

from glasscore.profile.capture import Capture, Tally

_REPEAT_BITS = 2048
_BITS = {"int4": 4, "int16": 16, "uint16": 16, "half": 16, "bfloat16": 16, "int32": 32, "uint32": 32, "float": 32}
_BITS |= {"int64": 64, "uint64": 64, "double": 64}
# In one cycle. float takes two cycles for a fractal that is half as deep as half's.
_CUBE_OPERATIONS = {"int4": 32768, "int8": 16384, "uint8": 16384, "float": 2048}
_CUBE_OPERATIONS_16_BIT = 8192


@dataclass(frozen=True)
class Roofline:
    unit: str  # "vector" or "cube": the one whose work would take longer
    operations: float
    gm_bytes: float
    compute_us: float  # If every core of the chip did one repeat, or one fractal product, in each cycle
    memory_us: float  # For the bytes that L2 did not have, or had to write back
    l2_us: float  # For all the bytes

    @property
    def least_us(self) -> float:
        return max(self.compute_us, self.memory_us, self.l2_us)

    @property
    def limit(self) -> str:
        if self.least_us == self.compute_us:
            return f"{self.unit} arithmetic"
        return "memory bandwidth" if self.least_us == self.memory_us else "L2 bandwidth"


def computes(tally: Tally) -> bool:
    """A copy within UB also runs on the vector pipe."""
    return tally.pipe in ("vector", "cube") and not tally.call.name.startswith("DataCopy")


def operations_of(tally: Tally) -> float:
    """Every lane of a repeat counts, whatever the mask. A multiply and an add on the cube count as two."""
    if not computes(tally):
        return 0
    if tally.pipe == "cube":
        return tally.repeats * _CUBE_OPERATIONS.get(tally.dtype, _CUBE_OPERATIONS_16_BIT)
    return tally.repeats * _REPEAT_BITS / _BITS.get(tally.dtype, 8)


def roofline_of(capture: Capture) -> Roofline:
    chip = capture.chip
    cores = {"vector": chip.vector_cores, "cube": chip.cube_cores}
    work = {unit: [tally for tally in capture.tallies if tally.pipe == unit and computes(tally)] for unit in cores}
    least_us = {unit: sum(tally.repeats for tally in work[unit]) / cores[unit] / chip.clock_mhz for unit in cores}
    unit = max(least_us, key=least_us.__getitem__)
    gm_bytes = sum(tally.bytes for tally in capture.tallies if tally.reaches_gm)
    memory_bytes = sum(tally.memory_bytes for tally in capture.tallies)
    return Roofline(
        unit=unit,
        operations=sum(map(operations_of, work[unit])),
        gm_bytes=gm_bytes,
        compute_us=least_us[unit],
        memory_us=memory_bytes / float(chip.costs["memory_gbps"]) / 1e3,
        l2_us=gm_bytes / float(chip.costs["l2_gbps"]) / 1e3,
    )
