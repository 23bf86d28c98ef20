"""The older name of the vendor's compiler."""

import sys
from collections.abc import Sequence

from glasscore.sdk.driver import stand_in

_NO_SUCH_OPTION = (
    "glasscore: the vendor's ccec has no --cpu_mode. With CANN, CPU debugging is `bash run.sh -r cpu` or "
    "`cmake -DCMAKE_ASC_RUN_MODE=cpu`."
)


def main(words: Sequence[str]) -> int:
    if "--cpu_mode" in words:
        print(_NO_SUCH_OPTION, file=sys.stderr)
        words = ["--run-mode=cpu", "-g", *(word for word in words if word != "--cpu_mode")]
    return stand_in("ccec", words)
