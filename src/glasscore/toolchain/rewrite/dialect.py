"""The small differences between Ascend C and C++."""

import re

from glasscore.toolchain.analysis.tasks import Core, needs_constant_core_type
from glasscore.toolchain.options import refusal
from glasscore.toolchain.syntax.declarations import is_cast, space_aliases
from glasscore.toolchain.syntax.editor import Editor
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import BEFORE_EXPRESSION, ON_CHIP_SPACES, QUALIFIERS, Tokens

_BUILTIN_FUNCTIONS = ("min", "max", "abs", "sqrt")
_LOOP_PRAGMA = re.compile(r"#\s*pragma\s+(unroll|nounroll|clang\s+loop)\b")
_BUILTIN_VARIABLES = {"block_idx": "ReadBlockIndex", "block_num": "ReadBlockCount", "g_coreType": "ReadCoreType"}


def remove_qualifiers(editor: Editor) -> None:
    tokens = editor.tokens
    for index, word in enumerate(tokens.words):
        if word in QUALIFIERS:
            editor.erase(range(index, 1 + (tokens.partner.get(index + 1, index) if word == "__mix__" else index)))


def remove_loop_pragmas(editor: Editor) -> None:
    for span in editor.tokens.pragmas:
        if _LOOP_PRAGMA.match(editor.tokens.text, *span):
            editor.drop_pragma(span)


def remove_needless_specifiers(editor: Editor, outline: Outline) -> None:
    """A second `inline`, and `static` on a specialisation: the vendor's compiler only warns, but g++ refuses."""
    tokens, words = editor.tokens, editor.tokens.words
    for function in outline.functions:
        head = range(function.start, function.name_at)
        editor.erase([at for at in head if words[at] in ("inline", "__inline", "__inline__")][1:])
        if words[function.start : function.start + 3] == ["template", "<", ">"] and not function.in_class:
            editor.erase(tokens.find("static", head.start, head.stop))


def convert_on_chip_casts(editor: Editor, outline: Outline) -> None:
    """On the chip such a pointer is an offset into its memory. Here it must point into the running core's copy."""
    tokens, words = editor.tokens, editor.tokens.words
    spaces = {name: space for name, space in space_aliases(outline).items() if space in ON_CHIP_SPACES}
    for index in (at for at, word in enumerate(words) if word in spaces):
        function = outline.function_at(index)
        if function is None or index < function.body.start:
            continue
        opening = index - 1
        while tokens.is_name(opening) or words[opening] == "::":
            opening -= 1
        closing = tokens.closing_angle(opening) if words[opening] == "<" else tokens.partner.get(opening)
        if closing is None or closing < index:
            continue
        stars = words[index:closing].count("*")
        if not (stars == 1 and words[closing - 1] == "*") and not (stars == 0 and closing == index + 1):
            continue
        convert = f"::glasscore::OnChip<::glasscore::Position::{ON_CHIP_SPACES[spaces[words[index]]]}>"
        if words[opening - 1] == "reinterpret_cast" and words[closing + 1] == "(":
            editor.append(closing + 1, f"{convert}(")
            editor.prepend(tokens.partner[closing + 1], ").pointer")
        elif words[opening] == "(" and is_cast(tokens, opening):
            editor.append(closing, f"({convert})")


def resolve_builtin_variables(editor: Editor, outline: Outline, core: Core) -> None:
    """Makes each a plain integer. Where the source declares the name too, it stays the object of language.h."""
    tokens, words = editor.tokens, editor.tokens.words
    constant = needs_constant_core_type(outline) or core is Core.COUPLED
    for name, reader in _BUILTIN_VARIABLES.items():
        uses = [at for at in tokens.find(name) if words[at - 1] not in (".", "->")]
        # None stands for every place outside a function.
        hidden_in = {outline.function_at(at) for at in uses if name != "g_coreType" and _is_declared(tokens, at)}
        for at in uses:
            function = outline.function_at(at)
            if hidden_in & {None, function} or (name != "g_coreType" and not (function and function.on_device)):
                continue
            if words[at - 1] == "::":
                editor.erase(range(at - 1 - (words[at - 2] == "AscendC"), at))
            if name == "g_coreType" and constant:
                editor.replace(at, f"(::glasscore::k{core.value}Core + 0)")
                if words[at - 2 : at] == ["if", "("] and tokens.partner[at - 1] == at + 6:  # if ASCEND_IS_AIV
                    editor.append(at - 2, "constexpr")
            else:
                editor.replace(at, f"::glasscore::{reader}(::glasscore::Site::Here())")


def offer_builtin_functions(editor: Editor, outline: Outline) -> None:
    """Shows min, max, abs and sqrt to the device code that calls them, and to nothing else."""
    tokens, words = editor.tokens, editor.tokens.words
    declared = {function.name for function in outline.functions}
    callers = set()
    for name in _BUILTIN_FUNCTIONS:
        for at in tokens.find(name):
            if words[at + 1] not in ("(", "<") or words[at - 1] in (".", "->") or _is_declared(tokens, at):
                continue
            function = outline.function_at(at)
            qualified = words[at - 1] == "::"
            if qualified or (function and not function.on_device):
                continue
            if function and at in function.body:
                callers.add(function)
            elif name not in declared and words[at + 1] == "(" and "std" not in _used_namespaces(tokens):
                editor.prepend(at, "::glasscore::builtin::")
    for function in callers:
        editor.append(function.body.start - 1, "using namespace ::glasscore::builtin;")


def redirect_printf(editor: Editor, outline: Outline) -> None:
    """Gives device code the chip's printf, with its line. Left alone, a call with no arguments would pick C's."""
    tokens, words = editor.tokens, editor.tokens.words
    if any(function.name == "printf" for function in outline.definitions):
        return
    for at in tokens.find("printf"):
        function = outline.function_at(at)
        if not (function and function.on_device and at in function.body) or words[at - 1] in (".", "->"):
            continue
        if words[at - 2 : at] == ["AscendC", "::"]:
            editor.replace(at - 2, "glasscore")
            editor.replace(at, "Printf")
        elif words[at - 1] != "::":
            editor.replace(at, "::glasscore::Printf")


def check_assembly(editor: Editor, outline: Outline) -> None:
    """An empty barrier and NOP mean the same on the host. Any other instruction is the chip's own."""
    tokens, words = editor.tokens, editor.tokens.words
    for at in (at for keyword in ("asm", "__asm__", "__asm") for at in tokens.find(keyword)):
        function = outline.function_at(at)
        if function and function.on_device and at in function.body:
            code = next(tokens.find("(", at), at) + 1
            if not re.fullmatch(r'"(\s|;|\\[nt]|nop)*"', words[code], re.IGNORECASE):
                raise refusal("unsupported", "inline assembly is not modelled", "", tokens.location(at))


def _is_declared(tokens: Tokens, at: int) -> bool:
    before = tokens.words[at - 1]
    if before in ("&", "*", ">", ","):
        return tokens.words[at + 1] == "=" or (before == "&" and tokens.words[at - 2].endswith(("_t", "int", "auto")))
    return tokens.is_name(at - 1) and before not in BEFORE_EXPRESSION


def _used_namespaces(tokens: Tokens) -> set[str]:
    return {tokens.words[at + 2] for at in tokens.find("using") if tokens.words[at + 1] == "namespace"}


def defer_member_values(editor: Editor, outline: Outline) -> None:
    """To the vendor's clang, `this->size` in a class template is dependent; to g++ it is not.

    So that compiler never checks a call with such an argument in a discarded `if constexpr`, and kernels rely on it.
    """
    tokens, words = editor.tokens, editor.tokens.words
    templates = {each.name for each in outline.classes if words[each.start] == "template"}
    for function in (each for each in outline.device_functions if each.owner in templates):
        conditions = tokens.find("constexpr", function.body.start, function.body.stop)
        first = next((at for at in conditions if words[at - 1] == "if"), None)
        for at in tokens.find("this", first, function.body.stop) if first else ():
            if words[at + 1] == "->" and words[at + 3] in (",", ")", "+", "-", "*", "/", "%"):
                editor.replace(at, " ::glasscore::Dependent(this)")


def mark_uninlined_functions(editor: Editor, outline: Outline) -> None:
    """Auto-sync does not reach into them, so the core must know when it is in one."""

    def says_noinline(function: Function) -> bool:
        head = outline.tokens.words[function.start : function.body.start or function.end]
        return not {"noinline", "__noinline__"}.isdisjoint(head)

    declared = {(each.owner, each.name) for each in outline.functions if not each.is_definition and says_noinline(each)}
    for function in outline.device_functions:
        uninlined = says_noinline(function) or (function.owner, function.name) in declared
        if uninlined and not function.is_kernel and not function.head & {"constexpr", "consteval"}:
            editor.append(function.body.start - 1, "const ::glasscore::UninlinedScope glasscoreUninlined;")
