"""The helper process of a C program. It answers the requests of device/operators/helper.cpp."""

import json
import signal
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from glasscore.findings import Finding, GlasscoreError
from glasscore.operators.registry import Registry
from glasscore.operators.wire import Fields, encode
from glasscore.runtime.options import RunOptions

# Each has `serve(request, registry) -> Answer`, which may raise GlasscoreError, and `error_code(finding) -> int`.
_SERVICES = {
    "aclnn": "glasscore.operators.aclnn.service",
    "aclop": "glasscore.models.aclop_service",
    "aclmdl": "glasscore.models.aclmdl_service",
}


class Answer(NamedTuple):
    result: Fields
    warnings: Sequence[Finding] = ()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The program decides, and this ends with it
    with socket.socket(fileno=sys.stdin.fileno()) as program, program.makefile("rb") as lines:
        try:
            for line in lines:
                program.sendall(encode(_reply(json.loads(line.decode(errors="surrogateescape")))))
        except ConnectionError:
            return


def _reply(request: Mapping[str, Any]) -> Fields:
    service = import_module(_SERVICES[request["service"]])
    serve: Callable[[Mapping[str, Any], Registry], Answer] = service.serve
    try:
        answer = serve(request, _registry(request["soc"]))
    except GlasscoreError as error:
        findings = error.findings
    except OSError as error:
        findings = [Finding("environment", "error", str(error))]
    else:
        return 0, [*map(_finding_fields, answer.warnings)], answer.result
    findings.sort(key=lambda finding: finding.severity != "error")
    return service.error_code(findings[0]), [*map(_finding_fields, findings)]


@cache
def _registry(soc: str) -> Registry:
    return Registry(replace(RunOptions.inherited(), soc=soc))


def _finding_fields(finding: Finding) -> Fields:
    locations = [(where.file, where.line, where.label) for where in finding.locations]
    return finding.code, finding.severity, finding.message, finding.help, locations
