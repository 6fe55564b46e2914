from functools import cache

import pytest

SIZE = {"width": 1280, "height": 720}


# Without a graphics card, an endless animation takes a whole core from the work that it waits for.
STILL_PROGRESS = """addEventListener("DOMContentLoaded", () => {
    const textContent = "*, ::before, ::after {animation: none !important}";
    document.head?.append(Object.assign(document.createElement("style"), {textContent}));
})"""


# So that a test can reach any setting. The tests of the first screen close it again.
MORE_SETTINGS = """addEventListener("DOMContentLoaded", () => {
    document.getElementById("more")?.setAttribute("aria-expanded", "true");
})"""


@cache
def tab_on(browser, address):
    """One for each server, as a new one takes seconds to compile Plotly. It comes with a list of its faults."""
    faults = []

    def on_console(line):
        # Chromium logs every refused or failed request, and some tests ask for those.
        if line.type == "error" and "Failed to load" not in line.text:
            faults.append(line.text)

    page = browser.new_page(base_url=f"{address}/", permissions=["clipboard-read", "clipboard-write"])
    page.set_default_timeout(90_000)
    page.add_init_script(STILL_PROGRESS)
    page.add_init_script(MORE_SETTINGS)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", on_console)
    page.on("response", lambda reply: reply.status == 404 and faults.append(reply.url))
    page.on("request", lambda request: address not in request.url and faults.append(request.url))
    return page, faults


@pytest.fixture(scope="module")
def tab(browser, server):
    """Each file leaves the tab blank, with nothing stored."""
    page, faults = tab_on(browser, server.address)
    page.emulate_media(color_scheme="light", reduced_motion="no-preference")
    yield page, faults
    page.goto("./")
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.goto("about:blank")


@pytest.fixture
def page(tab):
    """It must end with no error in its console, and must have asked no other host for anything."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size(SIZE)
    page.emulate_media(color_scheme="light", reduced_motion="no-preference")
    yield page
    page.mouse.up()
    page.goto("about:blank")
    page.unroute_all()
    assert faults == []
