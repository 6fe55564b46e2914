"""An ambiguous formula shows both readings, and one click takes the other."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground import settle, trace, visit


def test_one_click_takes_the_other_reading_of_a_target_or_an_activation(page):
    visit(page)
    page.fill("#formula", "e^2x")
    choices = page.locator("#readings button")
    expect(choices).to_have_count(2)
    expect(choices.first).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#warnings")).to_contain_text("two natural readings")
    choices.last.click()
    expect(page.locator("#formula")).to_have_value("e^(2·x)")
    expect(choices).to_have_count(0)
    expect(page.locator("#warnings")).not_to_contain_text("natural readings")
    settle(page)
    target = trace(page, "plot", "Target g")
    assert target["y"] == pytest.approx(np.exp(2 * np.array(target["x"])))

    page.fill("#formula", "=B7^2")
    expect(page.locator("#reading-names")).to_have_text("B7 is x")

    page.select_option("#activation", "typed")
    page.fill("#typed", "1/2x")
    page.get_by_role("button", name="Read as (1/2)·x").click()
    page.wait_for_url(re.compile("typed=.*%C2%B7"))
    expect(page.locator("#typed-readings button")).to_have_count(0)
