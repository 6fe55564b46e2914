"""Every step of every lesson is run, and what its text claims is checked against the reply."""

import re

import pytest

from approxlab.lessons import lessons
from claims import at, facts, holds

LESSONS = lessons().lessons
STEPS = [pytest.param(step, id=f"{lesson.name}-{n}") for lesson in LESSONS for n, step in enumerate(lesson.steps, 1)]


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
