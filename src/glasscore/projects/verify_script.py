"""Whether the exit status of a silent verify script says anything about the result."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence

_COMPARISON = re.compile(r"allclose|isclose|array_equal|array_equiv")
_ASSERTING_COMPARISON = re.compile(r"assert_(?:array_)?(?:allclose|close|equal|almost_equal)")
_EXITS = ("exit", "_exit", "quit", "SystemExit")


def fails_on_a_mismatch(code: str) -> bool:
    """Only a failure that depends on a comparison counts: many scripts fail on bad usage, and just print the rest."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return _Script(module).fails_in(module.body, is_decided=False)


class _Script:
    def __init__(self, module: ast.Module) -> None:
        self._outcomes: set[str] = set()  # The variables and functions whose values depend on a comparison
        known = -1
        while known < len(self._outcomes):
            known = len(self._outcomes)
            for node in ast.walk(module):
                self._outcomes |= self._outcomes_set_by(node)

    def fails_in(self, block: Sequence[ast.stmt], *, is_decided: bool) -> bool:
        """`is_decided`: a comparison decides whether the block runs."""
        for statement in block:
            if self._fails(statement, is_decided=is_decided):
                return True
            # What follows `if close: return` runs only after a mismatch.
            is_decided |= isinstance(statement, ast.If) and self._depends(statement.test) and _leaves(statement.body)
        return False

    def _fails(self, statement: ast.stmt, *, is_decided: bool) -> bool:
        match statement:
            case ast.Assert(test=test):
                return is_decided or self._depends(test)
            case ast.Expr(value=ast.Call() as call) | ast.Raise(exc=ast.Call() as call) if _name(call.func) in _EXITS:
                is_zero = all(isinstance(each, ast.Constant) and not each.value for each in call.args)
                return self._depends(call) or (is_decided and not is_zero)
            case ast.Expr(value=ast.Call(func=function)):
                return _ASSERTING_COMPARISON.fullmatch(_name(function)) is not None
            case ast.Raise():
                return is_decided
            case ast.If(test=test):
                is_decided |= self._depends(test)
            case ast.Try(handlers=handlers) if not all(self.fails_in(each.body, is_decided=True) for each in handlers):
                # A handler swallows the failures of the body, but lets an exit through.
                exits = [each for each in statement.body if any(map(_is_exit, ast.walk(each)))]
                return self.fails_in([*exits, *statement.orelse, *statement.finalbody], is_decided=is_decided)
        return any(self.fails_in(block, is_decided=is_decided) for block in _blocks_of(statement))

    def _outcomes_set_by(self, node: ast.AST) -> set[str]:
        match node:
            case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return _assigned_in(node) if self._depends(value) else set()
            case ast.NamedExpr(value=value) | ast.For(iter=value) | ast.If(test=value):
                return _assigned_in(node) if self._depends(value) else set()
            case ast.FunctionDef(name=name):
                deciding = (
                    each.test if isinstance(each, ast.If) else each
                    for each in ast.walk(node)
                    if isinstance(each, ast.If | ast.Return) and any(isinstance(n, ast.Return) for n in ast.walk(each))
                )
                return {name} if any(map(self._depends, deciding)) else set()
        return set()

    def _depends(self, node: ast.AST) -> bool:
        return any(name in self._outcomes or _COMPARISON.fullmatch(name) for name in map(_name, ast.walk(node)))


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _assigned_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


def _is_exit(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and _name(node.func) in _EXITS


def _leaves(block: Sequence[ast.stmt]) -> bool:
    return isinstance(block[-1], ast.Return | ast.Continue) or any(map(_is_exit, ast.walk(block[-1])))


def _blocks_of(statement: ast.stmt) -> Iterator[Sequence[ast.stmt]]:
    return (getattr(statement, part, ()) for part in ("body", "orelse", "finalbody"))
