"""Parameters, casts and the names that stand for types."""

import re
from typing import NamedTuple

from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import BEFORE_EXPRESSION, QUALIFIERS, SPACES, Tokens

BASIC_TYPES = {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "auto"}
MODIFIERS = {"const", "volatile", "__restrict", "__restrict__", "struct", "class", "enum", "typename", *QUALIFIERS}


class Parameter(NamedTuple):
    words: range  # Without its default
    default: range
    name_at: int | None
    is_pack: bool


def parameters_of(tokens: Tokens, function: Function) -> list[Parameter]:
    parts = tokens.items(function.parameters, tokens.partner[function.parameters])
    return [read_parameter(tokens, part) for part in parts if len(part) > 1 or tokens.words[part.start] != "void"]


def read_parameter(tokens: Tokens, part: range) -> Parameter:
    words = tokens.words
    outer = list(tokens.outermost(part.start, part.stop))
    end = next((index for index in outer if words[index] == "="), part.stop)
    outer = [index for index in outer if index < end]
    names = [index for index in outer if tokens.is_name(index) and words[index] not in MODIFIERS | {"__attribute__"}]
    is_named = len(names) > 1 and words[names[-1]] not in BASIC_TYPES and words[names[-1] - 1] != "::"
    is_pack = any(words[index] == "..." for index in outer)
    return Parameter(range(part.start, end), range(end + 1, part.stop), names[-1] if is_named else None, is_pack)


def space_aliases(outline: Outline) -> dict[str, str]:
    """The address space of each type alias that has one, and of each qualifier itself."""
    tokens, words = outline.tokens, outline.tokens.words
    spaces = {space: space for space in SPACES}
    for start in sorted([*tokens.find("using"), *tokens.find("typedef")]):
        end = next(tokens.find(";", start), start)
        named = [words[index] for index in tokens.outermost(start, end)]
        if space := next((spaces[word] for word in named if word in spaces), None):
            spaces[words[start + 1] if words[start] == "using" else words[end - 1]] = space
    return spaces


def template_parameter_names(tokens: Tokens) -> set[str]:
    """The type parameters of every template in the source."""
    names = set()
    for at in tokens.find("template"):
        if tokens.words[at + 1] == "<" and (closing := tokens.closing_angle(at + 1)):
            for item in tokens.items(at + 1, closing):
                if tokens.words[item.start] in ("typename", "class"):
                    names.add(tokens.words[read_parameter(tokens, item).words[-1]])
    return names


def is_cast(tokens: Tokens, opening: int) -> bool:
    """Whether the parentheses, which hold a type, are a cast."""
    before, after = tokens.words[opening - 1], tokens.words[tokens.partner[opening] + 1]
    is_call = before == "sizeof" or (tokens.is_name(opening - 1) and before not in BEFORE_EXPRESSION)
    return not is_call and re.match(r"[\w(&*]|::", after) is not None
