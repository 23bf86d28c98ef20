"""Writes programs of cube calls for steps.cpp, and lays matrices out in fractals with NumPy."""

from pathlib import Path
from typing import NamedTuple

import ml_dtypes
import numpy as np
from harness import compile_kernels, findings_of
from hypothesis import Phase, settings

SOURCE = Path(__file__).with_name("steps.cpp")
A2_CHIP, A310B, A310P, A910 = "Ascend910B1", "Ascend310B1", "Ascend310P3", "Ascend910A"
TYPES = ["int4", "int8", "uint8", "float16", "bfloat16", "int32", "float32", "int16", "uint64"]
POSITIONS = {"A1": 1, "A2": 2, "B1": 3, "B2": 4, "C1": 5, "C2": 6, "CO1": 7, "VECCALC": 11, "C2PIPE2GM": 14}
STEPS = """End BarrierAll BarrierM Mmad Fixpipe CopyFromL0C CopyLocal Enhanced CopyIn CopyOut Load LoadFromGm
    LoadTransposed Img2Col Img2ColPro Img2ColV1 Fill Broadcast Scales Repeat Boundary Hf32 Matrices Scale Atomic"""
QUANT = {"NoQuant": 0, "F322F16": 1, "VREQ8": 8, "REQ8": 9, "VDEQF16": 10, "DEQF16": 11, "F322BF16": 16}
QUANT |= {"VQF322B8_PRE": 23, "QF322B8_PRE": 24}
FRACTAL = 512
FEW = settings(max_examples=10, phases=[Phase.generate])  # Shrinking a failure takes minutes
int4, bfloat16 = np.dtype(ml_dtypes.int4), np.dtype(ml_dtypes.bfloat16)


def bits_of(dtype):
    return 4 if dtype == int4 else 8 * np.dtype(dtype).itemsize


def lanes_of(dtype):
    return 256 // bits_of(dtype)


def sum_type(dtype):
    return np.int32 if bits_of(dtype) <= 8 else np.float32


def up(value, unit=16):
    return -(-value // unit) * unit


def small(rng, shape, dtype):
    """Whole numbers, so that every sum is exact."""
    return rng.integers(0 if dtype == np.uint8 else -7, 8, shape).astype(dtype)


def padded(matrix, rows, columns):
    result = np.zeros((up(matrix.shape[0], rows), up(matrix.shape[1], columns)), matrix.dtype)
    result[: matrix.shape[0], : matrix.shape[1]] = matrix
    return result


def tiles(matrix, rows, columns):
    whole = padded(matrix, rows, columns)
    return whole.reshape(-1, rows, whole.shape[1] // columns, columns)


def zz(matrix):
    return tiles(matrix, 16, lanes_of(matrix.dtype)).transpose(0, 2, 1, 3)


def zn(matrix):
    return tiles(matrix, lanes_of(matrix.dtype), 16).transpose(0, 2, 3, 1)


def nz(matrix, rows=16, columns=None):
    return tiles(matrix, rows, columns or lanes_of(matrix.dtype)).transpose(2, 0, 1, 3)


def bytes_of(array):
    if array.dtype != int4:
        return array.tobytes()
    nibbles = array.astype(np.int8).ravel() & 15
    return (nibbles[::2] | nibbles[1::2] << 4).tobytes()


class Tensor(NamedTuple):
    position: str
    address: int
    size: int  # In bytes
    dtype: np.dtype

    def after(self, skipped_bytes):
        return self._replace(address=self.address + skipped_bytes, size=self.size - skipped_bytes)


class Program:
    """Each call is followed by a barrier on every pipe, while `ordered` is true."""

    def __init__(self, soc=A2_CHIP):
        self.soc, self.ordered = soc, True
        self._words, self._input, self._used = [], bytearray(), {}

    def step(self, name, *fields):
        self._words.append(STEPS.split().index(name))
        for field in fields:
            self._words += [POSITIONS[field.position], *field[1:3]] if isinstance(field, Tensor) else [int(field)]
        if self.ordered:
            self._words.append(1)

    def move(self, name, tensor, *fields):
        self.step(name, TYPES.index(tensor.dtype.name), tensor, *fields)

    def convert(self, name, to, source, *fields):
        self.step(name, TYPES.index(np.dtype(to).name), TYPES.index(np.dtype(source).name), *fields)

    def set(self, name, first, second=0, third=0):
        self.step(name, first, second, third)

    def tensor(self, position, size, dtype):
        memory = "A1" if position in ("B1", "C1") else position
        address = self._used.get(memory, 0)
        self._used[memory] = address + up(size, 1024)
        return Tensor(position, address, up(size, 32), np.dtype(dtype))

    def in_gm(self, array):
        offset = len(self._input)
        data = bytes_of(array)
        self._input += data.ljust(up(len(data), FRACTAL), b"\0")
        return offset

    def put(self, array, position="A1", spare=0):
        """`spare` bytes after the array stay unwritten."""
        size = up(len(bytes_of(array)), 32)
        tensor = self.tensor(position, size + spare, array.dtype)
        self.move("CopyIn", tensor._replace(dtype=np.dtype(np.uint8)), self.in_gm(array), size)
        return tensor

    def load(self, dst, src, count, *, first=0, stride=1, gap=0, transpose=False, descend=False):
        name = "Load" if isinstance(src, Tensor) else "LoadFromGm"
        self.move(name, dst, src, first, count, stride, gap, transpose, descend)

    def to_l0(self, position, source):
        source = source if isinstance(source, Tensor) else self.put(source)
        target = self.tensor(position, up(source.size, FRACTAL), source.dtype)
        self.load(target, source, target.size // FRACTAL)
        return target

    def to_table(self, bias, dtype):
        table = self.tensor("C2", up(bias.size) * 4, dtype)
        staged = self.put(np.pad(bias, (0, up(bias.size, 32) - bias.size)), "C1")
        self.convert("CopyLocal", dtype, bias.dtype, table, staged, 1, up(bias.nbytes, 64) // 64, 0, 0)
        return table

    def mmad(self, left, right, m, n, k, *, sums=None, fresh=True, bias=None, table=False, flag=0, align_k=False):
        sums = sums or self.tensor("CO1", up(m) * up(n) * 4, sum_type(left.dtype))
        tail = [1, bias] if bias else [0]
        self.convert("Mmad", sums.dtype, left.dtype, sums, left, right, m, n, k, fresh, table, flag, align_k, *tail)
        return sums

    def product(self, a, b, **options):
        left, right = self.to_l0("A2", zz(a)), self.to_l0("B2", zn(b))
        return self.mmad(left, right, a.shape[0], b.shape[1], a.shape[1], **options)

    def fixpipe(self, sums, m, n, dtype=None, *, into=0, nd=True, quant="NoQuant", by_copy=False, **options):
        """`into` is a Tensor, or an offset in the output."""
        take = options.pop
        fields = [isinstance(into, Tensor), into, sums, m, n, take("src_stride", up(m)), take("stride", n)]
        fields += [QUANT[quant], take("relu", False), take("flag", 0), take("split", False), nd]
        if not by_copy:
            fields += [take("scale", 0), *take("matrices", (1, 0, 0))]
            fields += [1, take("scales")] if "scales" in options else [0]
        assert not options
        self.convert("CopyFromL0C" if by_copy else "Fixpipe", dtype or sums.dtype, sums.dtype, *fields)

    def enhanced(self, dst, src, bursts, length, *, gaps=(0, 0), mode=1, deq=0, value=0, store=2, relu=False, table=0):
        fields = [dst, src, bursts, length, *gaps, mode, deq, value, store, relu, table]
        self.convert("Enhanced", dst.dtype, src.dtype, *fields)

    def copy_out(self, tensor):
        self.move("CopyOut", tensor._replace(dtype=np.dtype(np.uint8)), 0, tensor.size)

    def _launch(self, output):
        kernel = compile_kernels(SOURCE, self.soc, strict=False).run_steps[1]
        return kernel(np.array([*self._words, 0]), np.frombuffer(bytes(self._input) + bytes(32), np.uint8), output)

    def run(self, shape, dtype, start=-1):
        output = np.full(shape, start).astype(dtype)
        # The 310B's copies into L1 are a warning, since the manual leaves them out.
        findings = findings_of(lambda: self._launch(output))
        tolerated = (A310B, "not-on-chip", "warning")
        unexpected = [each for each in findings if (self.soc, each.code, each.severity) != tolerated]
        assert not unexpected, unexpected
        return output

    def findings(self):
        return findings_of(lambda: self._launch(np.zeros(1 << 18, np.uint8)))

    def result(self, sums, m, n):
        """Runs the program, with the sums moved out in the way that its chip has."""
        if self.soc in (A2_CHIP, A310B):
            self.fixpipe(sums, m, n)
            return self.run((m, n), sums.dtype)
        staged = self.tensor("VECCALC", up(m) * up(n) * sums.dtype.itemsize, sums.dtype)
        self.enhanced(staged, sums, 1, up(m) * up(n) // 256)
        self.copy_out(staged)
        return np.hstack(self.run((up(n) // 16, up(m), 16), sums.dtype))[:m, :n]

    def read_left(self, left, m, k, **options):
        """Runs the program, and reads an m x k matrix in L0A by multiplying it with the identity."""
        identity = self.to_l0("B2", zn(np.eye(k).astype(left.dtype)))
        return self.result(self.mmad(left, identity, m, k, k, **options), m, k)

    def read_right(self, right, k, n):
        identity = self.to_l0("A2", zz(np.eye(k).astype(right.dtype)))
        return self.result(self.mmad(identity, right, k, n, k), k, n)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual.astype(np.float64), expected.astype(np.float64))


def assert_finds(program, code, words, severity="error"):
    findings = program.findings()
    matching = [each for each in findings if (each.code, each.severity) == (code, severity)]
    assert any(words in f"{each.message}; {each.help}" for each in matching), findings
