"""Starts a command of the tree, and reports what goes wrong in it."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from glasscore.findings import Finding, GlasscoreError, Status
from glasscore.findings.render import print_findings
from glasscore.runtime.recorder import append_to_record, is_recording

# The package's folder replaces the current one in sys.path: a project's own `select.py` must not be imported.
_BOOT = "import sys; sys.path[0] = sys.argv.pop(1); from glasscore.sdk.dispatch import main; sys.exit(main())"


def command_line(module: str) -> list[str]:
    """The words that run a module of commands/ from any folder, with no environment."""
    return [sys.executable, "-c", _BOOT, str(Path(__file__).parent.parent.parent), module]


def main() -> int:
    module, *words = sys.argv[1:]
    try:
        return int(import_module(f"glasscore.sdk.commands.{module}").main(words))
    except GlasscoreError as error:
        findings = error.findings
    except (KeyboardInterrupt, BrokenPipeError):
        return Status.FAILED
    except OSError as error:
        findings = [Finding("environment", "error", str(error))]
    report(findings)
    status = Status.of(findings) or Status.FAILED
    tell_script(status)
    return status


def tell_script(status: Status) -> None:
    """Makes the run.sh that started this process end with the status. See before_script.sh."""
    if status != Status.PASSED and (file := os.environ.get("GLASSCORE_STATUS_FILE")) and Path(file).is_file():
        Path(file).write_text(str(status.value))


def report(findings: Sequence[Finding]) -> None:
    """Under `glasscore run`, findings wait for its verdict."""
    if is_recording():
        append_to_record(findings)
    else:
        print_findings(findings)
