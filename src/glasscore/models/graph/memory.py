"""Gives each tensor a place in the model's workspace. Those that are never alive together share memory."""

from collections.abc import Sequence
from dataclasses import dataclass

_ALIGNMENT = 512
_SLACK = 32  # As aclrtMalloc leaves, for a copy that is rounded up to a block


@dataclass(eq=False)
class Buffer:
    bytes: int
    first: int  # The task that writes it
    last: int  # The last that reads it
    offset: int = 0

    @property
    def end(self) -> int:
        return self.offset + -(-(self.bytes + _SLACK) // _ALIGNMENT) * _ALIGNMENT if self.bytes else self.offset


def place(buffers: Sequence[Buffer]) -> int:
    """Sets their offsets, the largest first and each in the lowest gap. Returns the bytes of the whole."""
    placed: list[Buffer] = []
    for buffer in sorted(buffers, key=lambda each: -each.bytes):
        rivals = (each for each in placed if each.first <= buffer.last and buffer.first <= each.last)
        for rival in sorted(rivals, key=lambda each: each.offset):
            if buffer.end <= rival.offset:
                break
            buffer.offset = max(buffer.offset, rival.end)
        placed.append(buffer)
    return max((each.end for each in placed), default=0)
