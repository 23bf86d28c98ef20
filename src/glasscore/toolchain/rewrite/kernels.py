"""Kernel definitions and <<<>>> launches."""

from typing import NamedTuple

from glasscore.toolchain.options import refusal
from glasscore.toolchain.syntax.declarations import parameters_of
from glasscore.toolchain.syntax.editor import Editor
from glasscore.toolchain.syntax.outline import Function
from glasscore.toolchain.syntax.tokens import BEFORE_EXPRESSION, Tokens


class Registration(NamedTuple):
    """The fields of glasscore::KernelInfo that the kernel's own words do not give."""

    unit: str
    kind: str
    task: str
    raw_pointers: bool
    auto_sync: bool


def wrap_kernel(editor: Editor, kernel: Function, registration: Registration) -> None:
    """Moves the body into a local struct, and makes the function itself launch that. See Entry in launch.h."""
    tokens, words = editor.tokens, editor.tokens.words
    names, arguments, declarations = [], [], []
    for number, parameter in enumerate(parameters_of(tokens, kernel)):
        name = f"arg{number}" if parameter.name_at is None else words[parameter.name_at]
        declarations.append(editor.copy(parameter.words))
        if any(words[at] in ("&", "&&") for at in tokens.outermost(parameter.words.start, parameter.words.stop)):
            advice = "a kernel takes scalars, plain structs and pointers to global memory, all by value"
            where = tokens.location(parameter.words.start)
            raise refusal("compile-error", f"the kernel parameter '{name}' is a reference", advice, where)
        spelled = name if parameter.name_at is not None else f"glasscore_{name}"
        if parameter.name_at is None:
            editor.append(parameter.words[-1], spelled)
        names.append(name)
        arguments.append(spelled + "..." * parameter.is_pack)
    # The same name keeps __func__ and backtraces right, but would hide whatever else the body means by it.
    inner = kernel.name + "_body" * (kernel.name in words[kernel.body.start : kernel.body.stop])
    info = [
        f'"{registration.unit}"',
        "glasscoreKey",
        f'"{kernel.name}"',
        f"::glasscore::Site(__builtin_FILE(), {tokens.location(kernel.name_at).line})",
        f"::glasscore::Pass::{registration.kind}",
        f"::glasscore::TaskType::{registration.task}",
        str(registration.raw_pointers).lower(),
        str(registration.auto_sync).lower(),
        f'"{",".join(names)}", nullptr, 0, nullptr',
    ]
    editor.prepend(
        kernel.body.start - 1,
        "{ static constexpr const char* glasscoreKey = __PRETTY_FUNCTION__; "
        f"struct GlasscoreKernel {{ static void {inner}({', '.join(declarations)})",
    )
    editor.append(
        kernel.end,
        f"static auto GlasscoreBody() {{ return &{inner}; }} "
        f"static ::glasscore::KernelInfo GlasscoreInfo() {{ return {{{', '.join(info)}}}; }} }}; "
        f"::glasscore::Entry<GlasscoreKernel, decltype(&GlasscoreKernel::{inner})>::Enter({', '.join(arguments)}); }}",
    )


def rewrite_launches(editor: Editor) -> None:
    tokens, words = editor.tokens, editor.tokens.words
    for opening in tokens.find("<<"):
        if words[opening + 1] != "<" or words[opening - 1] == "operator":
            continue
        arguments = launch_arguments(tokens, opening + 2)
        if arguments is None:
            advice = "write kernel<<<blocks, nullptr, stream>>>(arguments)"
            raise refusal("compile-error", "this launch is incomplete", advice, tokens.location(opening))
        configuration = editor.copy(range(opening + 2, arguments - 3))
        editor.erase(range(opening, arguments))
        call = f"(::glasscore::Configure(::glasscore::Site::Here(), {configuration}),"
        editor.prepend(_callee_start(tokens, opening - 1), call)
        editor.append(tokens.partner[arguments], ")")


def launch_arguments(tokens: Tokens, index: int) -> int | None:
    """The parenthesis after `>>>`."""
    words = tokens.words
    while words[index] not in ("", ";", ")", "]", "}"):
        if words[index : index + 4] == [">", ">", ">", "("]:
            return index + 3
        index = tokens.partner.get(index, index) + 1
    return None


def _callee_start(tokens: Tokens, index: int) -> int:
    """The first word of the expression that ends at `index`, such as `ns::kernel<T>` or `table[i]`."""
    words = tokens.words
    while True:
        if words[index] == ")":
            return tokens.partner[index]
        if words[index] == "]":
            index = tokens.partner[index] - 1
        elif words[index] == ">" and (opening := tokens.opening_angle(index)):
            index = opening - 1
        elif words[index - 1] not in ("::", ".", "->"):
            return index
        elif words[index - 2] in (">", "]") or (
            tokens.is_name(index - 2) and words[index - 2] not in BEFORE_EXPRESSION
        ):
            index -= 2
        else:
            return index - 1
