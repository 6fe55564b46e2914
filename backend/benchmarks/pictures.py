"""Take the pictures of the tutorial and the README again, by doing what the tutorial says."""

from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness import chromium, serving

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
# The diagram is drawn a moment after the plots.
LAST_PAINT_MS = 1_500


def photograph(page: Page, verdict: str, name: str) -> None:
    page.locator("#verdict", has_text=verdict).wait_for()
    page.locator('#curve[aria-busy="false"]').wait_for()
    page.wait_for_timeout(LAST_PAINT_MS)
    page.screenshot(path=FOLDER / name)


def main() -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.address)
        photograph(page, "0.0166", "first-fit.png")
        page.get_by_label("Formula", exact=True).fill("sqrt(x)")
        photograph(page, "0.00349", "own-function.png")
        page.get_by_role("button", name="Check this proof").click()
        page.get_by_text("Proven again").wait_for()
        page.locator("#check-dialog").screenshot(path=FOLDER / "checked-proof.png")


if __name__ == "__main__":
    main()
