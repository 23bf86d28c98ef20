"""Reads a JSON file that a person wrote."""

import json
import re
from pathlib import Path
from typing import Any

from glasscore.findings import Location
from glasscore.operators.faults import fault
from glasscore.toolchain.encoding import read_text

MAX_BYTES = 4 << 20
# By the text around the error, which a NUL marks.
_ADVICE = {
    r"^\s*\0\s*$": "the file is empty",
    r"\0```": "delete the lines of ``` that came with it from a web page",
    r"\0(//|/\*|#)": "JSON has no comments",
    r",\s*\0\s*[]}]|\0,\s*[]}]": "delete the comma after the last item",
    "\0[\uff0c\uff1a\uff3b\uff3d\uff5b\uff5d\u3010\u3011\u201c\u201d]": "replace the full-width mark with an ASCII one",
    r"\0'": "JSON's strings are in double quotes",
    r"\0(True|False|None)\b": "JSON spells these true, false and null",
}


def read_json(path: Path) -> tuple[str, Any]:
    """The file's text and its value. Raises OperatorError, and OSError."""
    if path.stat().st_size > MAX_BYTES:
        raise fault("usage", f"{path} is over the limit of {MAX_BYTES >> 20} MiB for a JSON file")
    text = read_text(path)
    try:
        return text, json.loads(text)
    except json.JSONDecodeError as error:
        marked = f"{text[: error.pos]}\0{text[error.pos :]}"
        advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, marked)), "")
        where = Location(str(path), error.lineno, column=error.colno)
        raise fault("usage", f"{path.name} is not valid JSON: {error.msg}", advice, where) from None
    except (RecursionError, ValueError):
        raise fault("usage", f"{path.name} is nested too deeply, or has a number that is too long") from None
