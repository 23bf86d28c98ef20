"""One line on standard error that says how far the jobs are."""

import shutil
import sys
import time

_SECONDS_BETWEEN_LOG_LINES = 10


class Progress:
    """It is redrawn on a terminal. A log gets it now and then."""

    def __init__(self, *, shown: bool = True) -> None:
        self._shown = shown
        self._redraws = sys.stderr.isatty()
        self._last_line = time.monotonic()

    def erase(self) -> None:
        if self._shown and self._redraws:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        if self._shown and self._redraws:
            line = f"glasscore: {text}"[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        elif self._shown and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LOG_LINES:
            self._last_line = time.monotonic()
            print(f"glasscore: {text}", file=sys.stderr, flush=True)
