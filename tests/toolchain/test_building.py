"""The cache, and bad input."""

import contextlib
import os
import resource
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from glasscore.toolchain import BuildError, build_program, compile_object, probe_compiler

PRINTS_VALUE = '#include <stdio.h>\n#include "value.h"\nint main() { printf("%d", VALUE); }\n'
BUILD = """
import sys
from glasscore.chips import find_chip
from glasscore.toolchain import BuildOptions, build_program
build_program(sys.argv[1:], BuildOptions(find_chip("Ascend910B1")))
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GLASSCORE_CACHE_DIR", str(tmp_path / "cache"))


def output_of(artifact):
    return subprocess.run([artifact.path], capture_output=True, check=True).stdout.decode()


def refusal_of(action):
    with pytest.raises(BuildError) as raised:
        action()
    (finding,) = raised.value.findings
    return finding


def test_a_cached_build_starts_no_process_and_sees_every_change(write, options, monkeypatch):
    source, header = write(PRINTS_VALUE), write("#define VALUE 1", "far/value.h")
    chosen = options(include_dirs=[header.parent.with_name("near"), header.parent])
    assert output_of(build_program([source], chosen)) == "1"
    os.utime(header)
    with monkeypatch.context() as patch:
        patch.delattr(subprocess, "Popen")
        assert build_program([source], chosen).cached

    times = header.stat()
    header.write_text("#define VALUE 2")
    os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert output_of(build_program([source], chosen)) == "2"
    write("#define VALUE 3", "near/value.h")
    assert output_of(build_program([source], chosen)) == "3"
    write("#define VALUE 4", "value.h")
    assert output_of(build_program([source], chosen)) == "4"


def test_every_option_is_part_of_the_key(write, options, monkeypatch):
    source = write("#if __has_include(<optional.h>)\n#endif\n")
    variants = [
        {},
        {"soc": "310B4"},
        {"defines": {"A": None}},
        {"auto_sync": False},
        {"cpu_debug": True},
        {"debug": True},
    ]
    assert not any(compile_object(source, options(**variant)).cached for variant in variants)
    assert compile_object(source, options()).cached
    write("", "optional.h")
    assert not compile_object(source, options()).cached
    monkeypatch.setenv("CPATH", str(source.parent))
    assert not compile_object(source, options()).cached


@pytest.mark.parametrize("pattern", ["*.entry", "*.o", "?" * 32])
def test_a_damaged_cache_is_rebuilt(write, options, tmp_path, pattern):
    source = write('extern "C" int puts(const char*); int main() { puts("ok"); }')
    build_program([source], options())
    damaged = list((tmp_path / "cache").rglob(pattern))
    assert damaged
    for path in damaged:
        path.write_bytes(path.read_bytes()[:100])
    assert output_of(build_program([source], options())) == "ok\n"


def test_concurrent_builds_agree(write, options):
    write("#define VALUE 1", "value.h")
    source = write(PRINTS_VALUE)
    with ThreadPoolExecutor(3) as pool:
        built = list(pool.map(lambda _: build_program([source], options()), range(3)))
    assert [output_of(each) for each in built] == ["1"] * 3


@pytest.mark.usefixtures("each_compiler")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_source_as_people_save_it(tmp_path, options, encoding):
    folder = tmp_path / "我的 算子, $x"
    (folder / "src").mkdir(parents=True)
    # In GBK, the last byte of 誠 is a backslash.
    header = '#pragma once\n// 誠\n#define TEXT "加法誠"\n'
    main = '#include "../头 文件.h"\nextern "C" int printf(const char*, ...);\n'
    main += 'int main() { printf("%s %s:%d", TEXT, __FILE__, __LINE__); }\n'
    source = folder / "src" / "加 法.asc"
    for path, text in ((folder / "头 文件.h", header), (source, main)):
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert output_of(build_program([source], options())) == f"加法誠 {source}:3"
    source.write_bytes((main + "int a = b;\n").encode(encoding))
    (where,) = refusal_of(lambda: build_program([source], options())).locations
    assert (where.file, where.line) == (str(source), 4)


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "no file named"), (b"\x7fELF\0\0", "not a text file"), (b" " * (9 << 20), "8 MiB")],
    ids=["missing", "binary", "huge"],
)
def test_a_file_that_is_no_source(tmp_path, options, content, words):
    source = tmp_path / "source.asc"
    if content:
        source.write_bytes(content)
    finding = refusal_of(lambda: build_program([source], options()))
    assert (finding.code, words in finding.message) == ("usage", True)


def test_link_errors(write, options):
    assert "no main()" in refusal_of(lambda: build_program([write("int a;")], options())).message
    finding = refusal_of(lambda: build_program([write("void add_do(int);\nint main() { add_do(1); }")], options()))
    assert (finding.message, finding.locations[0].line) == ("'add_do(int)' is declared but never defined", 2)


def test_a_missing_compiler(write, options, monkeypatch):
    assert probe_compiler().problems == ()
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert refusal_of(lambda: build_program([write("")], options())).code == "environment"
    assert "no-such-compiler" in probe_compiler().problems[0]


def test_a_cache_that_cannot_be_written(write, options, monkeypatch):
    monkeypatch.setenv("GLASSCORE_CACHE_DIR", str(write("", "file") / "cache"))
    finding = refusal_of(lambda: compile_object(write(""), options()))
    assert (finding.code, "GLASSCORE_CACHE_DIR" in finding.help) == ("environment", True)


def test_a_full_disk(write, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    source = write("char big[1 << 20] = {1}; int main() {}")
    done = subprocess.run([sys.executable, "-c", BUILD, source], capture_output=True, text=True, preexec_fn=limit)
    assert "error[environment]: the disk is full" in done.stderr
    assert not list(tmp_path.rglob("*.entry"))


def test_an_interrupt_leaves_no_process_and_no_file(write, tmp_path):
    mark, scratch = tmp_path / "pid", tmp_path / "scratch"
    scratch.mkdir()
    slow = write(f'#!/bin/sh\nsleep 60 &\necho $! > "{mark}.$$"\nmv "{mark}.$$" "{mark}"\nwait\n', "slow-compiler")
    slow.chmod(0o755)
    environment = {**os.environ, "CXX": str(slow), "TMPDIR": str(scratch)}
    command = [sys.executable, "-c", BUILD, write("", "a.asc"), write("", "b.asc")]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as build:
        while not mark.exists() and build.poll() is None:
            time.sleep(0.02)
        build.send_signal(signal.SIGINT)
        build.wait(30)
    with contextlib.suppress(ProcessLookupError), os.fdopen(os.pidfd_open(int(mark.read_text())), "rb") as sleeper:
        assert select.select([sleeper], [], [], 20)[0]  # A killed process takes a moment to end
    assert not list(scratch.iterdir())
