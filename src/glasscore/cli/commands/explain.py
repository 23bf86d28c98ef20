"""Give the rule behind a finding, a faulty example and its fix."""

import textwrap
from collections.abc import Sequence

from glasscore.cli.parser import Parser
from glasscore.findings.explain import Page, all_pages

_WIDTH = 100


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.add_argument("code", nargs="?", metavar="CODE", help="as in error[pipe-race]; without it, list the codes")
    code = parser.parse_args(words).code
    pages = all_pages()
    if code is None:
        print("\n".join(f"{page.code:<22}{page.summary}" for page in pages.values()))
    elif code.lower() in pages:
        print(_text(pages[code.lower()]))
    else:
        import difflib

        (nearest,) = difflib.get_close_matches(code.lower(), pages, n=1, cutoff=0)
        parser.error(f"no finding has the code '{code}'; the nearest is {nearest}")
    return 0


def _text(page: Page) -> str:
    parts = [f"{page.code}: {page.summary}", *(textwrap.fill(paragraph, _WIDTH) for paragraph in page.rule)]
    if page.example:
        parts += ["A faulty example:", textwrap.indent(page.faulty, "    ")]
        parts += ["The fix:", textwrap.indent(page.change, "   ")]
    return "\n\n".join(parts)
