"""dsl.build, kernel_meta, glasscore.load and glasscore export."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, glasscore_command, run_program
from tbe import dsl, tvm

import glasscore
from glasscore.dsl import kernel_meta

X = np.arange(210, dtype=np.float16).reshape(5, 6, 7)


def build(name="double", tensor_name="data", **config):
    data = tvm.placeholder(X.shape, "float16", tensor_name)
    result = dsl.vmuls(data, 2)
    dsl.build(dsl.auto_schedule(result), {"name": name, "tensor_list": [data, result], "mispelt": 1, **config})


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("算子 one")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        build(tensor_name='输入 */ x"\n#error')
    return folder / "kernel_meta"


@pytest.fixture
def copied(built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("kernel_meta").mkdir()
    for name, content in contents(built).items():
        Path("kernel_meta", name).write_bytes(content)
    return Path("kernel_meta")


def test_a_built_kernel_runs(built):
    assert sorted(contents(built)) == ["double.cpp", "double.json", "double.o"]
    y = np.empty_like(X)
    launch = glasscore.load(built / "double.json")(X, y)
    np.testing.assert_array_equal(y, 2 * X)
    assert not launch.findings
    assert launch.estimated_us > 0


def test_wrong_arrays_are_refused(built):
    kernel = glasscore.load(built / "double.json")
    with pytest.raises(TypeError, match="takes 2 arrays"):
        kernel(X)
    with pytest.raises(TypeError, match="float16, not of float32"):
        kernel(X.astype(np.float32), X.copy())
    with pytest.raises(ValueError, match=r"\(5, 6, 7\), but was given 42"):
        kernel(X, X[0].copy())


def test_the_user_can_take_over_the_source(copied):
    source = copied / "double.cpp"
    source.write_text(source.read_text().replace("2.0F", "3.0F"), encoding="utf-8-sig", newline="\r\n")
    y = np.empty_like(X)
    glasscore.load(copied / "double.json")(X, y)
    np.testing.assert_array_equal(y, 3 * X)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data["glasscore"].update(format=kernel_meta.FORMAT + 1), "upgrade glasscore"),
        (lambda data: data["glasscore"].update(name="../double"), "cannot be a kernel's name"),
        (lambda data: data["glasscore"].update(blocks=["system", "ls"]), "damaged"),
        (lambda data: data["glasscore"].pop("arguments"), "damaged"),
        (lambda data: data.pop("glasscore"), "not written by glasscore"),
    ],
)
def test_a_description_that_cannot_be_trusted_is_refused(copied, change, message):
    path = copied / "double.json"
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))
    with pytest.raises(glasscore.GlasscoreError, match=message):
        glasscore.load(path)


def test_a_failed_build_changes_nothing(copied, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents(copied)
    monkeypatch.setattr(kernel_meta, "build_module", interrupt)
    for name in ("double", "other"):
        with pytest.raises(KeyboardInterrupt):
            build(name)
        assert contents(copied) == before


@pytest.mark.parametrize("name", ["../up", "/tmp/x", "a b", "f(){}", "x\n", "", "1st", "算子", "x" * 201, None])
def test_a_name_cannot_escape_or_inject(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RuntimeError, match="cannot be a kernel's name"):
        build(name)
    assert not contents(tmp_path)


def test_a_result_that_is_its_input_is_copied():
    data = tvm.placeholder((4, 1), "float16")
    result = dsl.cast_to(dsl.reduce_sum(data, 1, keepdims=True), "float16")
    x, y = np.ones((4, 1), np.float16), np.zeros((4, 1), np.float16)
    tvm.build(dsl.auto_schedule(result), [data, result])(x, y)
    np.testing.assert_array_equal(y, x)


def test_print_ir_shows_each_pass(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    build(print_ir=True, need_build=False)
    text = capsys.readouterr().out
    titles = [line.removeprefix("# after ") for line in text.splitlines() if line.startswith("#")]
    graph_passes = ["compute", "block products", "sink joins", "legalize", "split reductions"]
    assert titles == [*graph_passes, "fuse", "attach epilogues", "tile"]
    assert "element-wise stage over (i2 < 210)" in text
    assert not contents(tmp_path)


def test_export_writes_a_project_and_overwrites_none(copied):
    command = glasscore_command("export", copied / "double.json", "--out", "my project", "--name", "Twice")
    subprocess.run(command, check=True)
    operator = glasscore.load_operator("my project", strict=True)
    np.testing.assert_array_equal(operator(X), 2 * X)
    with pytest.raises(glasscore.GlasscoreError, match=r"(?i)tiling"):
        operator(X[0])
    again = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (again.returncode, "is there already" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("statement", "exit_code", "codes"),
    [
        ("tik.Tik()", 3, ["unsupported"]),
        ("dsl.reduce_sum(tvm.placeholder((2,)), 1)", 2, ["compile-error"]),
        ("try: tik.Tik()\nexcept RuntimeError: pass", 0, []),
    ],
)
def test_only_an_uncaught_error_decides_the_run(statement, exit_code, codes, tmp_path):
    script = tmp_path / "operator_script.py"
    script.write_text(f"from tbe import dsl, tvm\nfrom te import tik\n{statement}\n")
    done = run_program(script, cwd=tmp_path)
    assert (done.exit_code, done.codes) == (exit_code, codes)


def test_the_manual_s_example_runs(tmp_path):
    page = (ROOT / "docs/dsl.md").read_text(encoding="utf-8")
    (tmp_path / "softmax.py").write_text(page.split("```python\n")[1].split("```")[0])
    done = run_program("softmax.py", "--soc", "Ascend310B4", cwd=tmp_path)
    assert (done.exit_code, done.codes, len(done.record["launches"])) == (0, [], 1)
