"""Finds host-only C++ that device code reaches, in the assembly of an unoptimised compilation.

There the compiler has resolved every overload and dropped every unused template, and has not yet folded any call away.
"""

import codecs
import graphlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from glasscore.findings import Finding, Location
from glasscore.toolchain.paths import is_ours
from glasscore.toolchain.syntax.outline import Function, Outline

_LINE = re.compile(
    r"""^(?: (?P<label>[A-Za-z_][\w$]*):
    | \s+\.file\s+(?P<number>\d+)\s+(?:"(?P<folder>[^"]*)"\s+)?"(?P<name>[^"]*)"
    | \s+\.loc\s+(?P<file>\d+)\s+(?P<line>[1-9]\d*)
    | \s+\.set\s+(?P<alias>\w+),\s*(?P<target>\w+)
    | \s+(?:callq?|bl)\s+\*?(?P<callee>[A-Za-z_]\w*)
    | \s+(?P<double>(?:add|sub|mul|div|u?comi)sd|cvt\w*sd\w*|f(?:add|sub|mul|div|cmp|cvt)\w*\s.*\bd\d)
    )""",
    re.VERBOSE | re.MULTILINE,
)
# What the chip has built in, and what compilers call by themselves. An allocator is reported through its container.
_ON_THE_DEVICE = re.compile(
    r"(std::)?(min|max|l{0,2}abs|fabsf?|sqrtf?|printf|move|forward|addressof|mem(cpy|move|set))"
    r"|std::(numeric_limits|initializer_list|integral_constant|allocator)::.*|glasscore::.*|AscendC::.*|_Unwind_Resume"
    r"|__(?!cxa_(throw|allocate_exception)|dynamic_cast|gnu_cxx).*"
)
_PLACEMENT_NEW = ("_ZnwmPv", "_ZdlPvS_")
_ADVICE = {
    r"operator (new|delete).*|[mc]alloc|realloc|free": (
        "allocate memory",
        "use a local array, or get a buffer with TPipe::InitBuffer",
    ),
    r"__cxa_.*": ("use exceptions", "return early instead, or use assert"),
    r"__dynamic_cast": ("use dynamic_cast", "use static_cast"),
    r"std::(\w*stream\b.*|operator<<.*)": ("use C++ streams", "use AscendC::printf"),
    r"(std::)?(exp|log|pow|a?(sin|cos|tan)h?|erf|floor|ceil|round|trunc|fmod|fm(in|ax)|cbrt)(2|10|1p|m1)?f?": (
        "call {name} from the host's maths library",
        "compute it on a tensor (Exp, Ln, Cast...), or on the host and pass the result in",
    ),
    r".*": ("call {name}, which exists only on the host", "the standard library is not available on an AI Core"),
}


@dataclass
class _Code:
    """One function's assembly."""

    where: Location | None = None
    calls: list[tuple[str, Location]] = field(default_factory=list)
    doubles: list[Location] = field(default_factory=list)


class CallGraph:
    def __init__(self, assembly: str, outline: Outline, demangle: Callable[[list[str]], list[str]]) -> None:
        self._outline, self._demangle = outline, demangle
        self._code = _read(assembly)
        self._by_file: dict[str, list[tuple[range, Function]]] = defaultdict(list)
        for function in outline.definitions:
            first, last = outline.tokens.location(function.start), outline.tokens.location(function.end)
            self._by_file[first.file].append((range(first.line, last.line + 1), function))
        self._user_files = set(outline.tokens.user_files)
        self._sources = {symbol: self._source_of(symbol) for symbol in self._code}

    def findings(self) -> list[Finding]:
        reached = self._reached_from_device()
        calls = [call for symbol in reached for call in self._code[symbol].calls]
        found = [*self._host_functions(calls), *self._library_calls(calls), *self._device_functions_on_host()]
        found += [*self._doubles(reached), *self._recursion(reached)]
        first_on_line = {finding.locations[0]: finding for finding in reversed(found)}
        return sorted(first_on_line.values(), key=lambda each: (each.locations[0].file, each.locations[0].line))

    def _source_of(self, symbol: str) -> Function | None:
        """None for a library's function, an implicit one, or one that shares its line with the other side's."""
        where = self._code[symbol].where
        candidates = [
            function
            for lines, function in (self._by_file[where.file] if where else ())
            if where and where.line in lines
            if function.name in (symbol, "operator") or f"{len(function.name)}{function.name}" in symbol
        ]
        return candidates[0] if len({each.on_device for each in candidates}) == 1 else None

    def _is_users(self, symbol: str) -> bool:
        where = self._code[symbol].where if symbol in self._code else None
        return where is not None and where.file in self._user_files

    def _is_host_function(self, symbol: str) -> bool:
        source = self._sources.get(symbol)
        return source is not None and not source.on_device and "constexpr" not in source.head

    def _reached_from_device(self) -> list[str]:
        """The user's functions that run on a core."""
        reached = [symbol for symbol, source in self._sources.items() if source and not source.on_host]
        seen = set(reached)
        for symbol in reached:
            for callee, _ in self._code[symbol].calls:
                if callee not in seen and self._is_users(callee) and not self._is_host_function(callee):
                    seen.add(callee)
                    reached.append(callee)
        return reached

    def _host_functions(self, calls: list[tuple[str, Location]]) -> Iterator[Finding]:
        for callee, where in calls:
            if self._is_host_function(callee) and (source := self._sources[callee]):
                message = f"device code calls {source.name}, which is a host function"
                defined = self._outline.tokens.location(source.name_at, "it has no __aicore__")
                yield _error(message, f"declare {source.name} with `__aicore__ inline`", where, defined)

    def _device_functions_on_host(self) -> Iterator[Finding]:
        for callee, where in (call for s in filter(self._is_host_function, self._code) for call in self._code[s].calls):
            source = self._sources.get(callee)
            if source and not source.on_host and not source.is_kernel and "constexpr" not in source.head:
                defined = self._outline.tokens.location(source.name_at, "it is __aicore__")
                advice = f"to use it on both sides, declare {source.name} with `__host__ __aicore__`"
                yield _error(f"host code calls {source.name}, which is a device function", advice, where, defined)

    def _library_calls(self, calls: list[tuple[str, Location]]) -> Iterator[Finding]:
        def is_library(symbol: str) -> bool:
            where = self._code[symbol].where if symbol in self._code else None
            return not self._is_users(symbol) and not (where and is_ours(where.file)) and symbol not in _PLACEMENT_NEW

        calls = [call for call in calls if is_library(call[0])]
        declared = {each.name for each in self._outline.functions if each.on_device}
        for spelled, (_, where) in zip(self._demangle([callee for callee, _ in calls]), calls, strict=True):
            name = _plain_name(spelled)
            is_declared = not name.startswith("std::") and name.rpartition("::")[2] in declared
            if not _ON_THE_DEVICE.fullmatch(name) and not is_declared:
                what, advice = next(texts for pattern, texts in _ADVICE.items() if re.fullmatch(pattern, name))
                yield _error("device code cannot " + what.format(name=name), advice, where)

    def _doubles(self, reached: list[str]) -> Iterator[Finding]:
        """A literal such as 0.5 is no fault, so only functions that name the type count."""
        tokens = self._outline.tokens
        for symbol in reached:
            if (source := self._sources[symbol]) and (lines := {*self._code[symbol].doubles}):
                for at in tokens.find("double", source.start, source.end):
                    statement = tokens.words[max(source.start, at - 3) : at]
                    is_type_argument = tokens.words[at + 1] in (">", ",", "*") and "static_cast" not in statement
                    if not is_type_argument and not {"constexpr", "sizeof"} & {*statement}:
                        where = tokens.location(at)
                        use = min(lines, key=lambda each: (each.line < where.line, each.line))
                        yield _error(
                            "device code cannot compute with double", "use float", *dict.fromkeys([where, use])
                        )
                        break

    def _recursion(self, reached: list[str]) -> Iterator[Finding]:
        sources = {symbol: source for symbol in reached if (source := self._sources[symbol])}
        run_time = {symbol for symbol, source in sources.items() if "constexpr" not in source.head}
        graph = {symbol: [c for c, _ in self._code[symbol].calls if c in run_time] for symbol in sorted(run_time)}
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            callee, caller = error.args[1][:2]
            where = next(where for symbol, where in self._code[caller].calls if symbol == callee)
            yield _error(f"device code cannot recurse, as {sources[callee].name} does", "write it as a loop", where)


def _error(message: str, advice: str, *locations: Location) -> Finding:
    return Finding("compile-error", "error", message, advice, locations)


def _plain_name(demangled: str) -> str:
    name, operator, spelling = demangled.replace("__cxx11::", "").replace("__1::", "").partition("operator")
    while (shorter := re.sub(r"<[^<>]*>|\[abi:\w+\]", "", name)) != name:
        name = shorter
    return name + operator + spelling


def _read(assembly: str) -> dict[str, _Code]:
    functions: dict[str, _Code] = {}
    files: dict[str, str] = {}
    code, where = _Code(), None
    for match in _LINE.finditer(assembly):
        if match["label"]:
            if not match["label"].endswith("$local"):
                code, where = functions.setdefault(match["label"], _Code()), None
        elif match["number"]:
            escaped = os.path.join(match["folder"] or "", match["name"])  # noqa: PTH118 (it must stay as spelled)
            files[match["number"]] = os.fsdecode(
                codecs.decode(os.fsencode(escaped), "unicode_escape").encode("latin-1")
            )
        elif match["file"]:
            where = Location(files[match["file"]], int(match["line"]))
            code.where = code.where or where
        elif match["alias"]:
            functions[match["alias"]] = functions.setdefault(match["target"], _Code())
        elif where and match["callee"]:
            code.calls.append((match["callee"], where))
        elif where:
            code.doubles.append(where)
    return functions
