import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vector.elementwise_cases import case_of, cases
from vector.rounding import MODES, converted, exact, to_floating, to_integer, whole
from vector.workbench import (
    PLAIN,
    ZONE_BYTES,
    Form,
    Kind,
    Operand,
    assert_image,
    destinations,
    forms,
    random_image,
    sources,
    width_of,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
CASTS = [case for case in cases("CAST") if "int4b_t" not in (case.result, case.source)]
SCALE = np.float16(0.01)


def cast(case, values, mode, flags):
    """Bit 0 of `flags` makes floats saturate, and bit 1 makes integers wrap."""
    result, source = case.dtypes
    values = exact(values)
    if result.kind in "iu":
        return to_integer(values, np.iinfo(result), mode, saturates=not flags & 2).astype(result)
    if result == source:
        return whole(values, mode).astype(result)
    if (case.source, case.result, case.family) == ("int32_t", "half", "a2"):
        values = values * SCALE
    return to_floating(values, result, mode, result.itemsize == 2 and (flags & 1 == 1 or case.family != "a2"))


def check_cast(case, image, form, operands, mode, flags=0):
    result, source = case.dtypes
    width = width_of(result, source)
    _, after = case.run(image, form, operands, [0, MODES.index(mode), SCALE, flags])
    values = image.view(source)[operands[1].elements(form, width, source)]
    assert_image(after, image, operands[0].elements(form, width, result), cast(case, values, mode, flags))


@pytest.mark.parametrize("case", CASTS, ids=str)
@settings(max_examples=10)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_cast_in_every_form(case, data, seed):
    form = data.draw(forms(width_of(*case.dtypes)))
    operands = [data.draw(destinations()), data.draw(sources(1))]
    check_cast(case, random_image(seed, *case.dtypes), form, operands, data.draw(st.sampled_from(case.modes)), seed % 4)


@pytest.mark.parametrize("case", CASTS, ids=str)
def test_cast_of_ties_and_limits_in_every_mode(case):
    source = case.dtypes[1]
    powers = np.array(
        [-149, -126, -25, -24, -15, -14, -1, 0, 1, 7, 8, 11, 12, 15, 16, 22, 23, 24, 25, 31, 35, 62, 63, 127]
    )
    nearby = [1 + sign * steps * 2.0**-digits for sign in (1, -1) for steps in (1, 3) for digits in (8, 9, 11, 12, 24)]
    edges = np.append(np.outer(2.0**powers, [1, 1.5, *nearby]), [0, np.inf, np.nan])
    values = np.concatenate([edges, -edges])
    if source.kind in "iu":
        values = to_integer(exact(values), np.iinfo(source))
    image = random_image(1, *case.dtypes)
    image[ZONE_BYTES:].view(source)[: values.size] = values.astype(source)
    for mode in case.modes:
        for flags in (0, 3):
            check_cast(case, image, Form(Kind.COUNT, ZONE_BYTES // 8), PLAIN, mode, flags)


@pytest.mark.parametrize("mode", MODES[:6])
@pytest.mark.parametrize("form", [Form(Kind.COUNT, 1030), Form(Kind.BITS, 0xC3F << 70 | 0x30F, 3)])
def test_int4_packs_two_lanes_into_a_byte(mode, form):
    packed = Operand(0, stride=2)
    pairs = form.places(128)[::2] // 2
    image = random_image(2, np.uint8, np.float16)
    _, after = case_of("Cast", "int4b_t", "half").run(image, form, [packed, PLAIN[1]], [0, MODES.index(mode)])
    halves = PLAIN[1].elements(form, 128, np.float16)
    numbers = to_integer(exact(image.view(np.float16)[halves]), ml_dtypes.iinfo(ml_dtypes.int4), mode)
    assert_image(after, image, pairs, (numbers[::2] & 15 | numbers[1::2] << 4).astype(np.uint8))

    _, back = case_of("Cast", "half", "int4b_t").run(after, form, [PLAIN[1], packed])
    assert_image(back, after, halves, numbers.astype(np.float16))


@pytest.mark.parametrize("case", cases("SCALED", "SCALED_SUM"), ids=str)
@settings(max_examples=15)
@given(form=forms(64), dst=destinations(), src0=sources(1), src1=sources(2), scale=st.floats(-2, 2, width=16))
def test_scaling_from_int32(case, form, dst, src0, src1, scale):
    image = random_image(3, np.float16, np.int32, np.int32)
    _, after = case.run(image, form, [dst, src0, src1], [np.float16(scale)])
    a, b = (image.view(np.int32)[operand.elements(form, 64, np.int32)] for operand in (src0, src1))
    values = exact(a) * scale if case.shape == "SCALED" else np.where(exact(a + b) * scale > 0, exact(a + b) * scale, 0)
    assert_image(after, image, dst.elements(form, 64, np.float16), converted(values, case.dtypes[0]))


@pytest.mark.parametrize("case", cases("QUANTIZE", "QUANTIZE_BY_TABLE"), ids=str)
@settings(max_examples=15)
@given(
    form=forms(128),
    dst=destinations(),
    src=sources(1),
    scale=st.sampled_from([0.25, 1, -3]),
    offset=st.integers(-256, 240),
)
def test_quantizing_fills_half_of_each_block(case, form, dst, src, scale, offset):
    by_table = case.shape == "QUANTIZE_BY_TABLE"
    image = random_image(4, np.uint8, np.int16)
    _, after = case.run(image, form, [dst, src, *PLAIN[2:]], [np.float32(scale), offset])
    after[3 * ZONE_BYTES :] = 0  # The table
    lane = form.places(128) % 16 * by_table
    values = np.clip(
        np.rint(image.view(np.int16)[src.elements(form, 128, np.int16)] * (float(scale) * (lane + 1))), -256, 255
    )
    block, within = divmod(dst.elements(form, 128, np.int16), 16)
    assert_image(after, image, 32 * block + 16 * by_table + within, converted(values + offset + lane, case.dtypes[0]))
