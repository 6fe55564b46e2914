"""Drawing, data, training, building by hand, and taking the result home."""

import io
import json
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from playground import download, drop, figure, point_in, settle, trace, visit

MARKUP = '<a href="javascript:alert(1)">go</a><img src=x onerror=alert(1)>'


def test_a_drawn_curve_is_fitted_by_every_method_and_survives_in_the_link(page):
    visit(page)
    page.click("#draw")
    page.mouse.move(*point_in(page.locator("#sketch"), 0.1, 0.8))
    page.mouse.down()
    for across, down in ((0.5, 0.2), (0.9, 0.6)):
        page.mouse.move(*point_in(page.locator("#sketch"), across, down), steps=5)
    page.mouse.up()
    page.reload()
    settle(page)
    target = trace(page, "plot", "Target g")
    assert np.interp([0.1, 0.5, 0.9], target["x"], target["y"]) == pytest.approx([-0.6, 0.6, -0.2], abs=0.03)
    for method in ("grid", "sample", "random", "bumps", "two-stage", "barron", "train"):
        with page.expect_response(
            lambda reply, name=method: "approximate" in reply.url and name in reply.request.post_data
        ) as fit:
            page.select_option("#method", method)
        assert fit.value.status == 200


def test_a_dropped_file_is_fitted_trained_exported_and_run_with_the_same_values(page):
    rows = [
        f"{1990 + n // 12},{n % 12 + 1},{1990 + n / 12:.4f},{350 + n**2 / 900 + 3 * np.sin(n / 2):.2f}"
        for n in range(240)
    ]
    visit(page)
    drop(page, "monthly.csv", "# A note, with a comma\nyear,month,decimal date,average\n" + "\n".join(rows))
    expect(page.locator("#table-x")).to_have_value("decimal date")
    expect(page.locator("#table-y")).to_have_value("average")
    page.click("#table-use")
    page.locator("#holdout").fill("0.2")
    expect(page.locator("#verdict")).to_contain_text("At the points held out")
    page.select_option("#method", "train")
    expect(page.locator("#caption")).to_contain_text(re.compile(r"times the error of the best.*Finished"))
    page.get_by_role("button", name="Result").click()
    settle(page)
    module, drawn = {}, trace(page, "plot", "Network f")
    exec(download(page, "NumPy"), module)
    assert module["f"](drawn["x"]) == pytest.approx(drawn["y"], rel=1e-9)


def test_an_ambiguous_table_asks_how_to_read_it(page):
    visit(page)
    page.click("#open-table")
    page.fill("#table-text", "day\tv\n01/02/2024\t1\n01/03/2024\t2\n01/04/2024\t4")
    page.get_by_role("button", name="The month comes first").click()
    expect(page.locator("#table-preview td:first-child")).to_have_text(["0", "1", "2"])


def test_any_sheet_of_a_workbook_can_be_chosen_even_if_the_open_one_is_refused(page):
    book = openpyxl.Workbook()
    book.active.title = "Formulas"
    for row in (["x", "y"], [1, "=A2*2"], [2, "=A3*2"]):
        book.active.append(row)
    for name, ys in (("<b>Run  A & B", [5, 6]), ("Typed", ["1,250", "2,500"])):
        sheet = book.create_sheet(name)
        for row in (["x", "y"], *enumerate(ys)):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    visit(page)
    page.click("#open-table")
    page.set_input_files("#table-file", {"name": "runs.xlsx", "mimeType": "", "buffer": saved.getvalue()})
    expect(page.locator("#table-problem")).to_contain_text("never calculated")
    page.select_option("#table-sheet", index=1)
    expect(page.locator("#table-preview td:last-child")).to_have_text(["5", "6"])
    page.select_option("#table-sheet", "Typed")
    page.get_by_role("button", name="The decimal mark is a comma").click()
    expect(page.locator("#table-preview td:last-child")).to_have_text(["1.25", "2.5"])
    expect(page.locator("#table-sheet")).to_have_value("Typed")
    page.fill("#table-text", "1 2\n3 4")
    expect(page.locator("#table-sheet")).to_have_count(0)


def test_training_pauses_steps_and_explains_divergence(page):
    visit(page, "#v=1&method=train&activation=tanh")
    page.get_by_role("button", name="Restart").click()
    page.get_by_role("button", name="Pause").click()
    paused = page.inner_text("#caption")
    page.get_by_role("button", name="Step", exact=True).click()
    expect(page.locator("#caption")).not_to_have_text(paused)
    page.select_option("#option-optimizer", "sgd")
    page.fill("#option-learning_rate", "50")
    page.press("#option-learning_rate", "Enter")
    expect(page.locator("#warnings")).to_contain_text("Lower the learning rate")
    expect(page.locator("#caption")).to_contain_text("diverged")
    assert "NaN" not in page.inner_text("body")


def test_a_network_built_by_hand_is_measured_scored_and_linked(page):
    visit(page, "#v=1&preset=parabola&width=1&view=build")
    page.get_by_role("button", name="Node 1", exact=True).hover()
    assert trace(page, "plot", "Node 1")
    page.get_by_role("button", name="Challenge").click()
    expect(page.locator("#score")).to_contain_text("Your worst error is 1;")
    page.mouse.move(*point_in(page.locator("#handles circle"), 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*point_in(page.locator("#handles"), 0.3, 0.42), steps=4)
    page.mouse.up()
    expect(page.locator("#score")).to_contain_text("Your worst error is 0.")
    for name, value in (("b", "0"), ("a", "1"), ("c", "-0,125")):
        page.fill(f"#weight-{name}-0", value)
    page.wait_for_url(lambda url: "-0.125" in url)
    page.reload()
    expect(figure(page, "Worst error")).to_have_text("0.125")
    expect(page.locator("#score")).to_contain_text("Score 44 of 100")  # The best is 1/18.


def test_pictures_numbers_and_the_request_can_be_taken_home(page):
    visit(page, "#v=1&formula=x^2+%23+it's+$(date)&method=grid&width=4&seed=0")
    assert download(page, "Plot as PNG").startswith(b"\x89PNG")
    assert download(page, "Error curve as SVG").startswith(b"<svg")
    assert '"Target g",1,1' in download(page, "Plot's numbers").decode()
    page.get_by_role("button", name="As curl").click()
    command = page.input_value("#export-text").replace("curl", "curl --noproxy '*'", 1)
    assert json.loads(subprocess.check_output(["sh", "-c", command]))["errors"]["sup"] == pytest.approx(1 / 64)
    page.get_by_role("button", name="As Python").click()
    assert "sup=0.015625" in subprocess.check_output(
        [sys.executable, "-c", page.input_value("#export-text")], text=True
    )


def test_markup_stays_text_everywhere(page):
    def no_markup():
        assert page.locator("body a[href^=javascript], body img[src=x], .plot a").count() == 0

    visit(page, f"#v=1&preset={MARKUP}")
    expect(page.locator("#banner")).to_contain_text("<a href=")
    page.fill("#formula", "<img src=x>")
    expect(page.locator("#formula-problem")).to_contain_text("<img")
    no_markup()
    drop(page, f"{MARKUP}.tsv", f"{MARKUP.replace(chr(34), '')}\t=1+1\n1\t2\n2\t3\n3\t5\n")
    expect(page.locator("#table-name")).to_contain_text(MARKUP)
    no_markup()
    page.click("#table-use")
    expect(page.locator("#plot .xtitle")).to_contain_text("<img src=x")
    no_markup()
    assert ",=1+1" not in download(page, "Plot's numbers").decode()
