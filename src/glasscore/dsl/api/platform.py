"""The chip that operators are being built for, and what it has."""

import re
from typing import Any

from glasscore.chips import Chip, find_chip
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes
from glasscore.runtime.options import RunOptions

SOC_VERSION, SHORT_SOC_VERSION, FULL_SOC_VERSION = "SOC_VERSION", "SHORT_SOC_VERSION", "FULL_SOC_VERSION"
AICORE_TYPE, CORE_NUM, CUBE_SIZE, L2_SIZE = "AICORE_TYPE", "CORE_NUM", "CUBE_SIZE", "L2_SIZE"
UB_SIZE, L1_SIZE, L0A_SIZE, L0B_SIZE, L0C_SIZE = "UB_SIZE", "L1_SIZE", "L0A_SIZE", "L0B_SIZE", "L0C_SIZE"
ASCEND_310, ASCEND_310B, ASCEND_310P = "Ascend310", "Ascend310B", "Ascend310P"
ASCEND_910, ASCEND_910B, ASCEND_910_93 = "Ascend910", "Ascend910B", "Ascend910_93"
VERSION_MINI, VERSION_CLOUD, VERSION_SHISI = "1910", "1980", "smallhisi"
BLOCK_IN = BLOCK_OUT = BLOCK_REDUCE = C0_SIZE = 16
BLOCK_REDUCE_INT8, BLOCK_VECTOR, VECTOR_INST_BLOCK_WIDTH = 32, 1, 256
scope_gm, scope_ubuf, scope_cbuf = "global", "local.UB", "local.L1"
scope_ca, scope_cb, scope_cc = "local.L0A", "local.L0B", "local.L0C"
CUBE_MKN = {
    **{dtype: {"mac": [16, 32, 16]} for dtype in ("int8", "uint8")},
    **{dtype: {"mac": [16, 16, 16]} for dtype in ("int16", "int32", "float16", "bfloat16")},
    "float32": {"mac": [16, 8, 16]},
}

# The instruction behind each name, where that is not just the name without its v.
_INSTRUCTIONS = {
    name: instruction
    for instruction, names in {
        "Ln": "vlog vln",
        "Div": "vrec vmod",
        "Sqrt": "vrsqrt",
        "Exp": "vtanh vsigmoid",
        "LeakyRelu": "vlrelu",
        "Mul": "vmla vmadd vmaddrelu vaxpy reduce_prod",
        "Add": "vaddrelu vsubrelu sum reduce_sum reduce_mean tuple_sum inplace_add inplace_sub",
        "Max": "clip round_to reduce_max reduce_min pooling2d pooling3d reduce_window",
        "Compare": "vcmp vcmpv",
        "Select": "vsel vcmpsel",
        "Duplicate": "broadcast vector_dup",
        "Mmad": "matmul gemm conv mmad",
        "Sort32": "sort topk vsort32",
        "DataCopyPad": "concat split slice transpose transdata gather gather_nd data_move_pad",
        "Cast": "cast_to vconv floor ceil round trunc round_half_up",
        "ReduceRepeat": "vcadd vcmax vcmin",
    }.items()
    for name in names.split()
}
_SHORT_TYPES = {"f16": "half", "f32": "float", "bf16": "bfloat16", "s4": "int4", "u8": "uint8"}
_SHORT_TYPES |= {f"s{bits}": f"int{bits}" for bits in (8, 16, 32, 64)}

_chosen: list[Chip] = []


def current_chip() -> Chip:
    return _chosen[0] if _chosen else RunOptions.inherited().chip


def set_current_compile_soc_info(
    soc_version: str, core_type: str = "AiCore", aicore_num: int | None = None, l1_fusion: Any = None
) -> None:
    _chosen[:] = [find_chip(soc_version)]


def short_name(soc: str) -> str:
    """Of the chip's series, as in Ascend910B."""
    return re.sub(r"(910B|910_93|310B|310P|910(?=A)).*", r"\1", soc)


def get_soc_spec(key: str) -> Any:
    chip = current_chip()
    short = short_name(chip.name)
    figures = {f"{memory}_SIZE": size for memory, size in chip.capacity.items()}
    names = {SOC_VERSION: short, SHORT_SOC_VERSION: short, FULL_SOC_VERSION: chip.name, AICORE_TYPE: "AiCore"}
    spec = {**figures, **names, CORE_NUM: chip.vector_cores, L2_SIZE: chip.l2_bytes, CUBE_SIZE: [16, 16, 16]}
    if key not in spec:
        raise error(f"get_soc_spec has no key {key!r}", f"the keys are {', '.join(spec)}")
    return spec[key]


def get_product_version() -> str:
    return VERSION_MINI if "310" in current_chip().name else VERSION_CLOUD


def is_v200_version() -> bool:
    return current_chip().aicore == 200


def api_check_support(intrinsic: str, dtype: str = "") -> bool:
    """Whether the chip has the instruction for this dtype, or for a conversion spelt as in `f162s32r`."""
    support = current_chip().support
    name = intrinsic.rpartition(".")[2].removeprefix("Intrinsic_").removeprefix("vec_")
    instruction = _INSTRUCTIONS.get(name) or _INSTRUCTIONS.get("v" + name) or name.removeprefix("v").capitalize()
    if pair := re.fullmatch(f"({'|'.join(_SHORT_TYPES)})2({'|'.join(_SHORT_TYPES)})[a-z]?", dtype):
        return f"Cast.{_SHORT_TYPES[pair[1]]}.{_SHORT_TYPES[pair[2]]}" in support
    return instruction in support and (not dtype or dtypes.table_word(dtype.lower()) in support[instruction])


intrinsic_check_support = api_check_support


def get_bit_len(dtype: str) -> int:
    return 8 * dtypes.size_of(dtypes.canonical(dtype))


def get_block_size() -> int:
    return dtypes.BLOCK_BYTES


def get_align_factor(dtype: str) -> tuple[int, int]:
    """The elements in a block, and the bytes of each."""
    size = dtypes.size_of(dtypes.canonical(dtype))
    return dtypes.BLOCK_BYTES // size, size


def get_cube_mkn(dtype: str) -> list[int]:
    return CUBE_MKN[dtypes.canonical(dtype)]["mac"]
