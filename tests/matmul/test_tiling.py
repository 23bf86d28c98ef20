"""The host's tilings meet the manual's constraints, and spread the work."""

import subprocess
from types import SimpleNamespace

import numpy as np
from harness import ROOT, run_program
from matmul.stage import FIELDS, HERE

BYTES = {0: 4, 1: 2, 2: 1}  # By matmul_tiling::DataType


def choose(requests):
    run = run_program(HERE / "tilings.cpp", input="\n".join(" ".join(map(str, each)) for each in requests))
    chip, *lines = ([int(word) for word in line.split()] for line in run.stdout.splitlines())
    tilings = [None if line == [-1] else SimpleNamespace(**dict(zip(FIELDS, line, strict=True))) for line in lines]
    return run, chip, tilings


def parts(length, part):
    return -(-length // part)


def test_tilings_meet_the_manuals_constraints():
    rng = np.random.default_rng(0)
    shapes = (2 ** rng.uniform(0, 14, (200, 3))).astype(int)
    requests = [(*shape, rng.choice([1, 7, 48]), rng.integers(3), -1, -1, rng.integers(3)) for shape in shapes]
    run, chip, tilings = choose(requests)
    assert (run.codes, chip) == ([], [24, 48, 3, 512 << 10, 128 << 10, 192 << 10])
    for (m, n, k, cores, dtype, _, _, order), t in zip(requests, tilings, strict=True):
        size = BYTES[dtype]
        assert (t.M, t.N, t.Ka, t.Kb, t.singleCoreK, t.iterateOrder) == (m, n, k, k, k, order == 2)
        assert t.usedCoreNum == parts(m, t.singleCoreM) * parts(n, t.singleCoreN) <= cores
        assert t.baseM % 16 == t.baseN % 16 == t.baseK % 16 == 0
        assert max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * size <= 64 << 10
        assert t.baseM * t.baseN * 4 * t.dbL0C <= 128 << 10
        assert t.baseN <= 256
        assert t.depthA1 / (t.stepM * t.stepKa) in (1, 2)
        assert t.depthB1 / (t.stepN * t.stepKb) in (1, 2)
        assert (t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * size + 4 * t.baseN <= 512 << 10
        a_rounds, b_rounds = (parts(k, t.baseK * step) for step in (t.stepKa, t.stepKb))
        assert 1 in (a_rounds, t.stepM)
        assert 1 in (b_rounds, t.stepN)
        assert max(a_rounds, b_rounds) % min(a_rounds, b_rounds) == 0


def test_large_products_fill_the_chip_and_fixed_tiles_leave_no_tail():
    _, _, (large, fixed) = choose([(8192, 8192, 8192, 24, 1, -1, -1, 0), (1024, 640, 256, 2, 1, 256, 128, 1)])
    assert (large.usedCoreNum, large.baseM * large.baseN, large.dbL0A, large.dbL0B) == (24, 128 * 256, 2, 2)
    assert (fixed.singleCoreM, fixed.singleCoreN, fixed.baseM, fixed.baseN) == (512, 640, 256, 128)


def test_an_impossible_request_says_why():
    run, _, tilings = choose([(1024, 1024, 64, 1, 1, 256, 256, 0)])
    (finding,) = run.record["findings"]
    assert (tilings, finding["severity"]) == ([None], "warning")
    assert "baseM * baseN is 256 * 256; L0C holds 32768" in finding["message"]


def test_the_host_headers_are_cxx11():
    flags = ["-std=c++11", "-D_GLIBCXX_USE_CXX11_ABI=0", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    subprocess.run(["g++", *flags, f"-I{ROOT}/device/include", HERE / "tilings.cpp"], check=True)
