import re
import shutil
import textwrap

import pytest

from glasscore.chips import find_chip
from glasscore.toolchain import BuildError, BuildOptions, compile_object


@pytest.fixture
def write(tmp_path):
    def write(text, name="source.asc"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def options():
    return lambda soc="Ascend910B1", **chosen: BuildOptions(find_chip(soc), **chosen)


@pytest.fixture(params=["g++", "clang++"])
def each_compiler(request, monkeypatch):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    monkeypatch.setenv("CXX", request.param)


@pytest.fixture
def findings(write, options):
    """What compiling the text reports, whether it succeeds or not."""

    def findings(text, **chosen):
        try:
            return list(compile_object(write(text), options(**chosen)).warnings)
        except BuildError as error:
            return error.findings

    return findings


@pytest.fixture
def expect(findings):
    """Checks that each line ending in `// CODE: TEXT` gets that finding, and that no other line gets one."""

    def expect(text, **chosen):
        lines = enumerate(textwrap.dedent(text).lstrip("\n").splitlines(), 1)
        wanted = {number: mark.groups() for number, line in lines if (mark := re.search(r"// ([a-z-]+): (.*)", line))}
        found = {each.locations[0].line: each for each in findings(text, **chosen)}
        assert {line: each.code for line, each in found.items()} == {line: mark[0] for line, mark in wanted.items()}
        for line, (_, words) in wanted.items():
            assert words in f"{found[line].message}\n{found[line].help}"

    return expect
