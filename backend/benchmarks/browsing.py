"""A stand-in for one open page. It sends what the page sends, and gives up as the page does."""

import gzip
import json
import random
import secrets
import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException
from itertools import count
from typing import Any

import gevent
from gevent.pool import Group

Body = dict[str, Any]
Record = Callable[[str, str, float], None]  # A request's name, its status or else how it ended, and its milliseconds.
# In seconds, and as in `neighbours.js`.
COSTLY, IDLE, REST = 1.5, 0.7, 2.0
LONGEST_BACKOFF, ATTEMPTS_DECLINED = 3, 2  # As in `client.js`.


class Page:
    def __init__(self, address: str, record: Record) -> None:
        self.address, self.record, self.token = address.removeprefix("http://"), record, secrets.token_hex(8)
        self._connections: list[HTTPConnection] = []
        self._kept: dict[str, float] = {}  # For each reply that the page holds, the seconds that it took.
        self._for_picture, self._for_experiment = Group(), Group()
        self._experiment: Body = {}
        self._request: Body = {}
        self._has_curve = False
        self._declined_at = -REST

    def send(self, name: str, route: str, body: Body | bytes | None, priority: str = "foreground") -> bytes | None:
        """The reply as it came, if its status is 200. A request that is killed closes its connection."""
        connection = self._connections.pop() if self._connections else HTTPConnection(self.address)
        headers = {"Accept-Encoding": "gzip", "Approxlab-Client": self.token, "Approxlab-Priority": priority}
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        start, outcome = time.perf_counter(), "abandoned"
        try:
            connection.request("GET" if body is None else "POST", f"/api/v1/{route}", content, headers)
            response = connection.getresponse()
            reply, outcome = response.read(), str(response.status)
            self._connections.append(connection)
            return reply if response.status == 200 else None
        except (OSError, HTTPException):
            outcome = "broken"
            return None
        finally:
            if not outcome.isdecimal():
                connection.close()
            self.record(name, outcome, 1e3 * (time.perf_counter() - start))

    def get(self, route: str) -> Any:
        return json.loads(gzip.decompress(self.send("Start", route, None) or b""))

    def show(self, request: Body, method: Body, with_curve: bool) -> None:
        """Ask for a picture, and leave what follows it running. `method` is its entry in the catalog."""
        if request == self._request:
            return
        experiment = {name: value for name, value in request.items() if name not in ("width", "epsilon", "view")}
        stride = request.get("width", 0) - self._request.get("width", request.get("width", 0))
        self._for_picture.kill()
        if experiment != self._experiment:
            self._for_experiment.kill()
            self._experiment, self._has_curve, stride = experiment, False, 0
        self._request = request
        has_draft = "width" in request and request.get("activation") in method["quick_activations"]["curve"]
        first = request | {"options": {"effort": "quick"}} if has_draft else request
        if (seconds := self._fit("Fit", first)) is None:
            return
        if has_draft:
            self._for_picture.spawn(self._fit, "Finer fit", request, "background")
        if "width" in request and seconds <= COSTLY:
            self._for_experiment.spawn(self._prefetch, request, first, stride)
        if with_curve and not self._has_curve:
            self._has_curve = True
            offered = method["widths"]["curve"][0]
            batches = (has_draft and offered["smooth_curve"]) or offered["curve"]
            self._for_experiment.spawn(self._curve, experiment, batches)

    def close(self) -> None:
        self._for_picture.kill()
        self._for_experiment.kill()

    def _fit(self, name: str, request: Body, priority: str = "foreground") -> float | None:
        start = time.perf_counter()
        if (key := json.dumps(request)) not in self._kept and self.send(name, "approximate", request, priority):
            self._kept[key] = time.perf_counter() - start
        return self._kept.get(key)

    def _prefetch(self, request: Body, first: Body, stride: int) -> None:
        gevent.sleep(0 if stride else IDLE)
        for step in (stride, 1 if stride > 0 else -1) if stride else (1, -1):
            if request is not self._request or time.monotonic() < self._declined_at + REST:
                return
            width = first["width"] + step
            if width >= 1 and self._fit("Prefetch", first | {"width": width}, "prefetch") is None:
                self._declined_at = time.monotonic()

    def _curve(self, experiment: Body, batches: list[list[int]]) -> None:
        first, *later = (experiment | {"widths": widths} for widths in batches)
        start, outcome = time.perf_counter(), "abandoned"
        try:
            self._insist("First curve points", first, "deferrable")
            outcome = "200"
        finally:
            self.record("First points with retries", outcome, 1e3 * (time.perf_counter() - start))
        for request in later:
            self._insist("Later curve points", request, "spare")

    def _insist(self, name: str, request: Body, priority: str) -> None:
        for attempt in count(1):
            if self.send(name, "error-curve", request, priority if attempt <= ATTEMPTS_DECLINED else "background"):
                return
            gevent.sleep(min(attempt, LONGEST_BACKOFF) * random.uniform(0.5, 1))
