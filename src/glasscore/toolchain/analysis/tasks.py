"""Which cores run each kernel: as its source says, or as the vendor's compiler would infer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from glasscore.toolchain.options import BuildOptions, refusal
from glasscore.toolchain.syntax.outline import Function, Outline


class Core(Enum):
    COUPLED = "Coupled"
    CUBE = "Cube"
    VECTOR = "Vector"


class Task(NamedTuple):
    name: str  # In glasscore::TaskType
    cores: frozenset[Core]


_VECTOR, _CUBE = frozenset({Core.VECTOR}), frozenset({Core.CUBE})
_BY_KERNEL_TYPE = {
    "KERNEL_TYPE_AIV_ONLY": Task("AivOnly", _VECTOR),
    "KERNEL_TYPE_AIC_ONLY": Task("AicOnly", _CUBE),
    "KERNEL_TYPE_MIX_AIV_1_0": Task("MixAiv1To0", _VECTOR),
    "KERNEL_TYPE_MIX_AIC_1_0": Task("MixAic1To0", _CUBE),
    "KERNEL_TYPE_MIX_AIC_1_1": Task("MixAic1To1", _CUBE | _VECTOR),
    "KERNEL_TYPE_MIX_AIC_1_2": Task("MixAic1To2", _CUBE | _VECTOR),
}
_BY_RATIO = {"0,1": "MIX_AIV_1_0", "1,0": "MIX_AIC_1_0", "1,1": "MIX_AIC_1_1", "1,2": "MIX_AIC_1_2"}

# The Matmul API is served by the cube core and called from vector cores, unless ASCENDC_CUBE_ONLY is defined.
_MATMUL_CLIENT = re.compile(r"Matmul|MatmulClient")
_CUBE_WORK = re.compile(r"MatmulImpl|Mmad\w*|LoadData\w*|Fixpipe|Gemm|Conv[23]D\w*|mad|__c(buf|a|b|c)__")
_CUBE_POSITIONS = {"A1", "A2", "B1", "B2", "C1", "C2", "CO1"}
_CROSS_CORE_CALLS = {"CrossCoreSetFlag", "ffts_cross_core_sync", "SyncAll"}
_VECTOR_WORK = re.compile(r"VECIN|VECOUT|VECCALC|LCM|__ubuf__")


def kernel_key(outline: Outline, kernel: Function) -> str:
    """Names the same kernel in every pass."""
    return f"{kernel.name} {outline.tokens.location(kernel.name_at)}"


def tasks_of(outlines: Sequence[Outline], options: BuildOptions, *, cube_only: bool) -> dict[str, Task]:
    """By kernel_key. `outlines` are the forms that the source takes on different cores."""
    stated: dict[str, Task] = {}
    used: dict[str, set[str]] = defaultdict(set)
    for outline in outlines:
        reach = _Reach(outline)
        for kernel in outline.kernels:
            key = kernel_key(outline, kernel)
            used[key] |= reach.words_from(kernel)
            if task := _stated_task(outline, kernel, options):
                stated[key] = task
    return {key: stated.get(key) or _inferred_task(words, options, cube_only) for key, words in used.items()}


def needs_constant_core_type(outline: Outline) -> bool:
    """Whether g_coreType is used anywhere but in the condition of a plain `if`."""
    tokens, words = outline.tokens, outline.tokens.words
    uses = set(tokens.find("g_coreType"))
    for at in tokens.find("if") if uses else ():
        uses -= {*range(at, tokens.partner.get(at + 1, at))} if words[at + 1] == "(" else set()
    return bool(uses)


def _stated_task(outline: Outline, kernel: Function, options: BuildOptions) -> Task | None:
    tokens, words = outline.tokens, outline.tokens.words
    where = tokens.location(kernel.name_at)
    declarations = [each for each in outline.functions if each.is_kernel and each.name == kernel.name]
    types = _marked_types(outline, kernel, options)
    for declaration in (each for each in declarations if each is kernel or not each.is_definition):
        types |= {"KERNEL_TYPE_AIV_ONLY"} if "__vector__" in declaration.head and not types else set()
        types |= {"KERNEL_TYPE_AIC_ONLY"} if "__cube__" in declaration.head and not types else set()
        for at in tokens.find("__mix__", declaration.start, declaration.parameters):
            ratio = "".join(words[at + 2 : tokens.partner[at + 1]])
            if ratio not in _BY_RATIO:
                code = "compile-error" if re.fullmatch(r"\d+,\d+", ratio) else "unsupported"
                advice = "write one of " + ", ".join(f"__mix__({each})" for each in _BY_RATIO)
                raise refusal(code, f"__mix__({ratio}) is not one of the ratios of cube to vector cores", advice, where)
            types = types or {"KERNEL_TYPE_" + _BY_RATIO[ratio]}
    if "KERNEL_TYPE_MIX_VECTOR_CORE" in types and options.chip.arch == 2002:
        advice = "remove it to run on the AI Cores alone"
        raise refusal("unsupported", "KERNEL_TYPE_MIX_VECTOR_CORE is not modelled", advice, where)
    if not options.chip.split_cores or not types:
        return None
    if len(types) > 1:
        message = f"{kernel.name} has several kernel types: {', '.join(sorted(types))}"
        raise refusal("unsupported", message, "build it for one tiling key, with -DTILING_KEY_VAR=KEY", where)
    (chosen,) = types
    if chosen not in _BY_KERNEL_TYPE:
        code = "not-on-chip" if chosen.startswith("KERNEL_TYPE_") else "unsupported"
        message = f"{chosen} is not one of the kernel types of {options.chip.name}"
        raise refusal(code, message, "write one of " + ", ".join(_BY_KERNEL_TYPE), where)
    return _BY_KERNEL_TYPE[chosen]


def _marked_types(outline: Outline, kernel: Function, options: BuildOptions) -> set[str]:
    """What KERNEL_TASK_TYPE_DEFAULT and KERNEL_TASK_TYPE say."""
    tokens, words = outline.tokens, outline.tokens.words

    def marks(name: str) -> list[tuple[str, str]]:
        calls = tokens.find(name, kernel.body.start, kernel.body.stop)
        return [(words[at + 2].rstrip("uUlL"), words[tokens.partner[at + 1] - 1]) for at in calls]

    default, keyed = {value for _, value in marks("DefaultTaskMark")}, dict(marks("KeyedTaskMark"))
    if (key := options.defines.get("TILING_KEY_VAR")) is None:
        return default | {*keyed.values()}
    return {keyed[key.rstrip("uUlL")]} if key.rstrip("uUlL") in keyed else default


def _inferred_task(words: set[str], options: BuildOptions, cube_only: bool) -> Task:
    if not options.chip.split_cores:
        return Task("Unstated", frozenset({Core.COUPLED}))
    client = any(map(_MATMUL_CLIENT.fullmatch, words))
    cube = client or any(map(_CUBE_WORK.fullmatch, words)) or any(f"::{each}" in words for each in _CUBE_POSITIONS)
    cube |= {"::AIC", "::AIV", "CrossCoreSetFlag"} <= words
    if not cube:
        # SetKernelMode may yet put it on any core.
        return Task("Unstated", _VECTOR | _CUBE if options.cpu_debug else _VECTOR)
    vector = any(map(_VECTOR_WORK.fullmatch, words)) or "::AIV" in words
    vector |= client and not cube_only
    alone = "KERNEL_TYPE_MIX_AIC_1_0" if words & _CROSS_CORE_CALLS else "KERNEL_TYPE_AIC_ONLY"
    return _BY_KERNEL_TYPE["KERNEL_TYPE_MIX_AIC_1_2" if vector else alone]


class _Reach:
    """Follows names from a kernel to the functions, classes and aliases of the source that it uses."""

    def __init__(self, outline: Outline) -> None:
        self._tokens = tokens = outline.tokens
        self._spans: dict[str, list[range]] = defaultdict(list)
        classes = {each.name for each in outline.classes}
        for each in outline.classes:
            self._spans[each.name].append(range(each.start, each.end))
        for function in outline.device_functions:
            if not function.in_class and not function.is_kernel:
                name = function.owner if function.owner in classes else function.name
                self._spans[name].append(range(function.start, function.end))
        for statement in outline.statements:
            if tokens.words[statement.start] == "typedef":
                self._spans[tokens.words[statement.stop - 1]].append(statement)
            for using in tokens.find("using", statement.start, statement.stop):
                self._spans[tokens.words[using + 1]].append(statement)

    def words_from(self, kernel: Function) -> set[str]:
        """The names that it reaches and that the source does not define. A qualified one also comes as `::name`."""
        tokens, words = self._tokens, self._tokens.words
        pending = [range(kernel.start, kernel.end)]
        for at in tokens.find(kernel.name):
            if words[at + 1] == "<" and (closing := tokens.closing_angle(at + 1)):
                pending.append(range(at, closing))
        followed: set[str] = set()
        found: set[str] = set()
        while pending:
            for at in pending.pop():
                word, before = words[at], words[at - 1]
                if before in (".", "->") or word == kernel.name:
                    continue
                if word not in self._spans or (before == "::" and words[at - 2] in ("AscendC", "matmul")):
                    found |= {word, f"::{word}"} if before == "::" else {word}
                elif word not in followed:
                    followed.add(word)
                    pending += self._spans[word]
        return found
