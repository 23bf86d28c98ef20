"""The functions, classes and other declarations of a source."""

from dataclasses import dataclass
from functools import cached_property

from glasscore.toolchain.syntax.tokens import CORE_QUALIFIERS, Tokens

_CLASS_KEYS = ("class", "struct", "union")
_NOT_A_FUNCTION_NAME = {"__attribute__", "alignas", "decltype", "noexcept", "static_assert", "explicit", "__mix__"}


@dataclass(eq=False)
class Function:
    name: str
    owner: str  # Its class, or the namespace that qualifies its name
    in_class: bool
    start: int
    name_at: int
    parameters: int  # Its opening parenthesis
    end: int  # Its closing brace, or its semicolon
    body: range  # Inside the braces; empty too for a declaration
    head: set[str]  # The words outside all brackets, before the body
    on_device: bool = False

    @property
    def is_definition(self) -> bool:
        return self.body.start > 0

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.head

    @property
    def on_host(self) -> bool:
        return not self.on_device or bool(self.head & {"__host__", "__host_aicore__"})

    @property
    def may_run_while_compiling(self) -> bool:
        """Whether the compiler may need the body itself, for a constant or for the return type."""
        return bool(self.head & {"constexpr", "consteval", "auto", "decltype"})


@dataclass(eq=False)
class Class:
    name: str
    start: int
    name_at: int
    end: int
    parent: "Class | None"


class Outline:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.functions: list[Function] = []
        self.classes: list[Class] = []
        self.statements: list[range] = []  # Every other declaration outside functions
        if tokens.balanced:
            self._read_scope(0, len(tokens.words) - 1, None)
        # A definition need not repeat the qualifiers of its declaration.
        marked = [each for each in self.functions if each.head & CORE_QUALIFIERS or each.is_kernel]
        declared = {(each.owner, each.name) for each in marked if not each.is_definition and not each.is_kernel}
        for function in self.functions:
            function.on_device = function.is_definition and (function.owner, function.name) in declared
        for function in marked:
            function.on_device = True
        self.definitions = [each for each in self.functions if each.is_definition]
        self.kernels = [each for each in self.definitions if each.is_kernel]
        self.device_functions = [each for each in self.definitions if each.on_device]
        self.host_functions = [each for each in self.definitions if not each.on_device and "constexpr" not in each.head]

    def words_of(self, function: Function) -> list[str]:
        return self.tokens.words[function.body.start : function.body.stop]

    def device_names(self) -> set[str]:
        """The names of the device functions that are not kernels, and of their classes."""
        return {each.owner or each.name for each in self.device_functions if not each.is_kernel}

    def host_view(self) -> list[str]:
        """The words, less the bodies that only the device runs."""
        words = list(self.tokens.words)
        for function in reversed(self.device_functions):
            if not function.on_host and not function.may_run_while_compiling:
                del words[function.body.start : function.body.stop]
        return words

    def function_at(self, index: int) -> Function | None:
        return self._function_by_word.get(index)

    @cached_property
    def _function_by_word(self) -> dict[int, Function]:
        return {index: each for each in self.definitions for index in range(each.start, each.end + 1)}

    def _read_scope(self, start: int, end: int, owner: Class | None) -> None:
        while start < end:
            is_label = self.tokens.words[start] in ("public", "protected", "private")
            start = start + 2 if is_label else self._read_declaration(start, end, owner) + 1

    def _read_declaration(self, start: int, end: int, owner: Class | None) -> int:
        """Returns the index of its last word."""
        tokens, words = self.tokens, self.tokens.words
        head: set[str] = set()
        name_at = parameters = last_name = class_name = 0
        for index in tokens.outermost(start, end):
            word = words[index]
            if word == ";":
                if parameters and not head & {"typedef", "using"}:
                    self._add_function(start, name_at, parameters, range(0), index, head, owner)
                self.statements.append(range(start, index))
                return index
            if word == "{":
                closing = tokens.partner[index]
                if "namespace" in head or words[index - 1].startswith('"'):
                    self._read_scope(index + 1, closing, None)
                    return closing
                if parameters and not (":" in head and (tokens.is_name(index - 1) or words[index - 1] == ">")):
                    self._add_function(start, name_at, parameters, range(index + 1, closing), closing, head, owner)
                    return closing
                if not parameters and head.intersection(_CLASS_KEYS) and not head & {"enum", "="}:
                    self.classes.append(
                        Class(words[class_name] if class_name else "", start, class_name, closing, owner)
                    )
                    self._read_scope(index + 1, closing, self.classes[-1])
                    start, head = closing + 1, set()
                    continue
            elif word == "(" and not parameters and self._opens_parameters(index, last_name, head):
                name_at, parameters = last_name, index
            elif tokens.is_name(index) and "operator" not in head:
                last_name = index
                if ":" not in head and word != "final" and word not in _NOT_A_FUNCTION_NAME:
                    class_name = index
            head.add(word)
        return end

    def _opens_parameters(self, index: int, last_name: int, head: set[str]) -> bool:
        words = self.tokens.words
        if words[last_name] == "operator":
            return index != last_name + 1
        if "=" in head or words[last_name] in _NOT_A_FUNCTION_NAME or words[index + 1] in ("*", "&"):
            return False
        return index == last_name + 1 or (words[index - 1] == ">" and words[last_name + 1] == "<")

    def _add_function(
        self, start: int, name_at: int, parameters: int, body: range, end: int, head: set[str], owner: Class | None
    ) -> None:
        words = self.tokens.words
        scope = name_at - 1 - (words[name_at - 1] == "~")
        owner_name = owner.name if owner else ""
        if words[scope] == "::":
            opening = self.tokens.opening_angle(scope - 1) if words[scope - 1] == ">" else scope
            owner_name = words[(opening or scope) - 1]
        function = Function(words[name_at], owner_name, owner is not None, start, name_at, parameters, end, body, head)
        self.functions.append(function)
