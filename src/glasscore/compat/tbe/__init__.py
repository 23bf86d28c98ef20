"""The Tensor Boost Engine's names, over glasscore's compiler."""

from tbe import common, dsl, tik, tvm
