"""The view of several variables, and building by hand."""

import json
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, point_in, settle, trace, visit

CROSS = {"activation": "relu", "w": [1, 0], "v": [0, 1], "b": [-0.5, -0.25], "a": [2, 1], "c": 0}
PLANE = f"#v=2&formula=x*y&domain=[[0,1],[0,1]]&hand={json.dumps(CROSS)}&seed=0"
WITHOUT_WEBGL = """() => {
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
    };
}"""


def stored(page, name):
    return json.loads(parse_qs(urlsplit(page.url).fragment)[name][0])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def on_map(page, across, up):
    return point_in(page.locator("#map"), across, 1 - up)


def visit_without_webgl(page, link):
    """Without a GPU, flat pictures are also far quicker."""
    visit(page)
    page.evaluate(WITHOUT_WEBGL)
    visit(page, link)


def test_a_node_shows_its_ridge_and_the_camera_holds_still(page):
    visit(page, PLANE)
    expect(page.locator("#caption")).to_contain_text("2 lines and 4 linear regions")
    camera = "document.getElementById('plot')._fullLayout.scene._scene.getCamera().eye"
    first = page.evaluate(camera)
    drag(page, point_in(page.locator("#plot"), 0.2, 0.5), point_in(page.locator("#plot"), 0.35, 0.5))
    page.mouse.move(*on_map(page, 0.5, 0.7))
    expect(page.locator("#plot")).to_contain_text("Node 1 alone")
    ridge = page.evaluate("(({x, z}) => ({x, z}))(document.getElementById('plot').data[0])")
    assert np.allclose(ridge["z"], 2 * np.maximum(np.array(ridge["x"]) - 0.5, 0))
    assert page.evaluate(camera) != pytest.approx(first, abs=0.1)
    assert download(page, "Plot as PNG").startswith(b"\x89PNG")


def test_a_cut_is_dragged_and_moved_by_keys_and_nodes_are_added_one_by_one(page):
    visit_without_webgl(page, PLANE)
    expect(page.locator("#caption")).to_contain_text("WebGL is off")
    drag(page, on_map(page, 0.1, 0.1), on_map(page, 0.9, 0.6))
    expect(page.locator("#plot")).to_contain_text("along the cut")
    (x, y), (end_x, end_y) = stored(page, "cut")
    assert [x, y, end_x, end_y] == pytest.approx([0.1, 0.1, 0.9, 0.6], abs=0.01)
    cut = trace(page, "plot", "Target g on the cut")
    along = np.array(cut["x"])
    assert np.allclose(cut["y"], (x + along * (end_x - x)) * (y + along * (end_y - y)))
    page.get_by_role("button", name="End B").press("ArrowLeft")
    expect(page.locator("#plot")).to_contain_text("(0.88, 0.6)")
    page.click("#add-term")
    expect(page.locator("#caption")).to_contain_text("1 line and 2 linear regions")
    assert '"Line of node 1",0.5,' in download(page, "Plot's numbers").decode()


def test_a_dragged_line_and_its_network_outlast_a_change_of_width(page):
    visit_without_webgl(page, f"{PLANE}&view=build")
    drag(page, on_map(page, 0.5, 0.95), on_map(page, 0.8, 0.9))
    built = stored(page, "hand")
    assert built["b"] == pytest.approx([-0.8, -0.25], abs=0.01)
    page.fill("#count", "1")
    page.fill("#count", "3")
    page.get_by_role("button", name="Remove node 3").click()
    assert stored(page, "hand") == built


def test_an_exact_target_can_be_scored(page):
    hand = json.dumps({"activation": "relu", "w": [1], "b": [0], "a": [0.99], "c": 0})
    visit(page, f"#v=2&formula=x&domain=[[0,1]]&view=build&challenge=true&hand={hand}&seed=0")
    expect(page.locator("#score")).to_contain_text("Score 66 of 100")  # Two of the three factors of ten.
    page.keyboard.press("ArrowRight")
    expect(page.locator("#weight-a-1")).to_have_value("0")
    expect(page.locator("#weight-a-0")).to_have_value("0.99")


def test_a_new_slice_passes_through_the_worst_point_and_intervals_outlast_editing(page):
    visit_without_webgl(page, "#v=2&formula=x1*x2*x3&domain=[[0,1],[2,3],[4,6]]&method=random&width=2&seed=0")
    assert trace(page, "plot", "Worst error")
    page.fill("#formula", "x")
    expect(page.locator("#end-1-0")).to_have_count(0)
    page.fill("#formula", "x*y")
    expect(page.locator("#end-1-0")).to_have_value("2")
    page.click("#fix-0")
    settle(page)
    line = trace(page, "plot", "Target g")
    assert (line["x"][0], line["y"][0]) == (2, 1)
