"""argparse, with mistakes as findings. Importing Typer would take a third of the time that a cached run may last."""

from argparse import ArgumentParser
from typing import Any, NoReturn

from glasscore.findings import refusal


class Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise refusal("usage", message, f"see `{self.prog} --help`")
