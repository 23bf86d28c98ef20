"""Matches a name that a user writes, such as `add<half>`, with the signatures that the compiler gives kernels."""

import re
from typing import NamedTuple

# What users write, and what g++ and clang++ print for it.
_TYPE_SPELLINGS = {
    "half": r".*Float16<.*Half>",
    "bfloat16_t": r".*Float16<.*BFloat16>",
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
    "int16_t": "short( int)?",
    "uint16_t": "unsigned short|short unsigned int",
    "int32_t": "int",
    "uint32_t": "unsigned( int)?",
    "int64_t": "long( int)?",
    "uint64_t": "unsigned long|long unsigned int",
}


class KernelName(NamedTuple):
    function: str  # With its namespaces
    arguments: tuple[str, ...]  # Of its template

    @staticmethod
    def written(text: str) -> "KernelName":
        function, _, arguments = text.strip().removesuffix(">").partition("<")
        return KernelName(function.strip(), tuple(map(_canonical, _split(arguments))))

    @staticmethod
    def of_signature(name: str, signature: str) -> "KernelName":
        """From `void ns::add(T*) [with T = float; int n = 8]`, or clang's `[T = float, n = 8]`."""
        namespaces = re.search(rf"((?:\w+::)*){re.escape(name)}\(", signature)
        bindings = (each.partition(" = ") for each in _split(signature.partition(") [")[2].removesuffix("]")))
        # After the template's arguments, g++ lists the typedefs of the signature.
        arguments = (_canonical(value) for parameter, _, value in bindings if not parameter.endswith("_t"))
        return KernelName((namespaces[1] if namespaces else "") + name, tuple(arguments))

    def __str__(self) -> str:
        return f"{self.function}<{', '.join(self.arguments)}>" if self.arguments else self.function

    def abbreviates(self, full: "KernelName") -> bool:
        """Outer namespaces and the last template arguments may be left out."""
        same_function = f"::{full.function}".endswith(f"::{self.function}")
        return same_function and full.arguments[: len(self.arguments)] == self.arguments


def _split(text: str) -> list[str]:
    """At the commas and semicolons that are outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<({") - (character in ">)}")
        if character in ",;" and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def _canonical(argument: str) -> str:
    usual = (name for name, printed in _TYPE_SPELLINGS.items() if re.fullmatch(printed, argument))
    return next(usual, re.sub(r"^(\d+)[uUlL]+$", r"\1", argument))
