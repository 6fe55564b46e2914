"""What a newcomer meets: few controls, a definition for each term, and the verdict before the plot."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from approxlab.lessons.folder import BUILT_IN, GLOSSARY
from approxlab.web.page import FRONTEND, modules_from
from playground import figure, point_in, settle, visit

IN_SIGHT = ":is(button, a, input, select, summary, textarea):visible"
UNDEFINED_WHEN_TAPPED = """(words) => words.filter((word) => {
    word.dispatchEvent(new MouseEvent("click", {bubbles: true, clientX: -1}));
    return document.getElementById("definition").hidden || word.getAttribute("aria-describedby") !== "definition";
}).map((word) => word.textContent)"""


def first_visit(page, link=""):
    """With More settings closed, as it is for a user."""
    visit(page, link)
    page.locator("#more").evaluate("(button) => { button.ariaExpanded = 'false'; }")


def test_the_first_screen_has_at_most_forty_controls_and_the_rest_are_one_click_away(page, api):
    first_visit(page)
    assert page.locator(IN_SIGHT).count() <= 40
    for control in ("#formula", "#activation", "#width", "#method", "#check-proof", "#welcome a"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    offered = page.locator("#preset-list option:enabled").evaluate_all("(all) => all.map((each) => each.value)")
    assert sorted(offered) == sorted(preset["name"] for preset in api.get("catalog").json()["presets"])
    tucked = ["#norm", "#option-weights", "#option-effort", "#option-curvature", "#sampled", "#load-network"]
    assert not any(page.is_visible(control) for control in tucked)
    page.click("#more")
    for control in tucked:
        expect(page.locator(control)).to_be_in_viewport()


def test_a_tucked_setting_that_a_link_uses_stays_in_sight(page):
    first_visit(page, '#v=2&preset=parabola&norm=l2&options={"effort":"quick"}&samples=20')
    assert all(page.is_visible(control) for control in ("#norm", "#option-effort", "#samples"))
    assert not page.is_visible("#option-weights")
    first_visit(page, '#v=2&preset=parabola&options={"curvature":"convex"}')
    expect(page.locator("#option-group-name")).to_be_visible()
    first_visit(page, "#v=2&method=sample&activation=step")
    expect(page.locator("#option-scheme")).to_be_visible()


def test_terms_are_defined_on_hover_focus_and_tap(page):
    first_visit(page)
    bubble = page.locator("#definition")
    for label, words in (("Grid bound", "even grid"), ("Fitted slope", "straight line")):
        page.mouse.move(*point_in(page.locator("#curve text", has_text=label), 0.5, 0.5))
        expect(bubble).to_contain_text(words)
    assert page.locator("[data-term]:visible").evaluate_all(UNDEFINED_WHEN_TAPPED) == []
    page.keyboard.press("Escape")
    expect(bubble).to_be_hidden()
    page.focus("#curve")
    expect(bubble).to_contain_text(re.compile("Impossible.*grid bound.*measured.*fitted slope", re.DOTALL))
    page.focus("#width")
    expect(bubble).to_contain_text("number of nodes")
    page.keyboard.press("ArrowRight")
    expect(bubble).to_be_hidden()


def test_every_term_that_the_page_names_is_in_the_glossary():
    sources = "".join(
        (FRONTEND / name).read_text() for name in ("index.html", "js/page/terms.js", "js/verdict/figures.js")
    )
    named = set(re.findall(r'(?:data-term=|term: |/, )"([\w-]+)"', sources))
    assert {"grid-bound", "activation", "worst-point"} <= named <= set(tomllib.loads((BUILT_IN / GLOSSARY).read_text()))


def test_the_foot_gives_the_worst_point_and_counts_the_weights_as_why_does(page):
    # Chords of x⁴ stray most where it bends most: in the last cell, where 4x³ is the chord's slope.
    first_visit(page, "#v=2&formula=(x-1000)^4&domain=[[1000,1001]]&method=grid&width=2")
    assert float(figure(page, "Worst point").inner_text().replace(",", "")) == pytest.approx(
        1000 + (15 / 32) ** (1 / 3), abs=1e-3
    )
    first_visit(page, '#v=2&formula=x^2*y&domain=[[0,1],[2,2]]&method=deep&options={"depth":2}')
    expect(page.locator("#explanation")).to_contain_text(f"and {figure(page, 'Weights').inner_text()} weights")
    expect(figure(page, "Worst point")).to_have_text(re.compile(r"\([\d.]+, 2\)"))


def test_each_of_five_intervals_is_in_sight(page):
    first_visit(
        page, "#v=2&formula=x1%2Bx2%2Bx3%2Bx4%2Bx5&domain=[[0,1],[0,2],[0,3],[0,4],[0,5]]&method=random&width=2"
    )
    for control in ("#end-4-1", "#activation", "#method"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)


def test_the_controls_and_the_verdict_work_before_plotly_comes_and_so_does_the_link_to_the_lesson(page):
    held, asked = [], []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    page.on("request", note := lambda request: asked.append(request.url))
    page.goto("./", wait_until="commit")
    expect(page.locator("#verdict")).to_contain_text("8 ReLUs")
    page.fill("#count", "5")
    expect(page.locator("#verdict")).to_contain_text("5 ReLUs")
    page.remove_listener("request", note)
    assert not [url for url in asked if url.endswith((".ttf", "v1/lessons"))]
    page.click("#welcome a")
    expect(page.locator("#verdict")).to_contain_text("3 ReLUs")
    held[0].continue_()
    settle(page)
    expect(page.locator("#step-title")).to_have_text("A network is a sum of nodes")
    assert "3 nodes" in page.get_attribute("#plot", "aria-label")


def test_nothing_that_starts_before_plotly_imports_the_module_that_needs_it():
    files = {path.relative_to(FRONTEND).as_posix(): path.read_bytes() for path in FRONTEND.rglob("*.js")}
    assert "js/plotting/plotly.js" in modules_from("js/pictures.js", files)
    assert "js/plotting/plotly.js" not in modules_from("js/main.js", files)
