"""The plot, the figures, the verdict, Share and Export speak of one network, and nothing that was asked is lost.

These tests share one loaded page, and open each experiment by its link, as Back does.
"""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, drop, figure, point_in, settle, trace, visit


@pytest.fixture(scope="module")
def loaded(tab):
    page, _ = tab
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page)
    return tab


@pytest.fixture
def page(loaded):
    page, faults = loaded
    faults.clear()
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.evaluate("document.querySelector('dialog[open]')?.close()")
    assert faults == []


def open_link(page, settings=""):
    page.goto(f"./#v=2&seed=0&{settings}")
    settle(page)


def enter(page, box, text):
    page.fill(box, text)
    page.press(box, "Enter")


def shared_link(page):
    page.click("#share")
    expect(page.locator("#toast")).to_contain_text("Link copied")
    return page.evaluate("navigator.clipboard.readText()")


def saved(page):
    experiment = json.loads(download(page, "Save"))["experiment"]
    page.keyboard.press("Escape")
    return experiment


def exported(page):
    """The exported network, as a function."""
    module = {}
    exec(download(page, "NumPy"), module)
    page.keyboard.press("Escape")
    return module["f"]


def x_range(page):
    return page.evaluate("document.getElementById('plot').layout.xaxis.range")


def table(rows, period):
    return "t,v\n" + "".join(f"{row},{row % period}\n" for row in range(rows))


def test_a_refused_setting_marks_the_old_fit_and_is_shared_saved_and_reloaded_whole(page):
    open_link(page, "epsilon=0.01")
    expect(page.locator("#verdict")).to_contain_text("proven")
    page.select_option("#preset-list", "staircase")
    for place in ("#standing", "#verdict"):
        expect(page.locator(place)).to_contain_text("Out of date")
    assert "preset=staircase" in shared_link(page)
    expect(page.locator("#toast")).to_contain_text("not the last fit")
    assert saved(page) == {"preset": "staircase", "epsilon": 0.01}
    expect(page.locator("#export-standing")).to_contain_text("Out of date")

    page.reload()
    expect(page.locator("#size + #refusal")).to_contain_text("jump")
    expect(page.locator("#epsilon")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#formula")).to_have_value("floor(4x)")
    enter(page, "#epsilon", "0.9")
    expect(page.locator("#verdict")).to_contain_text("proven")
    expect(page.locator("#refusal, [aria-invalid=true], .out-of-date")).to_have_count(0)


def test_a_refused_preset_shows_no_formula_for_another_number_of_variables(page):
    page.goto("./#v=2&preset=wave&dimension=10&method=barron&activation=tanh")
    expect(page.locator("#refusal")).to_contain_text("step")
    expect(page.locator("#formula")).to_have_value("")
    page.select_option("#activation", "step")
    expect(page.locator("#formula")).to_have_value(re.compile("x10"))


def test_a_formula_that_cannot_be_read_opens_with_its_place_marked(page):
    open_link(page, "formula=x%2Bfoo(x)")
    expect(page.locator("#formula-problem mark")).to_have_text("foo")
    expect(page.locator("#formula")).to_have_value("x+foo(x)")


def test_large_data_outlast_a_damaged_file_other_data_back_and_a_reload_while_refused(page):
    open_link(page, "width=3")
    for rows in (1_100, 1_200):
        drop(page, "long.csv", table(rows, 400))
        page.click("#table-use")
        expect(page.locator("#teaches")).to_contain_text(f"{rows:,} points")
    for text, says in (
        ('{"format": "approxlab-exp', "cut short"),
        ('{"rows": []}', "not a saved experiment"),
        ('{"layers": []}', "network could not be used"),
    ):
        drop(page, "other.json", text)
        expect(page.locator("#banner")).to_contain_text(says)
        expect(page.locator("#teaches")).to_contain_text("1,200 points")
    page.select_option("#activation", "typed")
    enter(page, "#typed", "sin(")
    expect(page.locator("#typed-row + #refusal")).to_be_visible()
    page.evaluate("history.go(-3)")
    expect(page.locator("#teaches")).to_contain_text("1,100 points")
    page.reload()
    expect(page.locator("#teaches")).to_contain_text("1,100 points")
    page.evaluate("history.go(3)")
    expect(page.locator("#typed-row + #refusal")).to_be_visible()
    assert len(saved(page)["points"]["x"]) == 1_200


def test_a_formula_typed_while_the_server_is_down_is_kept_and_fitted_later(page):
    open_link(page, "width=2")
    page.route("**/api/v1/**", lambda route: route.abort())
    page.fill("#formula", "x*y")
    assert "formula=x*y" in shared_link(page)
    assert saved(page)["formula"] == "x*y"
    expect(page.locator("#verdict")).to_contain_text("Out of date")
    page.unroute_all()
    expect(page.locator("#formula-name")).to_have_text("g(x, y) =")
    expect(page.locator("#verdict")).not_to_contain_text("Out of date")
    expect(page.locator("#banner")).to_be_hidden()


def test_an_export_that_comes_late_is_saved_and_leaves_the_dialog_closed(page):
    open_link(page, "width=2")
    held = []
    page.route("**/export", lambda route: held.append(route))
    page.click("#open-export")
    with page.expect_request("**/export"):
        page.locator("#export-dialog").get_by_role("button", name="NumPy", exact=True).click()
    page.keyboard.press("Escape")
    with page.expect_download():
        held[0].continue_()
    expect(page.locator("#export-note")).to_contain_text("The text of")
    expect(page.locator("#export-text")).to_have_value(re.compile("import numpy"))
    assert not page.locator("#export-dialog").is_visible()


def test_the_fit_and_the_curve_catch_up_after_faults(page):
    faults = {"approximate": 2, "error-curve": 1}

    def fail_at_first(route):
        name = route.request.url.rpartition("/")[2]
        faults[name] -= 1
        route.fulfill(status=500) if faults[name] >= 0 else route.continue_()

    page.route(re.compile("/(approximate|error-curve)$"), fail_at_first)
    page.goto("./#v=2&seed=0&method=grid&width=13")
    expect(page.locator("#banner")).to_contain_text("500")
    expect(page.locator("#banner")).to_be_hidden()
    settle(page)
    expect(figure(page, "Nodes")).to_have_text("13")
    assert trace(page, "curve", "Measured")["x"][0] == 1


def test_a_curve_that_a_busy_server_puts_off_says_so_and_then_fills_in(page):
    def decline(route):
        route.continue_() if route.request.post_data_json["widths"] == [8, 32] else route.fulfill(status=204)

    page.route("**/error-curve", decline)
    page.goto("./#v=2&seed=0&formula=x^3&width=13")
    expect(page.locator("#curve")).to_contain_text("The server is busy")
    assert trace(page, "curve", "Measured")["x"] == [8, 32]
    page.unroute_all()
    settle(page)
    expect(page.locator("#curve")).not_to_contain_text("busy")
    assert len(trace(page, "curve", "Measured")["x"]) == 14


def test_training_resumes_after_a_cut_and_a_paused_moment_is_what_is_exported(page):
    def cut_short(route):
        lines = route.fetch().text().splitlines(keepends=True)
        route.fulfill(body="".join(lines[:2]) + lines[2][:40])

    page.route("**/train", cut_short, times=1)
    open_link(page, 'method=train&activation=tanh&options={"steps":8,"learning_rate":1e-9}')
    expect(page.locator("#caption")).to_contain_text(re.compile("Step 8:.*better than a constant"))
    assert trace(page, "plot", "Training's error")["x"] == list(range(9))

    enter(page, "#option-learning_rate", "0.05")
    expect(page.locator("#caption")).to_contain_text(re.compile("Step 8:"))
    settle(page)
    page.evaluate("for (const at of [2, 0]) document.getElementById('view-controls').children[at].click()")
    expect(page.locator("#verdict")).to_contain_text("at step 0 of training")
    drawn = trace(page, "plot", "Trained")
    assert exported(page)(drawn["x"]) == pytest.approx(drawn["y"])
    errors = np.array(drawn["y"]) - np.sin(2 * np.pi * np.array(drawn["x"]))
    rms = np.sqrt(np.trapezoid(errors**2, drawn["x"]))
    assert float(figure(page, "RMS error").inner_text()) == pytest.approx(rms, rel=0.01)

    enter(page, "#option-learning_rate", "0")
    expect(page.locator("#options #refusal")).to_contain_text("above 0")


def test_stone_weierstrass_exports_the_combined_network(page):
    open_link(page, 'activation=exp&width=2&view=algebra&operations=["product"]')
    expect(page.locator("#caption")).to_contain_text("q·q")
    drawn = trace(page, "plot", "The combined network")
    assert exported(page)(drawn["x"]) == pytest.approx(drawn["y"])


def test_typing_rows_goes_on_through_a_pause_and_paste_works_from_a_slider(page):
    open_link(page)
    page.click("#open-table")
    page.locator("#table-text").press_sequentially("1 2\n2 4\n")
    expect(page.locator("#table-result")).to_be_visible()
    page.keyboard.type("3 9\n")
    expect(page.locator("#table-preview td:last-child")).to_have_text(["2", "4", "9"])
    page.keyboard.press("Escape")
    page.evaluate("navigator.clipboard.writeText('1 5\\n2 6')")
    page.focus("#width")
    page.keyboard.press("Control+v")
    expect(page.locator("#table-preview td:last-child")).to_have_text(["5", "6"])


def test_a_double_click_returns_to_this_experiments_axes_and_a_new_target_drops_the_zoom(page):
    def zoom():
        page.mouse.move(*point_in(page.locator("#plot"), 0.3, 0.2))
        page.mouse.down()
        page.mouse.move(*point_in(page.locator("#plot"), 0.6, 0.4), steps=2)
        page.mouse.up()
        page.wait_for_function("() => plot.layout.xaxis.range[0] > 10.2")

    open_link(page, "formula=x^2&domain=[[10,12]]&method=grid")
    zoom()
    zoomed = x_range(page)
    page.fill("#count", "9")
    expect(figure(page, "Nodes")).to_have_text("9")
    assert x_range(page) == zoomed
    page.mouse.dblclick(*point_in(page.locator("#plot"), 0.5, 0.3))
    page.wait_for_function("() => plot.layout.xaxis.range[0] < 10")
    assert x_range(page) == pytest.approx([10, 12], abs=0.03)
    zoom()
    open_link(page, "formula=x^3&domain=[[10,12]]&method=grid")
    assert x_range(page) == pytest.approx([10, 12], abs=0.03)


def test_a_hidden_trace_stays_the_hidden_one_when_the_band_is_ticked(page):
    open_link(page, "method=grid")
    page.locator("#plot .legend .traces", has_text="Target g").locator(".legendtoggle").click()
    page.wait_for_function("() => plot.data.some(({visible}) => visible === 'legendonly')")
    page.check("#band")
    assert page.evaluate("plot.data.filter(({visible}) => visible === 'legendonly').map(({name}) => name)") == [
        "Target g"
    ]


@pytest.mark.parametrize("interruption", ["epsilon", "back", "next", "restore"])
def test_the_sweep_stops_when_the_experiment_changes(page, interruption):
    open_link(page, "method=grid&width=5")
    # A lesson shows only its step's controls, but the key works in any.
    open_link(page, "method=grid" if interruption == "epsilon" else "method=grid&lesson=steps")
    page.locator("h1").first.click()
    page.keyboard.press("s")
    expect(page.locator("#count")).not_to_have_value("8")
    if interruption == "epsilon":
        enter(page, "#epsilon", "0.1")
    elif interruption == "back":
        page.go_back()
    else:
        page.click(f"#{interruption}")
    assert page.text_content("#play") == "Sweep"


def test_beside_pins_the_floor_says_whose_it_is_and_no_pin_is_dropped(page):
    pins = [{"method": "grid", "activation": name, "typed": "", "norm": "sup", "options": {}} for name in ("relu",) * 3]
    open_link(page, f"activation=step&pins={json.dumps(pins)}")
    assert trace(page, "curve", "Impossible for one Step layer")
    page.click("#pin")
    expect(page.locator("#toast")).to_contain_text("3 curves are pinned")
    assert saved(page)["pins"] == pins


@pytest.mark.parametrize(("settings", "norm"), [("norm=l2", "RMS error"), ("method=bumps", "mean error")])
def test_the_verdict_names_the_norm_in_which_epsilon_is_met_and_the_band_holds_the_network(page, settings, norm):
    open_link(page, f"{settings}&epsilon=0.2&band=true")
    expect(page.locator("#verdict strong")).to_contain_text(f"ε = 0.2 is met in the {norm}")
    half_height = page.evaluate("plot.data[1].y[0]")
    assert np.abs(trace(page, "plot", "Error f − g")["y"]).max() <= half_height


def test_a_box_never_keeps_a_value_that_is_not_in_use(page):
    open_link(page, "method=grid&width=6")
    for box, text, value in [*(("#count", each, "6") for each in ("50000", "0", "2.5", "")), ("#epsilon", "a", "")]:
        page.fill(box, text)
        page.press(box, "Tab")
        expect(page.locator(box)).to_have_value(value)
        expect(page.locator("[aria-invalid=true]")).to_have_count(0)


def test_every_label_of_the_axes_is_whole(page):
    open_link(page, "formula=1000000%2Bsin(x)&width=6")
    expect(page.locator("#plot .y2tick")).to_have_count(3)
    edge = page.locator("#plot").bounding_box()["x"]
    labels = page.locator("#plot .ytick text").all()
    assert len({label.text_content() for label in labels}) == len(labels) > 2
    assert all(label.bounding_box()["x"] >= edge for label in labels)


def test_a_drawing_can_be_touched_up(page):
    open_link(page, 'points={"x":[0,0.5,1],"y":[0,0.5,-1]}&as=curve&method=grid')
    page.click("#draw")
    page.mouse.move(*point_in(page.locator("#sketch"), 0.4, 0.9))
    page.mouse.down()
    page.mouse.move(*point_in(page.locator("#sketch"), 0.6, 0.9))
    page.mouse.up()
    settle(page)
    target = trace(page, "plot", "Target g")
    assert np.interp([0, 0.5, 1], target["x"], target["y"]) == pytest.approx([0, -0.8, -1], abs=0.02)


def test_an_embedded_page_adds_nothing_to_its_hosts_history(page, server):
    page.goto(f"{server.address}/api/v1/health")
    page.evaluate("document.body.innerHTML = '<iframe src=/embed#v=2&amp;method=grid width=800 height=600></iframe>'")
    frame = page.frame_locator("iframe")
    expect(frame.locator("#verdict strong")).to_be_visible()
    frame.locator("#band").check()
    page.go_back()
    assert "health" not in page.url
