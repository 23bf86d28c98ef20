from pathlib import Path

import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of
from vector.workbench import PLAIN, ZONE_BYTES, Form, Kind, assert_image, run

SOURCE = Path(__file__).with_name("registers.cpp")
ZONES = np.zeros((4, ZONE_BYTES // 4), np.float32)
ZONES[:, :128] = np.random.default_rng(0).choice(np.float32([-3, -1.1, 0.5, 2.3, 3, 7]), (4, 128))
IMAGE = ZONES.reshape(-1).view(np.uint8)
OLD, A, B, SELECTION = ZONES[:, :128]
BITS = np.unpackbits(SELECTION.view(np.uint8), bitorder="little")[:128]
WORDS_A, WORDS_B = A.view(np.uint16), B.view(np.uint16)
COMPARISONS = {
    "< lt": np.less,
    "> gt": np.greater,
    "== eq": np.equal,
    "<= le": np.less_equal,
    ">= ge": np.greater_equal,
    "!= ne": np.not_equal,
}


def packed(bits):
    return np.packbits(bits, bitorder="little")


with np.errstate(invalid="ignore"):
    EXPECTED = {
        "vadd": A + B,
        "vsub": A - B,
        "vmul": A * B,
        "vdiv": A / B,
        "+": A + B,
        "-": A - B,
        "*": A * B,
        "/": A / B,
        "vmax": np.maximum(A, B),
        "vmin": np.minimum(A, B),
        "vaddrelu": np.maximum(A + B, 0),
        "vsubrelu": np.maximum(A - B, 0),
        "vmla": A * B + OLD,
        "vmadd": A * OLD + B,
        "vmaddrelu": np.maximum(A * OLD + B, 0),
        "vabs": abs(A),
        "vexp": np.float32(np.exp(np.float64(A))),
        "vln": np.float32(np.log(np.float64(A))),
        "vrec": 1 / A,
        "vrsqrt": 1 / np.sqrt(A),
        "vsqrt": np.sqrt(A),
        "vrelu": np.maximum(A, 0),
        "vcopy": A,
        "vadds": A + 3,
        "vmuls": A * 3,
        "vmaxs": np.maximum(A, 3),
        "vmins": np.minimum(A, 3),
        "vlrelu": np.where(A < 0, A * 3, A),
        "vaxpy": A * 3 + OLD,
        "vand": WORDS_A & WORDS_B,
        "&": WORDS_A & WORDS_B,
        "vor": WORDS_A | WORDS_B,
        "|": WORDS_A | WORDS_B,
        "vnot": ~WORDS_A,
        "vshl": WORDS_A << 3,
        "vshr": WORDS_A >> 3,
        "vconv_f322s32f": np.floor(A).astype(np.int32),
        "vconv_f322f16": A.astype(np.float16),
        "vector_dup": np.full(100, 3, np.float32),
        "a mask stays set": A[:10] + 3,
        "a count resets the mask": A + 3,
        "a count in the register": A[:100] + 3,
        "GetCmpMask": packed(np.append(A[:16] < B[:16], BITS[16:])),
        "mode 0": np.where(np.tile(BITS[:64], 2), A, B),
        "mode 1": np.where(BITS, A, B[0]),
        "mode 2": np.where(BITS, A, B),
        "flags": np.int32([0, 1, 1, 0]),
    }
for spellings, compare in COMPARISONS.items():
    symbol, suffix = spellings.split()
    EXPECTED[symbol] = EXPECTED[f"vcmpv_{suffix}"] = packed(compare(A, B))
    EXPECTED[f"vcmpvs_{suffix}"] = packed(compare(A, 3))
    EXPECTED[f"vcmp_{suffix}"] = np.where(np.tile(compare(A, B)[:64], 2), A, B)


def call(name, **options):
    return run(compile_kernels(SOURCE).call, name, IMAGE, Form(Kind.COUNT, 0), PLAIN, **options)


@pytest.mark.parametrize("name", EXPECTED)
def test_matches_numpy(name):
    launch, after = call(name)
    assert not launch.findings
    assert_image(after, IMAGE, np.arange(EXPECTED[name].size), EXPECTED[name], ulps=name in ("vexp", "vln"))


@pytest.mark.parametrize(
    ("name", "code", "mark"),
    [
        ("counter mode left on", "bad-parameter", "left-on"),
        ("no scale", "uninitialized", "no-scale"),
        ("no CMPMASK", "uninitialized", "no-cmpmask"),
        ("overlapping operator", "bad-parameter", "overlap"),
    ],
)
def test_faults_are_reported_at_their_line(name, code, mark):
    assert_marked(findings_of(lambda: call(name)[0]), SOURCE, code, mark)


# The first block of one zone is never written.
@pytest.mark.parametrize(
    ("name", "zone", "probe", "spoilt"),
    [
        ("GetCmpMask", 1, 0, True),
        ("GetCmpMask", 1, 1, False),
        ("GetCmpMask", 3, 1, False),
        ("GetCmpMask", 3, 2, True),
        ("mode 0", 3, 0, True),
        ("vcmp_lt", 1, 64 * 4, True),
        ("vcmp_lt", 1, 72 * 4, False),
    ],
)
def test_junk_passes_through_cmpmask(name, zone, probe, spoilt):
    found = findings_of(lambda: call(name, junk=(zone * ZONE_BYTES, zone * ZONE_BYTES + 32), probe=probe)[0])
    assert [finding.code for finding in found] == ["uninitialized"] * spoilt


def test_select_needs_the_end_of_ub():
    launch = compile_kernels(SOURCE).select_in_full_ub[1]
    assert not launch(184 * 1024).findings
    assert_marked(findings_of(lambda: launch(185 * 1024)), SOURCE, "capacity-exceeded", "full")
