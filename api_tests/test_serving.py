"""Headers, the queue, the cache, logging and shutting down."""

import json
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from approxlab.limits import LIMITS
from benchmarks.harness import serving

LONG_TRAINING = {"target": "sin(9x)", "width": 64, "options": {"steps": 100_000}}
PREFLIGHT = {"Origin": "https://course.example", "Access-Control-Request-Method": "POST"}
OWN_HEADERS = "content-type, approxlab-client, approxlab-priority"


@pytest.fixture(scope="module")
def small():
    site = "https://course.example"
    with serving(queue=2, cors_origins=site, embed_ancestors=site, memory_mb=60) as running:
        yield running


def until(condition):
    """Only a hang reaches the deadline."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def until_one_computes(server):
    before = {each: each.cpu_times().user for each in server.computing_processes()}
    until(lambda: any(each.cpu_times().user > seconds + 0.2 for each, seconds in before.items()))
    return max(before, key=lambda each: each.cpu_times().user - before[each])


def raw_post(request):
    body = json.dumps(request).encode()
    return b"POST /api/v1/approximate HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


def test_the_page_has_a_strict_policy_and_only_the_embed_view_may_be_framed(api, server):
    page, embed = (api.get(server.address + path).headers["content-security-policy"] for path in ("/", "/embed"))
    assert page.startswith("default-src 'self';")
    assert "unsafe-eval" not in page + embed
    assert page.endswith("frame-ancestors 'self'")
    assert "frame-ancestors" not in embed
    assert "access-control-allow-origin" not in api.options("approximate", headers=PREFLIGHT).headers


def test_cors_and_framing_are_settings(small):
    allowed = small.api.options("approximate", headers=PREFLIGHT | {"Access-Control-Request-Headers": OWN_HEADERS})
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


def test_a_tiny_table_and_a_fit_pass_a_long_job_and_a_prefetch_is_declined(api):
    prefetch = {"json": {"target": "x^7 - x"}, "headers": {"Approxlab-Priority": "prefetch"}}
    with api.stream("POST", "train", json=LONG_TRAINING) as run:
        next(lines := run.iter_lines())
        assert api.post("table", content=b"x,y\n0,1\n1,3\n").json()["columns"][1]["values"] == [1, 3]
        assert api.post("approximate", **prefetch).status_code == 204
        fit = api.post("approximate", json=prefetch["json"])
        assert api.post("approximate", **prefetch).content == fit.content
        assert json.loads(next(lines))["stopped"] is None
    assert "prefetch" in api.post("approximate", json={}, headers={"Approxlab-Priority": "now"}).text


def test_the_process_of_a_request_is_stopped_when_its_client_leaves(small):
    small.api.post("approximate", json={"target": "x^9"})
    with socket.create_connection(("127.0.0.1", small.port)) as connection:
        connection.sendall(raw_post(LONG_TRAINING | {"method": "train"}))
        computing = until_one_computes(small)
    until(lambda: not computing.is_running())


def test_a_stream_is_whole_although_its_process_is_killed(server):
    request = {"target": "sin(9x)", "width": 8, "options": {"steps": 1_500}}
    with server.api.stream("POST", "train", json=request) as run:
        first = next(lines := run.iter_lines())
        for each in server.computing_processes():
            each.kill()
        disturbed = [first, *lines]
    assert disturbed == server.api.post("train", json=request).text.splitlines()
    assert json.loads(disturbed[-1])["stopped"] == "finished"


def test_the_catalog_states_the_limits_and_a_request_past_one_is_refused(small):
    limits = small.api.get("catalog").json()["limits"]
    assert (limits["memory_mb"], limits["cpu_seconds"]) == (60, LIMITS.cpu_seconds)
    reply = small.api.post("table", content=(b"1.5," * 19 + b"2.5\n") * 100_000)
    assert (reply.status_code, reply.json()["detail"][0]["type"]) == (422, "too_costly")
    assert "60 MB" in reply.text
    assert small.api.post("approximate", json={"target": "x^8"}).status_code == 200


def test_identical_requests_share_one_computation(small):
    """There is room for two, so twelve separate computations would be refused."""
    request = {"target": "sin(11x) + x", "activation": "tanh", "width": 12}
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: small.api.post("approximate", json=request), range(12)))
    assert {reply.status_code for reply in replies} == {200}
    assert len({reply.content for reply in replies}) == 1


def all_gone(processes):
    with suppress(psutil.NoSuchProcess):
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    return False


@pytest.mark.parametrize(("number", "workers"), [(signal.SIGTERM, 2), (signal.SIGHUP, 1)])
def test_a_signal_finishes_the_requests_under_way_and_leaves_no_process(number, workers):
    with serving(workers) as server, server.api.stream("POST", "train", json={"target": "sin(9x)"}) as reply:
        until(lambda: len(server.computing_processes()) >= workers)
        processes = server.processes()
        server.process.send_signal(number)
        assert json.loads(list(reply.iter_lines())[-1])["stopped"] == "finished"
        assert server.process.wait(60) == 0
        until(lambda: all_gone(processes))


def test_killing_the_front_process_leaves_none_behind_though_one_is_paused(small):
    """This ends the module's server, so it comes last."""
    with (
        small.api.stream("POST", "train", json=LONG_TRAINING),
        socket.create_connection(("127.0.0.1", small.port)) as connection,
    ):
        connection.sendall(raw_post(LONG_TRAINING | {"method": "train"}))
        until_one_computes(small)
        processes = small.processes()
        small.process.kill()
        until(lambda: all_gone(processes))
