"""Names that TBE has and glasscore lacks. They import, since a file may not need them, and say so when used."""

from typing import NoReturn

from glasscore.dsl.errors import unsupported


class Missing:
    def __init__(self, name: str, advice: str = "") -> None:
        self._name = name
        self._advice = advice

    def __call__(self, *arguments: object, **options: object) -> NoReturn:
        raise unsupported(f"glasscore does not model {self._name}", self._advice)

    def __getattr__(self, name: str) -> "Missing":
        if name.startswith("_"):
            raise AttributeError(name)
        return Missing(f"{self._name}.{name}", self._advice)


tik = Missing("TIK: tik", "write the operator in the DSL or in Ascend C")
