"""`tbe_package PROJECT VENDOR FOLDER`, which the build.sh of a TBE project runs to make its installer."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from glasscore.operators.installer import write_installer
from glasscore.operators.op_info.package import write_op_info_package


def main(words: Sequence[str]) -> int:
    project, vendor, folder = words
    with tempfile.TemporaryDirectory(prefix="glasscore-") as package:
        write_op_info_package(Path(project).absolute(), Path(package))
        print(f"Built {write_installer(Path(package), vendor, Path(folder))}")
    return 0
