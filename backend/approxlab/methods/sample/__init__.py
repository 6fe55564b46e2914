"""The method `sample`: nodes drawn from a network of infinite width. The proof is in construction.py."""

import math

from approxlab.methods.method import Fit, Method, Task, widths_for_slow_rates
from approxlab.methods.sample import words
from approxlab.methods.sample.construction import bound_constant, draw
from approxlab.methods.sample.details import SampleDetails
from approxlab.methods.sample.expected_error import expected_l2
from approxlab.methods.sample.options import Options, Scheme
from approxlab.methods.sample.pictures import ILLUSTRATIONS
from approxlab.methods.sample.variation import Variation, variation_of
from approxlab.methods.widths import ROOT_OF_HUGE, width_needed
from approxlab.methods.words import guarantee_on_average, only_activations, only_functions
from approxlab.model.activations import RELU
from approxlab.targets.curve import Curve


def build(task: Task[Options]) -> Fit[SampleDetails, Variation]:
    curve, relu, scheme = task.curve, task.activation is RELU, task.options.scheme
    variation = _checked_variation(curve, relu, scheme)
    constant = bound_constant(curve, relu, scheme)
    n = _width(task, constant) - relu  # With ReLUs, one node makes the tangent and is not drawn.
    if n and math.isfinite(constant):
        bound, expected = constant / math.sqrt(n) + curve.doubt, expected_l2(variation, scheme, n)
        guarantee = guarantee_on_average(n, bound)
        explanation = words.explanation(relu, scheme, n, variation.total, expected, bound)
    else:
        guarantee, expected = None, None
        explanation = words.explanation_without_bound(relu, scheme, n, constant)
    density = variation.density(scheme == "uniform")
    return Fit(
        network=draw(curve, variation, scheme, n, task.random()),
        explanation=explanation,
        guarantee=guarantee,
        details=SampleDetails(density=density, slope_variation=variation.total, expected_l2=expected)
        if relu
        else SampleDetails(density=density, expected_l2=expected),
        workings=variation,
        notices=() if guarantee else (words.no_guarantee(relu, scheme, n, constant),),
    )


def _checked_variation(curve: Curve, relu: bool, scheme: Scheme) -> Variation:
    if relu and math.isinf(curve.regularity.bend.total):
        raise words.no_density_for_relus()
    variation = variation_of(curve, relu)
    if scheme == "uniform" and variation.has_atoms:
        raise words.uniform_draws_miss_atoms(relu)
    return variation


def _width(task: Task[Options], constant: float) -> int:
    """The width asked for, or the least at which the bound meets epsilon."""
    if task.epsilon is None:
        return task.width
    relu = task.activation is RELU
    if not math.isfinite(constant) or task.curve.doubt >= task.epsilon:
        raise words.no_width(relu, task.options.scheme, constant)
    root_of_n = min(constant / (task.epsilon - task.curve.doubt), ROOT_OF_HUGE)
    return width_needed(max(root_of_n**2, 1) + relu, task.epsilon, task.width)


METHOD = Method(
    name="sample",
    title="Sample",
    summary="Draw nodes at random from a network of infinite width.",
    build=build,
    options=Options,
    details=SampleDetails,
    illustrations=ILLUSTRATIONS,
    most_width=lambda *_: 10_000,
    default_activation="step",
    activation_objection=only_activations("sample", "step", "relu"),
    target_objection=only_functions("sample", 1),
    is_random=True,
    norm="l2",
    widths=widths_for_slow_rates,
)
