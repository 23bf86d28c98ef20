"""TBE's early names."""

import sys

from tbe import tik, tvm

from te import lang, platform, utils

sys.modules.update({"te.tik": tik, "te.tvm": tvm})
