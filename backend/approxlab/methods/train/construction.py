"""Training: start from random weights θ, and repeat

    θ ← θ − η ∇ mean((f(x) − g(x))²)

on a batch of points. Adam (Kingma and Ba 2015) also smooths and rescales each weight's step.
The theorem does not say that either finds a good network.
"""

from collections.abc import Iterator

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.train.options import Options
from approxlab.model.activations import Activation
from approxlab.solvers.gradient import Trainee, optimizer

# Empirical: one step of training sees at most this many points.
BATCH = 512


def gradient_descent(
    inputs: Array, y: Array, activation: Activation, width: int, options: Options, random: np.random.Generator
) -> Iterator[tuple[Array, float]]:
    """θ and its loss before each step, without end. `inputs` has a column for each point, and a last row of ones."""
    network = Trainee.drawn(activation, len(inputs) - 1, width, options.initial_scale, random, options.depth)
    step_for = optimizer(options.optimizer, options.learning_rate)
    while True:
        batch = random.integers(len(y), size=BATCH) if len(y) > BATCH else slice(None)
        theta = network.parameters
        with np.errstate(all="ignore"):  # The caller watches for divergence.
            loss, gradient = network.loss_and_gradient(inputs[:, batch], y[batch])
            network.parameters = theta - step_for(gradient)
        yield theta, loss
