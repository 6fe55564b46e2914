"""The middle of the page keeps what the user has done, undoes it when asked, and fits its frame."""

import json

import pytest
from playwright.sync_api import expect

from playground import point_in, settle, visit

PHONE = {"width": 390, "height": 664}
HAND = '{"activation":"relu","w":[1],"b":[-0.5],"a":[3],"c":0}'
SURFACE = "#v=2&formula=x*y&domain=[[0,1],[0,1]]&width=3"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def plotted(page, path):
    return page.evaluate(f"document.getElementById('plot').{path}")


def test_build_keeps_the_hands_weights(page):
    visit(page, f"#v=2&view=build&width=1&hand={HAND}")
    page.select_option("#activation", "tanh")
    expect(page.locator("#diagram-words")).to_contain_text("1 Tanh node")
    page.locator("#norm").evaluate("(list) => { list.value = 'l2'; list.dispatchEvent(new Event('change')) }")
    end = page.locator("#domain input").nth(1)
    end.fill("2")
    end.press("Enter")
    page.wait_for_url(lambda url: "domain=" in url and "norm=l2" in url)
    settle(page)
    expect(page.locator("#weight-a-0")).to_have_value("3")
    expect(page.locator("#weight-b-0")).to_have_value("-0.5")


def test_the_banner_of_build_goes_with_its_cause(page):
    visit(page, f"#v=2&view=build&width=1&hand={HAND}")
    page.route("**/approximate", lambda route: route.fulfill(status=422, json={"detail": [{"msg": "No rival."}]}))
    press(page, "Challenge")
    expect(page.locator("#banner")).to_contain_text("No rival.")
    press(page, "Fit")
    expect(page.locator("#banner")).to_be_hidden()


def test_paused_training_keeps_its_step(page):
    visit(page, '#v=2&method=train&width=3&options={"steps":200}&trainingStep=20')
    expect(page.locator("#caption")).to_contain_text("Step 21:")
    press(page, "Step")
    expect(page.locator("#caption")).to_contain_text("Step 23:")
    caption, error = page.inner_text("#caption"), page.locator("#figures div", has_text="RMS error").inner_text()
    press(page, "Build")
    expect(page.locator("#verdict")).not_to_contain_text("training")
    expect(page.locator("#figures div", has_text="RMS error")).to_have_text(error, use_inner_text=True)
    for tab in ("Training", "Result", "Training"):
        press(page, tab)
        settle(page)
    expect(page.locator("#caption")).to_have_text(caption)
    page.click("#share")
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#caption")).to_have_text(caption)
    expect(page.get_by_role("button", name="Resume")).to_be_enabled()


@pytest.mark.parametrize("way", ["#restore", "#next", "#make-handout"])
def test_a_lesson_undoes_a_zoom_and_a_hidden_trace(page, server, way):
    lesson = server.api.get("lessons").json()["lessons"][0]
    step = lesson["steps"][0] | {"html": '<p><span data-show="diagram">It</span></p>', "choices": [], "curve": False}
    step |= {"request": {"target": {"preset": "sine"}, "width": 3}, "answer": None, "goal": [], "solution": None}
    steps = [step, step | {"id": "second", "html": "<p>The same</p>"}]
    page.route(
        "**/v1/lessons", lambda route: route.fulfill(json={"lessons": [lesson | {"steps": steps}], "faults": []})
    )
    visit(page, f"#v=2&lesson={lesson['name']}&width=3")
    expect(page.locator("#diagram .node")).to_have_count(4)
    whole = plotted(page, "layout.xaxis.range")
    area = page.locator("#plot .nsewdrag").first
    page.mouse.move(*point_in(area, 0.3, 0.2))
    page.mouse.down()
    page.mouse.move(*point_in(area, 0.6, 0.8), steps=3)
    page.mouse.up()
    page.locator("#plot .legendtoggle").first.click()
    page.wait_for_function("() => document.getElementById('plot').data[0].visible === 'legendonly'")
    assert plotted(page, "layout.xaxis.range") != whole
    page.click(way)
    if way == "#make-handout":
        expect(page.locator("#handout .printed-diagram .node")).to_have_count(4)
    page.wait_for_function("() => document.getElementById('plot').data[0].visible !== 'legendonly'")
    assert plotted(page, "layout.xaxis.range") == whole
    if way == "#next":
        expect(page.locator("#diagram")).to_be_hidden()


def test_a_stray_click_leaves_the_drawing_as_it_was(page):
    points = json.dumps({"x": [0, 0.25, 0.5, 1], "y": [0, 0.5, 0, 0]})
    visit(page, f"#v=2&points={points}&as=curve&view=draw")
    before = page.get_attribute("#sketch polyline", "points")
    page.mouse.click(*point_in(page.locator("#sketch"), 0.7, 0.1))
    expect(page.locator("#sketch")).to_be_visible()
    assert page.get_attribute("#sketch polyline", "points") == before


def test_a_surface_turns_by_keyboard_and_fits_a_phone(page):
    visit(page, f"{SURFACE}&summed=1")
    page.wait_for_selector("#plot[tabindex]")
    eye = plotted(page, "layout.scene.camera.eye")
    page.press("#plot", "ArrowLeft")
    turned = plotted(page, "layout.scene.camera.eye")
    assert turned["x"] != pytest.approx(eye["x"])
    assert turned["z"] == pytest.approx(eye["z"])
    expect(page.locator("#count")).to_have_value("3")
    press(page, "Reset the view")
    page.wait_for_function("(x) => document.getElementById('plot').layout.scene.camera.eye.x === x", arg=eye["x"])

    page.fill("#formula", "x*y*y")
    expect(page.locator("#add-term")).to_have_text("One by one")
    page.set_viewport_size(PHONE)
    page.wait_for_function("() => document.getElementById('map').getBoundingClientRect().left < 140")
    page.locator("#activation").scroll_into_view_if_needed()
    expect(page.locator("#map")).to_be_in_viewport(ratio=1)
    assert page.locator("#map").bounding_box()["width"] > 200


def test_the_advice_on_divergence_is_in_sight_on_a_phone(page):
    page.set_viewport_size(PHONE)
    visit(page, '#v=2&method=train&options={"optimizer":"sgd","learning_rate":50}')
    page.locator("#activation").scroll_into_view_if_needed()
    expect(page.locator("#banner")).to_contain_text("Lower the learning rate")
    expect(page.locator("#banner")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("view", ['method=train&options={"steps":20}&trainingStep=5', "view=build&width=3"])
def test_an_embedded_view_fits_the_snippets_frame(page, view):
    page.set_viewport_size({"width": 800, "height": 600})
    visit(page, f"embed#v=2&{view}")
    expect(page.locator("#view-controls > *").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") <= 600
    assert page.locator("#plot").bounding_box()["height"] > 220
