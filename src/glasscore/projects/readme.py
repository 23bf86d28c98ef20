"""The commands that a project's README shows."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from glasscore.projects.texts import readme_of


class Readme:
    def __init__(self, folder: Path, defines: Mapping[str, str]) -> None:
        """`defines` replace the shell variables that the README gives to CMake, so that all its commands agree."""
        self._text = readme_of(folder).replace("\\\n", " ")
        self._values = dict(reversed(re.findall(r"(?m)^\s*(?:export\s+)?(\w+)=\"?([\w.-]+)", self._text)))
        for name, variable in re.findall(r"-D(\w+)=\"?\$\{?(\w+)", self._text):
            if name in defines:
                self._values[variable] = defines[name]

    def script_arguments(self, script: Path) -> list[str]:
        return self._words_after(rf"python3?\s+\S*?{re.escape(script.name)}")

    def program_arguments(self, program: Path) -> list[str]:
        return self._words_after(rf"\./\S*?(?<=/){re.escape(program.name)}")

    def cmake_variables(self) -> dict[str, str]:
        matches = (re.fullmatch(r"-D(\w+)=([\w.-]+)", word) for word in self._words_after("cmake"))
        return {match[1]: match[2] for match in matches if match}

    def _words_after(self, command: str) -> list[str]:
        """In its first use."""
        match = re.search(rf"(?:^|[;&])\s*{command}(?=[\s;]|$)([^#;&|>\n]*)", self._text, re.MULTILINE)
        try:
            words = shlex.split(match[1]) if match else []
        except ValueError:
            return []
        return [re.sub(r"\$\{?(\w+)\}?", lambda name: self._values.get(name[1], ""), word) for word in words]
