import asyncio
import json

from approxlab.contract.requests import ApproximateRequest, ErrorCurveRequest
from approxlab.web import warming
from approxlab.web.app import create_app
from approxlab.web.bodies import SMALL_BODY, json_work
from approxlab.web.computing import Computer
from approxlab.web.pool.job import Dropped
from approxlab.web.pool.processes import Processes
from approxlab.web.pool.scheduler import Scheduler
from approxlab.web.settings import Settings

CALLS = [("formula", {"formula": "x +"}), ("approximate", {"target": "x^2", "width": 2})]


def test_warming_waits_for_idle_time_passes_refusals_and_serves_later_requests(monkeypatch):
    priorities = []

    async def compute_here(_, work, demand):
        priorities.append(demand.lead.priority)
        if len(priorities) == 2:
            raise Dropped
        return work.function()

    monkeypatch.setattr(Scheduler, "run", compute_here)
    monkeypatch.setattr(warming, "RETRY_SECONDS", 0)
    computer = Computer(Settings())
    asyncio.run(warming.warm(computer, CALLS))
    assert priorities == ["prefetch"] * 3
    key, _ = json_work("/approximate", list, ApproximateRequest, b'{"width":2,\n "target":"x^2"}')
    assert list(computer.replies.finished) == [key]


def key_of(model=ApproximateRequest, **fields):
    return json_work("/route", list, model, json.dumps({"target": "x"} | fields).encode())[0]


def test_requests_share_a_key_only_if_they_mean_the_same():
    assert key_of() == key_of(target={"formula": "x", "noise": 0.0}, method="best", seed=0, view={"nodes": False})
    assert key_of(epsilon=1, activation="ReLU") == key_of(activation="relu", epsilon=1.0)
    others = [{}, {"seed": 1}, {"seed": True}, {"sed": 0}, {"view": {"nodes": True}}, {"options": {"depth": 2}}]
    assert len({key_of(**fields) for fields in others}) == len(others)
    # The method `sample` works in another norm unless it is told.
    assert key_of(ErrorCurveRequest, method="sample") != key_of(ErrorCurveRequest, method="sample", norm="sup")


def test_a_large_body_is_not_validated_for_its_key():
    assert key_of(model=None, padding=" " * SMALL_BODY) != key_of(model=None, padding="." * SMALL_BODY)


def test_warming_can_be_turned_off(monkeypatch):
    async def start_and_stop(settings):
        calls = iter(CALLS)
        app = create_app(settings, warm_with=calls)
        async with app.router.lifespan_context(app):
            await asyncio.sleep(0)
        return len(list(calls))

    monkeypatch.setattr(Processes, "keep_spare", lambda *_: None)
    assert asyncio.run(start_and_stop(Settings(warm_cache=False))) == len(CALLS)
    assert asyncio.run(start_and_stop(Settings())) < len(CALLS)
