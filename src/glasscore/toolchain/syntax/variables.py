"""The variables that device code can see, as far as tokens show them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from glasscore.toolchain.syntax.declarations import BASIC_TYPES, MODIFIERS, parameters_of
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import BEFORE_EXPRESSION, Tokens

_SPECIFIERS = MODIFIERS | {"static", "constexpr", "inline", "extern", "mutable", "register", "thread_local"}
_NOT_A_TYPE = BEFORE_EXPRESSION | {"using", "typedef", "if", "for", "while", "switch", "goto", "template", "namespace"}


@dataclass(frozen=True)
class Variable:
    name_at: int
    type: range
    is_pointer: bool
    initializer: range


class Variables:
    def __init__(self, outline: Outline) -> None:
        self._tokens = tokens = outline.tokens
        self.outer: dict[str, list[Variable]] = defaultdict(list)  # Members and globals
        self.inner: dict[Function, dict[str, list[Variable]]] = {}
        self.parameters: dict[Function, list[Variable | None]] = {}
        self.of_lambdas: list[Variable] = []
        for statement in outline.statements:
            for variable in _declared_at(tokens, statement.start):
                self.outer[tokens.words[variable.name_at]].append(variable)
        for function in outline.device_functions:
            self.inner[function] = defaultdict(list)
            for variable in self._read(function):
                self.inner[function][tokens.words[variable.name_at]].append(variable)
        scopes = (self.outer, *self.inner.values())
        self.all = {each.name_at: each for scope in scopes for named in scope.values() for each in named}

    def named_at(self, index: int, function: Function | None) -> list[Variable]:
        """Every variable that this word may mean."""
        name = self._tokens.words[index]
        local = self.inner[function].get(name, []) if function in self.inner else []
        if self._tokens.words[index - 1] in (".", "->"):
            # The local ones may be the members of a local struct.
            return self.outer.get(name) or local
        return local + self.outer.get(name, []) if not local or local[0].name_at > index else local

    def _read(self, function: Function) -> Iterator[Variable]:
        tokens, words = self._tokens, self._tokens.words
        self.parameters[function] = [
            None if each.name_at is None else _parameter(tokens, each.words, each.name_at)
            for each in parameters_of(tokens, function)
        ]
        yield from filter(None, self.parameters[function])
        for index in function.body:
            before = words[index - 1]
            if before in ("{", "}", ";") or (before == "(" and words[index - 2] in ("for", "if", "while")):
                yield from _declared_at(tokens, index)
            elif words[index] == "(" and before == "]":
                found = [each for item in tokens.items(index, tokens.partner[index]) for each in _only(tokens, item)]
                self.of_lambdas += found
                yield from found


def _parameter(tokens: Tokens, words: range, name_at: int) -> Variable:
    is_pointer = any(tokens.words[at] in ("*", "[") for at in tokens.outermost(words.start, words.stop))
    return Variable(name_at, range(words.start, name_at), is_pointer, range(0))


def _only(tokens: Tokens, item: range) -> Iterator[Variable]:
    return (each for each in _declared_at(tokens, item.start) if each.name_at in item)


def _declared_at(tokens: Tokens, start: int) -> Iterator[Variable]:
    """The variables of the declaration that starts here, if one does."""
    words = tokens.words
    index = type_end = _end_of_type(tokens, start)
    while type_end > start:
        first = index
        while words[index] in ("*", "&", "&&") or words[index] in MODIFIERS:
            index += 1
        if not tokens.is_name(index) or words[index + 1] not in ("=", ";", ",", "(", "{", "[", ":", ")"):
            return
        ends = (at for at in tokens.outermost(index, len(words)) if words[at] in (",", ";", ")", "}", ""))
        end = next(ends)
        yield Variable(index, range(start, type_end), "*" in words[first:index], range(index + 1, end))
        if words[end] != ",":
            return
        index = end + 1


def _end_of_type(tokens: Tokens, start: int) -> int:
    """`start` if no type starts there."""
    words, index, named = tokens.words, start, False
    while True:
        word = words[index]
        if word in ("alignas", "__attribute__", "decltype") and words[index + 1] == "(":
            named |= word == "decltype"
            index = tokens.partner[index + 1]
        elif word in BASIC_TYPES:
            named = True
        elif word == "::":
            named = False
        elif word == "<" and named and (closing := tokens.closing_angle(index)):
            index = closing
        elif word not in _SPECIFIERS:
            if named or not tokens.is_name(index) or word in _NOT_A_TYPE:
                return index if named else start
            named = True
        index += 1
