"""An operator project's files, read with no compiler."""

import shutil
from pathlib import Path

import pytest

import glasscore
from glasscore.operators.ascendc.sources import Sources
from glasscore.operators.descriptions import read_descriptions
from glasscore.operators.op_info.entry_function import build_with
from glasscore.operators.prototype import Call, Prototype
from glasscore.runtime.options import RunOptions
from glasscore.toolchain.options import auto_sync_setting

DESCRIPTION = (Path(__file__).with_name("negate") / "negate.json").read_text()


def refusal_of(action):
    with pytest.raises(glasscore.OperatorError) as raised:
        action()
    return raised.value.findings[0]


@pytest.fixture
def project(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("sample") / "Toolbox", tmp_path / "Toolbox"))


def test_kernel_options_may_come_through_variables(project):
    (project / "CMakeLists.txt").write_text('set(COMMON -DTILE=8 "-I${CMAKE_SOURCE_DIR}/inc" CACHE STRING "")')
    (project / "op_kernel/CMakeLists.txt").write_text("""
        list(APPEND COMMON --cce-auto-sync=false)
        if(DEBUG)
            add_ops_compile_options(ALL OPTIONS -DDEBUG)
        endif()
        add_ops_compile_options(Affine OPTIONS ${COMMON} ${UNKNOWN})
    """)
    (setting,) = Sources.of_folder(project).kernel_options
    assert setting == ("Affine", (), ("-DTILE=8", f"-I{project}/inc", "--cce-auto-sync=false"))
    assert [*map(auto_sync_setting, setting.values)] == [None, None, False]


def test_a_preset_may_inherit_its_chip_and_a_broken_one_is_refused(project):
    presets = '{"configurePresets": [{"inherits": "base"},\n{"cacheVariables": {"ASCEND_COMPUTE_UNIT": "ascend310b"}}]}'
    (project / "CMakePresets.json").write_text(presets)
    assert Sources.of_folder(project).units == ("ascend310b",)
    (project / "CMakePresets.json").write_text(presets.replace("}]", "},]"))
    finding = refusal_of(lambda: Sources.of_folder(project))
    assert (finding.locations[0].line, finding.help) == (2, "delete the comma after the last item")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("\n", "empty"),
        (f"```json\n{DESCRIPTION}```", "lines of ```"),
        (DESCRIPTION.replace('"attr"', '// Attributes\n"attr"'), "no comments"),
        (DESCRIPTION.replace('"Negate2D",', '"Negate2D"\uff0c'), "full-width"),
        (DESCRIPTION.replace('"op"', "'op'"), "double quotes"),
        (DESCRIPTION.replace('"False"', "False"), "true, false and null"),
    ],
)
def test_a_slip_in_json_is_named(tmp_path, text, advice):
    (tmp_path / "op.json").write_text(text)
    assert advice in refusal_of(lambda: read_descriptions(tmp_path / "op.json")).help


def test_a_group_of_types_is_not_the_users_fault(tmp_path):
    (tmp_path / "op.json").write_text(DESCRIPTION.replace('"fp32"', '"NumberType"'))
    assert refusal_of(lambda: read_descriptions(tmp_path / "op.json")).code == "unsupported"


def test_a_kernel_that_an_earlier_run_built_is_not_taken(tmp_path):
    (tmp_path / "op.py").write_text("from helper import build\ndef op(kernel_name):\n    build()\n")
    builds = "import os\ndef build():\n    os.system('mkdir -p kernel_meta; touch kernel_meta/op.json')\n"

    def build(helper):
        (tmp_path / "helper.py").write_text(helper)
        return build_with(tmp_path / "op.py", "op", Prototype("Op", (), ()), Call((), ()), RunOptions())

    assert build(builds).name == "op.json"
    assert "built no kernel" in refusal_of(lambda: build("def build():\n    pass\n")).message
