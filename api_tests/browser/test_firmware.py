"""The relative error, shapes and the C export, in the page."""

import numpy as np
from playwright.sync_api import expect

from playground import download, drop, settle, trace, visit


def test_a_relative_fit_with_a_shape_survives_a_reload_and_is_exported(page):
    visit(page)
    page.get_by_label("Formula", exact=True).fill("exp(8x)")
    page.select_option("#norm", "relative")
    # The controls move when the formula's reading comes, and a click would miss.
    page.wait_for_url(lambda url: "formula=" in url)
    settle(page)
    expect(page.locator("#option-curvature")).to_be_hidden()
    page.click("#option-group-name")
    page.select_option("#option-curvature", "convex")
    settle(page)
    page.reload()
    settle(page)
    expect(page.locator("#option-group-name")).to_have_text("Shape: convex")
    expect(page.locator("#verdict")).to_contain_text("relative error is at most 0.06")
    network, error = trace(page, "plot", "Network f"), trace(page, "plot", "Error (f − g)/|g|")
    assert np.allclose(error["y"], np.array(network["y"]) / np.exp(8 * np.array(network["x"])) - 1)
    page.click("#open-export")
    with page.expect_download() as started:
        page.get_by_role("button", name="C", exact=True).click()
    assert "|f - g|/|g|: at most 0.06" in started.value.path().read_text()


def test_an_export_names_the_columns_of_a_table(page):
    visit(page)
    drop(page, "sensor.csv", "Volts (mV),Kelvin\n1,2\n2,3\n3,5\n4,9\n")
    page.click("#table-use")
    expect(page.locator("#plot .xtitle")).to_have_text("Volts (mV)")
    settle(page)
    assert download(page, "Breakpoints").startswith(b"x (Volts (mV)),y")
    assert b"Input x[0]: Volts (mV)" in download(page, "C")
