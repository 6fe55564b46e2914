"""Depth on the page: its control, the floor that it passes, the layers, and what carries a deep network."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, figure, settle, trace, visit

FOLDED = '#v=2&preset=parabola&method=deep&options={"depth":6}'


def test_two_layers_pass_the_floor_and_give_way_to_an_activation(page):
    visit(page, "#v=2&preset=parabola&width=16&against=depth")
    page.select_option("#option-depth", "2")
    expect(page.locator("#verdict")).to_contain_text("times below the floor for one layer with as many nodes")
    settle(page)
    floor, measured = trace(page, "curve", "Floor for one layer"), trace(page, "curve", "Measured")
    assert floor["y"] == pytest.approx([1 / (8 * 17**2)] * 2, rel=0.01)
    assert measured["y"][1] < floor["y"][1] < measured["y"][0]
    assert "Impossible" not in page.inner_text("#curve")
    page.click("#pin")
    page.select_option("#activation", "step")
    expect(page.locator("#option-depth")).to_have_value("1")
    expect(page.locator("#option-depth option[value='2']")).to_be_disabled()
    expect(page.locator("#toast")).to_contain_text("corners of ReLUs")
    expect(figure(page, "Weights")).to_have_text("49")
    settle(page)
    assert trace(page, "curve", "ReLU") == measured


def test_the_layers_are_followed_and_a_link_a_file_and_the_exports_carry_them(page, tmp_path):
    visit(page, f"{FOLDED}&view=follow&against=weights")
    expect(figure(page, "Pieces")).to_have_text("64")
    floor = trace(page, "curve", "Floor for one layer")
    assert floor["y"] == pytest.approx(1 / (8 * (np.ceil((np.array(floor["x"]) - 1) / 3) + 1) ** 2), rel=0.01)
    page.get_by_role("button", name="Node 2 of layer 3").hover()
    expect(page.locator("#caption")).to_contain_text("node 2 in layer 3")
    assert trace(page, "plot", "Crosses zero")["x"] == [1 / 8, 3 / 8, 5 / 8, 7 / 8]
    page.get_by_role("button", name="Node 2 of layer 3").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text("node 2 in layer 4")
    page.mouse.move(0, 0)

    saved = tmp_path / "experiment.json"
    saved.write_bytes(download(page, "Save"))
    assert len(json.loads(download(page, "JSON"))["layers"]) == 7
    for label in page.locator("#export-network button").all_inner_texts():
        assert download(page, label)
    page.reload()
    expect(page.locator("#caption")).to_contain_text("node 2 in layer 4")
    page.get_by_role("button", name="Fit", exact=True).click()
    page.select_option("#option-depth", "2")
    expect(figure(page, "Pieces")).to_have_text("4")
    page.set_input_files("#experiment-file", saved)
    expect(page.locator("#caption")).to_contain_text("node 2 in layer 4")
    expect(figure(page, "Pieces")).to_have_text("64")


def test_deep_takes_a_typed_quadratic_and_points_others_to_two_layers(page):
    page.goto(f"./{FOLDED}")
    expect(figure(page, "Pieces")).to_have_text("64")
    page.fill("#formula", "4x^2 - x")
    page.fill("#epsilon", "0.005")
    page.press("#epsilon", "Enter")
    expect(page.locator("#option-depth")).to_have_value("4")
    page.fill("#formula", "x^3")
    expect(page.locator("#refusal")).to_contain_text("best with two layers")


def test_deep_training_stands_beside_the_best_two_layers(page):
    page.emulate_media(reduced_motion="reduce")
    visit(page, '#v=2&method=train&width=12&options={"depth":3,"steps":50}&against=depth')
    expect(page.locator("#caption")).to_contain_text("at this width in 2 layers")
    settle(page)
    measured = trace(page, "curve", "Measured")
    assert measured["x"] == [1, 2, 3, 4]
    assert float(figure(page, "RMS error").inner_text()) == pytest.approx(measured["y"][2], rel=0.01)
