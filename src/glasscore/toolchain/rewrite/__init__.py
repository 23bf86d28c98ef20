"""Turns preprocessed Ascend C into C++ with the same line numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from glasscore.toolchain.analysis.tasks import Core, Task, kernel_key
from glasscore.toolchain.options import BuildOptions
from glasscore.toolchain.rewrite import dialect, kernels, launch_functions
from glasscore.toolchain.rewrite.specializations import convert_specializations
from glasscore.toolchain.syntax.editor import Editor
from glasscore.toolchain.syntax.outline import Function, Outline
from glasscore.toolchain.syntax.tokens import Tokens

PassKind = Literal["Only", "Host", "Vector", "Cube"]  # As glasscore::Pass

_LEFT_OUT = (
    '::glasscore::rt::Unsupported("a call between code that is compiled for the host and for a core, or to another '
    "source file's device function\", ::glasscore::Site::Here());"
)


@dataclass(frozen=True)
class Pass:
    """One compilation of a source."""

    kind: PassKind
    outline: Outline
    tasks: Mapping[str, Task]
    core: Core  # What a constant g_coreType is
    raw_pointers: bool
    device_only: bool = False  # Another pass serves the host

    @property
    def tokens(self) -> Tokens:
        return self.outline.tokens

    @property
    def instrumented(self) -> bool:
        return self.raw_pointers and self.kind != "Host"


def rewrite(each: Pass, unit: str, options: BuildOptions, *, for_clang: bool) -> str:
    outline, editor = each.outline, Editor(each.tokens)
    dialect.remove_qualifiers(editor)
    dialect.remove_loop_pragmas(editor)
    if not each.tokens.balanced:
        return editor.result()  # The compiler will say what is missing
    dialect.remove_needless_specifiers(editor, outline)
    dialect.convert_on_chip_casts(editor, outline)
    dialect.resolve_builtin_variables(editor, outline, each.core)
    dialect.offer_builtin_functions(editor, outline)
    dialect.redirect_printf(editor, outline)
    dialect.check_assembly(editor, outline)
    dialect.mark_uninlined_functions(editor, outline)
    if options.launch_functions:
        launch_functions.accept_any_pointers(editor, outline)
    kernels.rewrite_launches(editor)
    if not for_clang:
        convert_specializations(editor, outline)
        dialect.defer_member_values(editor, outline)
    for function in outline.definitions:
        if _is_left_out(function, each, options):
            editor.erase(function.body)
            editor.replace(function.body.start - 1, "{" + _LEFT_OUT)
    for kernel in outline.kernels:
        task = each.tasks.get(kernel_key(outline, kernel))
        task_name = task.name if task else "Unstated"
        registration = kernels.Registration(unit, each.kind, task_name, each.raw_pointers, options.auto_sync)
        kernels.wrap_kernel(editor, kernel, registration)
        if not _is_left_out(kernel, each, options):
            launch_functions.split_workspace(editor, kernel, options)
    if options.launch_functions and not each.device_only:
        launch_functions.add_definitions(editor, outline)
    return editor.result()


def _is_left_out(function: Function, each: Pass, options: BuildOptions) -> bool:
    """Whether this pass never runs the function. Its body may not even compile under this pass's macros."""
    if function.is_kernel:
        task = each.tasks.get(kernel_key(each.outline, function))
        return each.kind == "Host" or (each.kind != "Only" and task is not None and each.core not in task.cores)
    if function.may_run_while_compiling or options.cpu_debug:
        return False
    if each.kind == "Host":
        return not function.on_host
    # Host code is what instantiates a template kernel.
    has_templates = any("template" in kernel.head for kernel in each.outline.kernels)
    return each.device_only and function.name == "main" and not function.on_device and not has_templates
