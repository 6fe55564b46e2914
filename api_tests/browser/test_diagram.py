"""The diagram of the network: that it is the network on show, and that it and the plot light each other."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, point_in, trace, visit

# Its nodes bend at 1/4 and 3/4, and the second one's inner and outer weights are negative.
HAND = {"activation": "relu", "w": [2, -1], "b": [-0.5, 0.75], "a": [1, -0.5], "c": 0.25}


def by_hand(**changes):
    return f"#v=2&hand={json.dumps(HAND | changes, separators=(',', ':'))}"


def node(page, name):
    return page.get_by_role("button", name=name, exact=True)


def curve_in(tile):
    """The node's picture, with both axes scaled to run from 0 to 1."""
    x, y = np.array(re.findall(r"-?[\d.]+", tile.locator(".curve").get_attribute("d")), float).reshape(-1, 2).T
    return (x - x.min()) / np.ptp(x), (y.max() - y) / np.ptp(y)


def test_nodes_show_their_outputs_and_edges_their_weights(page):
    visit(page, by_hand())
    expect(page.locator("#diagram")).to_have_attribute("aria-label", re.compile("^The network: 2 ReLU nodes"))
    x, y = curve_in(node(page, "Node 2"))
    assert y == pytest.approx(np.maximum(0.75 - x, 0) / 0.75, abs=0.02)
    edges = [page.locator(f"#diagram .edge[data-from='{each}']") for each in (0, 1)]
    assert [edge.get_attribute("class") for edge in edges] == ["edge", "edge negative"]
    assert float(edges[0].get_attribute("stroke-width")) > float(edges[1].get_attribute("stroke-width"))

    node(page, "Node 2").hover()
    expect(page.locator("#diagram-words")).to_have_text("Node 2 adds −0.5 × ReLU(−1·x + 0.75)")
    share = trace(page, "plot", "Node 2")
    assert share["y"] == pytest.approx(-0.5 * np.maximum(0.75 - np.array(share["x"]), 0))
    page.mouse.move(*point_in(page.locator("#plot .nsewdrag[data-subplot=xy3]"), 0.256, 0.5))
    expect(page.locator("#diagram .node.lit")).to_have_attribute("aria-label", "Node 1")
    page.mouse.move(0, 0)
    expect(page.locator("#diagram .lit")).to_have_count(0)
    assert not trace(page, "plot", "Node 1")


def test_a_typed_activation_is_pictured_by_the_servers_values(page):
    visit(page, by_hand(activation={"formula": "sin(5x)"}))
    x, y = curve_in(node(page, "Node 1"))
    assert 2 * y - 1 == pytest.approx(np.sin(5 * (2 * x - 0.5)), abs=0.05)


def test_the_page_computes_each_activation_as_the_server_does(page, server):
    visit(page, by_hand())
    z = [-30, -8.6, -3, -0.2, 0, 1e-9, 0.7, 4, 8.4, 30]
    for name in (each["name"] for each in server.api.get("catalog").json()["activations"]):
        layers = [{"weights": [[1]], "biases": [0], "activation": each} for each in (name, "identity")]
        served = server.api.post("evaluate", json={"network": {"layers": layers}, "points": [[each] for each in z]})
        computed = page.evaluate(
            """async ([layers, z]) => {
                const main = document.querySelector("script[type=module]").src;
                const {outputOf} = await import(new URL("diagram/values.js", main));
                return [...await outputOf(layers, [Float64Array.from(z)])];
            }""",
            [layers, z],
        )
        assert computed == pytest.approx(served.json()["values"], rel=1e-12, abs=1e-13), name


def test_a_wide_layer_shows_its_largest_terms_and_the_keys_reach_the_rest(page):
    outer = [(1 + 7 * index % 40) / 40 for index in range(40)]
    visit(page, by_hand(w=[1] * 40, b=[0] * 40, a=outer))
    expect(page.locator("#diagram .left-out").first).to_be_visible()
    tiles = page.locator("#diagram .node:not(.output)")
    shown = [int(tile.get_attribute("data-node")) for tile in tiles.all()]
    assert shown == sorted(np.argsort(outer)[-len(shown) :])
    expect(page.locator("#diagram-words")).to_contain_text(f"The {40 - len(shown)} weakest are left out")
    tiles.first.focus()
    for _ in range(shown[0]):
        page.keyboard.press("ArrowLeft")
    expect(node(page, "Node 1")).to_be_focused()
    expect(page.locator("#diagram-words")).to_contain_text("Node 1 adds 0.025 ×")


def test_it_follows_the_slider_and_the_step_of_training(page):
    visit(page, "#v=2&method=grid&width=3")
    page.press("#width", "ArrowRight")
    expect(page.locator("#diagram .node")).to_have_count(5)
    visit(page, '#v=2&method=train&width=2&options={"steps":50}&trainingStep=10')
    expect(page.locator("#verdict")).to_contain_text("step 10 of training")
    node(page, "Node 2").focus()
    hidden, output = json.loads(download(page, "JSON"))["layers"]
    page.keyboard.press("Escape")
    node(page, "Node 2").hover()
    words = page.inner_text("#diagram-words").replace("−", "-").replace("- ", "-")
    weights = [output["weights"][0][1], hidden["weights"][1][0], hidden["biases"][1]]
    assert [float(each) for each in re.findall(r"-?[\d.]+", words)[1:]] == pytest.approx(weights, rel=0.01)


def test_training_in_two_variables_shows_the_map_of_that_step(page):
    link = '#v=2&formula=x*y&domain=[[0,1],[0,2]]&method=train&width=2&options={"steps":20}&trainingStep=5'
    visit(page, by_hand())
    # Without a graphics card, a surface takes seconds to draw. The map is the same either way.
    page.evaluate("""() => {
        const {getContext} = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.getContext = function (kind) {
            return kind === "webgl" ? null : getContext.call(this, kind);
        };
    }""")
    visit(page, link)
    expect(page.locator("#verdict")).to_contain_text("step 5 of training")
    drawn = page.evaluate("document.getElementById('plot').data.find(({name}) => name === 'Error f − g')")
    hidden, output = json.loads(download(page, "JSON"))["layers"]
    x, y = np.meshgrid(drawn["x"], drawn["y"])
    outputs = np.maximum(np.stack([x, y], axis=-1) @ np.array(hidden["weights"]).T + hidden["biases"], 0)
    assert np.array(drawn["z"]) == pytest.approx(outputs @ output["weights"][0] + output["biases"][0] - x * y)
    expect(page.locator("#diagram image")).to_have_count(3)
