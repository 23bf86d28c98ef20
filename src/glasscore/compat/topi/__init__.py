"""The early spelling of tbe.tvm.topi."""

import sys

from tbe.tvm.topi import cce, generic

sys.modules.update({"topi.cce": cce, "topi.cce.util": cce.util, "topi.generic": generic})
