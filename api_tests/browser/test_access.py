"""Every view, for every student."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground import drop, settle, visit

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
COLOURS = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}  # All that a theme can change.
VIEWS = {
    "fit": ("#v=1&band=true&nodes=true", None),
    "warning": ("#v=1&preset=sqrt&method=grid&activation=step", lambda page: page.fill("#formula", "sin(")),
    "damaged": ("#v=99", None),
    "long formula": ("#v=1&preset=wave&dimension=30&method=barron&activation=step", None),
    "illustration": ("#v=1&method=sample&activation=step&view=integral", None),
    "training": ("#v=1&method=train", None),
    "builder": ("#v=1&width=4&view=build", lambda page: page.get_by_role("button", name="Challenge").click()),
    "drawing": ("#v=1&view=draw", None),
    "algebra": ("#v=1&lesson=exponentials&step=2", None),
    "presenting": ("#v=1&lesson=theorem&step=6", lambda page: page.click("#present")),
    "embed": ("embed", None),
    "lessons": ("", lambda page: page.click("#open-lessons")),
    "keys": ("", lambda page: page.click("#open-keys")),
    "export": ("", lambda page: (page.click("#open-export"), page.click("text=As curl"))),
    "table": (
        "",
        lambda page: (drop(page, "t.csv", "x,y\n1,2\n2,\n3,5\n"), page.wait_for_selector("#table-preview td")),
    ),
}


def violations(page, rules):
    found = page.evaluate("(runOnly) => axe.run({runOnly, resultTypes: ['violations']})", rules)["violations"]
    return [(each["id"], [node["target"] for node in each["nodes"]]) for each in found]


@pytest.mark.parametrize("view", VIEWS)
def test_axe_finds_no_violation_and_a_phone_needs_no_sideways_scrolling(page, view):
    link, action = VIEWS[view]
    page.emulate_media(reduced_motion="reduce")
    visit(page, link)
    if action:
        action(page)
    settle(page)
    page.evaluate(AXE.read_text())
    for scheme, rules in (("light", WCAG), ("dark", COLOURS)):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        assert violations(page, rules) == []
    if view != "presenting":
        page.set_viewport_size({"width": 360, "height": 740})
        page.wait_for_function("() => document.documentElement.scrollWidth <= 360")


def test_the_keyboard_reaches_every_control_with_a_visible_focus(page):
    visit(page)
    reached = set()
    for _ in range(70):
        page.keyboard.press("Tab")
        name, outline = page.evaluate(
            "[document.activeElement.id, getComputedStyle(document.activeElement).outlineStyle]"
        )
        assert outline != "none" or not name
        reached.add(name)
    assert {"formula", "method", "activation", "width", "epsilon", "play", "pin", "band", "open-table"} <= reached


def test_plots_have_summaries_and_a_sweep_is_announced_once_it_rests(browser, server):
    page = browser.new_page(base_url=f"{server.address}/")  # Its own, as a stopped clock cannot be taken out again.
    visit(page)
    assert "network of 8 nodes" in page.get_attribute("#plot", "aria-label")
    assert "against width" in page.get_attribute("#curve", "aria-label")
    expect(page.locator("#announcement")).to_contain_text("8 ReLUs")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    for width in (9, 10, 11):
        page.press("#width", "ArrowRight")
        expect(page.locator("#verdict")).to_contain_text(f"{width} ReLUs")
        page.clock.run_for(300)
    expect(page.locator("#announcement")).to_contain_text("8 ReLUs")
    page.clock.run_for(2_000)
    expect(page.locator("#announcement")).to_contain_text("11 ReLUs")
