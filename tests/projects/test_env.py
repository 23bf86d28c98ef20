"""A project's own commands, after `source <(glasscore env)`."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import glasscore_command

WORKSPACE_PROGRAM = Path(__file__).with_name("workspace.cpp")


def shell(folder, commands, *options):
    script = f"source <({shlex.join(glasscore_command('env', *options))})\n{commands}"
    return subprocess.run(["bash", "-euc", script], cwd=folder, capture_output=True, text=True, timeout=300)


def test_cpu_mode_says_that_it_runs_on_the_model(sample):
    folder = sample("run_script")
    done = shell(folder, "bash run.sh -r cpu -v Ascend310P3")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "test pass"), done.stderr
    assert "cpu mode runs on the model of Ascend310P3, not on a chip" in done.stderr
    commands = json.loads((folder / "build/compile_commands.json").read_text())
    (kernel,) = (entry for entry in commands if entry["file"].endswith("scale.cpp"))
    # What an editor does: no rewriting, and no environment.
    subprocess.run([*shlex.split(kernel["command"]), "-fsyntax-only"], cwd=kernel["directory"], check=True)


def test_an_error_fails_the_script_and_the_program_even_with_no_environment(sample):
    folder = sample("run_script")
    done = shell(folder, "KERNEL_MACRO=FORGET_TO_WAIT bash run.sh -r sim -v Ascend910B4")
    assert done.returncode == 1
    assert "sim mode runs on the model of Ascend910B4" in done.stderr
    assert "error[pipe-race]" in done.stderr
    alone = subprocess.run(["build/demo"], cwd=folder, env={"PATH": os.defpath}, capture_output=True, text=True)
    assert (alone.returncode, alone.stderr.splitlines()[-1]) == (1, "glasscore: 1 launch, 1 error")
    assert (folder / "output/y.bin").read_bytes() == (folder / "output/golden.bin").read_bytes()
    assert shell(folder, "build/demo", "--no-check").returncode == 0


def test_make_builds_again_when_a_header_changes(sample):
    folder = sample("asc")
    run = "cmake --build build; mkdir -p input output; python3 scripts/gen_data.py; build/demo; cmp output/*"
    done = shell(folder, f"cmake -B build -DCMAKE_ASC_RUN_MODE=cpu; {run}", "--soc=Ascend910B3")
    assert done.returncode == 0, done.stderr
    assert "cpu mode runs on the model of Ascend910B3" in done.stderr
    with (folder / "scale.h").open("a") as header:
        header.write("int broken = missing;\n")
    done = shell(folder, run)
    assert done.returncode != 0
    assert "error[compile-error]" in done.stderr


def test_a_careless_script_gets_its_output_folder_and_fails_on_an_error(sample):
    folder = sample("tik2")
    (folder / "input").mkdir()
    done = shell(folder, "bash run.sh scale ascend910 AiCore npu")
    golden, result = (line.split()[0] for line in done.stdout.splitlines()[-2:])
    assert (done.returncode, golden[-32:]) == (0, result)
    kernel = folder / "scale.cpp"
    kernel.write_text("#define FORGET_TO_WAIT\n" + kernel.read_text())
    done = shell(folder, "bash run.sh scale ascend910 AiCore npu")
    assert done.returncode == 1
    assert done.stdout.endswith("output/y.bin\n")


def test_the_commands_that_tutorials_invent_work_and_name_the_real_ones(sample):
    commands = """
        mkdir input output; python3 scripts/gen_data.py
        ccec --cpu_mode scale.cpp main.cpp -o on_cpu; ./on_cpu; cmp output/*; rm output/y.bin
        ascend_compiler --kernel-name=scale --soc-version=Ascend910 scale.cpp -o scale.o
        g++ -I"$ASCEND_HOME_PATH/include" main.cpp scale.o -lascendcl -o on_npu; ./on_npu; cmp output/*
    """
    done = shell(sample(), commands)
    assert done.returncode == 0, done.stderr
    for text in ("has no --cpu_mode", "Its compiler is bisheng", "npu mode runs on the model of Ascend910A"):
        assert text in done.stderr


def test_have_workspace_hides_the_systems_part_and_tik2_names_work(tmp_path):
    flags = "--npu-soc=Ascend310P3 -DGLASSCORE_LAUNCH_HEADERS=. -DHAVE_WORKSPACE -DHAVE_TILING -DTILING_KEY_VAR=2"
    done = shell(tmp_path, f"bisheng {flags} {shlex.quote(str(WORKSPACE_PROGRAM))}; ./a.out")
    assert done.stdout.split() == ["1", "1", "0", "1", "1", "1", "96", "1"], done.stderr


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        ("scale.cpp --npu-arch=dav-3510", 3, "does not model the architecture dav-3510"),
        ("scale.cpp --npu-arch=2201", 2, "'2201' is not an architecture"),
        ("scale.cpp --npu-arch=dav-2201 -o scale.cpp", 2, "would overwrite the source"),
        ("--npu-arch=dav-2201", 2, "no source file"),
    ],
)
def test_a_bad_compiler_command_is_explained(sample, words, status, text):
    done = shell(sample(), f"bisheng {words}")
    assert done.returncode == status
    assert text in done.stderr


def test_npu_smi_names_the_chip_and_the_lines_can_be_read_twice(tmp_path):
    again = 'before=$PATH; . "$ASCEND_HOME_PATH/../set_env.sh"; [ "$before" = "$PATH" ]; echo "$PYTHONPATH"'
    done = shell(tmp_path, f"npu-smi info; {again}", "--soc=ascend310b4")
    assert done.returncode == 0
    assert "| 0     310B4 " in done.stdout
    assert done.stdout.splitlines()[-1].split(":")[0].endswith("glasscore/compat")
