"""The classes that operators test for."""

from glasscore.dsl.ir.expr import Expr, FloatImm, IntImm
from glasscore.dsl.ir.sizes import Symbolic as Var
