"""`glasscore run FOLDER` on a small project of each shape."""

import os
from pathlib import Path

import pytest
from harness import marked_lines, run_program


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("shape", "name", "soc", "command"),
    [
        ("run_script", "run-script", "Ascend910B1", "bash run.sh --run-mode npu --soc-version Ascend910B1"),
        ("tik2", "run-script", "Ascend910A", "bash run.sh scale ascend910 AiCore npu"),
        ("cce_language", "run-script", "Ascend310B1", "bash run.sh npu"),
        ("asc", "cmake", "Ascend910B1", ""),
        ("make", "make", "Ascend310P3", ""),
        (None, "sources", "Ascend910B1", ""),
    ],
)
def test_each_shape_passes_and_its_folder_stays_as_it_was(sample, shape, name, soc, command):
    folder = sample(shape, "算子 (new)")
    before = contents(folder)
    run = run_program(folder)
    assert (run.exit_code, run.codes, run.record["soc"]) == (0, [], soc), run.stdout + run.stderr
    assert run.record["project"] == {"shape": name, "command": command, "check": "passed"}
    assert [(launch["kernel"], launch["block_dim"]) for launch in run.record["launches"]] == [("scale", 4)]
    assert contents(folder) == before


def test_a_macro_reaches_cmake_and_the_readmes_other_commands(sample):
    folder = sample("asc")
    readme = "CASE=1\ncmake .. -DSCENARIO=$CASE -DOTHER=5\npython3 ../scripts/gen_data.py -n=$CASE\n"
    (folder / "README.md").write_text(readme)
    (folder / "scripts/gen_data.py").write_text("import sys; print(sys.argv[1:]); exit(1)")
    with (folder / "CMakeLists.txt").open("a") as cmake:
        cmake.write('message(STATUS "Got ${SCENARIO} and ${OTHER}")')
    output = run_program(folder, "-DSCENARIO=2").stdout
    assert "Got 2 and 5" in output
    assert "['-n=2']" in output


def test_a_fatbin_and_a_static_library_build_with_ninja_from_a_hard_coded_install(sample):
    run = run_program(sample("fatbin"), "--soc=ascend910b4", env={**os.environ, "CMAKE_GENERATOR": "Ninja"})
    assert (run.exit_code, run.record["project"]["check"]) == (0, "passed"), run.stdout + run.stderr
    assert [launch["soc"] for launch in run.record["launches"]] == ["Ascend910B4"] * 2
    (note,) = run.record["findings"]
    assert "no kernel named missing" in note["message"]


@pytest.mark.parametrize(("shape", "text"), [(None, "[ERROR] result error"), ("tik2", "different checksums")])
def test_a_wrong_result_fails_although_the_project_exits_with_0(sample, shape, text):
    run = run_program(sample(shape), "-DFACTOR=2.0F")
    assert (run.exit_code, run.codes, run.record["exit_code"]) == (1, ["check-failed"], 0)
    assert text in run.record["findings"][0]["message"]


@pytest.mark.parametrize(("option", "mark"), [("-DFORGET_TO_WAIT", "pipe-race"), ("--auto-sync=off", "no-auto-sync")])
def test_a_race_fails_a_project_whose_numbers_are_right_and_names_the_users_file(sample, option, mark):
    folder = sample(None, "my project")
    run = run_program(folder, option)
    assert (run.exit_code, run.record["project"]["check"]) == (1, "passed")
    (line,) = marked_lines(folder / "scale.cpp", mark)
    place = run.record["findings"][0]["locations"][0]
    assert (run.codes[0], place["file"], place["line"]) == ("pipe-race", str(folder / "scale.cpp"), line)


def test_a_compile_error_rejects_the_project_and_no_earlier_program_is_run(sample):
    folder = sample("tik2")
    (folder / "demo").write_bytes(b"\x7fELF libglasscore.so")
    with (folder / "scale.cpp").open("a") as source:
        source.write("int broken = missing;\n")
    run = run_program(folder)
    assert (run.exit_code, run.codes) == (2, ["compile-error"])
    assert run.record["findings"][0]["locations"][0]["file"] == str(folder / "scale.cpp")
    assert "./demo: No such file" in run.stdout


def test_a_project_with_no_check_is_unchecked(sample):
    folder = sample()
    (folder / "scripts/verify_result.py").unlink()
    run = run_program(folder)
    assert (run.exit_code, run.codes, run.record["project"]["check"]) == (0, ["unchecked"], "unchecked")
    assert "glasscore: unchecked on Ascend910B1" in run.stderr
    assert run_program(folder, "--strict").exit_code == 1


def test_timing_only_ignores_the_projects_check(sample):
    run = run_program(sample(), "--timing-only", "-DFACTOR=2.0F")
    assert (run.exit_code, run.codes, run.record["project"]["check"]) == (0, [], "unchecked")
    assert "[ERROR]" in run.stdout
    assert "us on the chip" in run.stderr
    assert "timing only" in run.stderr


def test_a_chip_that_the_project_cannot_be_built_for_is_no_pass(sample):
    run = run_program(sample("cce_language"), "--soc=Ascend910B1")
    assert (run.exit_code, run.codes, run.record["soc"]) == (2, ["usage"], "Ascend310B1")


def test_a_cpu_debug_kernel_may_read_host_memory_but_not_write_it():
    source = Path(__file__).with_name("host_tiling.cpp")
    run = run_program(source)
    assert (run.exit_code, run.stdout) == (0, "42\n")
    run = run_program(source, "--", "store")
    assert run.exit_code == 1
    assert "`tiling` points to host memory" in run.record["findings"][0]["message"]


def test_a_project_that_uses_what_its_first_chip_lacks_runs_on_its_next(sample):
    folder = sample()
    (folder / "README.md").write_text("- Atlas A2 训练系列产品\n- Atlas 推理系列产品\n")
    with (folder / "scale.cpp").open("a") as source:
        source.write("__aicore__ void Pack(LocalTensor<half> t) { ProposalConcat(t, t, 1, 4); }\n")
    run = run_program(folder)
    assert (run.exit_code, run.record["soc"], run.record["project"]["check"]) == (0, "Ascend310P3", "passed")
    (note,) = run.record["findings"]
    assert (note["severity"], note["help"]) == ("note", "`--soc Ascend910B1` shows what")
