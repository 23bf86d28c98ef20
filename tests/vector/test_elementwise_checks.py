"""Overlap, ranges and definedness, each against a model that works byte by byte."""

import numpy as np
import pytest
from harness import findings_of
from hypothesis import given, settings
from hypothesis import strategies as st
from vector.elementwise_cases import case_of
from vector.rounding import MODES
from vector.workbench import PLAIN, ZONE_BYTES, Form, Kind, Operand, forms, random_image

ZEROS = random_image(0)


def codes(case, image, *arguments, **options):
    return [finding.code for finding in findings_of(lambda: case.run(image, *arguments, **options)[0])]


def nearby(blocks):
    return st.builds(
        Operand, st.sampled_from([0, 32, 64, 256, 512]), st.sampled_from(blocks), st.sampled_from([8, 0, 1, 4, 16])
    )


@settings(max_examples=200)
@given(form=forms(64), dst=nearby([1, 2]), src=nearby([1, 0, 2]))
def test_overlap_is_reported_exactly_when_the_manual_forbids_it(form, dst, src):
    repeat = form.places(64) // 64
    written, read = dst.elements(form, 64, np.float32), src.elements(form, 64, np.float32)
    forbidden = False
    for index in set(repeat):
        now, earlier, sources = written[repeat == index], written[repeat < index], read[repeat == index]
        forbidden |= np.isin(sources, earlier).any() or (
            np.isin(sources, now).any() and not np.array_equal(sources, now)
        )
    assert codes(case_of("Abs", "float"), ZEROS, form, [dst, src]) == ["bad-parameter"] * int(forbidden)


@pytest.mark.parametrize(
    ("case", "form", "operands", "extras", "expected"),
    [
        (("Add", "float"), Form(Kind.LEADING, 128), PLAIN, [], "mask is 128"),
        (("Add", "float"), Form(Kind.LEADING, 64, 256), PLAIN, [], "repeatTime"),
        (("Add", "float"), Form(Kind.COUNT, -1), PLAIN, [], "count"),
        (("Add", "float"), Form(Kind.COUNTER_OUTSIDE, -1), PLAIN, [], "counter mode"),
        (("Add", "float"), Form(Kind.LEADING, 64), [Operand(0, stride=264), *PLAIN[1:]], [], "repeat stride"),
        (("Add", "float"), Form(Kind.LEADING, 64), [Operand(0, block=0), *PLAIN[1:]], [], "block stride"),
        (("Add", "float"), Form(Kind.LEADING, 64, 2), [Operand(0, stride=0)] * 2 + PLAIN[2:], [], "earlier repeat"),
        (
            ("Div", "float"),
            Form(Kind.LEADING, 64, 2),
            [Operand(0, stride=0), PLAIN[1], Operand(0, stride=0)],
            [],
            "earlier repeat",
        ),
        (("Cast", "float", "half"), Form(Kind.COUNT, 256), [PLAIN[0]] * 2, [], "earlier repeat"),
        (("Cast", "half", "float"), Form(Kind.COUNT, 256), [PLAIN[0]] * 2, [], None),
        (("Cast", "float", "half"), Form(Kind.COUNT, 256), [PLAIN[0], Operand(512)], [], None),
        (("Cast", "int4b_t", "half"), Form(Kind.COUNT, 3), PLAIN, [], "half of a byte"),
        (("ShiftLeft", "int16_t"), Form(Kind.COUNT, 8), PLAIN, [17], "scalarValue"),
        (("Compare", "uint8_t", "float"), Form(Kind.COUNT, 100), PLAIN, [], "whole repeats"),
        (("Select", "float"), Form(Kind.COUNT, 64), PLAIN, [0, 1], "selMode"),
    ],
)
def test_bad_parameters(case, form, operands, extras, expected):
    found = findings_of(lambda: case_of(*case).run(ZEROS, form, operands, extras)[0])
    assert [(finding.code, expected in finding.message) for finding in found] == (
        [("bad-parameter", True)] if expected else []
    )


@pytest.mark.parametrize(
    ("case", "mode"),
    [
        (("Cast", "int32_t", "float"), MODES.index("CAST_NONE")),
        (("Cast", "float", "half"), MODES.index("CAST_RINT")),
        (("Compare", "uint8_t", "int32_t"), 0),
    ],
)
def test_a_mode_that_the_chip_lacks(case, mode):
    assert codes(case_of(*case), ZEROS, Form(Kind.COUNT, 64), PLAIN, [0, mode]) == ["not-on-chip"]


# The first block of src0 is never written; `others` is every byte of src1 and of selMask.
@pytest.mark.parametrize(
    ("case", "extras", "others", "probe", "spoilt"),
    [
        (("Add", "float"), [], 0, 28, True),
        (("Add", "float"), [], 0, 32, False),
        (("MulAddDst", "float", "half"), [], 0, 60, True),
        (("MulAddDst", "float", "half"), [], 0, 64, False),
        (("Cast", "int4b_t", "half"), [], 0, 7, True),
        (("Cast", "int4b_t", "half"), [], 0, 8, False),
        (("Muls", "float"), [0], 0, 0, True),  # Junk may be NaN
        (("Muls", "int32_t"), [0], 0, 0, False),
        (("Muls", "int32_t"), [2], 0, 0, True),
        (("Mul", "int16_t"), [], 0, 0, False),
        (("Mul", "int16_t"), [], 1, 0, True),
        (("Mul", "half"), [], 0, 0, True),
        (("Mul", "half", "half", "a310b"), [], 0, 0, False),  # NaN saturates to 0
        (("And", "uint16_t"), [], 0, 0, False),
        (("And", "uint16_t"), [], 1, 0, True),
        (("Or", "uint16_t"), [], 0xFF, 0, False),
        (("Or", "uint16_t"), [], 0xFE, 0, True),
        (("ShiftRight", "uint16_t"), [8], 0, 1, False),
        (("ShiftRight", "int16_t"), [8], 0, 1, True),
        (("Compare", "uint8_t", "half"), [], 0, 1, True),
        (("Compare", "uint8_t", "half"), [], 0, 2, False),
        (("Select", "float"), [0, 2], 0xFE, 0, False),
        (("Select", "float"), [0, 2], 0xFE, 4, True),
        (("SelectScalar", "half"), [0, 1], 0, 0, False),
        (("CastDeq", "int8_t", "int16_t"), [], 0, 15, True),
        (("CastDeq", "int8_t", "int16_t"), [], 0, 32, False),
    ],
)
def test_junk_reaches_only_the_lanes_that_depend_on_it(case, extras, others, probe, spoilt):
    image = ZEROS.copy()
    image[2 * ZONE_BYTES :] = others
    found = codes(
        case_of(*case), image, Form(Kind.COUNT, 128), PLAIN, extras, junk=(ZONE_BYTES, ZONE_BYTES + 32), probe=probe
    )
    assert found == ["uninitialized"] * spoilt


@pytest.mark.parametrize(
    ("case", "form", "zone", "probe", "spoilt"),
    [
        (("Add", "float"), Form(Kind.BITS, 0xFF00), 1, 0, False),
        (("Add", "float"), Form(Kind.LEADING, 1), 0, 0, False),
        (("Add", "float"), Form(Kind.LEADING, 1), 0, 4, True),
        (("Axpy", "float"), Form(Kind.COUNT, 64), 0, 0, True),
        (("Select", "float"), Form(Kind.COUNT, 512), 3, 255 * 4, True),
        (("Select", "float"), Form(Kind.COUNT, 512), 3, 256 * 4, False),
    ],
)
def test_junk_in_masked_lanes_accumulators_and_selection_bits(case, form, zone, probe, spoilt):
    junk = (zone * ZONE_BYTES, zone * ZONE_BYTES + 32)
    assert codes(case_of(*case), ZEROS, form, PLAIN, [0, 2], junk=junk, probe=probe) == ["uninitialized"] * spoilt
