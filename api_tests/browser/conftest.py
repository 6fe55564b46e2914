import pytest


@pytest.fixture
def page(browser, server):
    """A page that must end with no error in its console, and must have asked no other host for anything."""
    faults = []
    permissions = ["clipboard-read", "clipboard-write"]
    size = {"width": 1280, "height": 720}
    with browser.new_context(base_url=f"{server.address}/", viewport=size, permissions=permissions) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        # Chromium logs every refused or failed request, and some tests ask for those.
        page.on(
            "console", lambda line: line.type == "error" and "Failed to load" not in line.text and faults.append(line)
        )
        page.on("response", lambda reply: reply.status == 404 and faults.append(reply.url))
        page.on("request", lambda request: server.address not in request.url and faults.append(request.url))
        yield page
    assert faults == []
