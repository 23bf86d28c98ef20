"""report.html in Chromium."""

import subprocess
from pathlib import Path

import pytest
from harness import glasscore_command, marked_lines

TWINS = Path(__file__).with_name("twins.asc")
MARKUP = "</script><img src=x onerror=\"document.title='taken'\"> & <b>"
SCRIPT = """
import sys, numpy as np, glasscore
module = glasscore.compile(sys.argv[1])
x, y = np.zeros(1 << 25, np.float32), np.zeros(1 << 25, np.float32)
"""
# The middle of an op of this name on the first core, in the window.
WHERE_IS = """
const timeline = view.timeline, name = arguments[0];
timeline.viewport.scrollIntoView();
const named = (slice) => timeline.nameOf(slice) === name;
const row = timeline.rows.find((one) => one.slices.some(named)), slice = row.slices.find(named);
const box = timeline.canvas.getBoundingClientRect();
return [box.left + timeline.xOf((slice[BEGIN] + slice[END]) / 2), box.top + row.top + LANE / 2].map(Math.round);
"""


def report_of(folder, source, launches):
    (folder / "launch.py").write_text(SCRIPT + launches)
    command = glasscore_command("profile", folder / "launch.py", "--out", folder, "--", source)
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return folder / "report.html"


@pytest.fixture(scope="module")
def report(browser, tmp_path_factory):
    """Of a GBK source with CRLF, whose name and text look like markup."""
    folder = tmp_path_factory.mktemp("report")
    source = folder / "<i>a & 'b'.asc"
    text = TWINS.read_text().replace("// <- exp", f"// 指数 {MARKUP}")
    text += (
        "template <typename T> __global__ __aicore__ void named(GM_ADDR x, GM_ADDR y) { Stream(x, y, {0, 64, 64}); }\n"
    )
    text += "template __global__ __aicore__ void named<half>(GM_ADDR x, GM_ADDR y);\n"
    source.write_bytes(text.replace("\n", "\r\n").encode("gbk"))
    return report_of(folder, source, "module.stream[2](x, y, 1 << 16, 4096, 1, 2, 0, 0)\nmodule.named[1](x, y)")


@pytest.fixture
def page(browser, report):
    browser.get(report.as_uri())
    yield browser
    assert browser.get_log("browser") == []


def shown(page, selector):
    return page.find_element("css selector", f".kernel:not([hidden]) {selector}")


def point_at(page, name, click=False):
    from selenium.webdriver.common.actions.action_builder import ActionBuilder

    actions = ActionBuilder(page, duration=0)
    actions.pointer_action.move_to_location(*page.execute_script(WHERE_IS, name))
    if click:
        actions.pointer_action.click()
    actions.perform()


def picture(page):
    return page.execute_async_script("requestAnimationFrame(() => arguments[0](view.timeline.canvas.toDataURL()))")


def test_an_op_leads_to_its_line_which_stays_text(page):
    point_at(page, "Exp", click=True)
    row = shown(page, ".row.chosen")
    assert {int(row.find_element("css selector", ".line").text)} == marked_lines(TWINS, "exp")
    assert f"// 指数 {MARKUP}" in row.get_attribute("textContent")
    assert "<i>a & 'b'.asc" in shown(page, ".file").text
    assert page.find_elements("css selector", "img") == []
    assert page.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_wait_says_what_it_is_for(page):
    point_at(page, "waits for vector")
    assert page.find_element("id", "tooltip").text.startswith("waits for vector\nestimated")


def test_the_timeline_zooms(page):
    whole = picture(page)
    shown(page, "[data-zoom=in]").click()
    assert page.execute_script("const t = view.timeline; return (t.end - t.begin) / t.data.cycles") == pytest.approx(
        0.5
    )
    assert picture(page) != whole
    shown(page, "[data-zoom=fit]").click()
    assert picture(page) == whole


def test_advice_leads_to_its_line(page):
    page.find_element("xpath", "//article[.//span='no-overlap']//button").click()
    assert "InitBuffer" in shown(page, ".row.chosen").text


def test_each_kernel_has_its_page(page):
    assert shown(page, ".name").text == "stream"
    assert len(page.find_elements("css selector", ".kernel:not([hidden]) :is(.buffer, .roofline, [data-core])")) == 5
    assert page.find_elements("css selector", ".summarised") == []
    page.find_element("css selector", "[data-kernel='1']").click()
    assert shown(page, ".name").text == "named"
    assert "calibrated" in page.find_element("css selector", ".standing").text


def test_a_million_ops_are_summarised(browser, tmp_path):
    report = report_of(tmp_path, TWINS, "module.stream[48](x, y, 48 * 64 * 5250, 64, 2, 1, 0, 0)")
    assert report.stat().st_size < 4 << 20
    browser.get(report.as_uri())
    assert "Summarised: this launch has 1,008,000 ops" in shown(browser, ".summarised").text
    # The vector pipe of the last core is summed up to the end of the launch.
    last = browser.execute_script("return view.timeline.rows.findLast((row) => row.pipe === 'vector').bins")
    assert all(busy > 0 for busy, _, _ in last[len(last) // 10 : -len(last) // 10])
    assert browser.get_log("browser") == []
