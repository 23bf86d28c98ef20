"""Compiles one source to one object."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from glasscore.findings import Finding
from glasscore.findings.source import source_line
from glasscore.toolchain import cache, dependencies
from glasscore.toolchain.analysis import restrictions
from glasscore.toolchain.analysis.warnings import warnings_about
from glasscore.toolchain.compiler import Compiler
from glasscore.toolchain.link import check_byte_copies, hide_inline_functions, join_passes
from glasscore.toolchain.options import BuildError, BuildOptions
from glasscore.toolchain.passes import plan_passes
from glasscore.toolchain.preprocess import STANDARD, Preprocessor, user_flags
from glasscore.toolchain.rewrite import Pass, rewrite
from glasscore.toolchain.rewrite.launch_functions import declarations
from glasscore.toolchain.workshop import Workshop

_FLAGS = [STANDARD, "-pipe", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing", "-fno-math-errno", "-fsigned-char"]
_GCC_FLAGS = [
    "-fno-gnu-unique",  # Or modules that are loaded together would share their statics
    "-fno-semantic-interposition",
    "-fno-diagnostics-show-caret",
    "-ftemplate-backtrace-limit=0",
    "-fmax-errors=20",
    "-Wno-narrowing",
]
_CLANG_FLAGS = ["-fno-caret-diagnostics", "-ftemplate-backtrace-limit=0", "-Wno-c++11-narrowing", "-Qunused-arguments"]
# Loads and stores call the runtime's __tsan_* hooks. The sanitizer's own library is never linked.
_HOOKS = ["-fsanitize=thread", "-fno-threadsafe-statics"]
_GCC_HOOKS = [*_HOOKS, "--param=tsan-instrument-func-entry-exit=0", "--param=tsan-distinguish-volatile=1", "-Wno-tsan"]
_CLANG_HOOKS = [*_HOOKS, "-fno-sanitize-thread-func-entry-exit", "-mllvm", "-tsan-distinguish-volatile"]
_ONLY_GCC_OBJECTS = re.compile("changes meaning of")
_DEBUG_CHECK = re.compile(r"\b(ASCENDC_)?ASSERT\s*\(")
_NO_DEBUG_CHECKS = "GLASSCORE_NO_DEBUG_CHECKS"


def compile_unit(
    source: Path, key: str, options: BuildOptions, compiler: Compiler, workshop: Workshop, *, alone: bool
) -> cache.Entry:
    """Compiles the source and saves its entry in the cache. `alone`: nothing else will be linked with it."""
    try:
        return _compile_unit(source, key, options, compiler, workshop, alone=alone)
    except BuildError as error:
        if options.cpu_debug or _NO_DEBUG_CHECKS in options.defines or not any(map(_is_in_debug_check, error.findings)):
            raise
    # For the chip these macros expand to nothing, so their conditions need not compile.
    options = replace(options, defines={**options.defines, _NO_DEBUG_CHECKS: None})
    return _compile_unit(source, key, options, compiler, workshop, alone=alone)


def _is_in_debug_check(finding: Finding) -> bool:
    return any(_DEBUG_CHECK.search(source_line(where.file, where.line) or "") for where in finding.locations[:1])


def _compile_unit(
    source: Path, key: str, options: BuildOptions, compiler: Compiler, workshop: Workshop, *, alone: bool
) -> cache.Entry:
    started = time.time_ns()
    preprocessor = Preprocessor(source, options, compiler, workshop)
    passes = plan_passes(preprocessor, options)
    unit = cache.key_of(key, *(cache.digest(each.tokens.text.encode(errors="surrogateescape")) for each in passes))
    builder = _PassBuilder(unit, options, compiler, workshop)
    results = workshop.map(builder.build, passes)
    # A fault in shared code shows in every pass.
    findings = list(dict.fromkeys(finding for _, found in reversed(results) for finding in found))
    if any(finding.severity == "error" for finding in findings):
        raise BuildError(findings)
    built, *others = (path for path, _ in results)
    if others:
        built = join_passes(built, others, workshop)
    elif not alone:
        built = hide_inline_functions(built, passes[0].outline.device_names(), workshop)
    entry: cache.Entry = {"file": cache.keep(built), "unit": unit, "warnings": list(map(asdict, findings))}
    entry["files"] = list(preprocessor.user_texts)
    entry["launch_functions"] = declarations(passes[0].outline) if options.launch_functions else {}
    read = dependencies.record(preprocessor.user_texts, preprocessor.other_files, preprocessor.search_dirs(), started)
    if read is not None:
        cache.save(key, entry | {"read": read})
    return entry


class _PassBuilder:
    def __init__(self, unit: str, options: BuildOptions, compiler: Compiler, workshop: Workshop) -> None:
        self._unit, self._options, self._compiler, self._workshop = unit, options, compiler, workshop

    def build(self, each: Pass) -> tuple[Path, list[Finding]]:
        """The pass's object, unless a finding is an error."""
        flags = ["-c", *(["-O0", "-g"] if self._options.debug else ["-O1", "-g1"]), *user_flags(self._options)]
        if each.instrumented:
            flags += _CLANG_HOOKS if self._compiler.is_clang else _GCC_HOOKS
        try:
            built, findings = self._compile(each, flags)
        except BuildError as error:
            return Path(), error.findings
        if each.instrumented:
            check_byte_copies(built, self._workshop)
        # The vendor's CPU-debug mode allows anything, and sources rely on that under its macros.
        if each.kind == "Host" or self._options.cpu_debug:
            return built, findings
        findings += warnings_about(each.outline)
        if restrictions.is_marked_up(each.outline):
            findings += restrictions.token_findings(each.outline)
            if restrictions.may_cross_to_host(each.outline):
                findings += self._crossings(each)
        return built, findings

    def _crossings(self, each: Pass) -> list[Finding]:
        from glasscore.toolchain.analysis.call_graph import CallGraph

        # With clang, another folder keeps the names of the user's files whole.
        flags = ["-S", "-O0", "-g1", "-fno-builtin", "-w", "-fdebug-compilation-dir=/" * self._compiler.is_clang]
        assembly, _ = self._compile(
            replace(each, device_only=False), [*user_flags(self._options), *filter(None, flags)]
        )
        return CallGraph(os.fsdecode(assembly.read_bytes()), each.outline, self._demangle).findings()

    def _demangle(self, symbols: list[str]) -> list[str]:
        return self._workshop.require(["c++filt", "--no-params"], "".join(f"{each}\n" for each in symbols)).splitlines()

    def _compile(self, each: Pass, flags: Sequence[str]) -> tuple[Path, list[Finding]]:
        text = rewrite(each, self._unit, self._options, for_clang=self._compiler.is_clang)
        source, output = self._workshop.write("pass.ii", text), self._workshop.path("pass.o")
        own = [*_FLAGS, *(_CLANG_FLAGS if self._compiler.is_clang else _GCC_FLAGS)]
        command: list[str | Path] = [*self._compiler.command, *own, *flags, source, "-o", output]
        done = self._workshop.run(command)
        errors = re.findall(r": error: .*", done.messages)
        if errors and all(map(_ONLY_GCC_OBJECTS.search, errors)):
            done = self._workshop.run([*command, "-fpermissive"])
        if done.succeeded and not done.messages:
            return output, []
        from glasscore.toolchain.diagnostics.compiler import error_findings, warning_findings

        if not done.succeeded:
            raise BuildError(error_findings(done.messages, each.tokens, self._options.chip))
        return output, warning_findings(done.messages, each.tokens)
