import pytest

SIZE = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def tab(browser, server):
    """One for a whole file, as a new one takes seconds to compile Plotly. It comes with a list of its faults."""
    faults = []

    def on_console(line):
        # Chromium logs every refused or failed request, and some tests ask for those.
        if line.type == "error" and "Failed to load" not in line.text:
            faults.append(line.text)

    with browser.new_page(base_url=f"{server.address}/", permissions=["clipboard-read", "clipboard-write"]) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", on_console)
        page.on("response", lambda reply: reply.status == 404 and faults.append(reply.url))
        page.on("request", lambda request: server.address not in request.url and faults.append(request.url))
        yield page, faults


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
