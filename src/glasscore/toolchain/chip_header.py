"""Writes <glasscore_chip.h>, which support.h includes."""

from functools import cache

from glasscore.chips import Chip

# In the order of glasscore::DType, after Other.
DTYPES = "bool int4 int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double".split()  # noqa: SIM905
_MEMORIES = {"UB": "UB", "L1": "L1", "L0A": "L0A", "L0B": "L0B", "L0C": "L0C", "BT": "BiasTable"}


@cache
def chip_header(chip: Chip) -> str:
    macros = {"ARCH": chip.arch, "SPLIT_CORES": int(chip.split_cores)}
    macros |= {f"{short}_BYTES": chip.capacity.get(memory, 0) for short, memory in _MEMORIES.items()}
    cases = (f"case {_hash_name(key)}U: return {_type_bits(words)}U;" for key, words in chip.support.items())
    return "\n".join(
        [
            "#pragma once",
            *(f"#define GLASSCORE_{name} {value}" for name, value in macros.items()),
            "namespace glasscore { constexpr uint32_t SupportedTypes(uint32_t api) { switch (api) {",
            *cases,
            "default: return 0; } } }\n",
        ]
    )


def _hash_name(key: str) -> int:
    """As glasscore::HashName."""
    value = 2166136261
    for byte in key.encode():
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def _type_bits(words: tuple[str, ...]) -> int:
    return 0xFFFFFFFF if "*" in words else sum(2 << bit for bit, name in enumerate(DTYPES) if name in words)
