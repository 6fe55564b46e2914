"""The page and /docs ask no other host for anything, and a local file can frame the embed view."""

from playwright.sync_api import expect


def test_a_local_file_frames_the_embed_view_and_everything_comes_from_the_server(browser, server, tmp_path):
    (file := tmp_path / "slides.html").write_text(f'<iframe src="{server.address}/embed" width="900" height="600">')
    with browser.new_page() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(file.as_uri())
        expect(page.frame_locator("iframe").locator("#verdict")).to_contain_text("proven", timeout=60_000)
        embed = page.frames[1]
        assert embed.evaluate("document.fonts.load('1em \"STIX Two Math\"').then((faces) => faces.length)") == 1
        preloaded = embed.eval_on_selector_all("[rel=modulepreload]", "(links) => links.map((link) => link.href)")
        assert {url for url in asked if "/js/" in url} == set(preloaded)

        page.goto(f"{server.address}/docs")
        expect(page.get_by_text("/api/v1/approximate").first).to_be_visible(timeout=60_000)
        assert all(url.startswith((server.address, "file:", "data:", "blob:")) for url in asked)
