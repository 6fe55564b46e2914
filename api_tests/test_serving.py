"""Headers, the queue, the cache, logging and shutting down."""

import asyncio
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from approxlab.operations import evaluation, training
from approxlab.web.app import create_app
from approxlab.web.cache import Packed, Replies
from approxlab.web.routes import served
from benchmarks.harness import serving

LONG_TRAINING = {"target": "sin(9x)", "width": 64, "options": {"steps": 100_000}}
PREFLIGHT = {"Origin": "https://course.example", "Access-Control-Request-Method": "POST"}


@pytest.fixture(scope="module")
def small():
    with serving(queue=2, cors_origins="https://course.example", embed_ancestors="https://course.example") as running:
        yield running


def until(condition):
    """Only a hang reaches the deadline."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline


def test_the_page_has_a_strict_policy_and_only_the_embed_view_may_be_framed(api, server):
    page, embed = (api.get(server.address + path).headers["content-security-policy"] for path in ("/", "/embed"))
    assert page.startswith("default-src 'self';")
    assert "unsafe-eval" not in page + embed
    assert page.endswith("frame-ancestors 'self'")
    assert embed.endswith("frame-ancestors *")
    assert "access-control-allow-origin" not in api.options("approximate", headers=PREFLIGHT).headers


def test_cors_and_framing_are_settings(small):
    allowed = small.api.options("approximate", headers=PREFLIGHT | {"Access-Control-Request-Headers": "content-type"})
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, "https://course.example")
    policy = small.api.get(f"{small.address}/embed").headers["content-security-policy"]
    assert policy.endswith("frame-ancestors https://course.example")


def test_static_files_are_compressed_and_belong_to_one_release(api, server):
    page = api.get(server.address)
    assert page.headers["cache-control"] == "no-cache"
    (release,) = set(re.findall(r'"static/(\w+)/', page.text))
    for name in ("js/main.js", "plotly.min.js"):
        headers = api.get(f"{server.address}/static/{release}/{name}").headers
        assert (headers["content-encoding"], headers["content-type"]) == ("gzip", "text/javascript; charset=utf-8")
        assert "immutable" in headers["cache-control"]
    assert api.get(f"{server.address}/static/older/js/main.js").status_code == 404
    plain = api.get(f"{server.address}/static/{release}/js/main.js", headers={"Accept-Encoding": "identity"})
    assert "content-encoding" not in plain.headers
    assert "import" in plain.text


def test_a_full_queue_says_so_while_the_slider_goes_on_and_has_room_once_the_client_leaves(small):
    curve = {"target": "x^3", "widths": [2]}
    with small.api.stream("POST", "train", json=LONG_TRAINING) as run:
        lines = run.iter_lines()
        assert json.loads(next(lines))["step"] == 0
        full = small.api.post("error-curve", json=curve)
        assert (full.status_code, full.headers["retry-after"]) == (503, "1")
        assert small.api.post("approximate", json={"target": "x^3"}).status_code == 200
        assert small.api.get("health").json() == {"status": "ok"}
    until(lambda: small.api.post("error-curve", json=curve).status_code == 200 or time.sleep(0.1))


def test_training_stops_when_its_client_leaves(monkeypatch):
    steps = []

    def counted(request):
        for snapshot in training.snapshots(request):
            steps.append(snapshot.step)
            yield snapshot

    async def read_one_line_and_leave():
        inbox = asyncio.Queue()
        inbox.put_nowait({"type": "http.request", "body": json.dumps({"target": "sin(9x)", "width": 4}).encode()})

        async def send(message):
            if message.get("body"):
                inbox.put_nowait({"type": "http.disconnect"})

        scope = {"type": "http", "method": "POST", "path": "/api/v1/train", "query_string": b"", "headers": []}
        # From this version of ASGI, Starlette leaves it to the route to notice that the client has gone.
        await create_app()(scope | {"asgi": {"spec_version": "2.4"}}, inbox.get, send)

    monkeypatch.setattr(served, "snapshots", counted)
    asyncio.run(read_one_line_and_leave())
    assert len(steps) in (1, 2)  # The second snapshot may already have been under way.


def test_identical_requests_share_one_computation(small):
    """There is room for two, so twelve separate computations would be refused."""
    request = {"target": "sin(11x) + x", "activation": "tanh", "width": 12}
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: small.api.post("approximate", json=request), range(12)))
    assert {reply.status_code for reply in replies} == {200}
    assert len({reply.content for reply in replies}) == 1


def test_the_cache_is_bounded_and_keeps_the_newest():
    computed = []

    async def ask(keys):
        replies = Replies(100_000)
        for key in keys:

            async def compute(_, key=key):
                computed.append(key)
                return Packed(bytes(9_500), "application/json")

            await replies.get(bytes([key]), compute)

    asyncio.run(ask([*range(30), 29, 21, 0]))
    assert computed == [*range(30), 0]


def test_a_fault_is_logged_with_its_place_but_without_the_users_data(monkeypatch, caplog):
    async def post():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app()), base_url="http://test") as client:
            return await client.post("/api/v1/formula", json={"formula": "secret"})

    monkeypatch.setattr(evaluation, "read", lambda request: float(request.formula))
    reply = asyncio.run(post())
    assert reply.status_code == 500
    assert "ValueError in /api/v1/formula" in caplog.text
    assert "in formula" in caplog.text
    assert "secret" not in caplog.text + reply.text


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_finishes_the_requests_under_way(workers):
    with ExitStack() as stack:
        server = stack.enter_context(serving(workers))
        reply = stack.enter_context(server.api.stream("POST", "train", json={"target": "sin(9x)", "width": 128}))
        server.process.terminate()
        assert json.loads(list(reply.iter_lines())[-1])["stopped"] == "finished"
        assert server.process.wait(60) in (0, -15)
