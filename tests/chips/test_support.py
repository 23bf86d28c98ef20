import re
import runpy

from harness import ROOT

from glasscore.chips import all_chips, support_entries
from glasscore.toolchain.chip_header import DTYPES

DEVICE_TEXT = "".join(path.read_text() for path in (ROOT / "device").rglob("*") if path.suffix in (".h", ".cpp"))


def test_the_table_in_the_docs_is_current():
    page = runpy.run_path(ROOT / "tools" / "api_support.py")["page"]()
    assert (ROOT / "docs" / "api-support.md").read_text() == page, "run `make docs`"


def test_entries_name_real_families():
    families = {chip.family for chip in all_chips()}
    assert [key for key, entry in support_entries().items() if not set(entry.words) <= families] == []


def test_every_key_is_used_by_the_device_code():
    # A macro that defines a function takes its key as a bare name.
    used = set(re.findall(r'"([\w.-]+)"', DEVICE_TEXT)) | set(re.findall(r"GLASSCORE_\w+\((\w+)", DEVICE_TEXT))
    # The runtime builds the keys of conversions, such as Cast.half.float, from their types.
    stems = {re.sub(rf"(\.({'|'.join(DTYPES)}))+$", "", key) for key in support_entries() if key not in used}
    assert sorted(stems - used) == []


def test_every_key_that_the_device_code_asks_for_exists():
    asked = set(re.findall(r'(?:GLASSCORE_ON_CHIP|Supports|HashName)\(\s*"([^"]+)"\s*[,)]', DEVICE_TEXT))
    assert sorted(asked - set(support_entries())) == []
