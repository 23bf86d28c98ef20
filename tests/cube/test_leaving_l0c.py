import numpy as np
import pytest
from cube.steps import A2_CHIP, A310B, A310P, FEW, Program, assert_finds, assert_same, bfloat16, nz, small, up
from hypothesis import given
from hypothesis import strategies as st

SIDES = st.integers(2, 70)
SIGNED = 1 << 46
DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 = range(1, 7)


def with_sums(m, n, sum_type=np.float32, soc=A2_CHIP):
    rng = np.random.default_rng([m, n])
    dtype = np.float16 if sum_type == np.float32 else np.int8
    a, b = small(rng, (m, 32), dtype), rng.integers(-100, 100, (32, n)).astype(dtype)
    program = Program(soc)
    return program, program.product(a, b), a.astype(np.float64) @ b.astype(np.float64)


def scale_words(factors, offsets=0, shift=0, signed=True):
    words = np.asarray(factors, np.float32).view(np.uint32).astype(np.int64) | (np.asarray(offsets) & 511) << 37
    return words | (shift - 1 << 32 | 1 << 36 if shift else 0) | SIGNED * signed


def quantised(values, factors, offsets, dtype):
    scaled = (values * factors).astype(np.float32)
    if dtype == np.float16:
        return scaled.astype(dtype)
    return np.clip(np.clip(np.rint(scaled), -256, 255) + offsets, np.iinfo(dtype).min, np.iinfo(dtype).max)


CASTS = [(np.float32, np.float32, "NoQuant"), (np.int32, np.int32, "NoQuant")]
CASTS += [(np.float32, np.float16, "F322F16"), (np.float32, bfloat16, "F322BF16")]


@pytest.mark.parametrize(("sum_type", "dtype", "quant"), CASTS)
@FEW
@given(m=SIDES, n=SIDES, gap=st.integers(0, 5), relu=st.booleans(), by_copy=st.booleans())
def test_to_nd_leaves_the_rest_of_each_row(sum_type, dtype, quant, m, n, gap, relu, by_copy):
    program, sums, values = with_sums(m, n, sum_type)
    program.set("Matrices", 1, 1, 1)
    program.fixpipe(sums, m, n, dtype, quant=quant, stride=n + gap, relu=relu, by_copy=by_copy)
    expected = (np.maximum(values, 0) if relu else values).astype(dtype).astype(np.float64)
    assert_same(program.run((m, n + gap), dtype), np.pad(expected, [(0, 0), (0, gap)], constant_values=-1))


@pytest.mark.parametrize("by_copy", [False, True])
def test_several_matrices(by_copy):
    program, sums, values = with_sums(20, 96)
    program.set("Matrices", 3, 4, 20 * 21)
    options = {} if by_copy else {"matrices": (3, 4, 20 * 21)}
    program.fixpipe(sums, 20, 21, by_copy=by_copy, **options)
    assert_same(program.run((3, 20, 21), np.float32), values.reshape(20, 3, 32).transpose(1, 0, 2)[..., :21])


@pytest.mark.parametrize(
    ("dtype", "quant", "n", "width", "in_l1"),
    [
        (np.float32, "NoQuant", 48, 16, False),
        (np.float32, "NoQuant", 40, 8, False),
        (np.float16, "F322F16", 48, 16, True),
        (np.int8, "QF322B8_PRE", 64, 32, True),
        (np.int8, "QF322B8_PRE", 80, 32, False),
    ],
)
def test_to_nz(dtype, quant, n, width, in_l1):
    m, size = 24, np.dtype(dtype).itemsize
    program, sums, values = with_sums(m, n)
    into = program.tensor("C1", m * n * size, dtype) if in_l1 else 0
    layout = {"nd": False, "stride": m * width * size // 32, "split": width == 8}
    program.fixpipe(sums, m, n, dtype, into=into, quant=quant, scale=scale_words(1 / 16), **layout)
    if in_l1:
        program.copy_out(into)
    expected = quantised(values, 1 / 16, 0, dtype) if size == 1 else values.astype(dtype)
    strips = [expected[:, at : at + width].ravel() for at in range(0, n, width)]
    assert_same(program.run(m * n, dtype), np.concatenate(strips))


def test_the_310b_writes_to_ub():
    program, sums, values = with_sums(16, 32, soc=A310B)
    into = program.tensor("VECCALC", 2048, np.float32)
    program.fixpipe(sums, 16, 32, into=into)
    program.copy_out(into)
    assert_same(program.run((16, 32), np.float32), values)


QUANTS = [(np.int32, np.float16, "DEQF16"), (np.int32, np.int8, "REQ8"), (np.int32, np.uint8, "REQ8")]
QUANTS += [(np.float32, np.int8, "QF322B8_PRE"), (np.float32, np.uint8, "QF322B8_PRE")]


@pytest.mark.parametrize(("sum_type", "dtype", "quant"), QUANTS)
@pytest.mark.parametrize("per_column", [False, True])
@FEW
@given(m=SIDES, n=SIDES, relu=st.booleans(), shift=st.integers(0, 3), by_copy=st.booleans())
def test_quantisation(sum_type, dtype, quant, per_column, m, n, relu, shift, by_copy):
    program, sums, values = with_sums(m, n, sum_type)
    rng = np.random.default_rng(n)
    count = up(n) if per_column else 1
    factors, offsets = rng.uniform(0.01, 0.2, count).astype(np.float32), rng.integers(-60, 60, count)
    words = scale_words(factors, offsets, shift, dtype == np.int8)
    options = {"quant": "V" * per_column + quant, "relu": relu, "by_copy": by_copy}
    program.set("Matrices", 1, 1, 1)
    if not by_copy:
        options |= {"scales": program.put(words.view(np.uint64), "C1")} if per_column else {"scale": words[0]}
    elif per_column:
        buffer = program.tensor("C2PIPE2GM", words.nbytes, np.uint64)
        program.convert("CopyLocal", np.uint64, np.uint64, buffer, program.put(words, "C1"), 1, count // 16, 0, 0)
        program.move("Scales", buffer, False)
    else:
        program.set("Scale", words[0])
    program.fixpipe(sums, m, n, dtype, **options)

    values = np.floor(values / 2**shift) if sum_type == np.int32 else values
    kept = (factors.view(np.uint32) & 0xFFFFE000).view(np.float32)
    expected = quantised(np.maximum(values, 0) if relu else values, kept[:n], offsets[:n], dtype)
    assert_same(program.run((m, n), dtype), expected)


def test_unwritten_scale_spoils_its_column():
    program, sums, _ = with_sums(16, 16, np.int32)
    scales = program.put(scale_words(np.ones(12)).view(np.uint64), "C1", spare=32)
    program.fixpipe(sums, 16, 12, np.float16, quant="VDEQF16", scales=scales)
    assert program.findings() == []
    program.fixpipe(sums, 16, 13, np.float16, quant="VDEQF16", scales=scales)
    assert [each.code for each in program.findings()] == ["uninitialized"]


def test_atomic_add():
    program, sums, values = with_sums(20, 21)
    program.set("Atomic", 1)
    program.fixpipe(sums, 20, 21)
    program.fixpipe(sums, 20, 21, relu=True)
    program.set("Atomic", 0)
    assert_same(program.run((20, 21), np.float32, start=5), 5 + values + np.maximum(values, 0))


@pytest.mark.parametrize(
    ("options", "words", "severity"),
    [
        ({"dtype": np.float16}, "set quantPre to F322F16", "error"),
        ({"quant": "DEQF16", "dtype": np.float16}, "does not turn float into half", "error"),
        ({"stride": 0}, "dstStride", "error"),
        ({"stride": 31}, "at least nSize", "error"),
        ({"nd": False, "stride": 32}, "32-byte blocks", "error"),
        ({"nd": False, "stride": 64, "n": 20}, "nSize is 20", "error"),
        ({"split": True}, "splits channels", "error"),
        ({"src_stride": 2}, "srcStride is 2", "warning"),
        ({"by_copy": True}, "SetFixpipeNz2ndFlag", "error"),
        ({"quant": "VQF322B8_PRE", "dtype": np.int8}, "cbufWorkspace", "error"),
        ({"quant": "QF322B8_PRE", "dtype": np.int8, "scale": 2}, "bits of a float", "error"),
        ({"quant": "QF322B8_PRE", "dtype": np.int8, "scale": scale_words(1, signed=False)}, "bit 46", "warning"),
    ],
)
def test_bad_fixpipe(options, words, severity):
    program, sums, _ = with_sums(32, 32)
    program.fixpipe(sums, **{"m": 32, "n": 32} | options)
    assert_finds(program, "bad-parameter", words, severity)


def test_fixpipe_to_l1_stays_nz():
    program, sums, _ = with_sums(16, 16)
    program.fixpipe(sums, 16, 16, np.float16, quant="F322F16", into=program.tensor("A1", 512, np.float16))
    assert_finds(program, "bad-parameter", "CFG_NZ")


def through_ub(program, sums, dtype, **options):
    """Moves 32 x 32 sums, a strip in each burst."""
    staged = program.tensor("VECCALC", 1024 * np.dtype(dtype).itemsize, dtype)
    program.enhanced(staged, sums, options.pop("bursts", 2), options.pop("length", 2), **options)
    program.copy_out(staged)
    return np.hstack(program.run((2, 32, 16), dtype))


@pytest.mark.parametrize(
    ("sum_type", "dtype", "options", "reference"),
    [
        (np.float32, np.float16, {"relu": True}, lambda x: np.maximum(x, 0).astype(np.float16)),
        (np.int32, np.float16, {"deq": DEQ, "value": 0x3400}, lambda x: (x / 4).astype(np.float16)),
        (np.int32, np.float16, {"deq": DEQ16, "value": scale_words(3)}, lambda x: (3 * x).astype(np.float16)),
        (np.int32, np.int16, {"deq": DEQ16, "value": 2 << 32}, lambda x: np.floor(x / 8)),
        (np.int32, np.int8, {"deq": DEQ8, "value": scale_words(1 / 8, 3)}, lambda x: quantised(x, 1 / 8, 3, np.int8)),
    ],
)
def test_vector_route_converts(sum_type, dtype, options, reference):
    program, sums, values = with_sums(32, 32, sum_type, A310P)
    assert_same(through_ub(program, sums, dtype, **options), reference(values))


def test_vector_route_takes_a_table_for_each_burst():
    program, sums, values = with_sums(32, 32, np.int32, A310P)
    factors = np.arange(32) / 8
    program.tensor("VECCALC", 1024, np.uint8)
    table = program.put(scale_words(factors), "VECCALC")
    actual = through_ub(program, sums, np.float16, deq=VDEQ16, table=table.address)
    assert_same(actual, quantised(values, factors, 0, np.float16))


def test_vector_route_goes_both_ways_with_gaps():
    values = np.arange(32 * 32, dtype=np.float32).reshape(32, 32)
    program = Program(A310P)
    sums, staged = program.tensor("CO1", 4096, np.float32), program.put(nz(values, columns=16), "VECCALC")
    program.enhanced(sums, staged, 1, 4)
    program.enhanced(staged, sums, 2, 1, gaps=(1, 1), mode=2)
    program.copy_out(staged._replace(size=160))
    assert_same(program.run(40, np.float32), np.r_[values[0, :16], values[1, :8], values[0, 16:]])


@pytest.mark.parametrize(
    ("soc", "options", "code", "words"),
    [
        (A310P, {"mode": 0}, "bad-parameter", "BLOCK_MODE_MATRIX"),
        (A310P, {"deq": DEQ8}, "bad-parameter", "DEQ8, which does not turn float into float"),
        (A2_CHIP, {}, "not-on-chip", "Fixpipe"),
    ],
)
def test_bad_vector_route(soc, options, code, words):
    program, sums, _ = with_sums(16, 16, soc=soc)
    program.enhanced(program.tensor("VECCALC", 1024, np.float32), sums, 1, 1, **options)
    assert_finds(program, code, words)
