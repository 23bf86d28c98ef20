import numpy as np
import pytest
from cube.steps import (
    A2_CHIP,
    A310P,
    A910,
    FEW,
    FRACTAL,
    Program,
    assert_finds,
    assert_same,
    bfloat16,
    bits_of,
    bytes_of,
    int4,
    lanes_of,
    nz,
    padded,
    small,
    tiles,
    up,
    zn,
    zz,
)
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

SIDES = st.integers(2, 70)


def matrix_of(rows, columns, dtype=np.float16):
    return small(np.random.default_rng([rows, columns]), (rows, columns), dtype)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32])
@pytest.mark.parametrize("from_gm", [False, True])
def test_nz_becomes_zz_with_a_stride_or_with_a_gap(dtype, from_gm):
    matrix = matrix_of(40, 70, dtype)
    across, down = nz(matrix).shape[:2]
    for with_gap in (False, True):
        program = Program()
        source = program.in_gm(nz(matrix)) if from_gm else program.put(nz(matrix))
        left = program.tensor("A2", down * across * FRACTAL, dtype)
        for i in range(across if with_gap else down):
            if with_gap:
                program.load(left.after(i * FRACTAL), source, down, first=i * down, gap=across - 1)
            else:
                program.load(left.after(i * across * FRACTAL), source, across, first=i, stride=down)
        assert_same(program.read_left(left, 40, 70), matrix)


def test_load_from_gm_may_descend():
    fractals = np.arange(7 * 256, dtype=np.int16).reshape(7, 256)
    program = Program()
    target = program.tensor("A1", 4 * FRACTAL, np.int16)
    program.load(target, program.in_gm(fractals), 4, first=6, stride=2, descend=True)
    program.copy_out(target)
    assert_same(program.run((4, 256), np.int16), fractals[::-2])


@pytest.mark.parametrize(("soc", "dtype"), [(A2_CHIP, bfloat16), (A910, np.float16)])
def test_if_transpose_turns_zz_into_zn(soc, dtype):
    matrix = matrix_of(40, 50, dtype)
    program = Program(soc)
    right = program.tensor("B2", 12 * FRACTAL, dtype)
    program.load(right, program.put(zz(matrix)), 12, transpose=True)
    assert_same(program.read_right(right, 40, 50), matrix)


@pytest.mark.parametrize("dtype", [int4, np.int8, np.float16, np.float32])
@FEW
@given(k=SIDES, n=SIDES, descends=st.booleans())
def test_load_with_transpose_fills_l0b(dtype, k, n, descends):
    side = max(16, lanes_of(dtype))
    matrix = padded(matrix_of(k, n, dtype), side, side)
    down, across = len(matrix) // side, matrix.shape[1] // side
    squares = [zz(square) for band in tiles(matrix, side, side) for square in band.transpose(1, 0, 2)]
    program = Program()
    source = program.put(np.stack(squares[::-1] if descends else squares))
    right = program.tensor("B2", source.size, dtype)
    gaps = (0, across - 1) if bits_of(dtype) == 32 else (side // 16 - 1, 0)
    for band in range(down):
        first = len(squares) - 1 - band * across if descends else band * across
        program.move(
            "LoadTransposed", right.after(band * source.size // down), source, first, across, 1, *gaps, descends
        )
    assert_same(program.read_right(right, *matrix.shape), matrix)


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
def test_fill_leaves_its_gaps(dtype):
    expected = np.zeros((4, 5, lanes_of(dtype)), dtype)
    program = Program()
    target = program.put(expected)
    program.move("Fill", target, 4, 3, 2, element_bits(-3, dtype))
    program.copy_out(target)
    expected[:, :3] = -3
    assert_same(program.run(expected.shape, dtype), expected)


@pytest.mark.parametrize(("soc", "repeats", "blocks"), [(A2_CHIP, 2, 2), (A310P, 4, 0)])
def test_fill_of_l0_counts_fractals(soc, repeats, blocks):
    program = Program(soc)
    left = program.tensor("A2", 4 * FRACTAL, np.float16)
    program.move("Fill", left, repeats, blocks, 0, element_bits(2.5, np.float16))
    assert_same(program.read_left(left, 32, 32), np.full((32, 32), 2.5))


def element_bits(value, dtype):
    return int.from_bytes(bytes_of(np.array([value, 0]).astype(dtype)), "little")


class Image:
    """A feature map, and the matrix that a window unfolds it into. `pads` are left, right, top and bottom."""

    def __init__(self, dtype, size, channels, window=(1, 1), stride=(1, 1), dilation=(1, 1), pads=(0,) * 4, filler=0):
        pixels = matrix_of(size[0] * size[1], channels, dtype).reshape(*size, channels)
        starts = range(0, channels, lanes_of(dtype))
        self.planes = np.concatenate([pixels[..., at : at + starts.step].ravel() for at in starts])
        self.fields = [*pads, *size, *stride, *window, *dilation, element_bits(filler, dtype)]
        self.channels = channels

        framed = np.pad(pixels.astype(np.float64), [pads[2:], pads[:2], (0, 0)], constant_values=filler)
        spans = [step * (length - 1) + 1 for step, length in zip(dilation, window, strict=True)]
        self.fits = spans[0] <= framed.shape[0] and spans[1] <= framed.shape[1]
        if self.fits:
            seen = sliding_window_view(framed, spans, axis=(0, 1))
            seen = seen[:: stride[0], :: stride[1], :, :: dilation[0], :: dilation[1]].transpose(0, 1, 3, 4, 2)
            self.places_across = seen.shape[1]
            rows = seen.shape[0] * seen.shape[1]
            self.matrix = np.hstack([seen[..., at : at + starts.step].reshape(rows, -1) for at in starts])

    def load(self, program, rows, columns, *, position="A2", start=(0, 0), transpose=False, step="Img2Col"):
        target = program.tensor(position, 32768, self.planes.dtype)
        extents = [self.channels, start[0], rows, start[1], columns, transpose]
        program.move(step, target, program.put(self.planes), *self.fields, *extents)
        return target


def pairs(least, most):
    return st.tuples(st.integers(least, most), st.integers(least, most))


@pytest.mark.parametrize(
    ("soc", "dtype", "channels"),
    [
        (A2_CHIP, *kind)
        for kind in [(np.float16, 32), (np.float16, 4), (bfloat16, 24), (np.float32, 12), (np.int8, 48), (int4, 72)]
    ]
    + [(A310P, np.float16, 20)],
)
@FEW
@given(data=st.data(), size=pairs(1, 9), window=pairs(1, 3), stride=pairs(1, 3), dilation=pairs(1, 2))
def test_img2col(soc, dtype, channels, data, size, window, stride, dilation):
    pads = data.draw(pairs(0, 2)) + data.draw(pairs(0, 2))
    image = Image(dtype, size, channels, window, stride, dilation, pads, filler=-2)
    assume(image.fits and len(image.matrix) > 1)
    lanes = lanes_of(dtype)
    top = data.draw(st.integers(0, len(image.matrix) - 2))
    left = lanes * data.draw(st.integers(0, (image.matrix.shape[1] - 1) // lanes))
    expected = image.matrix[top : top + 48, left : left + 3 * lanes]
    program = Program(soc)
    step = "Img2Col" if dtype == int4 else data.draw(st.sampled_from(["Img2Col", "Img2ColPro"]))
    target = image.load(program, *expected.shape, start=(top, left), step=step)
    assert_same(program.read_left(target, *expected.shape), expected)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@FEW
@given(rows=SIDES, blocks=st.integers(1, 5))
def test_img2col_transposes(dtype, rows, blocks):
    image = Image(dtype, (1, rows), blocks * lanes_of(dtype))
    program = Program()
    right = image.load(program, *image.matrix.shape, position="B2")
    assert_same(program.read_right(right, *image.matrix.shape), image.matrix)
    program = Program()
    left = image.load(program, *image.matrix.shape, transpose=True)
    assert_same(program.read_left(left, *image.matrix.T.shape, align_k=True), image.matrix.T)


@pytest.mark.parametrize("along_k", [False, True])
def test_img2col_repeats(along_k):
    image = Image(np.float16, (8, 10), 80)
    chosen = np.r_[0:16, 32:48, 64:80]
    expected = image.matrix[:16, chosen] if along_k else image.matrix[chosen, :16]
    program = Program()
    program.set("Repeat", 2, 3, along_k)
    assert_same(program.read_left(image.load(program, 16, 16), *expected.shape), expected)


@pytest.mark.parametrize(("soc", "dtype"), [(A310P, np.float16), (A910, np.int8)])
@pytest.mark.parametrize("downwards", [False, True])
def test_first_version_of_img2col(soc, dtype, downwards):
    lanes = lanes_of(dtype)
    image = Image(dtype, (12, 13), 2 * lanes, (3, 2), (1, 2), (2, 1), (1, 0, 2, 1), filler=5)
    top, cell = image.places_across + 2, 4  # From place (1, 2) of the window, and its pixel (2, 0)
    expected = image.matrix[top : top + 48, cell * lanes : (cell + 3) * lanes]
    program = Program(soc)
    source, left = program.put(image.planes), program.tensor("A2", 9 * FRACTAL, dtype)
    for i in range(3):
        plane, pixel = divmod(cell + i * downwards, 6)
        y, x = divmod(top + 16 * i * (not downwards), image.places_across)
        fields = [plane, *divmod(pixel, 2), y - 2, 2 * x - 1, 3 if downwards else 1, downwards, 3]
        program.move("Img2ColV1", left.after(FRACTAL * i * (1 if downwards else 3)), source, *image.fields, *fields)
    assert_same(program.read_left(left, *expected.shape), expected)


@pytest.mark.parametrize(("rows", "clean"), [(10, True), (11, False)])
def test_img2col_follows_unwritten_pixels(rows, clean):
    image = Image(np.float16, (1, 16), 16)
    program = Program()
    source, left = program.put(image.planes[:160], spare=6 * 32), program.tensor("A2", FRACTAL, np.float16)
    program.move("Img2Col", left, source, *image.fields, 16, 0, 16, 0, 16, False)
    program.fixpipe(program.mmad(left, program.to_l0("B2", zn(matrix_of(16, 16))), 16, 16, 16), rows, 16)
    assert [each.code for each in program.findings()] == ([] if clean else ["uninitialized"])


@pytest.mark.parametrize(
    ("image", "extent", "options", "code", "words"),
    [
        (Image(np.float16, (4, 4), 19), (16, 16), {}, "bad-parameter", "channelSize is 19"),
        (Image(np.float16, (4, 4), 16, (5, 1)), (16, 16), {}, "bad-parameter", "filterH spans 5"),
        (Image(np.float16, (4, 4), 64), (16, 16), {"start": (0, 8)}, "bad-parameter", "kStartPt is 8"),
        (Image(np.float16, (4, 4), 64), (16, 24), {}, "bad-parameter", "kExtension is 24"),
        (Image(np.int8, (4, 4), 32), (16, 32), {"position": "B2"}, "bad-parameter", "only 16-bit and 32-bit"),
        (Image(np.float16, (4, 4), 16), (16, 16), {"position": "CO1"}, "bad-parameter", "at position CO1"),
        (Image(np.float16, (4, 4), 16), (65520, 65520), {}, "capacity-exceeded", "65536 bytes"),
    ],
)
def test_bad_img2col(image, extent, options, code, words):
    program = Program()
    image.load(program, *extent, **options)
    assert_finds(program, code, words)


def test_wrapping_at_the_boundary_is_unsupported():
    program = Program()
    program.set("Boundary", 1024)
    Image(np.float16, (8, 8), 16).load(program, 64, 16)
    assert_finds(program, "unsupported", "SetLoadDataBoundary")


@pytest.mark.parametrize(
    ("position", "dtype", "count", "options", "code", "words"),
    [
        ("A2", np.int8, 1, {"transpose": True}, "bad-parameter", "LoadDataWithTranspose"),
        ("A2", np.float16, 256, {}, "bad-parameter", "repeatTimes"),
        ("A2", np.float16, 2, {"gap": 1}, "local-out-of-bounds", "bytes 0 to 1535"),
        ("B2", np.float16, 2, {"descend": True}, "bad-parameter", "addrMode"),
        ("B1", np.float16, 1, {}, "bad-parameter", "L0A (A2) or L0B (B2), but it is at position B1"),
    ],
)
def test_bad_load(position, dtype, count, options, code, words):
    program = Program()
    program.load(program.tensor(position, 2 * FRACTAL, dtype), program.put(matrix_of(32, 32, dtype)), count, **options)
    assert_finds(program, code, words)


def test_transposed_fractals_must_not_overlap():
    program = Program()
    target = program.tensor("B2", up(4 * FRACTAL), np.int8)
    program.move("LoadTransposed", target, program.put(matrix_of(64, 32, np.int8)), 0, 2, 1, 0, 0, 0)
    assert_finds(program, "bad-parameter", "dstFracGap")
