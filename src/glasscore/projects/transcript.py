"""Passes a project's output through, and keeps the lines that tell how it went."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator

from glasscore.projects.phrases import meaning_of

_LONGEST_LINE = 1 << 16
_LINES_KEPT = 200
_END = os.urandom(16).hex().encode() + b"\n"
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_DIAGNOSTIC = re.compile(r":\d+: (?:warning|note): ")
_QUOTED = re.compile(r"\d* ?\|")
_CHECKSUM = re.compile(r"([0-9a-f]{32,64}) [ *](\S.*)")


class Transcript:
    def __init__(self, translate: Callable[[str], str] = str) -> None:
        self.failures: list[str] = []
        self.successes: list[str] = []
        self.checksums: dict[str, str] = {}  # By file name
        self._translate = translate
        self._quoting = False

    def note(self, line: str) -> None:
        line = _COLOUR.sub("", line).strip()
        # A compiler quotes source, which may well hold the word ERROR.
        self._quoting = bool(_DIAGNOSTIC.search(line) or (self._quoting and _QUOTED.match(line)))
        if self._quoting:
            return
        if match := _CHECKSUM.fullmatch(line):
            self.checksums[match[2]] = match[1]
        elif meaning := meaning_of(line):
            kept = self.failures if meaning == "failure" else self.successes
            if len(kept) < _LINES_KEPT:
                kept.append(line)

    @contextlib.contextmanager
    def recording(self) -> Iterator[int]:
        """Gives the file descriptor for a command's output."""
        reading, writing = os.pipe()
        reader = threading.Thread(target=self._relay, args=[reading], daemon=True)
        reader.start()
        try:
            yield writing
        finally:
            # Not the end of the pipe, which a daemon that the project started may hold open.
            os.write(writing, b"\n" + _END)
            os.close(writing)
            reader.join()

    def _relay(self, descriptor: int) -> None:
        with open(descriptor, "rb") as pipe:
            blank = b""  # Held back, since it may be the one before the end
            while (content := pipe.readline(_LONGEST_LINE)) not in (_END, b""):
                held, blank = blank, content * (content == b"\n")
                line = self._translate(os.fsdecode(content))
                self.note(line)
                with contextlib.suppress(OSError):  # The verdict must not depend on who is listening
                    sys.stdout.buffer.write(held + (b"" if blank else os.fsencode(line)))
                    sys.stdout.buffer.flush()
