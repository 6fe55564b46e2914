"""The main jobs again, in Firefox."""

import json

import numpy as np
import pytest

from firefox import ARROW_RIGHT, firefox


@pytest.fixture(scope="module")
def window(tmp_path_factory, server):
    with firefox(tmp_path_factory.mktemp("firefox")) as window:
        window.open(server.address)
        yield window


@pytest.fixture
def tab(window):
    window.resize(1280, 720)
    yield window
    assert window.faults == []


def visit(tab, link):
    """Within the one page, as a new one takes seconds to compile Plotly."""
    tab.until("$('body:not(.loading) #verdict strong') !== null")
    tab.evaluate(f"location.hash = {json.dumps(link)}")
    tab.until("location.hash.includes('seed=') && !document.body.matches('.out-of-date')")


def trace(tab, name):
    return tab.until(f"$('#plot').data.find((each) => each.name === {json.dumps(name)})")


def test_a_typed_formula_is_typeset_and_fitted_and_the_width_is_dragged(tab):
    visit(tab, "v=2&width=9")
    tab.fill("#formula", "cos(9x)/2")
    tab.until_text("#reading mfrac", "cos")
    tab.until("$('#plot').data.find((each) => each.name === 'Target g').y[0] === 0.5")
    target = trace(tab, "Target g")
    assert target["y"] == pytest.approx(np.cos(9 * np.array(target["x"])) / 2)
    above, below = tab.evaluate("[...$('#reading mfrac').children].map((each) => each.getBoundingClientRect())")
    assert above["bottom"] <= below["top"]
    tab.drag("#width", (0.13, 0.5), (0.4, 0.5), (0.6, 0.5))
    width = int(tab.evaluate("$('#width').value"))
    assert 35 <= width <= 41
    tab.until_text("#verdict", f"{width} ReLUs")
    tab.type(ARROW_RIGHT)
    tab.until_text("#verdict", f"{width + 1} ReLUs")
    assert tab.evaluate("document.documentElement.scrollHeight") <= 720


def test_a_bad_formula_keeps_the_picture_and_back_returns(tab):
    visit(tab, "v=2&width=5")
    tab.until_text("#verdict", "5 ReLUs")
    picture = trace(tab, "Network f")
    tab.fill("#formula", "foo(x)")
    tab.until_text("#formula-problem mark", "foo")
    assert trace(tab, "Network f") == picture
    tab.click("#presets button:nth-child(3)")
    tab.until("location.hash.includes('preset=')")
    tab.evaluate("history.back()")
    tab.until("!location.hash.includes('preset=')")


def test_the_network_and_the_plot_are_exported_and_text_is_copied(tab, api):
    visit(tab, "v=2&width=6")
    tab.until_text("#verdict", "6 ReLUs")
    tab.click("#share")
    tab.until_text("#toast", "Link copied")
    tab.click("#open-export")
    network = json.loads(tab.download("JSON", "network.json"))
    assert network == api.post("approximate", json={"target": {"preset": "sine"}, "width": 6}).json()["network"]
    tab.click("#export-copy")
    tab.until_text("#export-note", "Copied.")
    assert tab.download("Plot as PNG", "fit.png").startswith(b"\x89PNG")
    tab.click("#export-dialog [aria-label=Close]")


def test_pasted_cells_are_fitted(tab):
    visit(tab, "v=2&width=2")
    tab.click("#open-table")
    tab.fill("#table-text", "\ue007".join(f"{x},{x * x}" for x in range(6)))
    tab.until("document.querySelectorAll('#table-preview td').length >= 10 && !$('#table-result').hidden")
    tab.until_text("#table-preview", "16")
    tab.click("#table-use")
    data = trace(tab, "Data")
    assert data["y"] == [x * x for x in data["x"]]


def test_training_streams_to_its_end(tab):
    visit(tab, 'v=2&method=train&view=training&options={"steps":10}')
    tab.until_text("#caption", "Step 10:")


def test_a_lesson_steps_by_keys_and_a_phone_needs_no_sideways_scrolling(tab):
    visit(tab, "v=2&lesson=theorem&step=1")
    first = tab.until("!$('#lesson').hidden && $('#step-title').textContent")
    tab.click("#step-title")
    tab.type(ARROW_RIGHT)
    tab.until(f"$('#step-title').textContent !== {json.dumps(first)}")
    tab.resize(390, 664)
    tab.until("document.documentElement.scrollWidth <= 390")


def test_two_variables_are_drawn_and_cut(tab):
    visit(tab, "v=2&formula=x*y&domain=[[0,1],[0,1]]&width=3")
    tab.until_text("#caption", "linear regions")
    tab.drag("#map", (0.1, 0.9), (0.5, 0.5), (0.9, 0.1))
    # The cut is redrawn during the drag, and only its last place reaches so high.
    assert tab.until("$('#plot').data.find((each) => each.name === 'Target g on the cut')?.y.some((y) => y > 0.5)")
    tab.until("location.hash.includes('cut=')")
