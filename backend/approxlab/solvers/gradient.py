"""Gradient descent on the mean squared error of one hidden layer, with the gradient written out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation

MOST_AT_ONCE = 32_768  # Nodes × points. Larger arrays leave the cache, and cost several times as much for each number.


@dataclass(eq=False)
class Trainee:
    """All parameters in one flat array: each node's weights and bias, then the outer weights, then c."""

    activation: Activation
    width: int
    parameters: Array

    @staticmethod
    def drawn(
        activation: Activation, dimension: int, width: int, scale: float, random: np.random.Generator
    ) -> "Trainee":
        """Uniform within ±1/√(inputs), as PyTorch's linear layers start; `scale` widens the hidden layer's."""
        hidden = random.uniform(-1, 1, width * (dimension + 1)) * scale / np.sqrt(dimension)
        return Trainee(activation, width, np.append(hidden, random.uniform(-1, 1, width + 1) / np.sqrt(width)))

    @property
    def hidden(self) -> Array:
        return self.parameters[: -self.width - 1].reshape(self.width, -1)

    @property
    def a(self) -> Array:
        return self.parameters[-self.width - 1 : -1]

    def loss_and_gradient(self, inputs: Array, y: Array) -> tuple[float, Array]:
        """`inputs` has one column for each point, and a last row of ones."""
        if self.width * len(y) > MOST_AT_ONCE:
            half = len(y) // 2
            loss, gradient = self.loss_and_gradient(inputs[:, :half], y[:half])
            other_loss, other_gradient = self.loss_and_gradient(inputs[:, half:], y[half:])
            share = half / len(y)
            return share * loss + (1 - share) * other_loss, share * gradient + (1 - share) * other_gradient
        z = self.hidden @ inputs
        h = self.activation(z)
        misses = self.a @ h + self.parameters[-1] - y
        pull = misses * (2 / len(y))
        inner = self.a[:, None] * (self.activation.slope(z, h) @ (inputs * pull).T)
        return float(misses @ misses) / len(y), np.concatenate([inner.ravel(), h @ pull, [pull.sum()]])


def optimizer(name: str, rate: float) -> Callable[[Array], Array]:
    """From each gradient in turn to the step to subtract: plain, or Adam (Kingma and Ba 2015)."""
    if name == "sgd":
        return lambda gradient: rate * gradient
    count, mean, square = 0, np.zeros(1), np.zeros(1)

    def adam(gradient: Array) -> Array:
        nonlocal count, mean, square
        count, mean, square = count + 1, 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        step: Array = rate / (1 - 0.9**count) * mean / (np.sqrt(square / (1 - 0.999**count)) + 1e-8)
        return step

    return adam
