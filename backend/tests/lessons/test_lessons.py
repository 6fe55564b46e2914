"""Our own lessons go through the checker that a lecturer's do, and are held to a little more."""

import pytest

from approxlab.lessons import lessons
from approxlab.lessons.checking import faults_of_step

LESSONS = lessons().lessons
STEPS = [pytest.param(step, id=f"{lesson.name}-{n}") for lesson in LESSONS for n, step in enumerate(lesson.steps, 1)]


def test_every_lesson_is_read_without_a_fault():
    assert [str(fault) for fault in lessons().faults] == []


@pytest.mark.parametrize("step", STEPS)
def test_a_step_says_only_what_is_true(step):
    assert step.claims or step.goal
    assert list(faults_of_step(step)) == []
    for html in (step.html, step.why, *step.explanations, *(fold.html for fold in step.folds)):
        assert not [sign for sign in ("$", "{{", "\\") if sign in html]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lesson_asks_for_a_prediction_states_a_result_and_ends_in_a_challenge(lesson):
    assert any(step.choices for step in lesson.steps[:-1])
    assert any("<blockquote>" in step.html for step in lesson.steps)
    assert lesson.steps[-1].goal
