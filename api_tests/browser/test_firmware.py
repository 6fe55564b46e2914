"""The relative error, shapes and the C export, in the page."""

import numpy as np
from playwright.sync_api import expect

from playground import settle, trace, visit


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
    with page.expect_download() as download:
        page.get_by_role("button", name="C", exact=True).click()
    assert "|f - g|/|g|: at most 0.06" in download.value.path().read_text()
