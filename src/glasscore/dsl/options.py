"""What a caller may decide in the scheduler's place."""

from dataclasses import dataclass, fields

from glasscore.dsl.errors import error


@dataclass(frozen=True)
class Overrides:
    """The scheduler chooses whatever is None. A choice that does not fit the chip raises DslError."""

    tile_length: int | None = None  # The most elements in a tile of a vector stage
    buffers: int | None = None  # Of each queue: 2 is double buffering
    blocks: int | None = None
    base_m: int | None = None  # The block of a product that one Mmad computes; multiples of 16
    base_n: int | None = None
    base_k: int | None = None

    def __post_init__(self) -> None:
        for name in (each.name for each in fields(self)):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < 1):
                raise error(f"{name} must be a whole number above 0, not {value!r}", code="usage")
            if value is not None and name.startswith("base_") and value % 16:
                raise error(f"{name} must be a multiple of 16, not {value}", code="usage")
        if (self.buffers or 1) > 4:
            raise error(f"buffers must be from 1 to 4, not {self.buffers}", code="usage")
