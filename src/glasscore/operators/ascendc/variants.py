"""Builds an operator's kernel for one combination of dtypes and one tiling key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from glasscore.findings import Finding
from glasscore.operators.ascendc import tiling_structs
from glasscore.operators.ascendc.definitions import Definition
from glasscore.operators.ascendc.sources import Sources, code_of
from glasscore.operators.ascendc.template_keys import Instance
from glasscore.operators.dtypes import DATA_TYPES, FORMATS
from glasscore.operators.faults import fault
from glasscore.operators.generated import generated_file
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import Artifact, BuildError, BuildOptions, build_module
from glasscore.toolchain.options import auto_sync_setting, split_define

_BRANCH_SYMBOL = re.compile(rb"15TilingKeyBranchILm(\d+)EE4mark")
# By KernelMetaType. The others are for chips with one kind of core.
_KERNEL_QUALIFIERS = ("__vector__", "__cube__", "__mix__(0, 1)", "__mix__(1, 0)", "__mix__(1, 1)", "__mix__(1, 2)")


class Variant(NamedTuple):
    module: Artifact
    branches: frozenset[int]  # The keys that it tests with TILING_KEY_IS


class KernelBuilder:
    """Raises GlasscoreError."""

    def __init__(
        self, definition: Definition, sources: Sources, structs: dict[str, tiling_structs.Layout], options: RunOptions
    ) -> None:
        self._definition, self._structs = definition, structs
        self._variants: dict[tuple[str, int], Variant] = {}
        prototype = definition.prototype
        where = sources.find_kernel(prototype.type, definition.kernel_stem, definition.kernel_name, options.chip)
        if where is None:
            advice = f"define it in {sources.kernel_folders[0] / definition.kernel_stem}.cpp"
            raise fault(
                "bad-operator", f"{prototype.type} has no kernel {definition.kernel_name}", advice, prototype.where
            )
        self.where = where
        self._file = Path(where.file)
        settings = sorted(sources.kernel_options, key=lambda setting: setting.op_type != "ALL")
        flags = [flag for each in settings if each.applies(prototype.type, options.chip) for flag in each.values]
        self._options = _with_flags(options.for_build(), flags, [self._file.parent, *sources.kernel_folders])

    def variant(self, combination: int, key: int, instance: Instance | None) -> Variant:
        text = "".join(f"{line}\n" for line in self._source(combination, instance))
        if (text, key) not in self._variants:
            source = generated_file("variant.cpp", text)
            options = replace(self._options, defines={**self._options.defines, "TILING_KEY_VAR": f"{key}UL"})
            try:
                module = build_module([source], options)
            except BuildError as error:
                findings = (self._blamed(finding, source, text, combination) for finding in error.findings)
                raise BuildError(dict.fromkeys(findings)) from None
            branches = frozenset(map(int, _BRANCH_SYMBOL.findall(module.path.read_bytes())))
            self._variants[text, key] = Variant(module, branches)
        return self._variants[text, key]

    def _parameters(self) -> list[str]:
        prototype = self._definition.prototype
        return [*(port.name for port in (*prototype.inputs, *prototype.outputs)), "workspace", "tiling"]

    def _source(self, combination: int, instance: Instance | None) -> Iterator[str]:
        name, parameters = self._definition.kernel_name, self._parameters()
        kernel_type = instance.kernel_type if instance else None
        yield "#define GLASSCORE_OPERATOR_KERNEL"
        yield f"#define GLASSCORE_WORKSPACE_PARAMETER {len(parameters) - 2}"
        yield f"#define GLASSCORE_DEFAULT_TILING {self._default_struct()}"
        yield "#define GLASSCORE_KEY_SETS_KERNEL_TYPE" * (kernel_type is not None)
        yield "#include <glasscore/operators/kernel_prelude.h>"
        yield tiling_structs.declarations(self._structs.values())
        yield from (f"#define {each.constant} {each.number}" for each in DATA_TYPES.values())
        yield from (f"#define FORMAT_{layout} {number}" for layout, number in FORMATS.items())
        yield from (f"#define {macro} {value}" for macro, value in self._macros(combination).items())
        yield f"#include <{self._file.name}>"
        if kernel_type is not None and kernel_type < len(_KERNEL_QUALIFIERS):
            yield f"__global__ {_KERNEL_QUALIFIERS[kernel_type]} void {name}(struct GlasscoreKernelType*);"
        entry = f"&{name}<{', '.join(instance.arguments)}>" if instance else f"&{name}"
        yield f"[[gnu::used]] static const auto glasscore_entry = {entry};"
        yield f"static_assert(::glasscore::ParameterCount(decltype(glasscore_entry){{}}) == {len(parameters)});"

    def _macros(self, combination: int) -> dict[str, str]:
        prototype = self._definition.prototype
        macros: dict[str, str] = {}
        for port, extras in zip((*prototype.inputs, *prototype.outputs), self._definition.extras, strict=True):
            name = port.name.upper()
            if extras.built_dtypes:
                dtype = DATA_TYPES[extras.built_dtypes[combination]]
                macros |= {f"DTYPE_{name}": dtype.kernel_type, f"ORIG_DTYPE_{name}": dtype.constant}
            if extras.built_formats and name not in FORMATS:
                macros[f"FORMAT_{name}"] = f"FORMAT_{extras.built_formats[combination]}"
        return macros

    def _default_struct(self) -> str:
        """Named outright where that is sure, so that it is known outside the function that registers it too."""
        registered = set(re.findall(r"\bREGISTER_TILING_DEFAULT\s*\(([\w:<>, ]+)\)", code_of(self._file)))
        if len(registered) == 1:
            return str(registered.pop())
        layout = self._structs.get(self._definition.prototype.type)
        return f"::{layout['name']}" if layout and not registered else "GlasscoreRegisteredTiling"

    def _blamed(self, finding: Finding, source: Path, text: str, combination: int) -> Finding:
        """The finding, in terms of the user's files."""
        op_type, name = self._definition.prototype.type, self._definition.kernel_name
        places = [where for where in finding.locations if where.file != str(source)]
        if "GlasscoreRegisteredTiling" in finding.message:
            advice = f"add REGISTER_TILING_DATA_CLASS({op_type}, ...) to the host, or REGISTER_TILING_DEFAULT here"
            return Finding("compile-error", "error", f"{op_type} has no tiling struct", advice, places)
        if finding.locations and not places and "glasscore_entry" in text.splitlines()[finding.locations[0].line - 1]:
            message = f"the kernel of {op_type} must be {name}({', '.join(self._parameters())})"
            advice = "it takes each input and output of the OpDef, and is a template only with template keys"
            return Finding("compile-error", "error", message, advice, [self.where])
        dtypes = [f"{macro}={value}" for macro, value in self._macros(combination).items() if macro.startswith("DTYPE")]
        advice = "\n".join(filter(None, [finding.help, f"this is the variant with {', '.join(dtypes)}" * bool(dtypes)]))
        return replace(finding, help=advice, locations=places or [self.where])


def _with_flags(options: BuildOptions, flags: Sequence[str], folders: Sequence[Path]) -> BuildOptions:
    """Of a project's flags, only macros, include folders and auto-sync can change a result."""
    joined = re.sub(r"(^|\0)(-[DI])\0", r"\1\2", "\0".join(flags)).split("\0")
    defines = dict(split_define(flag[2:]) for flag in joined if flag.startswith("-D"))
    includes = [folders[-1] / flag[2:] for flag in joined if flag.startswith("-I")]
    syncs = [setting for setting in map(auto_sync_setting, joined) if setting is not None]
    return replace(
        options,
        defines={**defines, **options.defines},
        include_dirs=[*dict.fromkeys([*folders, *includes]), *options.include_dirs],
        auto_sync=options.auto_sync and all(syncs[-1:]),
    )
