import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vector.elementwise_cases import cases
from vector.workbench import (
    PLAIN,
    ZONE_BYTES,
    Form,
    Kind,
    assert_image,
    destinations,
    forms,
    random_image,
    sources,
    width_of,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
COMPARISONS = [np.less, np.greater, np.equal, np.less_equal, np.greater_equal, np.not_equal]  # In CMPMODE's order
WITH_OWN_MASK = (Kind.COUNT, Kind.LEADING, Kind.BITS, Kind.COUNTER_INSIDE)


@pytest.mark.parametrize("case", cases("COMPARE", "COMPARE_SCALAR"), ids=str)
@settings(max_examples=15)
@given(data=st.data(), src0=sources(1), src1=sources(2), mode=st.integers(0, 5), seed=st.integers(0, 2**32))
def test_compare(case, data, src0, src1, mode, seed):
    dtype = case.dtypes[1]
    width = width_of(dtype)
    form = data.draw(forms(width))
    if form.kind == Kind.COUNT:
        form = Form(Kind.COUNT, form.mask // width * width)
    mode = 2 if (case.source, case.family) == ("int32_t", "a2") else mode
    image = random_image(seed, np.uint8, dtype, dtype)
    _, after = case.run(image, form, [PLAIN[0], src0, src1], [dtype.type(2), mode])

    repeats = -(-form.mask // width) if form.counts else form.repeats
    if case.family == "a2" and form.kind != Kind.COUNT:
        form = Form(Kind.LEADING, width, repeats)  # The mask has no effect there
    a, b = (image.view(dtype)[operand.elements(form, width, dtype)] for operand in (src0, src1))
    bits = np.zeros(repeats * width if a.size else 0, bool)
    bits[form.places(width)] = COMPARISONS[mode](a, b if case.shape == "COMPARE" else 2)
    assert_image(after, image, np.arange(bits.size // 8), np.packbits(bits, bitorder="little"))


@pytest.mark.parametrize("case", cases("SELECT", "SELECT_SCALAR"), ids=str)
@settings(max_examples=30)
@given(data=st.data(), dst=destinations(), src0=sources(1), src1=sources(2), mode=st.sampled_from([2, 0]))
def test_select(case, data, dst, src0, src1, mode):
    dtype = case.dtypes[0]
    width = width_of(dtype)
    form = data.draw(forms(width))
    mode = 1 if case.shape == "SELECT_SCALAR" else mode
    image = random_image(0, dtype, dtype, dtype, np.uint8)
    _, after = case.run(image, form, [dst, src0, src1, PLAIN[3]], [dtype.type(-7), mode])

    bits = np.unpackbits(image[3 * ZONE_BYTES :], bitorder="little")[form.places(width) % (2**20 if mode else width)]
    a, b = (image.view(dtype)[operand.elements(form, width, dtype)] for operand in (src0, src1))
    assert_image(after, image, dst.elements(form, width, dtype), np.where(bits, a, dtype.type(-7) if mode == 1 else b))


@pytest.mark.parametrize("case", cases("DUPLICATE", "INDEX"), ids=str)
@settings(max_examples=10)
@given(data=st.data(), dst=destinations(), first=st.integers(0, 3000))
def test_duplicate_and_create_vec_index(case, data, dst, first):
    dtype = case.dtypes[0]
    width = width_of(dtype)
    form = data.draw(forms(width, WITH_OWN_MASK) if case.shape == "INDEX" else forms(width))
    image = random_image(0, dtype)
    _, after = case.run(image, form, [dst], [dtype.type(first)])
    values = float(dtype.type(first)) + form.places(width) * (case.shape == "INDEX")
    assert_image(after, image, dst.elements(form, width, dtype), values.astype(dtype))


@pytest.mark.parametrize("case", cases("COPY"), ids=str)
@settings(max_examples=10)
@given(data=st.data(), dst=destinations(), src=sources(1))
def test_copy(case, data, dst, src):
    dtype = np.dtype(f"u{case.dtypes[0].itemsize}")
    width = width_of(dtype)
    form = data.draw(forms(width, tuple(Kind)[1:]))
    image = random_image(0, dtype, dtype)
    _, after = case.run(image, form, [dst, src])

    expected, per_block = image.view(dtype).copy(), width // 8
    # In counter mode the count is that of each repeat, however many blocks that makes.
    lanes = np.arange(form.mask) if form.counts else Form(form.kind, form.mask).places(width)
    for repeat in range(form.repeats):
        to, source = (
            (o.address // 32 + repeat * o.stride + lanes // per_block * o.block) * per_block for o in (dst, src)
        )
        expected[to + lanes % per_block] = image.view(dtype)[source + lanes % per_block]
    np.testing.assert_array_equal(after.view(dtype), expected)
