import json

import pytest

import glasscore
from glasscore.chips import all_chips
from glasscore.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.asc").write_text("int main() {}\n")
    (tmp_path / "script.py").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("words", "exit_code", "text"),
    [
        ("", 2, "required: TARGET"),
        ("missing.asc", 2, "there is no file missing.asc"),
        ("k.asc --frobnicate", 2, "--frobnicate"),
        ("k.asc --soc Ascend910B9", 2, "the nearest name is Ascend910B"),
        ("k.asc --soc Ascend950", 3, "does not model the chip"),
        ("k.asc --auto-sync maybe", 2, "invalid choice"),
        ("k.asc --jobs 0", 2, "from 1 to 1024"),
        ("k.asc --timeout -1", 2, "number of seconds"),
        ("k.asc --timeout 1 --gdb", 2, "cannot be used with"),
        ("k.asc script.py", 2, "the only target"),
        (". k.asc", 2, "the only target"),
    ],
)
def test_bad_usage_has_one_message_and_a_record(folder, capsys, words, exit_code, text):
    assert main(["run", *words.split(), "--json=record.json"]) == exit_code
    record = json.loads((folder / "record.json").read_text())
    assert (record["status"], len(record["findings"])) == ({2: "rejected", 3: "unsupported"}[exit_code], 1)
    output = capsys.readouterr()
    assert text in output.err
    assert output.out == ""


def test_the_record_never_overwrites_a_source(folder, capsys):
    assert main(["run", "--json", "k.asc"]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert (folder / "k.asc").read_text() == "int main() {}\n"


@pytest.mark.parametrize(("path", "text"), [("no/folder.json", "No such file"), ("/dev/full", "No space left")])
def test_a_record_that_cannot_be_written_is_no_pass(capsys, path, text):
    assert main(["run", "script.py", "--json", path]) == 2
    assert f"error[environment]: {path}: {text}" in capsys.readouterr().err


def test_chips_lists_each_chip(capsys):
    assert main(["chips"]) == 0
    rows = {line.split()[0].rstrip("*"): line for line in capsys.readouterr().out.splitlines() if line}
    assert set(rows) >= {chip.name for chip in all_chips()}
    assert "20 cube, 40 vector" in rows["Ascend910B4"]


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"glasscore {glasscore.__version__}\n"


def test_an_unknown_command_is_rejected(capsys):
    assert main(["rnu"]) == 2
    assert "invalid choice" in capsys.readouterr().err


def test_doctor_passes_here(capsys):
    assert main(["doctor"]) == 0
    assert "ready" in capsys.readouterr().out


@pytest.mark.parametrize("words", [["doctor"], ["run", "k.asc"]])
def test_a_missing_compiler_is_named(monkeypatch, capsys, words):
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert main(words) == 2
    assert "no-such-compiler" in capsys.readouterr().err
