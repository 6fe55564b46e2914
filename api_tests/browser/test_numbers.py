"""The numbers that the page shows and exports are the API's."""

import csv
import io
from collections import defaultdict

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import download, drop, settle, trace, visit


def exported(page, label):
    series = defaultdict(list)
    for row in csv.DictReader(io.StringIO(download(page, label).decode("utf-8-sig"))):
        series[row["series"]].append((float(row["x"]), float(row["y"])))
    return {name: np.transpose(rows) for name, rows in series.items()}


def test_the_error_curve_exports_true_errors_and_no_shading(page, api):
    visit(page, "#v=1&preset=kink")
    series = exported(page, "Error curve's numbers")
    widths = series["Measured"][0].tolist()
    points = api.post("error-curve", json={"target": {"preset": "kink"}, "widths": widths}).json()["points"]
    assert series["Measured"][1].tolist() == [point["errors"]["sup"] for point in points]
    assert series["Floor"].tolist() == [widths, [point["floor"]["value"] for point in points]]
    assert max(*series["Measured"][1][1:], *series["This network"][1]) < 1e-12


def test_a_hidden_error_curve_exports_the_experiment_on_show(page):
    visit(page, "#v=1&lesson=steps&step=1")
    expect(page.locator("#curve")).to_be_hidden()
    widths, bounds = exported(page, "Error curve's numbers")["Guarantee"]
    assert bounds == pytest.approx(2 * np.pi / widths, rel=0.02)


def test_the_plot_exports_every_data_point(page):
    visit(page)
    drop(page, "long.csv", "t,v\n" + "".join(f"{row},{row * 37 % 101}\n" for row in range(5_000)))
    page.click("#table-use")
    page.locator("#holdout").fill("0.2")
    expect(page.locator("#verdict")).to_contain_text("At the points held out")
    series = exported(page, "Plot's numbers")
    x, y = np.hstack([series["Data"], series["Held out"]])
    assert (sorted(x), len(series["Held out"][0])) == (list(range(5_000)), 1_000)
    assert (y == x * 37 % 101).all()
    assert series["Network f at the points"][1] - y[x.argsort()] == pytest.approx(series["Error f − y"][1])


def test_a_band_exports_its_two_edges(page):
    visit(page, "#v=1&lesson=any-activation&step=1")
    series = exported(page, "Plot's numbers")
    assert series["g ± ε/2, upper"][1] - series["g ± ε/2, lower"][1] == pytest.approx(0.1)


@pytest.mark.parametrize("settings", [{"activation": "relu"}, {"activation": "tanh"}, {"method": "random"}], ids=str)
def test_the_fitted_slope_is_the_apis_rate(page, api, settings):
    visit(page, "#v=1&preset=sine&" + "&".join(f"{name}={value}" for name, value in settings.items()))
    settle(page)
    request = {"target": {"preset": "sine"}, "widths": trace(page, "curve", "Measured")["x"], **settings}
    rate = api.post("error-curve", json=request).json()["rate"]
    expect(page.locator("#curve")).to_contain_text(f"Fitted slope {rate:.2f}".replace("-", "−"))
