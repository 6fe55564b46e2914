"""On a projector, on a phone, over plain HTTP, and on a slide."""

import base64
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, figure, settle, trace, visit

IS_UNCOVERED = """(element) => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return [0.1, 0.9].every((down) => element.contains(document.elementFromPoint(x + width / 2, y + down * height)));
}"""
PLAY = """async (address) => {
    const video = Object.assign(document.createElement("video"), {src: address, muted: true});
    await new Promise((resolve, reject) => Object.assign(video, {onloadeddata: resolve, onerror: reject}));
    return {seconds: video.duration, height: video.videoHeight};
}"""
LEGEND_IS_ABOVE_THE_CURVES = """() => {
    const [legend, curves] = [".legend .bg", ".nsewdrag"].map((part) => document.querySelector(`#plot ${part}`));
    return legend && legend.getBoundingClientRect().bottom <= curves.getBoundingClientRect().top + 1;
}"""


def test_a_lecturer_changes_the_function_the_activation_and_the_method_while_presenting(page):
    visit(page, "#v=2&method=two-stage&epsilon=0.2&activation=tanh&view=algebra")
    page.click("#present")
    page.wait_for_function(LEGEND_IS_ABOVE_THE_CURVES)
    assert len(set(page.locator("#tabs button").evaluate_all("(tabs) => tabs.map((tab) => tab.offsetTop)"))) == 1
    page.click("#tabs button >> nth=0")
    page.select_option("#preset-list", "kink")
    page.get_by_label("Method").select_option("grid")
    page.get_by_label("Activation", exact=True).select_option("step")
    expect(page).to_have_url(re.compile("(?=.*preset=kink)(?=.*method=grid)(?=.*activation=step)"))
    page.fill("#formula", "1/(x - 0.5)")
    expect(page.locator("#formula-problem")).to_contain_text("unbounded")
    assert all(page.locator(each).evaluate(IS_UNCOVERED) for each in ("#activation", "#formula-problem", "#present"))
    page.click("#all-settings")
    page.get_by_label("x from").fill("0.75")
    page.keyboard.press("Enter")
    expect(page.locator("#formula-problem")).to_be_empty()
    assert page.evaluate("document.documentElement.scrollHeight") <= 720
    page.click("#present")
    visit(page, "embed#v=2&formula=x^2&activation=tanh&width=2")
    expect(page.locator("#subject span")).to_have_text(["g(x) = x^2", "tanh", "Best"], ignore_case=True)


@pytest.mark.parametrize(("width", "height"), [(390, 664), (664, 390)])
def test_on_a_phone_each_control_is_in_sight_with_the_picture_and_the_verdict(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit(page)
    for control in ("#norm", "#activation", "#formula"):
        page.focus(control)
        assert all(page.locator(each).evaluate(IS_UNCOVERED) for each in (control, "#canvas", "#verdict")), control
    page.fill("#formula", "foo(x)")
    expect(page.locator("#formula-problem mark")).to_be_in_viewport()
    sizes = "(boxes) => boxes.map((box) => parseFloat(getComputedStyle(box).fontSize))"
    assert min(page.locator("input, select, textarea").evaluate_all(sizes)) >= 16


def test_over_plain_http_the_link_and_each_text_can_be_copied(browser, server):
    lan = f"http://lecture.test:{server.port}"

    def pasted():
        page.evaluate("document.body.prepend(Object.assign(document.createElement('textarea'), {id: 'pad'}))")
        page.press("#pad", "ControlOrMeta+v")
        return page.locator("#pad").evaluate("(pad) => (pad.remove(), pad.value)")

    with browser.new_page(base_url=lan) as page:
        visit(page, "#v=2&width=3")
        assert page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
        page.click("#share")
        assert pasted() == page.url
        for label, start in (("NumPy", "import numpy"), ("Plot as SVG", "<svg")):
            page.click("#open-export")
            expect(page.locator("#export-insecure")).to_be_visible()
            page.get_by_role("button", name=label).click()
            page.get_by_role("button", name="Copy", exact=True).click()
            page.keyboard.press("Escape")
            assert start in pasted()


def test_pgfplots_holds_the_plots_numbers(page):
    visit(page, "#v=2&width=5")
    table = re.search(r"% Network f\n.*\nx y\n([^}]*)", download(page, "Plot as pgfplots").decode())[1]
    network = trace(page, "plot", "Network f")
    assert np.allclose(np.loadtxt(table.splitlines()).T, [network["x"], network["y"]], rtol=0, atol=1e-7)
    expect(page.locator("#export-insecure")).to_be_hidden()


def test_a_sweep_becomes_a_video_or_is_cancelled_and_the_experiment_stays(page):
    visit(page, "#v=2&method=grid&epsilon=0.2")
    before = [page.url, page.evaluate("history.length"), figure(page, "Nodes").inner_text()]
    page.click("#open-export")
    page.get_by_role("button", name="Sweep of widths as a video").click()
    expect(page.locator("#video-progress")).to_contain_text(re.compile("width [2-9]"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#epsilon")).to_have_value("0.2")
    settle(page)
    # A short slider makes a short video.
    page.evaluate("document.getElementById('width').max = 3")
    video = download(page, "Sweep of widths as a video")
    settle(page)
    assert [page.url, page.evaluate("history.length"), figure(page, "Nodes").inner_text()] == before
    page.goto("about:blank")
    played = page.evaluate(PLAY, f"data:video/mp4;base64,{base64.b64encode(video).decode()}")
    assert played["height"] >= 1000
    assert played["seconds"] > 1.5
