"""What the tests share: compiling kernels, catching findings, and running the command."""

import json
import re
import subprocess
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import glasscore

ROOT = Path(__file__).parent.parent
_modules = {}


def compile_kernels(path, soc="Ascend910B1", **options):
    """glasscore.compile, once for each process. Strict, so that a warning fails a test, and a hang ends."""
    options = {"soc": soc, "strict": True, "timeout": 120, **options}
    key = repr((path, sorted(options.items())))
    if key not in _modules:
        _modules[key] = glasscore.compile(path, **options)
    return _modules[key]


def findings_of(action):
    """The findings of a launch or a compilation, whether it raised or not."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", glasscore.KernelWarning)
            result = action()
    except glasscore.GlasscoreError as error:
        return error.findings
    return result.findings if isinstance(result, glasscore.Launch) else []


def marked_lines(path, mark):
    """The numbers of the lines that end in `// <- mark`. A line may list several marks."""
    lines = enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1)
    return {number for number, line in lines if mark in re.split(r"[\s,]+", line.partition("// <- ")[2])}


def assert_marked(findings, path, code, mark=None):
    """Returns the first finding with this code that names a line marked `// <- mark`. The mark defaults to the code."""
    lines = marked_lines(path, mark or code)
    assert lines, f"no line of {path} is marked `// <- {mark or code}`"
    for finding in findings:
        named = {at.line for at in finding.locations if Path(at.file).name == Path(path).name}
        if finding.code == code and named & lines:
            return finding
    raise AssertionError(f"no {code} at lines {sorted(lines)} among: {glasscore.GlasscoreError(findings)}")


@dataclass
class Run:
    exit_code: int
    stdout: str
    stderr: str
    record: dict

    @property
    def codes(self):
        return [finding["code"] for finding in self.record["findings"]]


def glasscore_command(*words):
    return [sys.executable, "-m", "glasscore", *map(str, words)]


def run_program(*words, **popen_options):
    """`glasscore run` in a process of its own, with its JSON record."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "record.json")
        command = glasscore_command("run", "--json", record, *words)
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=300, **popen_options)
        return Run(done.returncode, done.stdout, done.stderr, json.loads(record.read_text()))
