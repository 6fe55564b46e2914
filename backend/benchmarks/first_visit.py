"""In Chromium, with nothing cached: how soon a first visit shows the controls, the verdict and the fit."""

from playwright.sync_api import Browser

from benchmarks.common import print_table
from benchmarks.harness import Server, chromium, serving
from benchmarks.slow_link import slow_link

# A lecture hall's crowded wireless network.
BITS_PER_SECOND, ROUND_TRIP_SECONDS = 1.6e6, 0.150
# The first visit also waits for the server to compress plotly.js.
VISITS = [("Playground", ""), ("Playground", ""), ("First lesson", "#v=2&lesson=theorem")]
# Each part is timed from the start of the navigation, until the page holds it and is free to paint.
WATCH = """
window.seen = new Promise((resolve) => {
    const parts = ["#method option", "#verdict strong", "#plot .scatterlayer .js-line"];
    const seconds = parts.map(() => null);
    const timer = setInterval(() => {
        parts.forEach((part, index) => { seconds[index] ??= document.querySelector(part) && performance.now() / 1e3; });
        if (seconds.includes(null)) return;
        clearInterval(timer);
        const files = performance.getEntriesByType("resource");
        const plotly = files.find(({name}) => name.endsWith("plotly.min.js")).responseEnd / 1e3;
        seconds.splice(2, 0, plotly);
        resolve([...seconds, 1 + files.length, files.reduce((sum, file) => sum + file.transferSize, 0) / 1e6]);
    }, 25);
});"""


def visit(browser: Browser, server: Server, fragment: str) -> list[object]:
    with (
        slow_link(server.port, BITS_PER_SECOND, ROUND_TRIP_SECONDS) as link,
        browser.new_context(viewport={"width": 1280, "height": 720}) as context,
    ):
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(f"{link.address}/{fragment}", wait_until="commit")
        return list(page.evaluate("seen"))


def main() -> None:
    with serving() as server, chromium() as browser:
        head = ["Page", "Controls, s", "Verdict, s", "plotly.js, s", "Fit, s", "Requests by then", "MB"]
        print_table(head, ([name, *visit(browser, server, fragment)] for name, fragment in VISITS))


if __name__ == "__main__":
    main()
