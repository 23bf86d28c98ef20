"""The manual holds together: its links lead somewhere, and both READMEs list every page."""

import re

import pytest
from harness import ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), ROOT / "examples/README.md"])


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links_in(page):
    """Each as a path and an anchor."""
    targets = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links_in(page)
        if not path.exists() or (anchor and anchor not in anchors_in(path))
    ]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_a_readme_lists_every_page(readme):
    assert set(ROOT.resolve().glob("docs/*.md")) <= {path for path, _ in links_in(ROOT / readme)}


def test_both_readmes_show_the_same_commands():
    def commands(readme):
        blocks = re.findall(r"(?ms)^```\w*\n(.*?)^```", (ROOT / readme).read_text(encoding="utf-8"))
        return [re.sub(r" +# .*", "", block) for block in blocks]

    assert commands("README.md") == commands("README.zh-CN.md")
