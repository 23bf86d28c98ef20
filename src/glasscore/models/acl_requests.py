"""What the services behind aclop* and aclmdl* share: where a model comes from, and ACL's error codes."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, GlasscoreError
from glasscore.models.offline import OfflineModel
from glasscore.models.om_file import parse_model, read_model

Json = Mapping[str, Any]


class AclError(IntEnum):
    INVALID_PARAM = 100000
    INVALID_FILE = 100003
    PARSE_MODEL = 100013
    READ_MODEL_FAILURE = 100014
    OP_INPUT_NOT_MATCH = 100021
    OP_OUTPUT_NOT_MATCH = 100022
    OP_ATTR_NOT_MATCH = 100023
    OP_NOT_FOUND = 100024
    GE_FAILURE = 500002


@dataclass(frozen=True)
class _Refusal(Finding):
    number: int = 0


def refusal(number: AclError, why: str, advice: str = "") -> GlasscoreError:
    """Only a note, since the program may expect the code, and try something else."""
    return GlasscoreError([_Refusal("acl-error", "note", f"error {number.value}: {why}", advice, number=number)])


def error_code(finding: Finding) -> int:
    return finding.number if isinstance(finding, _Refusal) else AclError.GE_FAILURE


def model_in(request: Json) -> OfflineModel:
    """Raises GlasscoreError."""
    if "path" in request:
        return model_at(Path(request["path"]))
    with _refusing_damage():
        return parse_model(bytes.fromhex(request["content"]), "the model in memory")


def model_at(path: Path) -> OfflineModel:
    if not path.is_file():
        raise refusal(AclError.INVALID_FILE, f"there is no file {path}")
    with _refusing_damage():
        return read_model(path)


@contextlib.contextmanager
def _refusing_damage() -> Iterator[None]:
    """A vendor's file is not the program's fault, so it stays `unsupported`."""
    try:
        yield
    except GlasscoreError as error:
        finding = error.findings[0]
        if finding.code != "usage":
            raise
        raise refusal(AclError.PARSE_MODEL, finding.message, finding.help) from None
