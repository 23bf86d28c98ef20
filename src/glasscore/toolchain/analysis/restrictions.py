"""What the vendor's compiler refuses in device code and a host compiler accepts, as far as tokens show it."""

import graphlib
import re
from collections import Counter
from collections.abc import Iterator

from glasscore.findings import Finding
from glasscore.toolchain.syntax.declarations import BASIC_TYPES
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import BEFORE_EXPRESSION, CORE_QUALIFIERS
from glasscore.toolchain.syntax.variables import Variables

_REFUSED_KEYWORDS = {
    "virtual": ("virtual functions", "choose the function with a template parameter or an `if`"),
    "typeid": ("typeid", "compare types while compiling, with std::is_same_v"),
    "try": ("exceptions", "return early instead, or use assert"),
}
_SUSPECT_WORDS = {"new", "delete", "throw", "dynamic_cast", "double", "cout", "cerr", "clog"}
_HARMLESS_IN_STD = re.compile(r"is_\w+|\w+_[tv]|enable_if|conditional|remove_\w+|decay|\w+_type|move|forward|min|max")
_NOT_A_LIBRARY_CALL = re.compile(
    r"if|for|while|switch|constexpr|decltype|noexcept|static_assert|align(as|of)|operator|asm|volatile|half|\w+_t|__\w+"
    r"|min|max|abs|sqrt|printf|[A-Z]\w*"
)


def is_marked_up(outline: Outline) -> bool:
    """False if the source defines __aicore__ away, for then device code cannot be told from host code."""
    return all(kernel.head & CORE_QUALIFIERS for kernel in outline.kernels)


def token_findings(outline: Outline) -> Iterator[Finding]:
    tokens, words = outline.tokens, outline.tokens.words
    for function in outline.functions:
        if function.is_kernel and not function.head & {"void", "auto"}:
            advice = "write the result to global memory"
            where = [tokens.location(function.name_at)]
            yield Finding("compile-error", "error", f"the kernel {function.name} must return void", advice, where)
        for at in range(function.start, function.end) if not function.on_host else ():
            if words[at] in _REFUSED_KEYWORDS:
                what, advice = _REFUSED_KEYWORDS[words[at]]
                yield Finding("compile-error", "error", f"device code cannot use {what}", advice, [tokens.location(at)])
    owners = {function.owner for function in outline.device_functions}
    for each in (each for each in outline.classes if each.name in owners):
        for at in tokens.find("virtual", each.name_at, next(tokens.find("{", each.name_at))):
            message = "device code cannot use virtual inheritance"
            yield Finding("compile-error", "error", message, "remove `virtual`", [tokens.location(at)])


def may_cross_to_host(outline: Outline) -> bool:
    """Whether the call graph is worth building. It takes a compilation, which most sources are spared."""
    device_words = {word for each in outline.device_functions for word in outline.tokens.words[each.start : each.end]}
    return (
        not _SUSPECT_WORDS.isdisjoint(device_words)
        or _calls_a_library(outline)
        or _names_the_other_side(outline, device_words)
        or _may_recurse(outline)
    )


def _calls_a_library(outline: Outline) -> bool:
    tokens, words = outline.tokens, outline.tokens.words
    classes = {function.owner for function in outline.device_functions}
    spans = [range(each.start, each.end) for each in outline.device_functions]
    spans += [range(each.start, each.end) for each in outline.classes if each.name in classes]
    uses_std = any(words[at - 1] == "namespace" or words[at - 1] == "using" for at in tokens.find("std"))
    called = set()
    for at in (at for span in spans for at in span if tokens.is_name(at)):
        if words[at] == "std" and not _HARMLESS_IN_STD.fullmatch(words[at + 2]):
            return True
        is_declared = tokens.is_name(at - 1) and words[at - 1] not in BEFORE_EXPRESSION
        is_used = words[at + 1] == "(" or (uses_std and (words[at + 1] == "<" or words[at] == "string"))
        if is_used and not is_declared and words[at - 1] not in (".", "->"):
            called.add(words[at])
    called -= {*BASIC_TYPES, *BEFORE_EXPRESSION, *(each.name for each in outline.device_functions)}
    called = {name for name in called if not _NOT_A_LIBRARY_CALL.fullmatch(name) and not name.endswith("_cast")}
    if not called:
        return False
    called -= {words[at] for at in Variables(outline).all}
    ours = tokens.our_text(lambda file: "/glasscore/api/" in file)
    return any(f" {name}(" not in ours for name in called)


def _names_the_other_side(outline: Outline, device_words: set[str]) -> bool:
    words = outline.tokens.words
    in_device_classes = {function.owner for function in outline.device_functions} - {""}
    for each in outline.classes:
        if each.name in in_device_classes:
            device_words = device_words | {*words[each.start : each.end]}
    host_words = {word for each in outline.host_functions for word in outline.words_of(each)}

    def is_named(function: Function, among: set[str]) -> bool:
        owner_is_named = not function.owner or function.owner in among
        return "constexpr" not in function.head and owner_is_named and function.name in among | {"operator"}

    host_only = (each for each in outline.functions if not each.on_device)
    device_only = (each for each in outline.device_functions if not each.on_host and not each.is_kernel)
    return any(is_named(each, device_words) for each in host_only) or any(
        is_named(each, host_words) for each in device_only
    )


def _may_recurse(outline: Outline) -> bool:
    words = outline.tokens.words
    count = Counter((each.owner, each.name) for each in outline.device_functions)
    graph = {}
    for function in outline.device_functions:
        names = {words[at] for at in function.body if words[at + 1] == "(" and words[at - 1] not in (".", "->", "::")}
        callees = {(function.owner if (function.owner, name) in count else "", name) for name in names}
        if "constexpr" not in function.head:
            graph[function.owner, function.name] = {callee for callee in callees if count[callee] == 1}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        return True
    return False
