"""The pages of `glasscore explain`.

A page is `pages/CODE.md`: a summary line, paragraphs, and at most one diff, which turns a faulty example into its fix.
"""

from dataclasses import dataclass
from pathlib import Path

_PAGES = Path(__file__).parent / "pages"


@dataclass(frozen=True)
class Page:
    code: str
    summary: str
    rule: list[str]  # Paragraphs
    example: list[str]  # The lines of the diff

    @property
    def faulty(self) -> str:
        return "\n".join(line[1:] for line in self.example if not line.startswith("+"))

    @property
    def fixed(self) -> str:
        return "\n".join(line[1:] for line in self.example if not line.startswith("-"))

    @property
    def change(self) -> str:
        """The part of the diff that differs, with a line on either side."""
        changed = [index for index, line in enumerate(self.example) if line.startswith(("+", "-"))]
        return "\n".join(self.example[max(changed[0] - 1, 0) : changed[-1] + 2])


def has_example(code: str) -> bool:
    path = _PAGES / f"{code}.md"
    return path.is_file() and bool(_parse(path).example)


def all_pages() -> dict[str, Page]:
    return {path.stem: _parse(path) for path in sorted(_PAGES.glob("*.md"))}


def _parse(path: Path) -> Page:
    prose, _, diff = path.read_text(encoding="utf-8").partition("```diff\n")
    summary, *rule = prose.strip().split("\n\n")
    return Page(path.stem, summary, rule, diff.partition("```")[0].splitlines())
