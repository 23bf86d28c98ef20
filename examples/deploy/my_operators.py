"""Name this file in ASCEND_CUSTOM_OPP_PATH, and atc and ACL know ScaledSum."""

from tbe import dsl

import glasscore


@glasscore.define_operator("ScaledSum", dtypes=["float16", "float32"])
def scaled_sum(x, y, *, scale=1.0):
    return dsl.vmuls(dsl.vadd(x, y), scale)
