"""Least squares with weight decay, at widths that double. Each fit starts from the one of half its width.

The decay is a Gaussian prior on the weights, so it is in proportion to the noise's variance over the number of rows.
That variance is estimated as the fit goes, from the residuals and the degrees of freedom left (MacKay 1992). On clean
data it falls towards 0. The prior is wide: it rules out the huge weights of a spike, and still lets a fit overfit.
"""

from dataclasses import dataclass, replace

import numpy as np

from approxlab.model.activations import Activation
from approxlab.solvers.scattered.growth import plane_node, widened
from approxlab.solvers.scattered.levenberg_marquardt import Descent, Objective, descend, effective_weights, step_cost
from approxlab.solvers.scattered.model import Model, Sample, power_mean
from approxlab.solvers.scattered.outer_weights import with_outer_weights

# All of these are empirical.
WORK, WORK_WIDTH = 1.7e10, 64  # The work at this width or more, by `step_cost`. A narrower fit gets its share of it.
LEAST_STEPS, MOST_STEPS = 3, 90
ROUNDS = 3  # The noise is estimated anew after each of these parts of the steps.
LEAST_FREEDOM = 1.0  # The degrees of freedom that are always counted as left.
# Of the prediction error. Otherwise a fit that interpolates the noise would see none, and lose its decay.
LEAST_NOISE_SHARE = 0.5
PRIOR_WIDTH = 16  # Beyond it the prior narrows as nodes are added, so that their sum stays as large (Neal 1996).
FEW_STEPS, LEAST_LEVELLING_STEPS = 36, 2  # With fewer steps than the first, every other power is skipped.
POWERS = (4, 8, 16, 32, 64, 128)  # Pólya's algorithm: the fit with the least worst error is the limit of these.


@dataclass(frozen=True, eq=False)
class Problem:
    sample: Sample
    activation: Activation
    precision: float  # Of the prior: 1 over the variance that it allows a weight.
    effort: float  # A factor on the work.

    def decay_for(self, variance: float, width: int) -> float:
        return self.precision * max(width / PRIOR_WIDTH, 1) * variance / len(self.sample)

    def steps_at(self, width: int) -> int:
        cost = step_cost(len(self.sample), width, self.sample.inputs.shape[1], self.activation)
        affordable = WORK * min(width / WORK_WIDTH, 1) / cost
        return max(int(self.effort * min(affordable, MOST_STEPS)), LEAST_STEPS)


@dataclass(frozen=True, eq=False)
class Rung:
    model: Model
    variance: float  # The estimate of the noise's. It includes whatever the model is too narrow to follow.
    prediction_error: float = np.inf  # The least mean square so far, by generalised cross-validation.


def constant(problem: Problem) -> Rung:
    sample = problem.sample
    model = Model(problem.activation, sample.inputs[:0], np.empty(0), float(sample.y.mean()))
    return Rung(model, float(sample.y.var()))


def plane(problem: Problem) -> Model:
    """The least-squares plane, as one ReLU that bends outside the box round the rows."""
    return with_outer_weights(
        Model(problem.activation, plane_node(problem.sample)[None], np.zeros(1), 0), problem.sample, 0
    )


def next_rung(problem: Problem, last: Rung, width: int) -> Rung:
    """A least-squares fit with up to `width` nodes that starts from a narrower one."""
    sample, variance, predicted = problem.sample, last.variance, last.prediction_error
    model = widened(last.model, sample, width, problem.decay_for(variance, width))
    if len(model) == len(last.model):
        return last
    descent = Descent(with_outer_weights(model, sample, problem.decay_for(variance, width)))
    for _ in range(ROUNDS):
        objective = Objective(sample, problem.decay_for(variance, width))
        descent = descend(descent, objective, problem.steps_at(width) // ROUNDS)
        freedom = max(len(sample) - effective_weights(descent.model, objective), LEAST_FREEDOM)
        estimate = power_mean(descent.model.residuals(sample), 2) ** 2 * len(sample) / freedom
        predicted = min(predicted, estimate * len(sample) / freedom)
        variance = min(max(estimate, LEAST_NOISE_SHARE * predicted), last.variance)
    return Rung(with_outer_weights(descent.model, sample, problem.decay_for(variance, width)), variance, predicted)


def levelled(problem: Problem, rung: Rung) -> Model:
    """The rung's model with a lower worst error."""
    sample, descent = problem.sample, Descent(rung.model)
    found, total = [rung.model], problem.steps_at(len(rung.model))
    powers = POWERS if total >= FEW_STEPS else POWERS[::2]
    steps = max(total // len(POWERS), LEAST_LEVELLING_STEPS)
    for power in powers if len(rung.model) else ():
        descent = descend(descent, Objective(sample, problem.decay_for(rung.variance, len(rung.model)), power), steps)
        found.append(descent.model)
    return min((centred(model, sample) for model in found), key=lambda model: np.abs(model.residuals(sample)).max())


def centred(model: Model, sample: Sample) -> Model:
    """The model with the constant that makes its worst error least."""
    residuals = model.residuals(sample)
    return replace(model, c=model.c - float(residuals.max() + residuals.min()) / 2)
