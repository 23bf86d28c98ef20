"""The encodings in which people save their files."""

import codecs
import re
from pathlib import Path


def read_text(path: Path) -> str:
    """With plain line ends and no byte order mark. Raises OSError."""
    content = path.read_bytes()
    return re.sub(r"\r\n?", "\n", content.decode(encoding_of(content), errors="replace").removeprefix("\ufeff"))


def encoding_of(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for encoding in ("utf-8", "gb18030"):
        try:
            content.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return "cp1252"
