"""A network from a file is measured on the page, and a file that cannot be used changes nothing."""

import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, drop, figure, settle, visit

THREE_OUTPUTS = Path(__file__).parents[2] / "backend/tests/importing/files/three-outputs-float64-dynamo.onnx"


def padded_line(nodes):
    """f(x) = x, with many idle nodes. Against x² its worst error is 1/4, at 1/2."""
    hidden = {"weights": np.ones((nodes, 1)).tolist(), "biases": [0] * nodes, "activation": "relu"}
    output = {"weights": np.eye(1, nodes).tolist(), "biases": [0], "activation": "identity"}
    return json.dumps({"layers": [hidden, output]})


def test_a_large_network_is_measured_kept_and_rivalled(page):
    visit(page, "#v=2&formula=x^2&domain=[[0,1]]&seed=0")
    drop(page, "<b>line.json", padded_line(501))
    card = page.locator("#imported")
    expect(card).to_contain_text("<b>line.json has 1 hidden layer. The worst error found is 0.25, at x = 0.5.")
    expect(card).to_contain_text("exact arithmetic")
    saved = download(page, "Save").decode()
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(card).to_contain_text("0.25, at x = 0.5")

    page.fill("#formula", "2x")
    expect(card).to_contain_text("is 1, at x = 1")
    card.get_by_role("button", name="Show our best with 501 nodes").click()
    expect(page.locator("#verdict")).to_contain_text("Exact")
    expect(card).to_be_hidden()
    drop(page, "experiment.json", saved)
    expect(card).to_contain_text("0.25, at x = 0.5")


def test_a_network_that_does_not_suit_changes_nothing_and_an_output_is_chosen(page, api):
    visit(page)
    link = page.url
    for name, text, cause in (("a.onnx", "x,y", "neither"), ("b.json", '{"layers": [', "cut short")):
        drop(page, name, text)
        expect(page.locator("#banner")).to_contain_text(cause)
    page.set_input_files("#network-file", THREE_OUTPUTS)
    page.get_by_role("button", name="Measure", exact=True).click()
    expect(page.locator("#banner")).to_contain_text("2 inputs but the target has 1 variable")
    assert page.url == link

    visit(page, "#v=2&formula=x*y&domain=[[0,1],[0,1]]&width=2&seed=0")
    page.set_input_files("#network-file", THREE_OUTPUTS)
    page.fill("#output", "3")
    page.keyboard.press("Enter")
    expect(page.locator("#imported")).to_contain_text("output 3")
    settle(page)
    network = api.post("import?output=2", content=THREE_OUTPUTS.read_bytes()).json()["network"]
    truth = api.post("measure", json={"target": "x*y", "network": network}).json()["errors"]["sup"]
    assert float(figure(page, "Worst error").inner_text()) == pytest.approx(truth, rel=0.01)
    assert "imported=%7B" in page.url
