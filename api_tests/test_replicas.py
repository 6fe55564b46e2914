"""The Compose profile's own nginx configuration, with two servers on loopback."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
from playwright.sync_api import expect

from benchmarks.harness import serving
from benchmarks.proxy import behind_nginx


def test_behind_nginx_streams_and_a_sub_path_work_and_a_killed_replica_loses_no_fit(browser):
    with serving() as first, serving() as second, behind_nginx([first, second]) as address:
        api = httpx.Client(base_url=f"{address}/api/v1/", timeout=120, trust_env=False)
        with browser.new_page() as page:
            page.goto(address)
            expect(page.locator("#verdict")).to_contain_text("proven", timeout=60_000)
            assert page.url.startswith(f"{address}/#")

        training = {"target": "x", "activation": "tanh", "width": 1, "options": {"steps": 50}}
        # This header is what makes nginx pass each line on at once.
        assert first.api.post("train", json=training).headers["x-accel-buffering"] == "no"
        snapshots = [json.loads(line) for line in api.post("train", json=training).iter_lines()]
        assert (snapshots[0]["step"], snapshots[-1]["stopped"]) == (0, "finished")

        def fit(number):
            if number == 30:
                first.process.kill()
            return api.post("approximate", json={"target": f"sin({number}x/9)", "width": 20}).status_code

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(fit, range(80))) == [200] * 80
