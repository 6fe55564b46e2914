"""Every size limit that is not one method's own. The catalog publishes them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 8_000_000
    formula_length: int = 2_000
    formula_depth: int = 100
    width: int = 10_000
    dimension: int = 100
    layers: int = 64
    points: int = 100_000
    evaluation_work: int = 200_000_000  # points × weights, in one evaluation
    curve_widths: int = 64
    curve_nodes: int = 1_000_000  # the sum of the widths × trials, in one error curve
    trials: int = 200
    magnitude: float = 1e100  # of a target's values
    domain_magnitude: float = 1e15
    domain_length: float = 1e-15  # the least, and never under `domain_resolution` of its ends' size
    domain_resolution: float = 1e-9


LIMITS = Limits()
