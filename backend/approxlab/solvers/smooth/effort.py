"""How much work the greedy search does. It is counted in steps, so a result never depends on the clock."""

from dataclasses import dataclass

from approxlab.solvers.smooth.descent import accelerated_l2
from approxlab.solvers.smooth.problem import Descent
from approxlab.solvers.variable_projection import minimise_l2


@dataclass(frozen=True)
class Budget:
    descent: Descent
    thorough_width: int  # Up to this width steps are cheap, so every search takes more of them.
    thorough_steps: int  # After a node is added, up to that width,
    wide_steps: int  # and beyond it.
    branching_width: int  # Up to this width, several candidates for the new node are followed.
    restart_width: int  # The narrowest networks have the worst local minima, and cost least to start afresh.
    restarts: int
    exchanges: int  # At each thorough width: how often the least useful node is exchanged for a new one.
    thorough_lawson_rounds: tuple[int, ...]  # The steps in each round.
    wide_lawson_rounds: tuple[int, ...]
    settled: float  # The greedy sequence ends at this error. From there on, the error falls only at the milestones.


# Empirical: the effort `normal` does this much work.
NORMAL = Budget(
    descent=minimise_l2,
    thorough_width=16,
    thorough_steps=12,
    wide_steps=2,
    branching_width=4,
    restart_width=6,
    restarts=4,
    exchanges=0,
    thorough_lawson_rounds=(8, 10),
    wide_lawson_rounds=(4,),
    settled=6e-7,
)
# Empirical: the effort `patient` does this much work.
PATIENT = Budget(
    descent=accelerated_l2,
    thorough_width=32,
    thorough_steps=30,
    wide_steps=10,
    branching_width=12,
    restart_width=12,
    restarts=6,
    exchanges=1,
    thorough_lawson_rounds=(15, 25),
    wide_lawson_rounds=(12,),
    settled=1e-7,
)
