"""Operators for the registry to find, and for the frameworks to wrap."""

from tbe import dsl

import glasscore


@glasscore.define_operator("ScaledProduct", dtypes=["float32", "bfloat16"], outputs=["z"])
def scaled_product(x, y, bias=None, *, scale=1.0):
    product = dsl.vmuls(dsl.vmul(dsl.cast_to(x, "float32"), dsl.cast_to(y, "float32")), scale)
    return dsl.cast_to(product if bias is None else dsl.vadd(product, bias), x.dtype)


@glasscore.define_operator("ScaledProductGrad", dtypes=["float32"], outputs=["dx", "dy"])
def scaled_product_grad(dz, x, y, *, scale=1.0):
    scaled = dsl.vmuls(dz, scale)
    return dsl.vmul(scaled, y), dsl.vmul(scaled, x)


@glasscore.define_operator("Total", dtypes=["float32"])
def total(x, *, axes=(1,)):
    return dsl.reduce_sum(x, axes)
