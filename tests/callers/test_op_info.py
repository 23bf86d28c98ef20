"""Operators that an op-info file or a decorator declares."""

import json
import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from tbe import dsl
from tbe.tikcpp import compile_op

import glasscore
from glasscore.operators.op_info.layout import Layout
from glasscore.operators.op_info.project import read_declaration
from glasscore.operators.registry import Registry
from glasscore.runtime.options import RunOptions
from glasscore.sdk.commands import msopgen
from glasscore.sdk.environment import variables_of
from glasscore.sdk.tree import make_tree

HERE = Path(__file__).parent
INI = (HERE / "project/tbe/op_info_cfg/ai_core/ascend910b/row_sum.ini").read_text()
GENERAL = "[GENERAL]\nop_type=Shift\nop_file=shift\n\n[INPUT]\ndtype=float32\nformat=ND,NCHW\nshape=dynamic\n"
GENERAL += "[OUTPUT]\ndtype=float32\nformat=ND,NCHW\nshape=dynamic\n[ATTR]\n"
X = np.arange(4 * 32, dtype=np.float32).reshape(4, 32)


@pytest.fixture(scope="module")
def row_sum():
    return glasscore.load_operator(HERE / "project")


def refusal(function, *arguments, **keywords):
    with pytest.raises(glasscore.GlasscoreError) as caught:
        function(*arguments, **keywords)
    return caught.value.findings[0]


def declared(folder, content, op_type="RowSum"):
    (folder / "op.ini").write_bytes(content)
    layout = Layout(folder)
    return read_declaration(layout, op_type, layout.declarations()[op_type][""]).prototype


def test_a_tbe_operator_infers_with_op_proto_and_takes_its_defaults(row_sum):
    np.testing.assert_array_equal(row_sum(X), X.sum(1, keepdims=True))
    np.testing.assert_array_equal(row_sum(X, X[:1], scale=2, axes=[0]), 2 * X.sum(0, keepdims=True) + X[:1])


def test_each_part_of_a_tbe_project_refuses_at_its_own_line(row_sum):
    places = {
        "row_sum.ini": refusal(row_sum, X.astype(np.int32)),
        "row_sum.cc": refusal(row_sum, X[0]),
        "row_sum.py": refusal(row_sum, X, scale=0),
    }
    assert {name: Path(finding.locations[0].file).name for name, finding in places.items()} == {n: n for n in places}
    assert "the scale is zero" in places["row_sum.py"].message


def test_an_output_of_another_size_than_the_kernel_has_is_refused(row_sum):
    assert "float32[5, 1] in this call" in refusal(row_sum, X, outputs=[np.empty((5, 1), np.float32)]).message


def test_a_call_that_needs_a_cast_is_unsupported(row_sum):
    assert refusal(row_sum, X, outputs=[np.empty((4, 1), np.float16)]).code == "unsupported"


def test_a_chip_with_no_op_info_is_refused():
    assert refusal(glasscore.load_operator, HERE / "project", soc="Ascend310B4").code == "not-on-chip"


@pytest.mark.parametrize(
    "content",
    [
        INI.replace("\n", "\r\n").encode("utf-8-sig"),
        INI.encode("utf-16"),
        ("; 行求和\n" + INI.replace("=x\n", "=x  # 输入\n")).encode("gbk"),
        INI.replace("=", " = ").replace(",", " , ").replace("\n", " \n\t").encode(),
        INI.replace("float16,float", "Float16\uff0cFP32").replace("ND,ND", "nd,nd,").rstrip().encode(),
    ],
)
def test_an_ini_reads_as_people_save_it(tmp_path, content):
    clean, saved = declared(tmp_path, INI.encode()), declared(tmp_path, content)
    assert str(saved) == str(clean) == "RowSum(x, bias=None, *, scale=1.0, axes) -> y"
    assert (saved.outputs[0].dtypes, saved.outputs[0].formats) == (("float16", "float32"), ("ND", "ND"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("input1.dtype=float16,float", "input1.dtype=float16,flaot", "'flaot' is not a dtype"),
        ("input1.format=ND,ND", "input1.format=ND", "lists 1, but input0.dtype lists 2"),
        ("output0.paramType=required", "output0.paramType", "no heading and no setting"),
        ("output0.paramType=required", "paramType=required", "one dot"),
        ("output0.paramType=required", "output0.name=z", "set twice"),
        ("input1.dtype=float16,float", "Input1.DType=float16,float", "must be spelt input1.dtype"),
        ("output0.paramType=required", "output2.name=z", "no output1"),
        ("output0.paramType=required", "opFile.value=../x", "a name that C allows"),
        ("attr_scale.defaultValue=1.0", "attr_scale.defaultValue=one", "must be of type float"),
    ],
)
def test_a_bad_ini_gets_its_line(tmp_path, old, new, words):
    finding = refusal(declared, tmp_path, INI.replace(old, new).encode())
    assert words in finding.message
    assert finding.locations[0].line == INI.splitlines().index(old) + 1


def test_a_compiled_file_runs_through_the_general_form_and_its_conversion(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    compile_op(HERE / "shift.cpp", "shift", block_dim=4, tiling={"length": 32, "amount": 1.5}, tiling_key=1)
    assert json.loads(Path("kernel_meta/shift.json").read_text())["blockDim"] == 4
    Path("shift.ini").write_text(GENERAL)
    np.testing.assert_array_equal(glasscore.load_operator(tmp_path)(X), X + 1.5)

    note = capsys.readouterr().err
    assert "CANN will not read it" in note
    shutil.copyfile(re.findall(r"/\S+/shift\.ini", note)[-1], "shift.ini")
    assert "input0.format=ND,NCHW\n" in Path("shift.ini").read_text()
    shift = glasscore.load_operator(tmp_path)
    np.testing.assert_array_equal(shift(X), X + 1.5)
    assert "CANN" not in capsys.readouterr().err
    assert refusal(shift, X[:3]).code == "gm-out-of-bounds"


def test_kernel_meta_keeps_its_source_and_outlives_a_failed_build(tmp_path, monkeypatch):
    author, user = tmp_path / "author", tmp_path / "user"
    author.mkdir()
    monkeypatch.chdir(author)
    Path("shift.cpp").write_bytes('// 平移\n#include "extra.h"\n'.encode("gbk") + (HERE / "shift.cpp").read_bytes())
    Path("extra.h").write_text("constexpr int unused = 0;\n")
    build = partial(compile_op, "shift.cpp", "shift", block_dim=4, tiling={"length": 32, "amount": 1.5}, tiling_key=1)
    build()
    Path("shift.ini").write_text(GENERAL)
    assert refusal(glasscore.load_operator(author), X[:3]).locations[0].file == str(author / "shift.cpp")

    Path("extra.h").write_text("not C++\n")
    assert refusal(build, defines={"OTHER": 1}).code == "compile-error"
    shutil.copytree(author, user, ignore=lambda folder, _: ["shift.cpp", "extra.h"] * (folder == str(author)))
    monkeypatch.chdir(user)
    shutil.rmtree(author)
    assert "OTHER" not in Path("kernel_meta/shift.cpp").read_text()
    np.testing.assert_array_equal(glasscore.load_operator(user)(X), X + 1.5)


def test_the_general_form_takes_its_inputs_from_the_entry_function(tmp_path):
    (tmp_path / "shift.py").write_text("def shift(a, b, out, amount, axes, kernel_name): ...")
    prototype = declared(tmp_path, (GENERAL + "amount=0.5\naxes=[1, 2]\n").encode(), "Shift")
    assert str(prototype) == "Shift(a, b, *, amount=0.5, axes=(1, 2)) -> out"


def test_a_generated_tbe_project_builds_installs_and_runs(tmp_path, monkeypatch):
    tensor = {"format": ["ND"], "type": ["fp16", "float"]}
    attribute = {"name": "lambda", "param_type": "optional", "type": "float", "default_value": 3}
    entry = {"op": "Times", "input_desc": [tensor | {"name": "x"}], "output_desc": [tensor | {"name": "y"}]}
    (tmp_path / "op.json").write_text(json.dumps([entry | {"attr": [attribute]}]))
    project = tmp_path / "a project"
    msopgen.main(["gen", "-i", str(tmp_path / "op.json"), "-c", "ai_core-Ascend910B1", "-out", str(project)])
    module = project / "tbe/impl/times.py"
    module.write_text(re.sub(r"raise NotImplementedError.*", "return dsl.vmuls(x, lambda_)", module.read_text()))

    environment = variables_of(make_tree(tmp_path / "sdk")).applied_to(os.environ)
    subprocess.run("./build.sh && build_out/custom_opp_*.run", shell=True, cwd=project, env=environment, check=True)
    shutil.rmtree(project)
    monkeypatch.setenv("ASCEND_OPP_PATH", environment["ASCEND_OPP_PATH"])
    options = RunOptions()
    np.testing.assert_array_equal(glasscore.Operator(Registry(options).find("Times"), options)(X), 3 * X)


def test_a_decorated_function_is_an_operator():
    @glasscore.define_operator("Both", dtypes=["fp16", "float32"], outputs=["total", "scaled"])
    def both(x, other=None, *, scale: float, axes=(1,)):
        return dsl.reduce_sum(x, axes), dsl.vmuls(x if other is None else dsl.vadd(x, other), scale)

    assert "Both(x, other=None, *, scale, axes=(1,)) -> total, scaled" in repr(both)
    total, scaled = both(X, X, scale=2)
    np.testing.assert_array_equal(total, X.sum(1))
    np.testing.assert_array_equal(scaled, 4 * X)
    assert refusal(both, X.astype(np.int32), scale=2).code == "unlisted-dtype"
    with pytest.raises(TypeError, match="after a \\*"):
        glasscore.define_operator("Bad")(lambda x, scale=2.0: x)
