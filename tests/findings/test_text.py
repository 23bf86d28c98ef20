from dataclasses import replace

import pytest

from glasscore.findings import Finding, Location, Status, render, review
from glasscore.runtime.record import decode_finding

SOURCE = "void f() {\n    Add(z, x, y, n);  // 加法\n\n    DataCopy(zGm, z, n);\n}\n"
RENDERED = """\
error[pipe-race]: MTE3 reads z early
 --> k.asc:4
  |
2 |     Add(z, x, y, n);  // 加法
  |     ---------------- V writes
...
4 |     DataCopy(zGm, z, n);
  |     ^^^^^^^^^^^^^^^^^^^^ MTE3 reads
  |
  = note: 1,024 times, first on block 0
  = help: add
              SetFlag();"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "k.asc"


def race(source, **changes):
    locations = [Location(str(source), 4, "MTE3 reads"), Location(str(source), 2, "V writes")]
    finding = Finding("pipe-race", "error", "MTE3 reads z early", "add\n    SetFlag();", locations, "block 0", 1024)
    return replace(finding, **changes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_finding_reads_the_same_however_the_source_was_saved(source, encoding, newline):
    source.write_bytes(SOURCE.replace("\n", newline).encode(encoding))
    assert render([race(source)]) == RENDERED


def test_control_characters_are_spelled_out(source):
    source.write_text("\n\x1b[2J\x0c\u202e\n\n\tx\n")
    text = render([race(source, message="\x1b]0;title\x07")])
    assert text.replace("\n", "").isprintable()
    assert r"2 | \x1b[2J\x0c\u202e" in text
    assert "4 |     x" in text


def test_a_missing_file_still_shows_the_labels(source):
    assert "MTE3 reads\n" in render([race(source)])


def test_colour_is_only_on_request(source):
    assert "\x1b[1;31merror[pipe-race]" in render([race(source)], colour=True)


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("pipe.InitBuffer(inQueueX, 2, 256);", "`inQueueX`"),
        ("pipe->InitBuffer(\n    this->queues[i], 2, 256);", "`queues[i]`"),
        ("pool.InitBufPool(inner, 1024);", "`inner`"),
        ("LocalTensor<half> x = queue.AllocTensor<half>();", "`x`"),
        ("AscendC::LocalTensor<float> sums(TPosition::VECCALC, 0, 64);", "`sums`"),
        ("CHECK(aclrtMalloc((void **)&zDevice, bytes, policy));", "`zDevice`"),
        ("auto error = aclrtMalloc(reinterpret_cast<void**>(&out), bytes, policy);", "`out`"),
        ("uint8_t* y = (uint8_t*)AscendC::GmAlloc(size);", "`y`"),
        ("{\n    xGm.SetGlobalBuffer(x);", "the tensor of line 1"),
        ("Op(GM_ADDR x)\n{\n    xGm.SetGlobalBuffer(x);", "the tensor of line 1"),
        ("if (aclrtMalloc(&out, bytes, policy) != 0) {\n    failed = true;", "`out`"),
        ("SET_UP(0);", "the tensor of line 1"),
    ],
)
def test_buffers_are_named_after_their_variables(source, statement, name):
    source.write_text(statement)
    location = {"file": str(source), "line": 1, "label": "{name 0} is set up here"}
    finding = decode_finding({"code": "x", "severity": "error", "message": "past {name 0}", "locations": [location]})
    assert (finding.message, finding.locations[0].label) == (f"past {name}", f"{name} is set up here")


@pytest.mark.parametrize(
    ("comment", "fatal", "silent"),
    [
        ("// glasscore: ignore[pipe-race]", False, True),
        ("/* glasscore: ignore[misaligned, pipe-race] it is never read */", False, True),
        ("// glasscore: ignore[core-race]", False, False),
        ("// glasscore: ignore[pipe-race]", True, False),
    ],
)
def test_a_comment_silences_only_its_code_and_nothing_fatal(source, comment, fatal, silent):
    source.write_text(SOURCE.replace("// 加法", comment))
    finding = race(source, fatal=fatal)
    assert review([finding], strict=False) == (([], [finding]) if silent else ([finding], []))


def test_one_fault_in_several_launches_is_one_finding(source):
    again = race(source, message="with other numbers", count=6)
    assert review([race(source), again], strict=False)[0] == [race(source, count=1030)]


def test_strict_fails_on_a_warning_but_not_on_a_note(source):
    def status(severity, strict):
        return Status.of(review([race(source, severity=severity)], strict=strict)[0])

    assert status("warning", strict=False) == status("note", strict=True) == Status.PASSED
    assert status("warning", strict=True) == Status.FAILED
