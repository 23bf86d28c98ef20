"""Runs the faulty example and the fix of every page of `glasscore explain`."""

import re
from dataclasses import replace

import pytest
from harness import ROOT, findings_of

import glasscore
from glasscore.cli import main
from glasscore.findings.explain import all_pages
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import run_program
from glasscore.toolchain import build_program

PAGES = {code: page for code, page in all_pages().items() if page.example}
REFUSED = ("compile-error", "not-on-chip", "unsupported")
PRELUDE = """
#include <math.h>
#include <string.h>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
"""
DEFAULT_HOST = "\nvoid host(aclrtStream stream, uint8_t* x, uint8_t* y) { example<<<1, nullptr, stream>>>(x, y); }"
MAIN = """
int main(int, char** argv)
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtStream stream;
    aclrtCreateStream(&stream);
    uint8_t *x, *y;
    aclrtMalloc((void**)&x, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(x, 1024, 0, 1024);
    DISPATCH
    aclrtSynchronizeStream(stream);
    aclrtFree(x);
    aclrtFree(y);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    return aclFinalize();
}
"""


def name_of(kind, code):
    return f"{kind}_{code.replace('-', '_')}"


@pytest.fixture(scope="module")
def run_example(tmp_path_factory):
    """One program holds every example that compiles."""
    examples = {name_of("fixed", code): page.fixed for code, page in PAGES.items()}
    examples |= {name_of("faulty", code): page.faulty for code, page in PAGES.items() if code not in REFUSED}
    text, dispatch = PRELUDE, ""
    for name, example in examples.items():
        text += f"namespace {name} {{\n{example}{'' if 'void host(' in example else DEFAULT_HOST}\n}}\n"
        dispatch += f'if (strcmp(argv[1], "{name}") == 0) {name}::host(stream, x, y);\n'
    source = tmp_path_factory.mktemp("explain") / "examples.asc"
    source.write_text(text + MAIN.replace("DISPATCH", dispatch))
    options = RunOptions(timeout=60)
    program = build_program([source], options.for_build())
    return lambda name: run_program(
        [str(program.path), name], replace(options, timeout=0.2) if name == "faulty_timeout" else options
    )


@pytest.mark.parametrize("code", [code for code in PAGES if code not in REFUSED])
def test_the_faulty_example_gives_its_finding(run_example, code):
    findings = run_example(name_of("faulty", code)).findings
    assert {finding.code for finding in findings if finding.severity != "note"} == {code}


@pytest.mark.parametrize("code", REFUSED)
def test_the_faulty_example_is_refused(tmp_path, code):
    source = tmp_path / "example.asc"
    source.write_text(PRELUDE + PAGES[code].faulty)
    assert {finding.code for finding in findings_of(lambda: glasscore.compile(source))} == {code}


@pytest.mark.parametrize("code", PAGES)
def test_the_fix_is_clean(run_example, code):
    outcome = run_example(name_of("fixed", code))
    assert (outcome.findings, outcome.exit_code, len(outcome.launches)) == ([], 0, 1)


def test_every_code_that_the_runtime_reports_has_a_page():
    text = "".join(path.read_text() for path in (ROOT / "device").rglob("*") if path.suffix in (".h", ".cpp"))
    codes = set(re.findall(r'(?:\bReport|Fatal|[fF]indings_?\.Add)\(\s*"([a-z-]+)"', text))
    assert "misaligned" in codes
    assert codes - set(all_pages()) == set()


def test_the_docs_list_every_code():
    table = (ROOT / "docs" / "findings.md").read_text().partition("## Codes")[2].partition("\n## ")[0]
    listed = re.findall(r"^\| `([a-z-]+)` \|", table, re.MULTILINE)
    assert sorted(listed) == sorted(all_pages())


def test_the_command_prints_the_rule_the_example_and_the_fix(capsys):
    assert main(["explain", "Pipe-Race"]) == 0
    _, example, fix = re.split("A faulty example:|The fix:", capsys.readouterr().out)
    assert "SetFlag" not in example
    assert "+    SetFlag<HardEvent::V_MTE3>" in fix


def test_an_unknown_code_names_the_nearest(capsys):
    assert main(["explain", "pipe_race"]) == 2
    assert "the nearest is pipe-race" in capsys.readouterr().err
