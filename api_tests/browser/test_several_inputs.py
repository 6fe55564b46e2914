"""Data with several inputs, and noisy samples, in the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import drop, settle, trace, visit

NAME = '<a href="//x">b</a>'


def test_a_table_with_several_x_columns_is_fitted_and_shared(page):
    x = np.random.default_rng(0).random((30, 3)) * [1, 1e6, 1e-3]
    rows = np.column_stack([x, x @ [2, -3e-6, 1e3]])
    visit(page)
    drop(page, "plane.tsv", f"x\t{NAME}\tc\ty\n" + "\n".join("\t".join(map(str, row)) for row in rows))
    page.locator("#table-inputs").get_by_role("button", name="All").click()
    page.click("#table-use")
    expect(page.locator("#rows-axis-0")).to_be_visible()
    expect(page.locator("#method option[value=bumps]")).to_be_disabled()
    page.select_option("#rows-axis-0", NAME)
    expect(page.locator("#plot .xtitle")).to_have_text(NAME)
    page.reload()
    settle(page)
    cut = trace(page, "plot", "Network f")
    assert np.polyfit(cut["x"], cut["y"], 1)[0] == pytest.approx(-3e-6)
    assert page.locator("#plot a").count() == 0


def test_samples_show_the_true_function_and_three_errors(page):
    visit(page, "#v=2&formula=sin(3x)&activation=step&holdout=0.2")
    page.get_by_text("Noisy samples").click()
    page.get_by_label("Fit samples of this function").check()
    expect(page.locator("#verdict")).to_contain_text("Against the true function")
    settle(page)
    true = trace(page, "plot", "True g")
    assert true["y"] == pytest.approx(np.sin(3 * np.array(true["x"])))
    assert len(trace(page, "plot", "Held out")["x"]) == 12
    assert all(trace(page, "curve", name) for name in ("Fitted", "Held out", "True"))
