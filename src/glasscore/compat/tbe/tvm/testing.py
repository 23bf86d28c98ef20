"""Comparison of arrays."""

from glasscore.dsl.api.debug import tvm_assert_allclose as assert_allclose
