"""The main job: choose a target and a width, and watch the fit."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import figure, point_in, settle, trace, visit


def test_a_typed_formula_is_fitted_and_dragging_width_moves_the_fit_and_its_marker(page):
    visit(page)
    assert page.evaluate("document.documentElement.scrollHeight") <= 720
    page.get_by_label("Formula", exact=True).fill("cos(9x) + x")
    expect(page.locator("#reading math")).to_contain_text("cos")
    page.wait_for_url(re.compile("formula=cos"))
    settle(page)
    target = trace(page, "plot", "Target g")
    assert target["y"] == pytest.approx(np.cos(9 * np.array(target["x"])) + target["x"])
    before, slider = trace(page, "curve", "This network"), page.get_by_role("slider", name="Width")

    page.mouse.move(*point_in(slider, 0.13, 0.5))
    page.mouse.down()
    page.mouse.move(*point_in(slider, 0.6, 0.5), steps=8)
    # The button is still down.
    width = int(slider.input_value())
    assert 35 <= width <= 42
    expect(figure(page, "Nodes")).to_have_text(str(width))
    settle(page)
    after = trace(page, "curve", "This network")
    assert after["x"] == [width]
    assert after["y"][0] < before["y"][0] / 10
    expect(page.locator("#verdict")).to_contain_text(
        re.compile(rf"at most [\d.]+, proven\. No single hidden layer of {width} ")
    )


def test_a_bad_formula_keeps_the_picture_and_marks_the_place(page):
    visit(page)
    picture = trace(page, "plot", "Network f")
    page.fill("#formula", "x + foo(x)")
    expect(page.locator("#formula-problem mark")).to_have_text("foo")
    page.fill("#formula", "1/(x - 0.5)")
    expect(page.locator("#formula-problem")).to_contain_text("unbounded near x = 0.5")
    assert trace(page, "plot", "Network f") == picture


def test_a_slow_old_reply_never_replaces_a_newer_one(page):
    visit(page)
    held = []
    page.route("**/approximate", lambda route: held.append(route) if not held else route.continue_())
    page.fill("#count", "5")
    page.fill("#count", "20")
    expect(figure(page, "Nodes")).to_have_text("20")
    held[0].continue_()
    settle(page)
    expect(figure(page, "Nodes")).to_have_text("20")


def test_the_error_curve_sets_the_width_and_can_be_pinned(page):
    visit(page, "#v=1&method=grid&activation=step")
    page.mouse.move(*point_in(page.locator("#curve"), 0.6, 0.5), steps=3)
    expect(page.locator("#curve .hovertext").first).to_be_attached()
    page.mouse.click(*point_in(page.locator("#curve"), 0.6, 0.5))
    expect(page.locator("#count")).to_have_value("64")
    page.click("#pin")
    page.select_option("#activation", "relu")
    settle(page)
    assert trace(page, "curve", "Grid Step")["y"][-1] > 100 * trace(page, "curve", "Grid ReLU")["y"][-1]


def test_play_sweeps_the_width_and_epsilon_takes_the_theorems(page):
    visit(page, "#v=1&method=grid&activation=step&width=40")
    page.click("#play")
    expect(figure(page, "Nodes")).to_have_text("64")
    page.fill("#epsilon", "0,1")
    page.press("#epsilon", "Enter")
    expect(figure(page, "Nodes")).to_have_text("63")


def test_a_choice_that_cannot_work_is_disabled_with_its_reason(page):
    visit(page, "#v=1&method=train&activation=tanh")
    expect(page.locator("#activation option[value=step]")).to_be_disabled()
    expect(page.locator("#activation option[value=step]")).to_have_attribute("title", re.compile("gradient is 0"))


def test_presenting_has_large_type_and_keys(page):
    visit(page, "#v=1&method=sample&activation=step")
    size = page.locator("#verdict").evaluate("(each) => parseFloat(getComputedStyle(each).fontSize)")
    for key in "p]r":
        page.keyboard.press(key)
    expect(figure(page, "Nodes")).to_have_text("16")
    assert "seed=1" in page.url
    assert page.locator("#verdict").evaluate("(each) => parseFloat(getComputedStyle(each).fontSize)") > 1.25 * size
    page.keyboard.press("?")
    expect(page.locator("#keys-dialog")).to_contain_text("A new random draw")


def test_many_variables_are_drawn_as_a_slice_that_moves(page):
    visit(page, "#v=1&preset=wave&dimension=10&method=barron&activation=step&width=64")
    expect(page.locator("#verdict")).to_contain_text("standard deviation is 0.6")
    heights = "document.getElementById('plot').data[0].z[0][0]"
    before = page.evaluate(heights)
    page.get_by_label("The others").fill("0.9")
    settle(page)
    assert page.evaluate(heights) != before
    page.check("#surface")
    assert page.evaluate("document.getElementById('plot').data[0].type") == "surface"


@pytest.mark.parametrize("trouble", ["gone", "full"])
def test_the_page_keeps_its_picture_and_recovers_by_itself(page, trouble):
    visit(page)
    turned_away = []

    def turn_away(route):
        turned_away.append(route)
        route.abort() if trouble == "gone" else route.fulfill(status=503, headers={"Retry-After": "1"})

    page.route("**/approximate", turn_away)
    page.fill("#count", "21")
    while len(turned_away) < 2:
        page.wait_for_timeout(100)
    expect(page.locator("#banner")).to_be_visible(visible=trouble == "gone")
    expect(figure(page, "Nodes")).to_have_text("8")
    page.unroute("**/approximate")
    expect(figure(page, "Nodes")).to_have_text("21")
    expect(page.locator("#banner")).to_be_hidden()


def test_a_surfaces_worst_point_is_marked_and_an_unproven_error_is_a_lower_bound(page, api):
    visit(page)
    page.get_by_label("Formula", exact=True).fill("sin(3x)cos(4y)")
    expect(page.locator("#verdict")).to_contain_text("one line through the box")
    settle(page)
    width = int(page.get_by_role("slider", name="Width").input_value())
    x, y = api.post("approximate", json={"target": "sin(3x)cos(4y)", "width": width}).json()["worst_at"]
    assert trace(page, "plot", "Worst error") == {"x": [x], "y": [y]}
    expect(figure(page, "Worst error")).not_to_contain_text("≥")
    page.get_by_label("Formula", exact=True).fill("sin(9x1*x2*x3)cos(7x4*x5*x6)")
    page.select_option("#activation", "tanh")
    expect(page.locator("#verdict")).to_contain_text("at least")
    expect(figure(page, "Worst error")).to_contain_text("≥")


def test_a_run_of_keys_is_one_step_in_the_history_and_never_redraws_the_old_fit(page):
    visit(page, "#v=2&seed=0&method=grid&width=20")
    page.focus("#width")
    page.evaluate("() => { window.drawn = []; plot.on('plotly_react', () => drawn.push(plot.ariaLabel)); }")
    for _ in range(4):
        page.keyboard.down("ArrowRight")
    page.keyboard.up("ArrowRight")
    page.wait_for_url(re.compile("width=24"))
    settle(page)
    drawn = page.evaluate("drawn")
    assert len(set(drawn)) == len(drawn)
    assert not any("20 nodes" in label for label in drawn)
    page.go_back()
    expect(page.locator("#count")).to_have_value("20")


def test_a_width_that_has_been_seen_needs_no_server(page):
    visit(page, "#v=2&seed=0&method=grid&width=30")
    page.fill("#count", "31")
    expect(figure(page, "Nodes")).to_have_text("31")
    page.route("**/approximate", lambda route: route.abort())
    page.fill("#count", "30")
    expect(figure(page, "Nodes")).to_have_text("30")


def test_the_quick_fit_is_marked_until_the_normal_one_comes(page):
    held = []
    page.route(
        "**/approximate", lambda route: route.continue_() if "quick" in route.request.post_data else held.append(route)
    )
    page.goto("./#v=2&seed=0&activation=tanh&width=3")
    for place in ("#standing", "#verdict"):
        expect(page.locator(place)).to_contain_text("Quick fit")
    expect(page.locator("#progress")).to_be_visible()
    held[0].continue_()
    expect(page.locator("#verdict")).not_to_contain_text("Quick fit")
    expect(page.locator("#standing")).to_be_empty()
