"""Explicit specialisations inside a class, which are standard C++ that g++ refuses."""

from collections import defaultdict
from collections.abc import Sequence

from glasscore.toolchain.syntax.declarations import read_parameter
from glasscore.toolchain.syntax.editor import Editor
from glasscore.toolchain.syntax.outline import Class, Function, Outline
from glasscore.toolchain.syntax.tokens import Tokens


def convert_specializations(editor: Editor, outline: Outline) -> None:
    _convert_classes(editor, outline)
    _convert_functions(editor, outline)


def _convert_classes(editor: Editor, outline: Outline) -> None:
    """With one more parameter, each is a partial specialisation."""
    tokens, words = editor.tokens, editor.tokens.words
    nested = [each for each in outline.classes if each.parent and words[each.start] == "template"]
    for parent, name in {(each.parent, each.name) for each in nested if _is_explicit(tokens, each)}:
        assert parent is not None
        family = [each for each in nested if each.parent is parent and each.name == name]
        declared = [each for each in outline.statements if parent.start < each.start < parent.end and each]
        primaries = [each.start for each in declared if words[each.start] == "template" and words[each[-1]] == name]
        primaries += [each.start for each in family if words[each.name_at + 1] != "<"]
        for start in primaries:
            editor.prepend(_closing(tokens, start), ", typename" + " = void" * (start == min(primaries)))
        for each in (each for each in family if words[each.name_at + 1] == "<"):
            editor.prepend(_closing(tokens, each.start), "," * (not _is_explicit(tokens, each)) + "typename Glasscore")
            editor.prepend(_closing(tokens, each.name_at), ", Glasscore")


def _convert_functions(editor: Editor, outline: Outline) -> None:
    """Each becomes an overload that is enabled for its own arguments alone, and the primary for all others."""
    tokens, words = editor.tokens, editor.tokens.words
    members = [each for each in outline.functions if each.in_class and words[each.start] == "template"]
    conditions: dict[Function, list[str]] = defaultdict(list)
    for position, special in enumerate(members):
        if not _is_explicit(tokens, special):
            continue
        arguments_at = tokens.opening_angle(special.parameters - 1) if words[special.parameters - 1] == ">" else None
        arguments = list(map(editor.copy, tokens.items(arguments_at, special.parameters - 1))) if arguments_at else []
        editor.erase(range(special.start, special.start + 3))
        editor.erase(range(arguments_at or special.parameters, special.parameters))
        primary = _primary_of(tokens, special, members[:position])
        if primary is None:
            continue
        static = "static" * ("static" in primary.head and "static" not in special.head)
        editor.replace(special.start + 2, static)
        if arguments:  # Or else it is an ordinary overload
            head, condition = _head_and_condition(editor, primary, arguments)
            editor.replace(special.start, f"template <{head}, {_enabled_if(condition)}>")
            conditions[primary].append(condition)
    for primary, taken in conditions.items():
        editor.prepend(_closing(tokens, primary.start), ", " + _enabled_if(f"!({' || '.join(taken)})"))


def _primary_of(tokens: Tokens, special: Function, earlier: Sequence[Function]) -> Function | None:
    def signature(function: Function) -> tuple[str, str, int]:
        count = len(tokens.items(function.parameters, tokens.partner[function.parameters]))
        return function.owner, function.name, count

    matches = (each for each in reversed(earlier) if signature(each) == signature(special))
    return next((each for each in matches if not _is_explicit(tokens, each)), None)


def _head_and_condition(editor: Editor, primary: Function, arguments: list[str]) -> tuple[str, str]:
    tokens, words = editor.tokens, editor.tokens.words
    head, tests = [], []
    for position, item in enumerate(tokens.items(primary.start + 1, _closing(tokens, primary.start))):
        parameter = read_parameter(tokens, item)
        is_type = words[item.start] in ("typename", "class") and len(parameter.words) <= 2
        name, declaration = words[parameter.words[-1]], editor.copy(parameter.words)
        if len(parameter.words) == 1:
            name = f"Glasscore{position}"
            declaration += f" {name}"
            editor.replace(parameter.words.start, declaration)
        argument = arguments[position] if position < len(arguments) else ""
        # The function's own parameters no longer let the compiler deduce it.
        default = editor.copy(parameter.default) or argument
        head.append(f"{declaration} = {default}" if default else declaration)
        if argument:
            tests.append(f"__is_same({name}, {argument})" if is_type else f"{name} == ({argument})")
    return ", ".join(head), f"({' && '.join(tests)})"


def _enabled_if(condition: str) -> str:
    return f"typename ::glasscore::EnableIf<{condition}>::Type = 0"


def _is_explicit(tokens: Tokens, member: Class | Function) -> bool:
    return tokens.words[member.start + 1 : member.start + 3] == ["<", ">"]


def _closing(tokens: Tokens, before: int) -> int:
    """The `>` of the list that follows this word."""
    return tokens.closing_angle(before + 1) or before
