"""Checking a proof from the page."""

import json
import subprocess
import sys

from playwright.sync_api import expect

from playground import settle, visit


def checked(page, formula):
    visit(page)
    page.get_by_label("Formula", exact=True).fill(formula)
    page.wait_for_url(lambda url: "formula=" in url)
    settle(page)
    page.get_by_role("button", name="Check this proof").click()
    return page.locator("#check-result")


def test_the_verdict_is_proven_again_and_both_files_work_elsewhere(page, tmp_path):
    expect(checked(page, "exp(-x) sin(9x)")).to_contain_text("Proven again")
    for label in ("Save the certificate", "Save the checker"):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        started.value.save_as(tmp_path / started.value.suggested_filename)
    bound = json.loads((tmp_path / "certificate.json").read_text())["bound"]
    expect(page.locator("#verdict")).to_contain_text(f"at most {bound}")
    assert subprocess.run([sys.executable, "checker.py", "certificate.json"], cwd=tmp_path).returncode == 0


def test_a_claim_that_the_checker_cannot_repeat_still_stands(page):
    for formula, cause, can_save in (("sin(x)/x", "hole at 0", False), ("sqrt(x - x^2)", "Near x1", True)):
        result = checked(page, formula)
        expect(result).to_contain_text("The first proof stands")
        expect(result).to_contain_text(cause)
        expect(page.locator("#save-certificate")).to_be_enabled(enabled=can_save)
        page.goto("about:blank")
