"""What a project's own check said, from its output and its exit statuses."""

import re
import sys
from typing import Literal

from glasscore.findings import Finding, Status
from glasscore.projects.texts import text_of
from glasscore.projects.verify_script import fails_on_a_mismatch
from glasscore.projects.workspace import Workspace

Check = Literal["passed", "failed", "unchecked"]

WITHOUT_TORCH_NPU = (
    "call the operator on CPU tensors through glasscore.frameworks (to_torch, to_tensorflow or to_mindspore), "
    "or its kernel through glasscore.compile"
)
_VENDOR_MODULES = ("torch_npu", "torchair", "npu_bridge", "npu_device", "op_test_frame", "ais_bench", "aclruntime")
_VENDOR_COMMANDS = ("aoe", "opc", "msopst", "mssanitizer", "msdebug", "msobjdump")
_CHECKING_SCRIPT = re.compile(r"(?i)verif|check|compar|test")
_GOLDEN = re.compile(r"(?i)(golden|expect)[^/]*$")
_INPUT = re.compile(r"(?i)input[^/]*$|(^|/)inputs?/[^/]*$")


def judge(workspace: Workspace) -> tuple[Check, list[Finding]]:
    """The findings add to the workspace's own."""
    if Status.of(workspace.findings) in (Status.REJECTED, Status.UNSUPPORTED):
        return "unchecked", []
    transcript = workspace.transcript
    if trouble := _trouble(transcript.failures):
        return "unchecked", trouble
    if any(finding.fatal for finding in workspace.findings) or (workspace.options.timing_only and workspace.launches):
        return "unchecked", []
    scripts = [(path, status) for path, status in workspace.python_scripts() if _CHECKING_SCRIPT.search(path.stem)]
    verified = bool(transcript.successes) or any(fails_on_a_mismatch(text_of(path)) for path, _ in scripts)
    sums_match = _checksums_match(transcript.checksums)
    if transcript.failures:
        return _failed(f"the project reports a failure: {_telling(transcript.failures)}")
    if failing := [f"{path.name} exited with status {status}" for path, status in scripts if status != 0]:
        return _failed(f"the project's check failed: {failing[0]}")
    if workspace.exit_code != 0:
        return _failed(f"the project exited with status {workspace.exit_code}")
    if sums_match is False and not verified:
        return _failed("the project's output and its golden data have different checksums")
    if not workspace.launches:
        return _unchecked("the project launched no kernel")
    return ("passed", []) if verified or sums_match else _unchecked("the project has no check that glasscore knows")


def _failed(message: str) -> tuple[Check, list[Finding]]:
    return "failed", [Finding("check-failed", "error", message, "its own output has the details", fatal=True)]


def _unchecked(reason: str) -> tuple[Check, list[Finding]]:
    advice = "compare the output with expected values, and print `test pass` or `[ERROR]`"
    return "unchecked", [Finding("unchecked", "warning", f"the result is unchecked: {reason}", advice)]


def _telling(failures: list[str]) -> str:
    return next((line for line in failures if not line.startswith("Traceback")), failures[0])[:300]


def _checksums_match(checksums: dict[str, str]) -> bool | None:
    """Older samples print checksums for the reader to compare. None if they show no golden data."""
    golden = {checksum for name, checksum in checksums.items() if _GOLDEN.search(name)}
    # The golden data of an operator that only moves data may equal its input.
    results = {checksum for name, checksum in checksums.items() if not (_GOLDEN.search(name) or _INPUT.search(name))}
    return golden <= results if golden else None


def _trouble(failures: list[str]) -> list[Finding]:
    """What kept the project from reaching its check."""
    text = "\n".join(failures)
    if match := re.search(r"No module named '([\w]+)", text):
        if match[1] in _VENDOR_MODULES:
            message = f"the project needs the Python module {match[1]}, which glasscore does not model"
            return [Finding("unsupported", "error", message, WITHOUT_TORCH_NPU)]
        message = f"the project needs the Python module {match[1]}, which is not installed"
        return [Finding("environment", "error", message, f"install it for {sys.executable}")]
    if match := re.search(r"([^\s:]+): command not found", text):
        if match[1] in _VENDOR_COMMANDS:
            return [Finding("unsupported", "error", f"the project runs {match[1]}, which glasscore does not have")]
        message = f"the project runs the command {match[1]}, which was not found"
        return [Finding("environment", "error", message, f"install {match[1]}")]
    if "undefined reference to" in text:
        from glasscore.toolchain.diagnostics.linker import link_findings

        return link_findings(text)
    if match := re.search(r"(?m)^(CMake Error.*?|.*: (?:fatal )?error: .*?|g?make.*: \*\*\* .*?):?$", text):
        return [Finding("compile-error", "error", f"the project does not build: {match[1]}", "see its output")]
    return []
