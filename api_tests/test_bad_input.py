"""Whatever comes, the answer is a result or a refusal that names the cause: never a 500, and never NaN."""

import random

import pytest

from approxlab.limits import LIMITS
from benchmarks.fuzz import schemathesis
from benchmarks.harness import serving
from benchmarks.nonsense import check_reply, wild_request
from truth import shallow

LINE = shallow("relu", [1], [0], [1])
RAGGED = {"layers": [{"weights": [[1], [1, 2]], "biases": [0, 0], "activation": "relu"}, LINE["layers"][1]]}


def problem_in(reply):
    check_reply(reply)
    assert reply.status_code in (413, 422)
    return reply.json()["detail"][0]


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("", "not valid JSON"),
        ('{"target": {"formula": "x"', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        (b'{"target": "\xff\xfe"}', "not valid JSON"),
        (r'{"target": "x\ud800"}', "not valid JSON"),
        ("[]", "object"),
        (r'{"target": "x\u0000"}', "character"),
        ('{"target": "x", "epsilon": NaN}', "finite"),
        ('{"target": "x", "epsilon": 1e999}', "finite"),
        ('{"target": "x", "method": "train", "options": {"learning_rate": NaN}}', "learning_rate"),
        ('{"target": "x", "widht": 3}', "Unknown field 'widht'"),
        ('{"target": "x", "width": 3, "epsilon": 0.1}', "not both"),
        ('{"target": "x", "width": true}', "not true or false"),
        ('{"target": "x", "epsilon": true}', "epsilon: Give a number, not true or false"),
        ('{"target": {"points": {"x": [0, true], "y": [1, 2]}}}', "x: Give a number, not true or false"),
        ('{"target": "x", "method": "train", "options": {"learning_rate": true}}', "not true or false"),
        ('{"target": "x", "activation": "rely"}', "Choose one of step, relu"),
        ('{"target": "1/(x - 0.3)"}', "unbounded near x = 0.3"),
        ('{"target": "exp(1000x)"}', "too large"),
        ('{"target": "9^9^9^9 x"}', "too large"),
        ('{"target": {"formula": "x", "domain": []}}', "0 intervals"),
        ('{"target": {"formula": "x", "domain": [[1, 1]]}}', "empty"),
        ('{"target": {"formula": "x", "domain": [[-1e308, 1e308]]}}', "Keep it within"),
        ('{"target": {"formula": "x", "domain": [[0, 5e-324]]}}', "too short"),
        ('{"target": {"points": {"x": [1, 2], "y": [1]}}}', "one y for each x"),
        ('{"target": {"points": {"x": [], "y": []}}}', "at least two"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_request_is_told_the_cause(api, body, says):
    assert says in problem_in(api.post("approximate", content=body))["msg"]


def test_a_bad_formula_is_told_the_place(api):
    problem = problem_in(api.post("formula", json={"formula": "sin(x) + foo(x)"}))
    assert (problem["loc"], problem["span"]) == (["body", "formula"], [9, 12])


@pytest.mark.parametrize(("network", "points"), [(RAGGED, [[1]]), (LINE, [[1], [1, 2]])])
def test_ragged_arrays_are_refused(api, network, points):
    assert "needs 1 number" in problem_in(api.post("evaluate", json={"network": network, "points": points}))["msg"]


def past_the_limits():
    many, wide = [0] * (LIMITS.points + 1), shallow("exp", [1] * 3_000, [0] * 3_000, [1] * 3_000)
    dense = shallow("relu", [[1] * 100] * 3_000, [0] * 3_000, [1] * 3_000)
    return [
        ("approximate", {"target": "x+" * LIMITS.formula_length + "x"}),
        ("approximate", {"target": "(" * 900 + "x" + ")" * 900}),
        ("approximate", {"target": r"\sum_{k=1}^{1e9} sin(kx)"}),
        ("approximate", {"target": "x", "width": 10**6}),
        ("approximate", {"target": "x", "method": "grid", "epsilon": 1e-300}),
        ("approximate", {"target": {"preset": "cone", "dimension": 101}}),
        ("approximate", {"target": {"preset": "cone", "dimension": 100}, "method": "bumps", "epsilon": 0.1}),
        ("approximate", {"target": {"points": {"x": many, "y": many}}}),
        ("train", {"target": "x", "options": {"steps": 10**9}}),
        ("train", {"target": "x", "width": 512, "options": {"steps": LIMITS.training_steps}}),
        ("error-curve", {"target": "x", "method": "sample", "trials": 10**6}),
        ("error-curve", {"target": "x", "method": "random", "trials": LIMITS.trials, "widths": [1_000]}),
        ("error-curve", {"target": "x", "widths": list(range(1, 1_000))}),
        ("combine", {"operation": "product", "left": wide, "right": wide}),
        ("evaluate", {"network": wide, "points": [[0]] * LIMITS.points}),
        ("measure", {"target": {"preset": "cone", "dimension": 100}, "network": dense}),
    ]


def test_past_a_limit_the_refusal_comes_before_the_work():
    """This server would call a request too costly if it began on any of them."""
    with serving(cpu_seconds=10, memory_mb=1_000) as capped:
        for route, body in past_the_limits():
            problem = problem_in(capped.api.post(route, json=body))
            assert any(map(str.isdigit, problem["msg"]))
            assert problem["type"] != "too_costly"
        assert "100,000" in problem_in(capped.api.post("table", content=b"1,2\n" * 400_000))["msg"]
        assert capped.api.post("approximate", content=b" " * (LIMITS.body_bytes + 1)).status_code == 413
        assert capped.api.post("table", content=iter([b" " * 10**6] * 25)).status_code == 413


@pytest.mark.parametrize("seed", range(3))
def test_wild_requests_get_sound_replies(api, seed):
    luck = random.Random(100 + seed)
    for _ in range(25):
        check_reply(api.post("approximate", json=wild_request(luck)))


def test_schemathesis_finds_nothing(server):
    result = schemathesis(server.address, examples=10, seed=0)
    assert result.returncode == 0, result.stdout
