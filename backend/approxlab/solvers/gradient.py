"""Gradient descent on the mean squared error of one hidden layer, with the gradient written out (backpropagation)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation

# Empirical: arrays of more nodes × points leave the processor's cache, and cost several times as much for each number.
MOST_AT_ONCE = 32_768
# Empirical: the defaults of Adam's paper. Each running mean keeps one share of itself, and takes the rest anew.
MEAN_KEPT, MEAN_NEW = 0.9, 0.1
SQUARE_KEPT, SQUARE_NEW = 0.999, 0.001
ADAM_EPSILON = 1e-8


@dataclass(eq=False)
class Trainee:
    """A network in training. `parameters` holds each node's weights and bias, the outer weights, then the constant."""

    activation: Activation
    width: int
    parameters: Array

    @staticmethod
    def drawn(
        activation: Activation, dimension: int, width: int, scale: float, random: np.random.Generator
    ) -> "Trainee":
        """A random start, uniform within ±1/√(inputs) as in PyTorch. `scale` multiplies the hidden layer's range."""
        hidden = random.uniform(-1, 1, width * (dimension + 1)) * scale / np.sqrt(dimension)
        return Trainee(activation, width, np.append(hidden, random.uniform(-1, 1, width + 1) / np.sqrt(width)))

    @property
    def hidden(self) -> Array:
        """One row for each node: its weights, then its bias."""
        return self.parameters[: -self.width - 1].reshape(self.width, -1)

    @property
    def a(self) -> Array:
        """The outer weights."""
        return self.parameters[-self.width - 1 : -1]

    def loss_and_gradient(self, inputs: Array, y: Array) -> tuple[float, Array]:
        """The mean squared error and its gradient. `inputs` has a column for each point, and a last row of ones."""
        if self.width * len(y) > MOST_AT_ONCE:
            half = len(y) // 2
            loss, gradient = self.loss_and_gradient(inputs[:, :half], y[:half])
            other_loss, other_gradient = self.loss_and_gradient(inputs[:, half:], y[half:])
            share = half / len(y)
            return share * loss + (1 - share) * other_loss, share * gradient + (1 - share) * other_gradient
        z = self.hidden @ inputs
        h = self.activation(z)
        residuals = self.a @ h + self.parameters[-1] - y
        by_output = residuals * (2 / len(y))
        by_hidden = self.a[:, None] * (self.activation.slope(z, h) @ (inputs * by_output).T)
        return float(residuals @ residuals) / len(y), np.concatenate(
            [by_hidden.ravel(), h @ by_output, [by_output.sum()]]
        )


def optimizer(name: str, rate: float) -> Callable[[Array], Array]:
    """A function from each gradient in turn to the step to subtract. "sgd" is plain; else Adam (Kingma and Ba 2015)."""
    if name == "sgd":
        return lambda gradient: rate * gradient
    count, mean, square = 0, np.zeros(1), np.zeros(1)

    def adam(gradient: Array) -> Array:
        nonlocal count, mean, square
        count += 1
        mean, square = MEAN_KEPT * mean + MEAN_NEW * gradient, SQUARE_KEPT * square + SQUARE_NEW * gradient**2
        step: Array = rate / (1 - MEAN_KEPT**count) * mean / (np.sqrt(square / (1 - SQUARE_KEPT**count)) + ADAM_EPSILON)
        return step

    return adam
