"""Every step of every lesson is run, and what its text claims is checked against the reply."""

import operator
import re
from functools import reduce

import numpy as np
import pytest

import approxlab
from approxlab.contract.requests import CombineRequest
from approxlab.lessons import lessons
from approxlab.methods import METHODS
from approxlab.operations.combine import combine
from truth import shallow

LESSONS = lessons().lessons
STEPS = [pytest.param(step, id=f"{lesson.name}-{n}") for lesson in LESSONS for n, step in enumerate(lesson.steps, 1)]
RELATIONS = {"<": operator.lt, ">": operator.gt, "=": operator.eq}


def at(source, path):
    return reduce(
        lambda value, key: value[int(key)] if isinstance(value, list) else value.get(key),
        path.split("."),
        source,
    )


def holds(source, condition):
    path, relation, wanted = condition
    return (value := at(source, path)) is not None and RELATIONS[relation](value, wanted)


def facts(request, page=None, paths=()):
    """The reply, and whatever else the page shows beside it that a claim is about."""
    found = approxlab.approximate(request).model_dump()
    method = request.get("method", "best")
    found["request"] = {"method": method, "activation": METHODS[method].default_activation} | request
    experiment = {key: value for key, value in request.items() if key not in ("width", "view")}
    wanted = {path.split(".")[0] for path in paths}
    if "curve" in wanted:
        widths = [4, 8, 16, 32, 64] if method == "best" else [16, 64, 256, 1024]
        found["curve"] = approxlab.error_curve(experiment, widths=widths, trials=30).model_dump()
    if "best" in wanted:
        found["best"] = approxlab.approximate(request, method="best", norm="l2", options={}).model_dump()
    if "beyond" in wanted:
        beyond = found["plot"]["beyond"]
        found["beyond"] = {"sup": np.abs(np.subtract(beyond["network"], beyond["target"])).max()}
    if "algebra" in wanted:
        result = q = shallow("exp", [1.5, -1], [0, 0.3], [0.4, -0.45])
        for operation in page["operations"]:
            result = combine(CombineRequest(operation=operation, left=result, right=q)).network.model_dump()
        found["algebra"] = result
    return found


@pytest.mark.parametrize("step", STEPS)
def test_a_step_says_only_what_is_true(step):
    assert step.claims or step.goal
    found = facts(step.request, step.page, [path for path, _, _ in step.claims])
    assert [(claim, at(found, claim[0])) for claim in step.claims if not holds(found, claim)] == []
    for path in re.findall(r'data-path="([^"]+)"', step.html):
        assert isinstance(at(found, path), int | float), path
    assert "$" not in step.html
    assert "{{" not in step.html
    assert "\\" not in step.html
    assert (found["illustration"] is not None) == ("illustration" in step.request.get("view", {}))
    if step.goal:
        assert not all(holds(found, condition) for condition in step.goal)
        solved = facts(step.solution)
        assert [(each, at(solved, each[0])) for each in step.goal if not holds(solved, each)] == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lesson_asks_for_a_prediction_states_a_result_and_ends_in_a_challenge(lesson):
    questions = [step for step in lesson.steps[:-1] if step.choices]
    assert questions
    assert all(0 <= step.answer < len(step.choices) for step in questions)
    assert any("<blockquote>" in step.html for step in lesson.steps)
    assert lesson.steps[-1].goal
