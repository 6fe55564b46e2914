"""A choice that cannot apply is kept, comes back when it can, and is spoken of meanwhile."""

import json
import re

from playwright.sync_api import expect

from playground import drop, settle, visit

PARABOLA = "#v=2&formula=x^2%2B1&domain=[[0,1]]&width=3&seed=0"
LINE = {"activation": "relu", "w": [1], "b": [0], "a": [1], "c": 1}
# As in Safari, but with a window that the test moves on.
FEW_HISTORY_CALLS = """() => {
    window.historyCalls = 0;
    for (const name of ["pushState", "replaceState"])
        history[name] = (...values) => {
            if (++window.historyCalls > 100) throw new DOMException("Too many", "SecurityError");
            History.prototype[name].apply(history, values);
        };
}"""


def choose(page, name, value):
    """A list may be folded away."""
    page.locator(f"#{name}").evaluate(
        "(list, value) => { list.value = value; list.dispatchEvent(new Event('change', {bubbles: true})) }", value
    )


def enter(page, box, text):
    page.fill(box, text)
    page.press(box, "Enter")


def type_formula(page, formula, variables):
    page.fill("#formula", formula)
    expect(page.locator("#domain [id^=end-]:not([id*=each])")).to_have_count(2 * variables)


def test_grid_and_an_epsilon_outlast_a_mistyped_formula_a_reload_and_back(page):
    visit(page, PARABOLA)
    enter(page, "#epsilon", "0.02")
    choose(page, "method", "grid")
    expect(page.locator("#epsilon")).to_have_value("0.02")
    type_formula(page, "x2+1", 2)
    expect(page.locator("#method")).to_have_value("best")
    expect(page.locator("#set-aside")).to_contain_text("Grid is set aside: grid works in one variable.")
    page.wait_for_url(re.compile("kept="))
    page.reload()
    expect(page.locator("#formula-name")).to_have_text("g(x1, x2) =")
    type_formula(page, "x^2+1", 1)
    expect(page.locator("#method")).to_have_value("grid")
    expect(page.locator("#set-aside")).to_be_hidden()
    page.wait_for_url(lambda url: "kept=" not in url)
    page.go_back()
    page.get_by_role("button", name="Forget it").click()
    type_formula(page, "x^2+1", 1)
    expect(page.locator("#method")).to_have_value("best")
    expect(page.locator("#epsilon")).to_have_value("0.02")


def test_a_shape_comes_back_with_relu(page):
    visit(page, PARABOLA + '&options={"curvature":"concave"}')
    choose(page, "activation", "leaky-relu")
    expect(page.locator("#set-aside")).to_contain_text("The shape (concave) is set aside: it needs ReLU.")
    choose(page, "activation", "relu")
    # The best concave fit to a parabola is a line, which is out by 1/8.
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"at most 0\.12[56]"))
    expect(page.locator("#option-curvature")).to_have_value("concave")


def test_weights_set_by_hand_stay_and_are_measured_in_our_norm(page):
    visit(page, f"{PARABOLA}&view=build&hand={json.dumps(LINE)}")
    choose(page, "norm", "relative")
    # (x − x²)/(x² + 1) is greatest at √2 − 1, where it is 0.2071.
    expect(page.locator("#verdict")).to_contain_text("Your network's relative error is at most 0.20")
    choose(page, "norm", "sup")
    enter(page, "#end-0-1", "2")
    choose(page, "activation", "square")
    expect(page.locator("#verdict")).to_contain_text("Exact with 1 node")
    type_formula(page, "x2+1", 2)
    expect(page.locator("#set-aside")).to_contain_text("The network that you built is set aside")
    type_formula(page, "x^2+2", 1)
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Your network's worst error is at most 1\b"))
    # The box cannot ask for more nodes than can be edited.
    page.fill("#count", "40")
    expect(page.locator("#count")).to_have_value("1")


def test_a_dropped_network_is_measured_in_relative_error_as_ours_is(page):
    visit(page, PARABOLA + "&norm=relative")
    layers = [{"weights": [[1]], "biases": [b], "activation": name} for b, name in ((0, "relu"), (1, "identity"))]
    drop(page, "line.json", json.dumps({"layers": layers}))
    expect(page.locator("#verdict")).to_contain_text("Your network's relative error is at most 0.20")
    page.locator("#imported button").dispatch_event("click")
    expect(page.locator("#verdict")).to_contain_text("This network's relative error")


def test_a_fix_belongs_to_its_variables_name(page):
    visit(page, "#v=2&formula=x*y&domain=[[0,1],[3,3]]&width=2&method=random&seed=0")
    type_formula(page, "x1+x2+x3", 3)
    expect(page.locator("#domain [aria-pressed=true]")).to_have_count(0)
    type_formula(page, "y^2", 1)
    expect(page.locator("#domain")).to_contain_text("The fix y = 3 is set aside")
    page.wait_for_url(re.compile("formula=y"))
    page.reload()
    expect(page.locator("#domain")).to_contain_text("The fix y = 3 is set aside")
    type_formula(page, "x+y", 2)
    expect(page.locator("#end-1-0")).to_have_value("3")
    expect(page.locator("#fix-1")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#verdict")).to_contain_text("y is fixed at 3.")


def test_a_pin_that_cannot_be_drawn_says_why(page):
    visit(page, PARABOLA + "&method=grid")
    page.locator("#pin").dispatch_event("click")
    type_formula(page, "x+y", 2)
    expect(page.locator("#pin-note")).to_contain_text("“Grid ReLU” cannot be drawn: grid works in one variable.")
    type_formula(page, "x+1", 1)
    expect(page.locator("#pin-note")).to_be_hidden()
    choose(page, "method", "best")
    choose(page, "norm", "relative")
    expect(page.locator("#pin-note")).to_contain_text("it was not fitted in relative error")


def test_no_box_holds_a_number_that_is_not_plotted_unless_the_fit_is_marked(page):
    visit(page, PARABOLA.replace("width=3", "width=20") + "&method=bumps")
    page.fill("#count", "42")
    expect(page.locator("#nodes-used")).to_have_text(re.compile(r"4[01] used"))
    page.fill("#count", "99999")
    expect(page.locator("#count")).to_have_value("42")
    page.fill("#end-0-1", "two")
    page.press("#end-0-1", "Tab")
    expect(page.locator("#verdict")).to_contain_text("Out of date")
    expect(page.locator("#formula-problem")).to_contain_text("Type each end as a number")
    expect(page.locator("#end-0-1")).to_have_value("two")
    enter(page, "#end-0-1", "1")
    expect(page.locator("#verdict")).not_to_contain_text("Out of date")
    expect(page.locator("#formula-problem")).to_be_empty()


def test_a_held_key_spares_the_history_and_a_refusal_by_the_browser_loses_nothing(page):
    visit(page, PARABOLA + "&method=grid")
    page.evaluate(FEW_HISTORY_CALLS)
    page.evaluate("""() => {
        for (let count = 0; count < 121; count++)
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "b", repeat: count > 0, bubbles: true}));
        document.body.dispatchEvent(new KeyboardEvent("keyup", {key: "b", bubbles: true}));
    }""")
    assert "band=true" in page.evaluate("location.hash")
    assert page.evaluate("historyCalls") < 5
    page.evaluate("historyCalls = 100")
    page.keyboard.press("]")
    settle(page)
    expect(page.locator("#count")).to_have_value("6")
    page.evaluate("historyCalls = 0")
    page.wait_for_url(re.compile("width=6"))
    page.go_back()
    expect(page.locator("#count")).to_have_value("3")


def test_the_node_box_refuses_a_node_that_is_not_there(page):
    visit(page, "#v=2&formula=x*y&domain=[[0,1],[0,1]]&width=3&method=random&seed=0")
    for text in ("2", "29"):
        page.fill("#node-alone", text)
        expect(page.locator("#node-alone")).to_have_value("2")
