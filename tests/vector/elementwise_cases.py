"""Every element-wise function with every type that a chip supports, built into one kernel for each chip."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import compile_kernels
from vector.workbench import DTYPES, run

from glasscore.chips.support_tables import support_entries

SOCS = {"a2": "Ascend910B1", "a310b": "Ascend310B4"}

# The macros of elementwise.cpp, with their functions. `name:key` takes its types from another support key.
SHAPES = {
    "UNARY": "Abs Exp Ln Reciprocal Rsqrt Sqrt Relu Not",
    "BINARY": "Add Sub Mul Div Max Min And Or AddRelu SubRelu FusedMulAdd MulAddRelu FusedMulAddRelu",
    "SCALAR": "Adds Muls Maxs Mins LeakyRelu ShiftLeft ShiftRight",
    "MIXED_BINARY": "MulAddDst MulCast AddReluCast SubReluCast",
    "MIXED_SCALAR": "Axpy",
    "DUPLICATE": "Duplicate",
    "INDEX": "CreateVecIndex",
    "COPY": "Copy",
    "COMPARE": "Compare",
    "COMPARE_SCALAR": "Compares CompareScalar:Compares",
    "SELECT": "Select",
    "SELECT_SCALAR": "SelectScalar:Select",
}
ONLY_ON_A2 = [
    *(("ROUNDING_SHIFT", "RoundingShift", kind, kind) for kind in ("int16_t", "int32_t", "uint16_t")),
    ("SCALED", "CastDequant", "half", "int32_t"),
    ("SCALED_SUM", "AddDeqRelu", "half", "int32_t"),
    *(("QUANTIZE", "CastDeq", kind, "int16_t") for kind in ("int8_t", "uint8_t")),
    *(("QUANTIZE_BY_TABLE", "CastDequant", kind, "int16_t") for kind in ("int8_t", "uint8_t")),
]


@dataclass(frozen=True)
class Case:
    shape: str
    name: str
    result: str
    source: str
    family: str = "a2"

    def __str__(self):
        return f"{self.name}-{self.source}-{self.result}-{self.family}"

    @property
    def dtypes(self):
        """Of the result and of the sources."""
        return DTYPES[self.result], DTYPES[self.source]

    @property
    def modes(self):
        """The rounding modes of a Cast."""
        source, result = (name.removesuffix("_t").removesuffix("b") for name in (self.source, self.result))
        return [mode.replace("*", "CAST_NONE") for mode in words(f"Cast.{source}.{result}", self.family)]

    def run(self, *arguments, **options):
        return run(kernel(self.family), f"{self.name} {self.result} {self.source}", *arguments, **options)


def words(key, family):
    entry = support_entries().get(key)
    return entry.words.get(family, ()) if entry else ()


def spelled(word):
    return {"half": "half", "float": "float", "int4": "int4b_t"}.get(word, f"{word}_t")


def supported(family):
    for shape, names in SHAPES.items():
        for name, _, key in (text.partition(":") for text in names.split()):
            for source in words(key or name, family):
                results = [*words(f"{name}.{source}", family), *([] if name.endswith("Cast") else [source])]
                for result in ["uint8"] if shape.startswith("COMPARE") else results:
                    yield shape, name, spelled(result), spelled(source)
    for source in words("Cast", family):
        for result in words("Cast", family):
            if words(f"Cast.{source}.{result}", family):
                yield "CAST", "Cast", spelled(result), spelled(source)


@cache
def all_cases():
    """All of A2's; and of the 310B's, those that A2 lacks and a few that behave in their own way."""
    on_a2 = [*supported("a2"), *ONLY_ON_A2]
    own_way = {("Mul", "half", "half"), ("Compare", "uint8_t", "half"), ("Cast", "half", "int32_t")}
    on_310b = [row for row in supported("a310b") if row not in on_a2 or row[1:] in own_way]
    return [*(Case(*row) for row in on_a2), *(Case(*row, "a310b") for row in on_310b)]


def cases(*shapes):
    return [case for case in all_cases() if case.shape in shapes]


def case_of(name, result, source=None, family="a2"):
    key = (name, result, source or result, family)
    return next(case for case in all_cases() if (case.name, case.result, case.source, case.family) == key)


@cache
def kernel(family):
    listed = " ".join(f"{c.shape}({c.name}, {c.result}, {c.source})" for c in all_cases() if c.family == family)
    return compile_kernels(Path(__file__).with_name("elementwise.cpp"), SOCS[family], defines={"CASES": listed}).call
