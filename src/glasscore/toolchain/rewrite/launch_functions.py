"""What `ascendc_library` adds to a kernel: a C function that launches it, and its system workspace."""

import re
from typing import NamedTuple

from glasscore.toolchain.options import BuildOptions
from glasscore.toolchain.rewrite.kernels import launch_arguments
from glasscore.toolchain.syntax.declarations import BASIC_TYPES, MODIFIERS, Parameter, parameters_of
from glasscore.toolchain.syntax.editor import Editor
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import Tokens

_STANDARD_TYPE = re.compile(r"std|::|u?int(8|16|32|64|ptr)_t|size_t")
_CALLER = "::glasscore::Site::AtCode(__builtin_return_address(0))"


class _Passed(NamedTuple):
    """How one of the kernel's parameters goes through the C function."""

    declared: str  # In the header, which knows none of the source's own types
    defined: str
    argument: str


def declarations(outline: Outline) -> dict[str, str]:
    """By the kernel's name."""
    return {
        kernel.name: _head(kernel, [each.declared for each in _parameters(outline.tokens, kernel)])
        for kernel in _launchable(outline)
    }


def add_definitions(editor: Editor, outline: Outline) -> None:
    for kernel in _launchable(outline):
        passed = _parameters(outline.tokens, kernel)
        launch = f"::glasscore::Configure({_CALLER}, blockDim, nullptr, stream);"
        call = f"{kernel.name}({', '.join(each.argument for each in passed)});"
        editor.append(kernel.end, f"{_head(kernel, [each.defined for each in passed])} {{ {launch} {call} return 0; }}")


def accept_any_pointers(editor: Editor, outline: Outline) -> None:
    """In such a library <<<>>> goes through the C function, so it takes a pointer of any type."""
    tokens, words = outline.tokens, outline.tokens.words
    for kernel in _launchable(outline):
        parameters = parameters_of(tokens, kernel)
        for at in (at for at in tokens.find(kernel.name) if words[at + 1 : at + 3] == ["<<", "<"]):
            opening = launch_arguments(tokens, at + 3)
            arguments = tokens.items(opening, tokens.partner[opening]) if opening else []
            for parameter, argument in zip(
                parameters, arguments if len(arguments) == len(parameters) else (), strict=False
            ):
                if "*" in _type_words(tokens, parameter):
                    editor.prepend(argument[0], f"({_own_type(tokens, parameter)})static_cast<const volatile void*>(")
                    editor.append(argument[-1], ")")


def split_workspace(editor: Editor, kernel: Function, options: BuildOptions) -> None:
    """With __kfc_workspace__ or HAVE_WORKSPACE, the kernel's body sees only the user's part of its workspace."""
    workspace = _workspace_parameter(editor.tokens, kernel, options)
    if workspace and workspace.name_at is not None and "*" in _type_words(editor.tokens, workspace):
        name = editor.tokens.words[workspace.name_at]
        user_part = f"{name} = (decltype({name}))::AscendC::GetUserWorkspace((uint8_t*){name});"
        editor.append(kernel.body.start - 1, f"::AscendC::SetSysWorkspaceForce((uint8_t*){name}); {user_part}")


def _workspace_parameter(tokens: Tokens, kernel: Function, options: BuildOptions) -> Parameter | None:
    parameters = parameters_of(tokens, kernel)
    marked = [each for each in parameters if any(tokens.words[at] == "__kfc_workspace__" for at in each.words)]
    if marked or not (options.launch_functions and "HAVE_WORKSPACE" in options.defines):
        return marked[0] if marked else None
    from_end = 2 if "HAVE_TILING" in options.defines else 1
    return parameters[-from_end] if len(parameters) >= from_end else None


def _launchable(outline: Outline) -> list[Function]:
    """A C function can stand for neither a template nor an overload. Those are launched with <<<>>>."""
    names = [kernel.name for kernel in outline.kernels]
    return [kernel for kernel in outline.kernels if "template" not in kernel.head and names.count(kernel.name) == 1]


def _head(kernel: Function, parameters: list[str]) -> str:
    listed = ", ".join(["uint32_t blockDim", "void* stream", *parameters])
    return f'extern "C" __attribute__((visibility("default"))) uint32_t aclrtlaunch_{kernel.name}({listed})'


def _parameters(tokens: Tokens, kernel: Function) -> list[_Passed]:
    passed = []
    for number, parameter in enumerate(parameters_of(tokens, kernel)):
        name = f"arg{number}" if parameter.name_at is None else f"{tokens.words[parameter.name_at]}_"
        own, words = _own_type(tokens, parameter), _type_words(tokens, parameter)
        if "*" in words:
            passed.append(_Passed(f"const void* {name}", f"const void* {name}", f"({own}){name}"))
        elif all(word in BASIC_TYPES or _STANDARD_TYPE.fullmatch(word) for word in words):
            plain = f"{' '.join(word for word in words if word not in ('std', '::'))} {name}"
            passed.append(_Passed(plain, plain, name))
        else:
            passed.append(_Passed(f"::glasscore::ByAddress {name}", f"const void* {name}", f"*({own}*){name}"))
    return passed


def _own_type(tokens: Tokens, parameter: Parameter) -> str:
    words = (tokens.words[at] for at in parameter.words if at != parameter.name_at)
    return " ".join(word for word in words if word in ("const", "volatile") or word not in MODIFIERS)


def _type_words(tokens: Tokens, parameter: Parameter) -> list[str]:
    """Without qualifiers, and with an alias of the source's own replaced by what it stands for."""
    words = [tokens.words[at] for at in parameter.words if at != parameter.name_at]
    followed = set()
    while len(words := [word for word in words if word not in MODIFIERS]) == 1 and words[0] not in followed:
        followed.add(words[0])
        words = _aliased(tokens, words[0]) or words
    return words


def _aliased(tokens: Tokens, name: str) -> list[str]:
    words = tokens.words
    for start in (*tokens.find("using"), *tokens.find("typedef")):
        statement = words[start : next(tokens.find(";", start), start)]
        if statement[:3] == ["using", name, "="]:
            return statement[3:]
        if statement[:1] == ["typedef"] and statement[-1] == name and "{" not in statement:
            return statement[1:-1]
    return []
