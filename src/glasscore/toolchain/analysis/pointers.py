"""Whether device code may read or write through a __gm__ or __ubuf__ pointer itself.

Such code must be instrumented, which slows it down. A doubt counts as a yes: a missed access would go unchecked.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from glasscore.toolchain.syntax.declarations import BASIC_TYPES, space_aliases, template_parameter_names
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import BEFORE_EXPRESSION
from glasscore.toolchain.syntax.variables import Variable, Variables

_API_THAT_GIVES_A_POINTER = re.compile(r"(?!GetTPipePtr)Get\w*(Addr|Ptr|Work[sS]pace)|address_")
_STORES = re.compile(r"[-+*/%&|^]?=|<<|>|\+\+|--")  # `<<=` and `>>=` are two words each
_COPIES_BYTES = re.compile(r"(__builtin_)?mem(cpy|move|set|cmp)(_s)?")

_Holder = Variable | str  # A name stands for what the functions of that name return


def dereferences_device_pointers(outline: Outline) -> bool:
    pointers = _DevicePointers(outline)
    return _calls_another_source(outline) or any(map(pointers.is_dereferenced_in, outline.device_functions))


def _calls_another_source(outline: Outline) -> bool:
    """With separate compilation (-dc), nothing shows what such a function does with its arguments."""
    declared = {each.name for each in outline.functions if each.on_device and not each.is_kernel}
    elsewhere = declared - {each.name for each in outline.definitions}
    return bool(elsewhere) and any(elsewhere.intersection(outline.words_of(each)) for each in outline.device_functions)


class _DevicePointers:
    """Follows the pointers from their declarations through initialisers, assignments, calls and returns."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._tokens, self._words = outline, outline.tokens, outline.tokens.words
        self._variables = Variables(outline)
        self._spaces = space_aliases(outline)
        self._open_types = {"auto", "decltype", "typename", *template_parameter_names(outline.tokens)}
        self._open_types |= {self._words[at + 1] for at in self._tokens.find("using")}
        self._open_types |= {self._words[each[-1]] for each in outline.statements if self._starts(each, "typedef")}
        self._functions: dict[str, list[Function]] = defaultdict(list)
        for function in outline.device_functions:
            self._functions[function.name].append(function)
        self._holders: set[_Holder] = set(self._sources())
        flows = [flow for function in outline.device_functions for flow in self._flows(function)]
        while reached := {to for to, source, within in flows if to not in self._holders and self._has(source, within)}:
            self._holders |= reached

    def is_dereferenced_in(self, function: Function) -> bool:
        tokens, words = self._tokens, self._words
        for at in range(tokens.partner[function.parameters] + 1, function.end):
            word = words[at]
            if word in ("[", "->") and at - 1 not in self._variables.all and self._ends_pointer(at - 1, function):
                return True
            if words[at - 2 : at] == ["sizeof", "("] and word == "*":
                continue
            if word == "*" and at + 1 not in self._variables.all and self._starts_pointer(at + 1, function):
                return True
            if word == "(" and _COPIES_BYTES.fullmatch(words[at - 1]) and self._has(self._inside(at), function):
                return True
            if word == "(" and self._may_store_to_element(at, function):
                return True
        return False

    def _may_store_to_element(self, opening: int, function: Function) -> bool:
        """Whether this is `tensor(index)`, which gives a reference into device memory, used as more than a value."""
        tokens, words = self._tokens, self._words
        name_at, after = self._name_before(opening), tokens.partner[opening] + 1
        if _STORES.fullmatch(words[after]) and (words[after] not in ("<<", ">") or words[after + 1] in ("=", ">=")):
            return name_at is None or words[name_at] not in ("if", "for", "while")
        if name_at is None or name_at in self._variables.all or opening not in function.body:
            return False
        if not self._variables.named_at(name_at, function):
            return False
        while words[name_at - 1] in (".", "->"):
            name_at -= 2
        before = words[name_at - 1]
        if before in ("++", "--", "&") or (before == "=" and words[name_at - 3] in ("&", "&&")):
            return True
        if before not in ("(", ",") or words[after] not in (")", ","):
            return False
        while words[after] != ")" and after < function.end:
            after = max(after, tokens.partner.get(after, after)) + 1
        callee = self._name_before(tokens.partner.get(after, after))
        return callee is not None and words[callee] in self._functions

    def _sources(self) -> Iterator[_Holder]:
        words = self._words
        with_code = {function.owner for function in self._outline.device_functions}
        plain = [range(each.start, each.end) for each in self._outline.classes if each.name not in with_code]
        for variable in self._variables.all.values():
            type_words = words[variable.type.start : variable.type.stop]
            is_tensor = any(word.endswith("Tensor") for word in type_words)
            # A plain struct may come from the host, filled with device addresses.
            if (not is_tensor and not self._spaces.keys().isdisjoint(type_words)) or (
                variable.is_pointer and any(variable.name_at in span for span in plain)
            ):
                yield variable
        yield from filter(self._can_hold, self._variables.of_lambdas)
        for function in self._outline.device_functions:
            if function.is_kernel or function.name == "operator":
                wanted = (lambda each: each.is_pointer) if function.is_kernel else self._can_hold
                yield from filter(wanted, filter(None, self._variables.parameters[function]))
        for function in self._outline.functions:
            if not self._spaces.keys().isdisjoint(function.head):
                yield function.name

    def _flows(self, function: Function) -> Iterator[tuple[_Holder, range, Function]]:
        """Each holder that the function may give a pointer to, with the words that would supply it."""
        tokens, words = self._tokens, self._words
        returns_pointer = "*" in function.head or not self._open_types.isdisjoint(function.head)
        for at in range(tokens.partner[function.parameters] + 1, function.end):
            if words[at] == "return" and returns_pointer:
                yield function.name, range(at, next(tokens.find(";", at), at)), function
            elif words[at] in ("=", "(", "{", ":") and (name_at := self._name_before(at)) is not None:
                value = self._inside(at) if words[at] in "({" else range(at, next(tokens.find(";", at), at))
                named = self._variables.named_at(name_at, function)
                yield from ((variable, value, function) for variable in named if self._can_hold(variable))
                if words[at] in "({":
                    # A variable's declaration calls the constructor of its type.
                    declared = self._variables.all.get(name_at)
                    for callee_at in declared.type if declared else [name_at]:
                        yield from self._arguments(words[callee_at], at, function)

    def _arguments(self, callee: str, opening: int, caller: Function) -> Iterator[tuple[_Holder, range, Function]]:
        for function in self._functions.get(callee, ()):
            parameters = self._variables.parameters[function]
            for position, argument in enumerate(self._tokens.items(opening, self._tokens.partner[opening])):
                parameter = parameters[min(position, len(parameters) - 1)] if parameters else None
                if parameter and self._can_hold(parameter):
                    yield parameter, argument, caller

    def _can_hold(self, variable: Variable) -> bool:
        type_words = [self._words[at] for at in self._tokens.outermost(variable.type.start, variable.type.stop)]
        return variable.is_pointer or not self._open_types.isdisjoint(type_words)

    def _has(self, expression: range, function: Function) -> bool:
        return any(self._is_pointer(at, function) for at in expression if self._tokens.is_name(at))

    def _is_pointer(self, at: int, function: Function) -> bool:
        word = self._words[at]
        if word in self._spaces or word in self._holders or _API_THAT_GIVES_A_POINTER.fullmatch(word):
            return True
        return not self._holders.isdisjoint(self._variables.named_at(at, function))

    def _ends_pointer(self, end: int, function: Function) -> bool:
        """Whether the operand that ends at this word may be a device pointer."""
        tokens, words = self._tokens, self._words
        if words[end] in ("]", "++", "--"):
            return self._ends_pointer(tokens.partner.get(end, end) - 1, function)
        if words[end] == ")":
            opening = tokens.partner[end]
            callee = self._name_before(opening)
            if callee is None or words[callee].endswith("_cast"):
                return self._has(range(callee or opening, end), function)
            return self._is_pointer(callee, function)
        if not tokens.is_name(end) or words[end] in BEFORE_EXPRESSION | BASIC_TYPES | {"this", "operator"}:
            return False
        return self._is_pointer(end, function) or self._is_unknown(end, function)

    def _starts_pointer(self, start: int, function: Function) -> bool:
        """The same for the operand that starts here. Nothing multiplies by a pointer, so any `*` will do."""
        tokens, words, end = self._tokens, self._words, start
        while words[end] in ("++", "--", "::", ".", "->", "(", "[", "<") or tokens.is_name(end):
            if words[end] == "<":
                if (closing := tokens.closing_angle(end)) is None:
                    break
                end = closing
            end = tokens.partner.get(end, end) + 1
        is_unary = words[start - 2] in ("=", "(", ",", "{", "}", ";", "return") and words[start] != "this"
        if is_unary and end == start + 1 and self._is_unknown(start, function):
            return True
        return words[start] != "sizeof" and self._has(range(start, end), function)

    def _is_unknown(self, at: int, function: Function) -> bool:
        return self._words[at - 1] not in (".", "->", "::") and not self._variables.named_at(at, function)

    def _name_before(self, at: int) -> int | None:
        """The name that this word follows, past any subscripts or template arguments."""
        tokens, at = self._tokens, at - 1
        while self._words[at] == "]":
            at = tokens.partner[at] - 1
        if self._words[at] == ">":
            at = (tokens.opening_angle(at) or at + 1) - 1
        return at if tokens.is_name(at) and self._words[at] not in BEFORE_EXPRESSION else None

    def _inside(self, opening: int) -> range:
        return range(opening + 1, self._tokens.partner[opening])

    def _starts(self, statement: range, word: str) -> bool:
        return bool(statement) and self._words[statement.start] == word
