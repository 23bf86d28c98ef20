"""Every form of copy, against NumPy on the bytes of GM and of local memory."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of
from hypothesis import given
from hypothesis import strategies as st

SOURCE = Path(__file__).with_name("copies.asc")
FORMS = re.findall(r"\w+", re.search(r"enum Form \{(.*?)\}", SOURCE.read_text(), re.DOTALL)[1])
WIDTHS = {"int8_t": 1, "half": 2, "bfloat16_t": 2, "float": 4, "int64_t": 8}
SIZE = 8192

types = st.sampled_from(list(WIDTHS))
short_types = st.sampled_from([name for name, width in WIDTHS.items() if width <= 4])
blocks = st.integers(0, 8).map(lambda count: 32 * count)
gaps = st.integers(0, 3)


class Memories:
    """Random GM and local memory, and beside them what they should hold after a copy."""

    def __init__(self, ctype, kernel=None):
        self.kernel = compile_kernels(SOURCE)[kernel or f"in_ub_{ctype}"]
        self.gm, self.local = np.random.default_rng(1).integers(0, 256, (2, SIZE), np.uint8)
        self.want_gm, self.want_local = self.gm.copy(), self.local.copy()

    def launch(self, form, parameters, gm_at=0, local_at=0, other_at=0):
        request = np.zeros(36, np.int64)
        request[: 4 + len(parameters)] = [FORMS.index(form), gm_at, local_at, other_at, *parameters]
        return self.kernel[1](self.gm, self.local, request)

    def check(self, *request, **offsets):
        self.launch(*request, **offsets)
        np.testing.assert_array_equal(self.gm, self.want_gm)
        np.testing.assert_array_equal(self.local, self.want_local)

    def expect(self, form, gm_bytes, local_bytes):
        if form.endswith("OUT"):
            self.want_gm[gm_bytes] = self.local[local_bytes]
        else:
            self.want_local[local_bytes] = self.gm[gm_bytes]


def rows(start, count, length, stride):
    return start + stride * np.arange(count)[:, None] + np.arange(length)


def whole_blocks(length):
    return -(-length // 32) * 32


@given(types, st.sampled_from(["COUNT_IN", "COUNT_OUT"]), blocks, st.integers(0, 9), blocks)
def test_count(ctype, form, length, skipped, local_at):
    memories, width = Memories(ctype), WIDTHS[ctype]
    memories.expect(form, skipped * width + np.arange(length), local_at + np.arange(length))
    memories.check(form, [length // width], gm_at=skipped * width, local_at=local_at)


@given(types, st.sampled_from(["COUNT_IN", "COUNT_OUT"]), st.integers(1, 99))
def test_count_is_rounded_down_with_a_warning(ctype, form, count):
    memories, width = Memories(ctype), WIDTHS[ctype]
    kept = count * width // 32 * 32
    memories.expect(form, np.arange(kept), np.arange(kept))
    findings = findings_of(lambda: memories.launch(form, [count]))
    assert len(findings) == (kept != count * width)
    if findings:
        assert f"become {kept // width}" in assert_marked(findings, SOURCE, "copy-truncated", form).message
    np.testing.assert_array_equal(memories.gm, memories.want_gm)
    np.testing.assert_array_equal(memories.local, memories.want_local)


def check_bursts(memories, form, count, length, src_gap, dst_gap, gm_at, local_at):
    gm_gap, local_gap = (dst_gap, src_gap) if form.endswith("OUT") else (src_gap, dst_gap)
    memories.expect(
        form,
        rows(gm_at, count, 32 * length, 32 * (length + gm_gap)),
        rows(local_at, count, 32 * length, 32 * (length + local_gap)),
    )
    memories.check(form, [count, length, src_gap, dst_gap], gm_at=gm_at, local_at=local_at)


@pytest.mark.parametrize("form", [f"{kind}_{way}" for kind in ("BLOCKS", "ENHANCED", "RAW") for way in ("IN", "OUT")])
@given(types, st.integers(0, 6), st.integers(0, 5), gaps, gaps, st.integers(0, 9), blocks)
def test_bursts(form, ctype, count, length, src_gap, dst_gap, skipped, local_at):
    check_bursts(Memories(ctype), form, count, length, src_gap, dst_gap, skipped * WIDTHS[ctype], local_at)


@given(st.sampled_from(["BLOCKS_IN", "BLOCKS_OUT"]), st.integers(0, 6), st.integers(0, 5), gaps, gaps, gaps, blocks)
def test_bursts_between_gm_and_l1(form, count, length, src_gap, dst_gap, gm_at, local_at):
    check_bursts(Memories("half", "in_l1"), form, count, length, src_gap, dst_gap, gm_at, local_at)


@given(types, st.sampled_from(["BLOCKS_WITHIN", "RAW_WITHIN"]), st.integers(0, 6), st.integers(0, 5), gaps, gaps)
def test_bursts_within_ub(ctype, form, count, length, src_gap, dst_gap):
    memories = Memories(ctype)
    source = rows(64, count, 32 * length, 32 * (length + src_gap))
    memories.want_local[rows(4096, count, 32 * length, 32 * (length + dst_gap))] = memories.local[source]
    memories.check(form, [count, length, src_gap, dst_gap], local_at=4096, other_at=64)


@given(types, blocks, blocks)
def test_data_may_shift_down_within_ub(ctype, length, shift):
    memories = Memories(ctype)
    memories.want_local[:length] = memories.local[shift : shift + length]
    memories.check("COUNT_WITHIN", [length // WIDTHS[ctype]], other_at=shift)


@pytest.mark.parametrize("form", ["PAD_IN", "SHORT_PAD_IN", "REGISTER_PAD_IN", "RAW_PAD_IN"])
@given(st.data(), st.integers(0, 5), st.integers(0, 40), st.integers(0, 40), gaps, gaps)
def test_padded_load(form, data, count, elements, src_gap, dst_gap, gm_at):
    ctype = data.draw(short_types if form == "RAW_PAD_IN" else types)
    memories, width = Memories(ctype), WIDTHS[ctype]
    pads = st.integers(0, 32 // width)
    left, right = data.draw(st.just((0, 0)) | st.tuples(pads, pads))
    bits = 0 if width == 8 else 0x1234567B % 256**width
    length = elements * width
    padded = whole_blocks((left + elements + right) * width)
    for row, source in enumerate(rows(gm_at, count if elements else 0, length, length + src_gap)):
        values = memories.gm[source].view(f"u{width}")
        result = np.full(padded // width, bits if left or right else values[0], values.dtype)
        result[left : left + elements] = values
        memories.want_local[row * (padded + 32 * dst_gap) + np.arange(padded)] = result.view(np.uint8)
    memories.check(form, [count, length, src_gap, dst_gap, True, left, right, bits], gm_at=gm_at)


@pytest.mark.parametrize("form", ["PAD_OUT", "SHORT_PAD_OUT", "RAW_PAD_OUT"])
@given(st.data(), st.integers(0, 5), st.integers(0, 40), gaps, st.integers(0, 40), gaps)
def test_padded_store(form, data, count, elements, src_gap, dst_gap, gm_at):
    ctype = data.draw(short_types if form == "RAW_PAD_OUT" else types)
    memories, length = Memories(ctype), elements * WIDTHS[ctype]
    source = rows(0, count, length, whole_blocks(length) + 32 * src_gap)
    memories.expect(form, rows(gm_at, count, length, length + dst_gap), source)
    memories.check(form, [count, length, src_gap, dst_gap], gm_at=gm_at)


def draw_slices(data, counts, burst, width, unit):
    """SliceInfo for three dimensions, and the bytes that they pick. Dimension 0 moves in `unit` elements."""
    fields, picked, shape = [], [], []
    for dim, count in enumerate(counts):
        length, step = (32 * burst // width, unit) if dim == 0 else (1, 1)
        start, gap, spare = (step * data.draw(st.integers(0, 1 if step > 1 or dim else 5)) for _ in range(3))
        picked.append(rows(start, count, length, length + gap).ravel())
        shape.append(picked[-1][-1] + 1 + spare)
        fields += [start, picked[-1][-1], gap, 1 if dim else burst, shape[-1]]
    tensor = np.arange(np.prod(shape) * width).reshape(*shape[::-1], width)
    return fields + [0] * (15 - len(fields)), tensor[np.ix_(*picked[::-1])]


@pytest.mark.parametrize("form", ["SLICES_IN", "SLICES_OUT"])
@given(st.data(), short_types, st.lists(st.integers(1, 2), min_size=1, max_size=3), st.integers(1, 2))
def test_slices(form, data, ctype, counts, burst):
    memories, width = Memories(ctype), WIDTHS[ctype]
    local_fields, local_bytes = draw_slices(data, counts, burst, width, 32 // width)
    gm_fields, gm_bytes = draw_slices(data, counts, burst, width, 1)
    memories.expect(form, gm_bytes, local_bytes)
    memories.check(form, [len(counts), *local_fields, *gm_fields])


@pytest.mark.parametrize("kernel", [None, "in_l1"])
@given(short_types, st.integers(0, 2), st.integers(1, 5), st.integers(1, 40), gaps, st.integers(1, 2), gaps)
def test_nd_to_nz(kernel, ctype, matrices, height, columns, row_gap, row_step, strip_gap):
    ctype = "half" if kernel else ctype
    memories, width = Memories(ctype, kernel), WIDTHS[ctype]
    strips, strip_step = whole_blocks(columns * width) // 32, height * row_step + strip_gap
    src_step, dst_step = height * (columns + row_gap) + 1, strips * strip_step * 32 // width
    for matrix in range(matrices):
        source = rows(matrix * src_step * width, height, columns * width, (columns + row_gap) * width)
        padded = np.pad(memories.gm[source], ((0, 0), (0, 32 * strips - columns * width)))
        target = memories.want_local[matrix * dst_step * width :][: dst_step * width].reshape(strips, strip_step, 32)
        target[:, : height * row_step : row_step] = padded.reshape(height, strips, 32).swapaxes(0, 1)
    memories.check("ND_TO_NZ", [matrices, height, columns, src_step, columns + row_gap, strip_step, row_step, dst_step])


@given(st.sampled_from(["half", "float"]), st.integers(0, 2), st.integers(1, 6), st.integers(1, 3), gaps, gaps)
def test_nz_to_nd(ctype, matrices, height, strips, strip_gap, row_gap):
    memories, width = Memories(ctype), WIDTHS[ctype]
    source, target = memories.local.view(f"u{width}"), memories.want_gm.view(f"u{width}")
    strip_step, row_step = height + strip_gap, 16 * strips + row_gap
    for matrix in range(matrices):
        fractal = source[512 * matrix :][: strips * strip_step * 16].reshape(strips, strip_step, 16)[:, :height]
        target[rows(400 * matrix, height, 16 * strips, row_step)] = fractal.swapaxes(0, 1).reshape(height, -1)
    memories.check("NZ_TO_ND", [matrices, height, 16 * strips, 2, strip_step, row_step, 400])


def slices(local, gm):
    return [1, *local, *[0] * 10, *gm]


@pytest.mark.parametrize(
    ("form", "ctype", "faulty", "corrected", "words"),
    [
        ("BLOCKS_IN", "half", [4096, 0, 0, 0], [4095, 0, 0, 0], "blockCount"),
        ("BLOCKS_IN", "half", [1, 65537, 0, 0], [1, 1, 0, 0], "blockLen"),
        ("BLOCKS_OUT", "half", [2, 1, 0, 65536], [1, 1, 0, 65536], "dstStride"),
        ("BLOCKS_OUT", "half", [2, 1, -1, 0], [2, 1, 1, 0], "srcStride"),
        ("PAD_OUT", "float", [1, 6, 0, 0], [1, 8, 0, 0], "whole number of float"),
        ("PAD_OUT", "float", [1, 1 << 21, 0, 0], [1, 4, 0, 0], "blockLen"),
        ("PAD_IN", "float", [1, 4, 0, 0, 1, 0, 9], [1, 4, 0, 0, 1, 0, 8], "rightPadding"),
        ("PAD_IN", "int8_t", [1, 4, 0, 0, 1, 256, 0], [1, 4, 0, 0, 1, 32, 0], "leftPadding"),
        ("PAD_IN", "int64_t", [1, 8, 0, 0, 1, 0, 3, 7], [1, 8, 0, 0, 1, 0, 3, 0], "only with 0"),
        ("SHORT_PAD_IN", "half", [1, 65540, 0, 0], [1, 4, 0, 0], "blockLen"),
        ("ND_TO_NZ", "half", [1, 4, 32, 0, 32, 3, 1, 0], [1, 4, 32, 0, 32, 4, 1, 0], "twice"),
        ("ND_TO_NZ", "half", [1, 2, 48, 0, 48, 2, 4, 0], [1, 2, 48, 0, 48, 2, 3, 0], "twice"),
        ("ND_TO_NZ", "half", [2, 1, 16, 0, 16, 1, 1, 24], [2, 1, 16, 0, 16, 1, 1, 32], "dstNzMatrixStride"),
        ("ND_TO_NZ", "half", [1, 2, 16, 0, 65552, 1, 1, 0], [1, 2, 16, 0, 16, 1, 1, 0], "srcDValue"),
        ("NZ_TO_ND", "half", [1, 2, 24, 1, 2, 32, 1], [1, 2, 32, 1, 2, 32, 1], "multiple of 16"),
        (
            "SLICES_IN",
            "float",
            slices([0, 7, 0, 1, 8], [0, 8, 0, 1, 9]),
            slices([0, 7, 0, 1, 8], [1, 8, 0, 1, 9]),
            "fill",
        ),
        ("SLICES_IN", "float", slices([0, 7, 0, 1, 8], [0, 15, 0, 1, 16]), slices(*[[0, 15, 0, 1, 16]] * 2), "picks"),
        ("SLICES_OUT", "float", slices(*[[0, 16, 1, 1, 17]] * 2), slices(*[[0, 23, 8, 1, 24]] * 2), "gaps in UB"),
    ],
)
def test_bad_parameter(form, ctype, faulty, corrected, words):
    findings = findings_of(lambda: Memories(ctype).launch(form, faulty))
    assert words in assert_marked(findings, SOURCE, "bad-parameter", form).message
    assert Memories(ctype).launch(form, corrected).findings == []


@pytest.mark.parametrize(
    ("form", "code", "faulty", "corrected"),
    [
        ("COUNT_IN", "misaligned", {"gm_at": 2}, {"gm_at": 4}),
        ("COUNT_OUT", "misaligned", {"local_at": 16}, {"local_at": 32}),
        ("COUNT_OUT", "gm-out-of-bounds", {"gm_at": SIZE - 32}, {"gm_at": SIZE - 256}),
        ("COUNT_IN", "local-out-of-bounds", {"local_at": SIZE - 224}, {"local_at": SIZE - 256}),
        ("COUNT_WITHIN", "bad-parameter", {"local_at": 224}, {"local_at": 256}),
    ],
)
def test_bad_address(form, code, faulty, corrected):
    assert_marked(findings_of(lambda: Memories("float").launch(form, [64], **faulty)), SOURCE, code, form)
    assert Memories("float").launch(form, [64], **corrected).findings == []


def test_padded_copy_does_not_reach_l1():
    findings = findings_of(lambda: Memories("half", "in_l1").launch("PAD_IN", [1, 32]))
    assert "between GM and UB" in assert_marked(findings, SOURCE, "bad-parameter", "PAD_IN").message
