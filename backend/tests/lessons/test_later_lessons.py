"""What the lessons on sampling, training, two variables and learning say, where their own `claims` cannot reach it."""

import numpy as np
import pytest

from approxlab import approximate
from approxlab.contract.requests import TrainRequest
from approxlab.lessons import lessons
from approxlab.operations.training import snapshots
from claims import facts, holds


def step_of(name, step_id):
    lesson = next(lesson for lesson in lessons().lessons if lesson.name == name)
    return next(step for step in lesson.steps if step.id == step_id)


def request_of(name, step_id, **target):
    request = step_of(name, step_id).request
    return request | {"target": request["target"] | target, "view": {}}


def meets(step, **changes):
    found = facts(step.solution | changes, step.page)
    return all(holds(found, condition) for condition in step.goal)


@pytest.mark.parametrize(("name", "released"), [("infinite-width", 5), ("sampling", 5), ("barron", 6), ("training", 6)])
def test_every_released_step_has_one_heir(name, released):
    steps = next(lesson for lesson in lessons().lessons if lesson.name == name).steps
    assert [number for step in steps for number in step.was] == list(range(1, released + 1))


@pytest.mark.parametrize(("name", "smallest"), [("infinite-width", 294), ("barron", 341)])
def test_a_challenge_for_the_smallest_width_takes_no_other(name, smallest):
    step = step_of(name, "challenge")
    assert [meets(step, width=smallest + more) for more in (-1, 0, 1)] == [False, True, False]


@pytest.mark.parametrize(
    ("name", "undone"),
    [
        ("sampling", {"activation": "step"}),
        ("sampling", {"options": {}}),
        ("training", {"activation": "relu"}),
        ("training", {"options": {"optimizer": "sgd", "steps": 1000}}),
    ],
)
def test_a_challenge_needs_both_of_its_changes(name, undone):
    assert not meets(step_of(name, "challenge"), **undone)


def test_the_sampling_bound_holds_on_average_but_not_for_every_draw():
    request = request_of("infinite-width", "unbiased")
    errors = np.array([approximate(request, width=16, seed=seed).errors.l2 for seed in range(60)])
    assert np.sqrt(np.mean(errors**2)) < 4 / np.sqrt(16) < errors.max()


@pytest.mark.parametrize(("formula", "turns", "z"), [("x^2", 0, 1), ("sin(2πx)", 2, 4), ("sin(7πx)", 7, 14)])
def test_stratified_draws_leave_only_the_turns_to_chance(formula, turns, z):
    fit = approximate(formula, method="sample", width=61, options={"scheme": "stratified"})
    assert 0.2 < fit.model_dump()["details"]["expected_l2"] / (np.sqrt(turns + 1) * z / 61) <= 1


def test_six_cells_a_side_do_as_well_as_barrons_network_in_100_variables():
    network_error = approximate(request_of("barron", "hundred")).errors.l2
    x = np.random.default_rng(0).random((5_000, 100))

    def wave(x):
        return np.cos(0.6 * (x.sum(axis=1) - 50) + 0.7)

    four, six = (np.sqrt(np.mean((wave((np.floor(k * x) + 0.5) / k) - wave(x)) ** 2)) for k in (4, 6))
    assert six < network_error < four
    assert round(np.log10(6.0**100)) == 78


def hidden_layers(request):
    """Each snapshot's w and b."""
    layers = [snapshot.network.layers[0] for snapshot in snapshots(TrainRequest(**request))]
    return np.array([np.ravel(layer.weights) for layer in layers]), np.array([layer.biases for layer in layers])


def test_adam_revives_dead_relus_and_plain_descent_does_not():
    def revived(request):
        w, b = hidden_layers(request)
        dead = np.maximum(b, w + b) <= 0
        assert dead.any()
        return (dead[:-1] & ~dead[1:]).any(axis=0).sum()

    request = step_of("training", "dead-relus").request
    assert revived(request) > 16 / 2
    assert revived(request | {"options": {"optimizer": "sgd", "learning_rate": 0.1, "steps": 300}}) == 0
    assert "while its momentum lasts" in approximate(request).warnings[0].message


def test_training_leaves_most_corners_near_where_they_began():
    w, b = hidden_layers(step_of("training", "gap").request)
    assert np.median(np.abs(b[0] / w[0] - b[-1] / w[-1])) < 0.05


def test_what_the_training_lesson_invites_turns_out_as_it_says():
    solver = approximate(request_of("training", "predict")).errors.l2
    assert approximate(request_of("training", "gap"), options={"steps": 10_000}).errors.l2 > 8 * solver
    assert approximate(request_of("training", "outer-weights"), width=256).errors.l2 < solver
    request = request_of("training", "divergence")
    assert approximate(request, options=request["options"] | {"learning_rate": 0.05}).errors.l2 < 0.1
    assert approximate(request_of("training", "dead-relus"), activation="leaky-relu").details["pieces"] < 8


def angles_of(name, step_id):
    """The direction of each node, in degrees from 0 to 180."""
    w = np.array(approximate(request_of(name, step_id)).network.layers[0].weights)
    return np.degrees(np.arctan2(w[:, 1], w[:, 0])) % 180


def test_the_lines_lie_as_the_lessons_say():
    assert angles_of("barron", "one-wave") == pytest.approx(45)
    # A node that is on all over the box [−1, 1]² only tilts the fit, and has no line in the picture.
    saddle = approximate(request_of("two-variables", "saddle")).network.layers[0]
    drawn = angles_of("two-variables", "saddle")[np.abs(saddle.biases) < np.abs(saddle.weights).sum(axis=1)]
    families = [np.count_nonzero(np.abs(drawn - diagonal) <= 8) for diagonal in (45, 135)]
    assert sum(families) == len(drawn) >= 7
    assert min(families) >= 3
    assert np.histogram(angles_of("two-variables", "theorem"), 4, (0, 180))[0].min() >= 3


def test_the_cones_error_grows_with_the_dimension():
    two, three, four = (
        approximate(request_of("two-variables", "third-variable", dimension=d)).errors.sup for d in (2, 3, 4)
    )
    assert 7 < three / two < 15
    assert four > 2 * three


def test_without_noise_the_three_errors_nearly_agree():
    found = facts(request_of("learning", "samples", noise=0))
    errors = [found["errors"]["l2"], *(found["details"][name]["l2"] for name in ("held_out_errors", "true_errors"))]
    assert max(errors) < 1.4 * min(errors)


def test_fewer_samples_raise_the_true_error():
    found = (facts(request_of("learning", "more-data", samples=count)) for count in (4_000, 400))
    many, few = (each["details"]["true_errors"]["l2"] for each in found)
    assert few > 2 * many


def test_the_widest_fit_joins_the_dots_and_about_doubles_the_true_error():
    narrow, wide = (facts(request_of("learning", step_id)) for step_id in ("predict", "overfitting"))
    assert 1.7 < wide["details"]["true_errors"]["l2"] / narrow["details"]["true_errors"]["l2"] < 2.3
    plot = wide["plot"]
    x, y = (np.array(plot[name])[~np.array(plot["held_out"])] for name in ("x", "target"))
    assert plot["between"]["network"] == pytest.approx(np.interp(plot["between"]["x"], x, y), abs=1e-6)
