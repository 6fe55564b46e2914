"""The method `barron`: steps drawn from the target's spectrum. The proof is in construction.py."""

from approxlab.methods.barron import words
from approxlab.methods.barron.construction import draw, error_bound
from approxlab.methods.barron.details import BarronDetails
from approxlab.methods.barron.fourier import spectrum_of
from approxlab.methods.barron.pictures import ILLUSTRATIONS
from approxlab.methods.barron.spectrum import Spectrum
from approxlab.methods.method import BUILD_OVERHEAD, Fit, Method, NoOptions, Task, widths_for_slow_rates
from approxlab.methods.widths import ROOT_OF_HUGE, width_needed
from approxlab.methods.words import guarantee_on_average, only_activations, only_functions


def build(task: Task[NoOptions]) -> Fit[BarronDetails, Spectrum]:
    spectrum, m = spectrum_of(task.function), task.width
    norm, residual = spectrum.norm, spectrum.residual
    if task.epsilon is not None:
        if residual >= task.epsilon:
            raise words.spectrum_too_far_off(residual)
        m = width_needed(min(2 * norm / (task.epsilon - residual), ROOT_OF_HUGE) ** 2, task.epsilon, task.width)
    bound = error_bound(spectrum, m)
    return Fit(
        network=draw(spectrum, task.target.domain, m, task.random()),
        explanation=words.explanation(norm, residual, m, task.target.dimension, bound),
        guarantee=guarantee_on_average(m, bound),
        details=BarronDetails(barron_norm=norm, spectrum_error=residual),
        workings=spectrum,
    )


METHOD = Method(
    name="barron",
    title="Barron",
    summary="Draw steps from the target's spectrum, for a rate that holds in every dimension.",
    build=build,
    options=NoOptions,
    details=BarronDetails,
    illustrations=ILLUSTRATIONS,
    most_width=lambda *_: 8_192,
    default_activation="step",
    activation_objection=only_activations("barron", "step"),
    target_objection=only_functions("barron", 100),
    is_random=True,
    cost=lambda task: BUILD_OVERHEAD + task.width if task.target.dimension == 1 else 600 + 4 * task.width,
    norm="l2",
    widths=widths_for_slow_rates,
)
