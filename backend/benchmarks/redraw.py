"""In Chromium: the time from a key or a drag on Width to the redrawn fit, beside a bare redraw by Plotly."""

from collections.abc import Callable

from playwright.sync_api import Page

from benchmarks.common import median, print_table
from benchmarks.harness import chromium, serving

WIDTHS = range(8, 49)
PAUSE_MS = 100  # Between one key and the next: a quick finger.

# The same clock stops both: when Plotly has drawn. The browser's painting is left out of both.
BARE_REDRAW = """async () => {
    window.bare ??= document.body.appendChild(document.createElement("div"));
    const {offsetWidth: width, offsetHeight: height} = document.getElementById("plot");
    bare.style = `position: fixed; left: 0; top: 0; width: ${width}px; height: ${height}px; visibility: hidden`;
    const x = Array.from({length: 1000}, (_, i) => i / 999);
    const lines = [0, 1].map(() => {
        const phase = 6 * Math.random();
        return {x, y: x.map((each) => Math.sin(9 * each + phase)), mode: "lines"};
    });
    const start = performance.now();
    await Plotly.react(bare, lines, {});
    return performance.now() - start;
}"""
# It waits for the first picture of the network that was asked for, so a redraw of the old one does not count.
WATCH = """async () => {
    const main = document.querySelector("script[type=module]").src;
    const {onShow} = await import(new URL("experiment/on-show.js", main));
    const [slider, plot] = ["width", "plot"].map((id) => document.getElementById(id));
    let start;
    addEventListener("input", () => { start = performance.now(); }, {capture: true, once: true});
    window.redrawn = new Promise((resolve) => plot.on("plotly_react", function drawn() {
        if (start === undefined || onShow.exhibit.asked.width !== slider.valueAsNumber) return;
        plot.removeListener("plotly_react", drawn);
        resolve(performance.now() - start);
    }));
}"""


def press_key(page: Page, width: int) -> None:
    page.keyboard.press("ArrowRight")


def drag(page: Page, width: int) -> None:
    """The slider runs from 1 to 64, and its thumb is 16 pixels wide."""
    box = page.locator("#width").bounding_box()
    assert box
    page.mouse.move(box["x"] + 8 + (box["width"] - 16) * (width - 1) / 63, box["y"] + box["height"] / 2)


def row(page: Page, formula: str, activation: str, move: Callable[[Page, int], None]) -> list[object]:
    page.fill("#count", str(WIDTHS[0] - 1))
    page.select_option("#activation", activation)
    page.fill("#formula", formula)
    page.wait_for_url(lambda url: "formula=" in url)
    page.wait_for_timeout(1_000)
    page.wait_for_selector("#curve[aria-busy=false]")
    page.focus("#width")
    if move is drag:
        drag(page, WIDTHS[0] - 1)
        page.mouse.down()
    times, bare = [], []
    for width in WIDTHS:
        page.evaluate(WATCH)
        move(page, width)
        times.append(page.evaluate("redrawn"))
        page.wait_for_timeout(PAUSE_MS / 2)
        bare.append(page.evaluate(BARE_REDRAW))
        page.wait_for_timeout(PAUSE_MS / 2)
    page.mouse.up()
    name = "Drag" if move is drag else "Key"
    return [activation, name, median(times), median(bare), median(times) / median(bare)]


def main() -> None:
    cases = [
        ("sin(7x) + x^2", "relu", press_key),
        ("exp(-x) cos(11x)", "relu", drag),
        ("sin(9x)/(1+x)", "tanh", press_key),
    ]
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        page.goto(server.address)
        page.wait_for_selector("#curve[aria-busy=false]")
        head = ["Activation", "By", "To the redrawn fit, ms", "Bare redraw, ms", "Ratio"]
        print_table(head, (row(page, *case) for case in cases))


if __name__ == "__main__":
    main()
