"""What CMake puts before each compiler's command. It takes over the C++ sources of targets that use the tree."""

import itertools
import subprocess
from collections.abc import Sequence
from pathlib import Path

from glasscore.sdk.driver import build
from glasscore.sdk.invocation import Invocation


def main(words: Sequence[str]) -> int:
    # The compiler may come after a launcher of the project's own, such as ccache.
    compiler = list(itertools.takewhile(lambda word: not word.startswith(("-", "@")), words))
    is_ours = Path(compiler[-1]).name in ("bisheng", "ccec")
    if not is_ours and any(word.startswith(("-DGLASSCORE_SOC=", "-DGLASSCORE_HOST")) for word in words):
        invocation = Invocation.parse(words[len(compiler) :])
        if invocation.sources:
            build(invocation)
            return 0
    return subprocess.call(words)
