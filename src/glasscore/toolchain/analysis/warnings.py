"""Mistakes that a host compiler accepts, and that are better told at their cause than by their effect."""

from collections.abc import Iterator

from glasscore.findings import Finding, Location
from glasscore.toolchain.syntax.declarations import BASIC_TYPES, is_cast, space_aliases, template_parameter_names
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import CORE_QUALIFIERS
from glasscore.toolchain.syntax.variables import Variable, Variables

# Next to one of these, a name can only be read.
_READS = {"<", ">", "<=", ">=", "==", "!=", "*", "/", "%", "+", "-", "return"}
_WRITES = {"=", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "&", "<<", ">"}


def warnings_about(outline: Outline) -> Iterator[Finding]:
    variables = Variables(outline)
    for kernel in outline.kernels:
        if not kernel.head & CORE_QUALIFIERS:
            message = f"the kernel {kernel.name} has no __aicore__, so the chip's compiler may refuse it"
            yield _warning(message, "write `__global__ __aicore__`", outline.tokens.location(kernel.name_at))
    yield from _casts_that_drop_gm(outline, variables)
    for function, parameters in variables.parameters.items():
        for parameter in filter(None, parameters) if function.owner else ():
            yield from _hidden_member(outline, variables, function, parameter)


def _casts_that_drop_gm(outline: Outline, variables: Variables) -> Iterator[Finding]:
    tokens, words = outline.tokens, outline.tokens.words
    spaces = space_aliases(outline)
    may_have_a_space = {*spaces, "decltype", "typename", *template_parameter_names(tokens)}
    for function in outline.device_functions:
        for closing in (star + 1 for star in tokens.find("*", function.body.start, function.body.stop)):
            if words[closing] == ")" and is_cast(tokens, opening := tokens.partner[closing]):
                operand = closing + 1 + (words[closing + 1] == "(")
            elif words[closing] == ">" and words[(opening := tokens.opening_angle(closing) or 0) - 1].endswith("_cast"):
                operand = closing + 2
            else:
                continue
            named = variables.named_at(operand, function) if words[operand + 1] in (")", ";", ",", "+") else []
            in_gm = [any(spaces.get(words[at]) == "__gm__" for at in each.type) for each in named]
            if in_gm and all(in_gm) and may_have_a_space.isdisjoint(words[opening:closing]):
                message = f"this cast drops __gm__ from '{words[operand]}', which the chip's compiler may refuse"
                advice = f"cast to `__gm__ {tokens.text[tokens.spans[opening][1] : tokens.spans[closing][0]].strip()}`"
                yield _warning(message, advice, tokens.location(operand))


def _hidden_member(
    outline: Outline, variables: Variables, function: Function, parameter: Variable
) -> Iterator[Finding]:
    """A member that is read and never set, because Init's parameter of the same name was not copied to it."""
    tokens, words = outline.tokens, outline.tokens.words
    name = words[parameter.name_at]
    spans = [range(each.start, each.end) for each in outline.classes if each.name == function.owner]
    members = [each for each in variables.outer.get(name, ()) if any(each.name_at in span for span in spans)]
    if len(members) != 1:
        return
    (member,) = members
    is_number = words[member.type.start] in BASIC_TYPES or words[member.type.start].endswith("_t")
    if not is_number or "".join(words[at] for at in member.initializer) not in ("", "=0", "{0}", "{}"):
        return
    reads = []
    for at in tokens.find(name):
        user = outline.function_at(at)
        is_call_like = words[at + 1] in ("(", "{")  # A constructor's initialiser
        if at in variables.all or (user and not is_call_like and member not in variables.named_at(at, user)):
            continue
        before = words[at - 3] if words[at - 2 : at] == ["this", "->"] else words[at - 1]
        if (
            is_call_like
            or before in ("++", "--", "&")
            or words[at + 1] in _WRITES
            or not {before, words[at + 1]} & _READS
        ):
            return
        reads += [at] if user and user.owner == function.owner else []
    if reads:
        yield _warning(
            f"the member {name} is never assigned: a parameter of {function.name} hides it",
            f"add `this->{name} = {name};` to {function.name}",
            tokens.location(parameter.name_at, "the parameter"),
            tokens.location(reads[0], "this reads the member"),
        )


def _warning(message: str, advice: str, *locations: Location) -> Finding:
    return Finding("compile-warning", "warning", message, advice, locations)
